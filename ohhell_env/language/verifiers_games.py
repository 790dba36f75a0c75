"""Whole games on `TextEnv`, for the verifiers library. It needs the `verifiers` extra."""

import itertools
from collections.abc import Iterator
from typing import Any

import openai
import verifiers.v1 as vf
from verifiers.v1.dialects.chat import message_to_wire

from ohhell_env.engine.presets import rules_from_flags
from ohhell_env.language.text_env import TextEnv


class DealsConfig(vf.TasksetConfig):  # type: ignore[misc]
    game: str = "oh_hell"
    """A preset or a rules file."""
    rule: list[str] = []  # noqa: RUF012  (pydantic copies it)
    """House rules, such as episode=round."""
    opponents: str = "heuristic"
    """The agent in the other seats."""
    partner: str | None = None
    """In teams, the agent for the model's partners. By default it is that of the opponents."""
    reward: str = "score"
    """What a round pays: score, margin or win."""
    retries: int = 1
    """How often in one turn a reply without a legal move gets another try."""
    first_seed: int = 0
    """Task i is dealt with this seed plus i."""

    def table(self) -> TextEnv:
        rules = rules_from_flags(self.game, self.rule)
        return TextEnv(rules, opponents=self.opponents, partner=self.partner, reward=self.reward, retries=self.retries)


class DealData(vf.TaskData):  # type: ignore[misc]
    seed: int


class Deal(vf.Task[DealData, vf.State, vf.TaskConfig]):  # type: ignore[misc]
    """Every rollout of it has the same cards, seat and opponents."""


class Deals(vf.Taskset[Deal, DealsConfig]):  # type: ignore[misc]
    INFINITE = True

    def load(self) -> Iterator[Deal]:
        env = self.config.table()
        for seed in itertools.count(self.config.first_seed):
            text, _ = env.reset(seed=seed)
            data = DealData(name=f"{env.rules.preset}#{seed}", system_prompt=env.instructions, prompt=text, seed=seed)
            yield Deal(data, self.config.task)


class TableConfig(vf.EnvConfig):  # type: ignore[misc]
    player: vf.AgentConfig = vf.AgentConfig(runtime=vf.SubprocessConfig())  # the library's default is a hosted sandbox


class Table(vf.Env[TableConfig]):  # type: ignore[misc]
    async def run(self, task: Deal, agents: Any) -> None:
        env, total, is_over, text = self.config.taskset.table(), 0.0, False, None
        env.reset(seed=task.data.seed)
        async with agents.player.interaction(task) as interaction:
            while not is_over and not (segment := await interaction.turn(text)).terminated:
                text, reward, is_over, _, info = env.step(segment.last_reply)
                total += reward
        if interaction.trace.errors:  # a failure of the service is no mistake of the model's
            env.close()
            return
        while not is_over:  # it ran into a limit on turns or tokens, and stopping must never pay
            _, reward, is_over, _, info = env.step("")
            total += reward
        interaction.trace.record_reward("game", total)
        interaction.trace.record_metric("forfeited", info.get("illegal_move", False))


class Chat(vf.Harness[vf.HarnessConfig]):  # type: ignore[misc]
    """One call for each turn. The library's own plain harness installs a program, and starts it anew for each."""

    APPENDS_SYSTEM_PROMPT = SUPPORTS_RESUME = True
    EXECUTES_CODE = NEEDS_CONTAINER = False

    async def launch(self, ctx: Any, trace: Any, runtime: Any, endpoint: str, secret: str, urls: Any, data: Any) -> Any:
        system, prompt = self.resolve_prompt(data)
        turns = [{"role": "user", "content": prompt}] if isinstance(prompt, str) else map(message_to_wire, prompt)
        messages: Any = [*[{"role": "system", "content": system}] * bool(system), *turns]
        connections = openai.DefaultAsyncHttpxClient(trust_env=False)  # the endpoint is the library's, on loopback
        async with openai.AsyncOpenAI(
            base_url=endpoint, api_key=secret, timeout=None, http_client=connections
        ) as client:
            try:
                await client.chat.completions.create(model=ctx.model, messages=messages)
            except openai.APIError as error:  # the library also ends a rollout at its limits by refusing the call
                return vf.ProgramResult(1, "", str(error))
        return vf.ProgramResult(0, "", "")
