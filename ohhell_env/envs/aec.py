"""The PettingZoo environment."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from ohhell_env.agents.features import FeaturesLike
from ohhell_env.api.rewards import RewardLike
from ohhell_env.core.codec import Codec
from ohhell_env.core.errors import IllegalMoveError
from ohhell_env.core.loops import ILLEGAL, ROUND_OVER
from ohhell_env.core.state import FIRST
from ohhell_env.engine.game_array import NOT_DEALT
from ohhell_env.engine.match import Match
from ohhell_env.engine.presets import RulesLike, make_rules
from ohhell_env.envs.base import OneGame, action_space, observation_space
from ohhell_env.plumbing.checks import integer, unknown
from ohhell_env.plumbing.refusals import BadValueError
from ohhell_env.render.modes import RENDER_FPS, RENDER_MODES, render


class CardEnv(OneGame, AECEnv):  # type: ignore[misc]
    """A match as a PettingZoo AEC environment. Make one with `env`.

    It checks the order of calls itself, because PettingZoo's wrappers cost more than a step does.

    Args:
        game: A preset's name, the path of a rules file, or a `Rules` object.
        reward: What a round pays: "score" for its points, "margin" for those less the mean of the others', "win",
            or a function from a round's results to (games, seats).
        features: A function from `Views` to (views, k) numbers, which are appended to the observations.
        encoding: The form of the observations and the action ids: "absolute", "relative" or "match".
        on_illegal: "raise" refuses an illegal move, and "replace" plays the first legal move in its place.
        render_mode: "human" prints each position, "ansi" makes `render` return text, and "rgb_array" a picture.
        render_seat: Whose cards `render` shows: a seat, "mover" or "all".
        options: House rules, such as `num_players=5`.
    """

    def __init__(
        self,
        game: RulesLike = "oh_hell",
        *,
        reward: RewardLike = "score",
        features: FeaturesLike = None,
        encoding: str = "absolute",
        on_illegal: str = "raise",
        render_mode: str | None = None,
        render_seat: int | str = "mover",
        **options: Any,
    ) -> None:
        rules = make_rules(game, **options)
        super().__init__(rules, reward, features, encoding, on_illegal, render_mode, render_seat)
        self._is_absolute = self._codec.encoding.name == "absolute"
        self.metadata = {
            "name": f"{rules.preset}_v0",
            "render_modes": list(RENDER_MODES),
            "render_fps": RENDER_FPS,
            "is_parallelizable": False,
        }
        self.possible_agents = [f"player_{seat}" for seat in range(rules.num_players)]
        self._names = tuple(self.possible_agents)
        self._seats = {agent: seat for seat, agent in enumerate(self._names)}
        self.observation_spaces = {agent: observation_space(self.layout) for agent in self._names}
        self.action_spaces = {agent: action_space(self.layout) for agent in self._names}
        self.state_space = spaces.Box(-1, 1, (rules.num_players * Codec(rules, "absolute").size,), np.float32)
        self.agents: list[str] = []

    def observation_space(self, agent: str) -> spaces.Dict:
        """The space of the observation and the action mask, which is the same for every `agent`."""
        return self.observation_spaces[self._checked_agent(agent)]

    def action_space(self, agent: str) -> "spaces.Discrete[Any]":
        """The space of the action ids, which is the same for every `agent`."""
        return self.action_spaces[self._checked_agent(agent)]

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        """Deals the next episode, or with a `seed` its first. `options` may have the "deals" and the "standing" of
        `Game`.
        """
        self._begin(*self._next_episode(seed, options))
        self.agents, self.agent_selection = list(self._names), self._names[self._match.mover or 0]
        self.rewards = dict.fromkeys(self._names, 0.0)
        self._cumulative_rewards = dict.fromkeys(self._names, 0.0)
        self.terminations = dict.fromkeys(self._names, False)
        self.truncations = dict.fromkeys(self._names, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self._names}
        self._skip_agent_selection = None
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        """What this `agent` knows, with a mask that is all 0 unless it is to move."""
        if type(agent) is not str or agent not in self._seats:
            self._checked_agent(agent)
        if self._game is None:
            raise BadValueError(NOT_DEALT)
        return self._observation(self._match, self._seats[agent])

    def last(self, observe: bool = True) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """The mover's observation (None without `observe`), its reward since its last move, its two flags, and its
        info.
        """
        if not self.agents:
            raise self._nobody_to_move()
        agent = self.agent_selection
        observation = self.observe(agent) if observe else None
        reward, info = self._cumulative_rewards[agent], self.infos[agent]
        return observation, reward, self.terminations[agent], self.truncations[agent], info

    def agent_iter(self, max_iter: int = 2**63) -> Iterator[str]:
        """Gives the agent to move until the match is over, `max_iter` times at most."""
        if self._game is None:
            raise BadValueError(NOT_DEALT)
        for _ in range(max_iter):
            if not self.agents:
                return
            yield self.agent_selection

    def step(self, action: Any) -> None:
        """Makes the mover's `action`. Once the match is over, each agent steps once more with None."""
        if not self.agents:
            raise self._nobody_to_move()
        agent, match = self.agent_selection, self._match
        if self.terminations[agent] or self.truncations[agent]:
            if action is not None:
                raise IllegalMoveError(f"the match is over, so the only action for {agent} is None")
            for other in self.agents:  # a wrapper may have stopped only some, and no match goes on without a seat
                self.truncations[other] |= not self.terminations[other]
            self._was_dead_step(action)
            return
        if type(action) is not int:
            action = int(action) if isinstance(action, np.integer) else integer("the action", action)
        before = match.save() if self._reward.function else None
        in_range = 0 <= action < self._codec.num_actions
        outcome = match.play(action) if self._is_absolute and in_range else ILLEGAL
        if outcome == ILLEGAL:
            outcome = match.play(match.checked_action(self._codec, action))

        if outcome == ROUND_OVER:
            self._pay_round(match, agent, before)
        else:
            self._cumulative_rewards[agent] = 0.0
            self.agent_selection = self._names[outcome]
            if any(self.rewards.values()):  # a wrapper may have written one
                self.rewards = dict.fromkeys(self._names, 0.0)
        if self.render_mode == "human":
            self.render()

    def state(self) -> NDArray[np.float32]:
        """Every seat's absolute observation, end to end. Together they show all hands and bids."""
        return np.concatenate([self.game.observe(seat) for seat in range(len(self._names))])

    def render(self) -> Any:
        """Shows the position, in the way that `render_mode` asks for."""
        return render(self.game, self.render_mode, self._render_seat)

    def close(self) -> None:
        """There is nothing to release."""

    def _pay_round(self, match: Match, mover: str, before: tuple[Any, ...] | None) -> None:
        """`before` is the match without its last move, for when a user's reward fails."""
        try:
            paid = self._reward.paid(self.rules, match.finished[-1], FIRST)
        except BaseException:
            if before:
                match.restore(before)
            raise
        self._cumulative_rewards[mover] = 0.0
        self.rewards = dict(zip(self._names, paid[0].tolist(), strict=True))
        self._accumulate_rewards()
        seat = match.mover
        self.agent_selection = self._names[seat or 0]
        if seat is None:
            self.terminations = dict.fromkeys(self._names, True)

    def _checked_agent(self, agent: object) -> str:
        if not isinstance(agent, str) or agent not in self._seats:
            raise unknown("agent", agent, self._names)
        return agent

    def _nobody_to_move(self) -> BadValueError:
        return BadValueError(NOT_DEALT if self._game is None else "the match is over: call reset()")


def env(game: RulesLike = "oh_hell", **options: Any) -> CardEnv:
    """Makes a PettingZoo AEC environment of a `game`. The `options` are the keywords of `CardEnv`, and house rules."""
    return CardEnv(game, **options)
