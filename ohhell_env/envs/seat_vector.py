"""The Gymnasium vector environment: one seat in each of many games, against agents."""

import contextlib
import functools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ohhell_env.agents.opponents import position_keys
from ohhell_env.api.game import game_of
from ohhell_env.core.errors import IllegalMoveError
from ohhell_env.core.view import Views
from ohhell_env.engine.game_array import NOT_DEALT, GameArray
from ohhell_env.engine.presets import RulesLike
from ohhell_env.engine.referee import illegal_rows
from ohhell_env.engine.standing import Standing, checked_standing
from ohhell_env.envs.base import action_space, observation_space, reset_options
from ohhell_env.envs.seat import Observation, Seated, SeatEnv
from ohhell_env.kernels.compile import Array, Index
from ohhell_env.kernels.random import streams_of
from ohhell_env.plumbing.checks import flag_array, integer, integer_array, seed_or_fresh, switch, unknown, whole_number
from ohhell_env.plumbing.limits import MAX_GAMES, MAX_SEED
from ohhell_env.plumbing.refusals import BadValueError

Flags = NDArray[np.bool_]
Seeds = int | Sequence[int | None] | None


class SeatVectorEnv(Seated, VectorEnv[Observation, Any, NDArray[Any]]):
    """One seat in each of many games. Make one with `gymnasium.make_vec("ohhell_env:OhHell-v0", num_envs)`.

    It plays the same games as a `SyncVectorEnv` of `SeatEnv`s, and much faster.

    Args:
        game: A preset's name, the path of a rules file, or a `Rules` object.
        num_envs: How many games there are.
        autoreset_mode: When a finished game restarts, as in Gymnasium.
        num_threads: Shares the games among threads. It never changes a result.
        max_episode_steps: Truncates an episode after this many of the learner's moves.
        history: With False, `views` leaves out the finished rounds to save memory, unless an opponent may read them.
        options: The keywords of `SeatEnv`, and house rules.
    """

    def __init__(
        self,
        game: RulesLike = "oh_hell",
        num_envs: int = 1,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        num_threads: int = 1,
        max_episode_steps: int | None = None,
        history: bool = True,
        **options: Any,
    ) -> None:
        self.num_envs = whole_number("num_envs", num_envs, 1, MAX_GAMES)
        self.autoreset_mode = _checked_mode(autoreset_mode)
        super().__init__(game, **options)
        keeps_rounds = switch("history", history) or self._opponents.seating.reads_history
        streams = streams_of(seed_or_fresh(None), np.arange(self.num_envs))
        self._games = GameArray.undealt(self.rules, streams, num_threads=num_threads, history=keeps_rounds)
        no_limit = max_episode_steps is None or integer("max_episode_steps", max_episode_steps) == -1  # as in `make`
        self._max_steps = 2**62 if no_limit else whole_number("max_episode_steps", max_episode_steps, 1, 2**62)
        self._steps = np.zeros(self.num_envs, np.int64)
        self._is_remembered = np.zeros(self.num_envs, np.bool_)  # whether the opponents have yet to forget a match
        self._has_forfeited = np.zeros(self.num_envs, np.bool_)
        self._seats = np.zeros(self.num_envs, np.int64)
        self._seated = np.zeros((self.num_envs, self.rules.num_players), np.int64)
        self._is_dealt, self._size = False, self.layout.size
        self.metadata = {**SeatEnv.metadata, "autoreset_mode": self.autoreset_mode}
        self.single_observation_space = observation_space(self.layout)
        self.single_action_space = action_space(self.layout)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    @property
    def seats(self) -> Index:
        """The learner's seat in each game."""
        self._dealt_games()
        return self._seats.copy()

    def reset(
        self, *, seed: Seeds = None, options: Mapping[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Deals the next episodes. One `seed` gives game i the seed `seed + i`.

        `options` may have a "reset_mask", which picks the games, and a "standing".
        """
        games, given = self._games, reset_options(options, "reset_mask")
        index, standing = self._selected(given), given.get("standing")
        start = None if standing is None else checked_standing(self.rules, standing, self.num_envs).take(index)
        seeds = _seed_for_each(seed, self.num_envs)
        seeded = np.array([game for game in index.tolist() if seeds[game] is not None], np.int64)
        with self._all_or_nothing() as dropped:
            self._drop(index, dropped)
            games.reseed(seeded, streams_of(seeds[seeded], 0))
            self._start(index, start)
            self._play_opponents(index, np.zeros(self.num_envs))  # no round ends before the learner has moved
            observation = self._observe(games.everyone)
        super().reset(seed=seeds[0])
        self._is_dealt = True
        return self._present(observation), self._info(index)

    def step(self, actions: ArrayLike) -> tuple[Observation, NDArray[np.float64], Flags, Flags, dict[str, Any]]:
        """Makes the learner's `actions`, and plays each game on to its next turn. After an error, no game has moved."""
        games, chosen = self._dealt_games(), integer_array("actions", actions, self.num_envs)
        was_over = games.states["is_over"] | self._has_forfeited | (self._steps >= self._max_steps)
        finished, playing = np.flatnonzero(was_over), np.flatnonzero(~was_over)
        if len(finished) and self.autoreset_mode is AutoresetMode.DISABLED:
            raise IllegalMoveError(f'game {finished[0]} is over: reset it with options={{"reset_mask": ...}}')
        rewards, final_info = np.zeros(self.num_envs), {}
        moving, absolute, forfeiting = self._judged(playing, chosen, rewards)
        with self._all_or_nothing() as dropped:
            self._start(finished)
            self._steps[playing] += 1
            self._has_forfeited[forfeiting] = True
            self._pay_and_deal(moving[games.play_legal(moving, absolute)], rewards)
            self._play_opponents(games.everyone, rewards)
            terminations = games.states["is_over"] | self._has_forfeited
            truncations = self._steps >= self._max_steps
            finished = np.flatnonzero(terminations | truncations)
            self._drop(finished, dropped)
            if self.autoreset_mode is AutoresetMode.SAME_STEP and len(finished):
                final_info = self._final_info(finished)
                self._start(finished)
                self._play_opponents(finished, rewards)
            observation = self._observe(games.everyone)
        return self._present(observation), rewards, terminations, truncations, self._info(games.everyone) | final_info

    def action_masks(self) -> Flags:
        """The observation's `action_mask` as booleans. Shape (games, actions)."""
        self._dealt_games()
        return self._masks.copy()

    def views(self) -> Views:
        """The learner's view in each game, for an agent to play its seat."""
        return self._dealt_games().views(self._games.everyone, self._seats)

    def from_absolute(self, actions: ArrayLike) -> Index:
        """Turns absolute `actions`, of shape (games, ...), into this environment's ids for the present positions."""
        return self._codec.convert(self._dealt_games().states, actions, to_absolute=False)

    def to_absolute(self, actions: ArrayLike) -> Index:
        """Turns `actions` in this environment's encoding into absolute ids for the present positions."""
        return self._codec.convert(self._dealt_games().states, actions, to_absolute=True)

    def render(self) -> tuple[Any, ...]:
        """A frame for each game."""
        games = self._dealt_games()
        return tuple(self._frame(game_of(games.match(row)), seat) for row, seat in enumerate(self._seats.tolist()))

    def close_extras(self, **keywords: Any) -> None:
        """Tells the opponents to forget the matches. Gymnasium's `close` calls it, with any `keywords`."""
        with self._all_or_nothing() as dropped:
            self._drop(self._games.everyone, dropped)

    @contextlib.contextmanager
    def _all_or_nothing(self) -> Iterator[list[tuple[Index, Index]]]:
        """The opponents forget the matches that `_drop` lists only once nothing more can fail."""
        dropped: list[tuple[Index, Index]] = []
        with self._games.undone_on_error(
            self._seats, self._seated, self._steps, self._is_remembered, self._has_forfeited
        ):
            yield dropped
        for match_ids, seated in dropped:
            self._opponents.seating.forget(match_ids, seated)

    def _drop(self, index: Index, dropped: list[tuple[Index, Index]]) -> None:
        index = index[self._is_remembered[index]]
        if len(index):
            dropped.append((self._games.match_ids(index), self._seated[index]))
            self._is_remembered[index] = False

    def _dealt_games(self) -> GameArray:
        if not self._is_dealt:
            raise BadValueError(NOT_DEALT)
        return self._games

    def _selected(self, options: Mapping[str, Any]) -> Index:
        if options.get("deals") is not None:
            raise BadValueError('fixed deals need single environments: make_vec(..., vectorization_mode="sync")')
        if options.get("reset_mask") is None:
            return self._games.everyone
        index = np.flatnonzero(flag_array("reset_mask", options["reset_mask"], self.num_envs))
        if not self._is_dealt and len(index) < self.num_envs:
            raise BadValueError("the first reset must deal every game, so leave `reset_mask` out")
        return index

    def _start(self, index: Index, standing: Standing | None = None) -> None:
        if not len(index):
            return
        self._games.start(index, standing)
        self._has_forfeited[index] = False
        self._steps[index], self._is_remembered[index] = 0, self._opponents.seating.reads_history
        self._seats[index], self._seated[index] = self._opponents.draw(self._games.states, index, self._fixed_seat)

    def _judged(self, playing: Index, chosen: Index, rewards: NDArray[np.float64]) -> tuple[Index, Index, Index]:
        """The games that move and their absolute ids, and then those that forfeit, which are paid here."""
        states, codec = self._games.states, self._codec
        try:
            return playing, self._referee.check(codec, states, playing, chosen[playing]), playing[:0]
        except IllegalMoveError as error:
            if not self._forfeits:
                raise
            is_no_action = (chosen[playing] < 0) | (chosen[playing] >= codec.num_actions)
            self._referee.check(codec, states, playing[is_no_action], chosen[playing][is_no_action])
            absolute = codec.decode(states, playing, chosen[playing])[0]
            rows = illegal_rows(states, playing, absolute)
            rewards[playing[rows]] = self._forfeits.pay(states["round"][playing[rows]].astype(np.int64), error)
            return np.delete(playing, rows), np.delete(absolute, rows), playing[rows]

    def _pay_and_deal(self, ended: Index, rewards: NDArray[np.float64]) -> None:
        """Whoever made a round's last move, the learner is paid."""
        paid = self._reward.paid(self.rules, self._games.states, ended)
        rewards[ended] += paid[np.arange(len(ended)), self._seats[ended]]
        self._games.deal(ended)

    def _play_opponents(self, index: Index, rewards: NDArray[np.float64]) -> None:
        """Plays until each game is over or waits for the learner."""
        keys_for = functools.partial(position_keys, self._games.states)
        on_round_end = functools.partial(self._pay_and_deal, rewards=rewards)
        self._opponents.seating.play(self._games, index, self._seated, keys_for, on_round_end)

    def _observe(self, index: Index) -> Observation:
        observations = np.empty((len(index), self._size), np.float32)
        masks = np.empty((len(index), self._codec.num_actions), np.int8)
        self._games.observe_into(self._codec, index, self._seats[index], observations, masks)
        if self._features:
            observations[:, self._codec.size :] = self._games.shown_to(self._features, index, self._seats[index])
        return {"observation": observations, "action_mask": masks}

    def _present(self, observation: Observation) -> Observation:
        self._masks: Flags = observation["action_mask"].astype(np.bool_)
        if self.render_mode == "human":
            self.render()
        return observation

    def _info(self, index: Index) -> dict[str, Any]:
        """In Gymnasium's form: `_score` marks the games for which `score` is given."""
        scores, is_given = np.zeros(self.num_envs, np.int64), np.zeros(self.num_envs, np.bool_)
        scores[index], is_given[index] = self._games.states["scores"][index, self._seats[index]], True
        marks = ("illegal_move", "_illegal_move") if self._has_forfeited[index].any() else ()
        return {"score": scores, "_score": is_given} | dict.fromkeys(marks, self._has_forfeited & is_given)

    def _final_info(self, index: Index) -> dict[str, Any]:
        """The end of the games that are about to restart."""
        last, info = self._observe(index), self._info(index)
        observations = np.full(self.num_envs, None, object)
        observations[index] = [
            {"observation": observation, "action_mask": mask}
            for observation, mask in zip(last["observation"], last["action_mask"], strict=True)
        ]
        marks = {name: info["_score"].copy() for name in ("_final_obs", "_final_info")}
        return {"final_obs": observations, "final_info": info, **marks}


def _checked_mode(mode: object) -> AutoresetMode:
    for known in AutoresetMode:
        if mode is known or (isinstance(mode, str) and mode in (known.value, known.name)):
            return known
    raise unknown("autoreset_mode", mode, [known.value for known in AutoresetMode])


def _seed_for_each(seed: Seeds, num_envs: int) -> Array:
    """Python integers, which cannot overflow, with None where a game keeps its stream."""
    if seed is None:
        return np.full(num_envs, None, object)
    if not isinstance(seed, list | tuple):
        return whole_number("seed", seed, 0, MAX_SEED - num_envs + 1) + np.arange(num_envs, dtype=object)
    if len(seed) != num_envs:
        raise BadValueError(f"a list of seeds needs one for each of the {num_envs} games, not {len(seed)}")
    return np.array([None if each is None else seed_or_fresh(each) for each in seed], object)
