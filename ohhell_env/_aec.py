"""The PettingZoo environment."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from ohhell_env._checks import integer, one_of, seed_or_fresh, shown, unknown
from ohhell_env._codec import FIRST, Codec
from ohhell_env._game import Game
from ohhell_env._illegal import IllegalMoveError, Referee
from ohhell_env._layout import Layout
from ohhell_env._loops import ILLEGAL, ROUND_OVER, rewards_of
from ohhell_env._presets import RulesLike, make_rules
from ohhell_env._rendering import RENDER_FPS, RENDER_MODES, checked_render_mode, checked_render_seat, render
from ohhell_env._rules import Rules
from ohhell_env._spaces import action_space, observation_space
from ohhell_env._state import REWARDS

_NOT_DEALT = "no game is dealt yet: call reset() first"


class CardEnv(AECEnv):  # type: ignore[misc]
    """A match as a PettingZoo AEC environment. Make one with `env`.

    It checks the order of calls itself, because PettingZoo's wrappers cost more than a step does.
    """

    def __init__(
        self,
        game: RulesLike = "oh_hell",
        *,
        reward: str = "score",
        encoding: str = "absolute",
        on_illegal: str = "raise",
        render_mode: str | None = None,
        render_seat: int | str = "mover",
        **options: Any,
    ) -> None:
        rules = make_rules(game, **options)
        self._codec = Codec(rules, encoding)
        self._is_absolute = self._codec.name == "absolute"
        self._reward = REWARDS.index(one_of("reward", reward, REWARDS))
        self._referee = Referee(on_illegal)
        self._render_seat = checked_render_seat(rules, render_seat)
        self.render_mode = checked_render_mode(render_mode)
        self.metadata = {
            "name": f"{rules.preset}_v0",
            "render_modes": list(RENDER_MODES),
            "render_fps": RENDER_FPS,
            "is_parallelizable": False,
        }
        self.possible_agents = [f"player_{seat}" for seat in range(rules.num_players)]
        self._names = tuple(self.possible_agents)
        self._seats = {agent: seat for seat, agent in enumerate(self._names)}
        self.observation_spaces = {agent: observation_space(self._codec) for agent in self._names}
        self.action_spaces = {agent: action_space(self._codec) for agent in self._names}
        self.state_space = spaces.Box(-1, 1, (rules.num_players * Codec(rules, "absolute").size,), np.float32)
        self.agents: list[str] = []
        self._game: Game | None = None
        self._seed, self._episode = seed_or_fresh(None), -1

    @property
    def rules(self) -> Rules:
        return self._codec.rules

    @property
    def layout(self) -> Layout:
        return self._codec.layout

    @property
    def game(self) -> Game:
        """The game being played. Read it freely, but move through `step`."""
        if self._game is None:
            raise ValueError(_NOT_DEALT)
        return self._game

    @property
    def illegal_moves(self) -> int:
        """How many moves `on_illegal="replace"` has replaced, over all episodes."""
        return self._referee.replaced

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[self._checked_agent(agent)]

    def action_space(self, agent: str) -> "spaces.Discrete[Any]":
        return self.action_spaces[self._checked_agent(agent)]

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        """Deals the next episode, or with a seed its first. `options["deals"]` fixes this episode's deals."""
        if options is not None and not isinstance(options, Mapping):
            raise TypeError(f"options must be a mapping, not {shown(options)}")
        seed, episode = (self._seed, self._episode + 1) if seed is None else (seed, 0)
        game = Game(self.rules, seed=seed, episode_number=episode, deals=(options or {}).get("deals"))
        game._referee = self._referee
        self._game, self._seed, self._episode = game, seed, episode
        self.agents = list(self._names)
        self.agent_selection = self._names[game.current_player or 0]
        self.rewards = dict.fromkeys(self._names, 0.0)
        self._cumulative_rewards = dict.fromkeys(self._names, 0.0)
        self.terminations = dict.fromkeys(self._names, False)
        self.truncations = dict.fromkeys(self._names, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self._names}
        self._skip_agent_selection = None
        self._has_paid = False
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        try:
            seat = self._seats[agent]
        except (KeyError, TypeError):
            raise unknown("agent", agent, self._names) from None
        observation, mask = self._codec.observe_one(self.game._states, seat)
        return {"observation": observation, "action_mask": mask}

    def last(self, observe: bool = True) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if not self.agents:
            raise self._nobody_to_move()
        agent = self.agent_selection
        observation = self.observe(agent) if observe else None
        return observation, self._cumulative_rewards[agent], self.terminations[agent], False, self.infos[agent]

    def agent_iter(self, max_iter: int = 2**63) -> Iterator[str]:
        if self._game is None:
            raise ValueError(_NOT_DEALT)
        for _ in range(max_iter):
            if not self.agents:
                return
            yield self.agent_selection

    def step(self, action: Any) -> None:
        if not self.agents:
            raise self._nobody_to_move()
        agent, game = self.agent_selection, self.game
        if self.terminations[agent]:
            if action is not None:
                raise IllegalMoveError(f"the match is over, so the only action for {agent} is None")
            self._was_dead_step(action)
            return
        if type(action) is not int:
            action = int(action) if isinstance(action, np.integer) else integer("the action", action)
        in_range = 0 <= action < self._codec.num_actions
        outcome = game._play(action) if self._is_absolute and in_range else ILLEGAL
        if outcome == ILLEGAL:
            outcome = game._play(game._check(self._codec, action))

        self._cumulative_rewards[agent] = 0.0
        if outcome == ROUND_OVER:
            self._pay_round(game)
        else:
            self.agent_selection = self._names[outcome]
            if self._has_paid:
                self.rewards, self._has_paid = dict.fromkeys(self._names, 0.0), False
        if self.render_mode == "human":
            self.render()

    def state(self) -> NDArray[np.float32]:
        """Every seat's absolute observation, end to end. Together they show all hands and bids."""
        return np.concatenate([self.game.observe(seat) for seat in range(len(self._names))])

    def from_absolute(self, action: int) -> int:
        """An absolute id, such as an agent gives, as this environment's id for the present position."""
        return self.game._convert(self._codec, action, to_absolute=False)

    def to_absolute(self, action: int) -> int:
        return self.game._convert(self._codec, action, to_absolute=True)

    def render(self) -> Any:
        return render(self.game, self.render_mode, self._render_seat)

    def close(self) -> None:
        """There is nothing to release."""

    def _pay_round(self, game: Game) -> None:
        paid = np.empty((1, len(self._names)))
        rewards_of(self.rules._record, game._finished[-1], FIRST, self._reward, paid)
        self.rewards, self._has_paid = dict(zip(self._names, paid[0].tolist(), strict=True)), True
        self._accumulate_rewards()
        seat = game.current_player
        self.agent_selection = self._names[seat or 0]
        if seat is None:
            self.terminations = dict.fromkeys(self._names, True)

    def _checked_agent(self, agent: object) -> str:
        if not isinstance(agent, str) or agent not in self._seats:
            raise unknown("agent", agent, self._names)
        return agent

    def _nobody_to_move(self) -> ValueError:
        return ValueError(_NOT_DEALT if self._game is None else "the match is over: call reset()")


def env(game: RulesLike = "oh_hell", **options: Any) -> CardEnv:
    """A PettingZoo AEC environment. It takes the keywords of `CardEnv`, and the game's options."""
    return CardEnv(game, **options)
