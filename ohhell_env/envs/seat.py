"""The Gymnasium environment: one seat, against agents."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import gymnasium
import numpy as np
from numpy.typing import NDArray

from ohhell_env.agents.features import FeaturesLike
from ohhell_env.agents.loading import AgentLike
from ohhell_env.agents.opponents import OpponentPools, Opponents, Pool
from ohhell_env.api.game import Game, match_of
from ohhell_env.api.rewards import RewardLike
from ohhell_env.core.errors import IllegalMoveError
from ohhell_env.core.rules import checked_seat
from ohhell_env.core.single import scores_in
from ohhell_env.core.state import FIRST, NONE
from ohhell_env.engine.game_array import NOT_DEALT
from ohhell_env.engine.presets import RulesLike, make_rules
from ohhell_env.envs.base import Environment, OneGame, action_space, observation_space
from ohhell_env.envs.forfeits import Forfeits
from ohhell_env.envs.single_game import SingleGameArray
from ohhell_env.kernels.compile import Index
from ohhell_env.plumbing.checks import integer, one_of, share
from ohhell_env.plumbing.refusals import BadValueError
from ohhell_env.render.modes import RENDER_FPS, RENDER_MODES, render

Observation: TypeAlias = dict[str, NDArray[Any]]


class Seated(Environment):
    """The keywords that the single and the vector environment share."""

    def __init__(
        self,
        game: RulesLike,
        *,
        opponents: Opponents = "heuristic",
        partner: AgentLike | Pool | None = None,
        alike: float = 0,
        seat: int | None = None,
        reward: RewardLike = "score",
        features: FeaturesLike = None,
        encoding: str = "absolute",
        on_illegal: str = "forfeit",
        render_mode: str | None = None,
        render_seat: int | str = "mover",
        **options: Any,
    ) -> None:
        rules = make_rules(game, **options)
        forfeits = one_of("on_illegal", on_illegal, ("forfeit", "raise", "replace")) == "forfeit"
        super().__init__(
            rules, reward, features, encoding, "raise" if forfeits else on_illegal, render_mode, render_seat
        )
        self._forfeits = Forfeits(rules, self._reward) if forfeits else None
        self._opponents = OpponentPools(rules, opponents, partner=partner, alike=share("alike", alike))
        self._fixed_seat = NONE if seat is None else checked_seat(rules, seat)

    @property
    def illegal_moves(self) -> int:
        """How many of the learner's moves have been forfeits, or have been replaced, over all episodes."""
        return self._forfeits.count if self._forfeits else super().illegal_moves

    def _frame(self, game: Game, learner: int) -> Any:
        """The learner stands in for "mover", so that the last frame too is from its seat."""
        return render(game, self.render_mode, learner if self._render_seat == "mover" else self._render_seat)


class SeatEnv(Seated, OneGame, gymnasium.Env[Observation, Any]):
    """One seat of a match as a Gymnasium environment. Make one with `gymnasium.make("ohhell_env:OhHell-v0")`.

    Args:
        game: A preset's name, the path of a rules file, or a `Rules` object.
        options: The keywords of `CardEnv`, house rules, and those below.
        on_illegal: By default "forfeit": the episode ends, `info["illegal_move"]` is set, and the reward is less than
            playing on could give. "raise" and "replace" are those of `CardEnv`.
        opponents: An agent, a list with one for each seat after the learner's, or a pool of {agent: weight} from which
            each seat is drawn at every reset. By default, "heuristic".
        partner: In teams, the agent or the pool for the learner's partners. By default they are drawn as opponents are.
        alike: The share of matches in which one draw from a pool fills all the opponents' seats.
        seat: The learner's seat, or None to draw it at every reset.
    """

    metadata = {"render_modes": list(RENDER_MODES), "render_fps": RENDER_FPS}  # noqa: RUF012
    _is_remembered = False  # whether the opponents have yet to forget this match

    def __init__(self, game: RulesLike = "oh_hell", **options: Any) -> None:
        super().__init__(game, **options)
        self.observation_space: gymnasium.Space[Any] = observation_space(self.layout)
        self.action_space = action_space(self.layout)

    @property
    def seat(self) -> int:
        """The learner's seat in this episode."""
        if self._game is None:
            raise BadValueError(NOT_DEALT)
        return self._seat

    def reset(
        self, *, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Deals the next episode, or with a `seed` its first. `options` may have the "deals" and the "standing" of
        `Game`.
        """
        game, stream, episode = self._next_episode(seed, options)
        seats, seated = self._opponents.draw(match_of(game).states, FIRST, self._fixed_seat)
        array = SingleGameArray(game)
        self._play_opponents(array, seated)  # every seat moves in every round, so nothing is paid yet
        observation = self._observation(match_of(game), int(seats[0]))
        self._forget()
        super().reset(seed=None if seed is None else stream)
        self._begin(game, stream, episode)
        self._seat: int = int(seats[0])
        self._has_forfeited = False
        self._array: SingleGameArray = array
        self._seated: Index = seated
        self._is_remembered = self._opponents.seating.reads_history
        return observation, self._shown()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Makes the learner's `action`, plays on to its next turn, and pays for a round that ended on the way."""
        match = match_of(self.game)
        if match.is_over or self._has_forfeited:
            raise IllegalMoveError("the match is over: call reset()")
        try:
            absolute = match.checked_action(self._codec, integer("the action", action))
        except IllegalMoveError as error:
            if not self._forfeits or not 0 <= action < self._codec.num_actions:
                raise
            observation = self._observation(match, self._seat)
            reward = self._forfeits.pay(np.array([match.round]), error).item()
            self._has_forfeited = True
            self._forget()
            return observation, reward, True, False, self._shown() | {"illegal_move": True}
        before, rounds_paid, reward = match.save(), len(match.finished), 0.0
        try:
            match.play(absolute)
            self._play_opponents(self._array, self._seated)
            for ended in match.finished[rounds_paid:]:
                reward += self._reward.paid(self.rules, ended, FIRST).item(self._seat)
            observation = self._observation(match, self._seat)
        except BaseException:  # or the game could be left on an opponent's turn, where no learner can move it
            match.restore(before)
            raise
        if is_over := match.is_over:
            self._forget()
        return observation, reward, is_over, False, self._shown()

    def action_masks(self) -> NDArray[np.bool_]:
        """The observation's `action_mask` as booleans, under the name that sb3-contrib looks for."""
        return self._codec.observe_one(match_of(self.game).states, self._seat)[1].view(np.bool_)

    def render(self) -> Any:
        """Shows the position, in the way that `render_mode` asks for."""
        return self._frame(self.game, self._seat)

    def close(self) -> None:
        """Tells the opponents to forget the match."""
        self._forget()

    def _forget(self) -> None:
        if self._is_remembered:
            self._is_remembered = False
            self._opponents.seating.forget(self._array.match_ids(FIRST), self._seated)

    def _play_opponents(self, array: SingleGameArray, seated: Index) -> None:
        self._opponents.seating.play_alone(array, seated[0].tolist())

    def _shown(self) -> dict[str, Any]:
        """Renders for a person, if one is watching, and returns the info."""
        if self.render_mode == "human":
            self.render()
        return {"score": scores_in(self._match.memory)[self._seat]}
