"""The Gymnasium environment: one seat, against agents."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import gymnasium
import numpy as np
from numpy.typing import NDArray

from ohhell_env._checks import integer, one_of, seed_or_fresh, shown
from ohhell_env._codec import FIRST, Codec, Index
from ohhell_env._game import Game
from ohhell_env._illegal import IllegalMoveError, Referee
from ohhell_env._kernels.compile import Array
from ohhell_env._layout import Layout
from ohhell_env._lineup import Lineup, Opponents, undone_on_error
from ohhell_env._loops import rewards_of
from ohhell_env._presets import RulesLike, make_rules
from ohhell_env._rendering import RENDER_FPS, RENDER_MODES, checked_render_mode, checked_render_seat, render
from ohhell_env._rules import Rules
from ohhell_env._spaces import action_space, observation_space
from ohhell_env._state import NONE, REWARDS
from ohhell_env._view import Views

Observation: TypeAlias = dict[str, NDArray[Any]]
NOT_DEALT = "no game is dealt yet: call reset() first"


class Seated:
    """The keywords that the single and the vector environment share."""

    def __init__(
        self,
        game: RulesLike,
        *,
        opponents: Opponents = "heuristic",
        seat: int | None = None,
        reward: str = "score",
        encoding: str = "absolute",
        on_illegal: str = "replace",
        render_mode: str | None = None,
        render_seat: int | str = "mover",
        **options: Any,
    ) -> None:
        rules = make_rules(game, **options)
        self._codec = Codec(rules, encoding)
        self._reward = REWARDS.index(one_of("reward", reward, REWARDS))
        self._referee = Referee(on_illegal)
        self._render_seat = checked_render_seat(rules, render_seat)
        self.render_mode = checked_render_mode(render_mode)
        self._lineup = Lineup(rules, opponents, seat)

    @property
    def rules(self) -> Rules:
        return self._codec.rules

    @property
    def layout(self) -> Layout:
        return self._codec.layout

    @property
    def illegal_moves(self) -> int:
        """How many of the learner's moves `on_illegal="replace"` has replaced, over all episodes."""
        return self._referee.replaced

    def _paid(self, states: Array, index: Index) -> NDArray[np.float64]:
        """Each seat's reward, in games whose round has ended."""
        paid = np.empty((len(index), self.rules.num_players))
        rewards_of(self.rules._record, states, index, self._reward, paid)
        return paid

    def _frame(self, game: Game, learner: int) -> Any:
        """The learner stands in for "mover", so that the last frame too is from its seat."""
        return render(game, self.render_mode, learner if self._render_seat == "mover" else self._render_seat)


def reset_options(options: object) -> Mapping[str, Any]:
    if options is not None and not isinstance(options, Mapping):
        raise TypeError(f"options must be a mapping, not {shown(options)}")
    return options or {}


class SeatEnv(Seated, gymnasium.Env[Observation, Any]):
    """One seat of a match. Make one with `gymnasium.make("ohhell_env:OhHell-v0")`.

    It takes the keywords of `env`, and two more. `opponents` is an agent, a list with one for each
    seat after the learner's, or a pool of {agent: weight} from which each seat is drawn at every
    reset. `seat` is the learner's, or None to draw it at every reset.
    """

    metadata = {"render_modes": list(RENDER_MODES), "render_fps": RENDER_FPS}  # noqa: RUF012

    def __init__(self, game: RulesLike = "oh_hell", **options: Any) -> None:
        super().__init__(game, **options)
        self.observation_space: gymnasium.Space[Any] = observation_space(self._codec)
        self.action_space = action_space(self._codec)
        self._game: Game | None = None
        self._seed, self._episode = seed_or_fresh(None), -1

    @property
    def game(self) -> Game:
        """The game being played. Read it freely, but move through `step`."""
        if self._game is None:
            raise ValueError(NOT_DEALT)
        return self._game

    @property
    def seat(self) -> int:
        """The learner's seat in this episode."""
        if self._game is None:
            raise ValueError(NOT_DEALT)
        return self._seat

    def reset(
        self, *, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Deals the next episode, or with a seed its first. `options["deals"]` fixes this episode's deals."""
        stream, episode = (self._seed, self._episode + 1) if seed is None else (seed_or_fresh(seed), 0)
        game = Game(self.rules, seed=stream, episode_number=episode, deals=reset_options(options).get("deals"))
        game._referee = self._referee
        seats, seating = self._lineup.draw(game._states, FIRST)
        self._play_opponents(game, seating)  # every seat moves in every round, so nothing is paid yet
        super().reset(seed=None if seed is None else stream)
        self._game, self._seed, self._episode = game, stream, episode
        self._seat: int = int(seats[0])
        self._seating = seating
        return self._present()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Plays on to the learner's next turn, and pays for a round that ended on anyone's move."""
        game = self.game
        if game.is_over:
            raise IllegalMoveError("the match is over: call reset()")
        absolute, rounds_paid = game._check(self._codec, integer("the action", action)), len(game._finished)
        try:
            with undone_on_error(game._states):
                game._play(absolute)
                self._play_opponents(game, self._seating)
        except BaseException:
            del game._finished[rounds_paid:]
            raise
        reward = sum((self._paid(ended, FIRST)[0, self._seat] for ended in game._finished[rounds_paid:]), 0.0)
        observation, info = self._present()
        return observation, float(reward), game.is_over, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """The observation's `action_mask` as booleans, under the name that sb3-contrib looks for."""
        return self._codec.observe_one(self.game._states, self._seat)[1].view(np.bool_)

    def from_absolute(self, action: int) -> int:
        """An absolute id, such as an agent gives, as this environment's id for the present position."""
        return self.game._convert(self._codec, action, to_absolute=False)

    def to_absolute(self, action: int) -> int:
        return self.game._convert(self._codec, action, to_absolute=True)

    def render(self) -> Any:
        return self._frame(self.game, self._seat)

    def _play_opponents(self, game: Game, seating: Index) -> None:
        while True:
            agents, keys = self._lineup.movers(game._states, FIRST, seating)
            if agents[0] == NONE:
                return
            views = Views(self.rules, game.view(game._states["player"].item())._states)
            game._play(self._lineup.choose(agents.item(), views, keys).item())

    def _present(self) -> tuple[Observation, dict[str, Any]]:
        states = self.game._states
        observation, mask = self._codec.observe_one(states, self._seat)
        if self.render_mode == "human":
            self.render()
        return {"observation": observation, "action_mask": mask}, {"score": int(states["scores"][0, self._seat])}
