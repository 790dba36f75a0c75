"""The Gymnasium environment: one seat, against agents."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import gymnasium
import numpy as np
from numpy.typing import NDArray

from ohhell_env._checks import integer
from ohhell_env._codec import FIRST, Index
from ohhell_env._environment import NOT_DEALT, Environment, OneGame
from ohhell_env._game import Game
from ohhell_env._illegal import IllegalMoveError
from ohhell_env._lineup import Lineup, Opponents, undone_on_error
from ohhell_env._presets import RulesLike, make_rules
from ohhell_env._rendering import RENDER_FPS, RENDER_MODES, render
from ohhell_env._spaces import action_space, observation_space
from ohhell_env._state import NONE
from ohhell_env._view import Views

Observation: TypeAlias = dict[str, NDArray[Any]]


class Seated(Environment):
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
        super().__init__(rules, reward, encoding, on_illegal, render_mode, render_seat)
        self._lineup = Lineup(rules, opponents, seat)

    def _frame(self, game: Game, learner: int) -> Any:
        """The learner stands in for "mover", so that the last frame too is from its seat."""
        return render(game, self.render_mode, learner if self._render_seat == "mover" else self._render_seat)


class SeatEnv(Seated, OneGame, gymnasium.Env[Observation, Any]):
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
        game, stream, episode = self._next_episode(seed, options)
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
