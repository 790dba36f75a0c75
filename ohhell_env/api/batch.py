"""Many games, stepped together in compiled code."""

import contextlib
import functools
from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import deepcopy
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ohhell_env.agents.features import Features, FeaturesLike, features_for, layout_of
from ohhell_env.agents.loading import AgentLike
from ohhell_env.agents.opponents import OpponentPools, Opponents, Pool
from ohhell_env.agents.play_outs import play_out, player_for
from ohhell_env.agents.seating import Seating
from ohhell_env.api.dealt import games_with_hands
from ohhell_env.api.game import Game, game_of, match_of
from ohhell_env.api.rewards import Reward, RewardLike, results_of
from ohhell_env.api.seated import RoundCallback, SeatedAgents
from ohhell_env.api.step import Step, step_arrays, step_of
from ohhell_env.core.codec import NO_ORDERS, Codec
from ohhell_env.core.errors import IllegalMoveError
from ohhell_env.core.keys import information_keys
from ohhell_env.core.layout import Layout
from ohhell_env.core.rules import Rules, checked_seat, deck_of, struct_of
from ohhell_env.core.state import NONE
from ohhell_env.core.view import View, Views, members_under_same_rules, states_of
from ohhell_env.engine.game_array import NOT_DEALT, GameArray
from ohhell_env.engine.match import BETWEEN_ROUNDS
from ohhell_env.engine.presets import RulesLike, make_rules
from ohhell_env.engine.standing import Standing, checked_standing
from ohhell_env.engine.threads import checked_threads, run_sliced
from ohhell_env.kernels.bits import as_flags
from ohhell_env.kernels.compile import Index
from ohhell_env.kernels.random import streams_of
from ohhell_env.plumbing.checks import flag_array, integer_array, seed_or_fresh, share, switch, whole_number
from ohhell_env.plumbing.indexes import picked_row, picked_rows
from ohhell_env.plumbing.limits import MAX_GAMES
from ohhell_env.plumbing.refusals import BadValueError


class SeatingChart(NamedTuple):
    seats: NDArray[np.int64]  # (games,) yours, or the player's
    agents: NDArray[np.object_]  # (games, seats) the agent there, or None where you play
    illegal_moves: NDArray[np.int64]  # (games, seats) the agents' moves that `on_illegal="replace"` has replaced


class Batch:
    """Many independent games under the same rules, which one call moves together. This is the fast way to play.

    Args:
        game: A preset's name, the path of a rules file, or a `Rules` object.
        num_games: How many games there are.
        seed: Decides every deal. Without one, the deals are fresh.
        encoding: The form of the observations and the action ids: "absolute", "relative" or "match".
        reward: What a round pays: "score", "margin", "win", or a function from a round's results to (games, seats).
        features: A function from `Views` to (views, k) numbers, which are appended to the observations.
        autoreset: Restarts a finished game in the same step, whose rewards still belong to the finished game.
            Without it, the game ignores its actions until `reset`.
        on_illegal: "raise" refuses an illegal move, and "replace" plays the first legal move in its place.
            A seated agent's move is replaced by one that is drawn evenly. An id outside the action space is an error.
        num_threads: Shares a large batch among threads. It never changes a result.
        history: Keeps the finished rounds, for views and games to show. Each takes as much memory as a game.
            They are kept regardless for a seated agent that may read them.
        copy: Gives each `Step` arrays of its own. False is faster: every call updates one set, which you only read.
        standing: The round and the scores from which every episode starts.
        first_slot: Makes this batch a part of a larger one with the same seed, from that game on.
        options: House rules, such as `num_players=5`.
    """

    _standing: Standing | None

    def __init__(
        self,
        game: RulesLike = "oh_hell",
        num_games: int = 1024,
        *,
        seed: int | None = None,
        encoding: str = "absolute",
        reward: RewardLike = "score",
        features: FeaturesLike = None,
        autoreset: bool = True,
        on_illegal: str = "raise",
        num_threads: int = 1,
        history: bool = True,
        copy: bool = True,
        standing: Mapping[str, Any] | None = None,
        first_slot: int = 0,
        **options: Any,
    ) -> None:
        rules = make_rules(game, **options)
        size = whole_number("num_games", num_games, 1, MAX_GAMES)
        slots = whole_number("first_slot", first_slot, 0, 2**62) + np.arange(size)
        start = None if standing is None else checked_standing(rules, standing, size)
        streams = streams_of(seed_or_fresh(seed), slots)
        games = GameArray.undealt(rules, streams, on_illegal=on_illegal, num_threads=num_threads, history=history)
        self._adopt(games, encoding, Reward(reward), features_for(features, rules), autoreset, copy)
        self._slots, self._standing, self._is_dealt = slots, start, False

    def _adopt(
        self, games: GameArray, encoding: str, reward: Reward, features: Features | None, autoreset: bool, copy: bool
    ) -> None:
        self._games, self._slots, self._standing, self._is_dealt = games, games.everyone, None, True
        self._codec = Codec(games.rules, encoding)
        self._reward, self._features, self._layout = reward, features, layout_of(self._codec, features)
        self._autoreset = switch("autoreset", autoreset)
        self._seated: SeatedAgents | None = None
        self._orders = NO_ORDERS  # each mover's order of suits, while nothing but the compiled step has moved a game
        self._copy = switch("copy", copy)
        self._reused: list[Any] | None = None  # made when first needed, as positions that are only played out need none

    @classmethod
    def from_games(
        cls,
        games: Iterable[Game],
        *,
        encoding: str = "absolute",
        reward: RewardLike = "score",
        features: FeaturesLike = None,
        autoreset: bool = False,
        on_illegal: str = "raise",
        num_threads: int = 1,
        history: bool | None = None,
        copy: bool = True,
    ) -> Self:
        """A batch of copies of `games`, as they stand. They must have the same rules.

        The keywords are those of `Batch`. By default the finished rounds are kept if the games have them.
        """
        matches = [match_of(game) for game in members_under_same_rules("games", games, Game)]
        if any(match.awaits_deal for match in matches):
            raise BadValueError(f"{BETWEEN_ROUNDS}, so a batch cannot play it")
        copies = GameArray.of_matches(matches, history, on_illegal=on_illegal, num_threads=num_threads)
        return cls._of(copies, encoding, reward, features, autoreset, copy)

    @classmethod
    def from_views(
        cls,
        views: Views | Iterable[View],
        samples: int = 1,
        seed: int | None = None,
        *,
        encoding: str = "absolute",
        reward: RewardLike = "score",
        features: FeaturesLike = None,
        autoreset: bool = False,
        on_illegal: str = "raise",
        num_threads: int = 1,
        history: bool | None = None,
        copy: bool = True,
    ) -> Self:
        """A batch of `samples` games for the first of the `views`, then for the next, drawn as `View.resample` draws.

        The `seed` decides the draws, and the keywords are those of `Batch`. By default the finished rounds are kept if
        the views have them.
        """
        seen, count = Views.of(views), whole_number("samples", samples, 1, MAX_GAMES)
        whole_number(f"{len(seen):,} views times their samples", len(seen) * count, 1, MAX_GAMES)
        settings = {"on_illegal": on_illegal, "num_threads": checked_threads(num_threads)}
        games = GameArray.sampled(seen, count, seed_or_fresh(seed), history, **settings)
        return cls._of(games, encoding, reward, features, autoreset, copy)

    @classmethod
    def from_hands(
        cls,
        game: RulesLike,
        hands: ArrayLike,
        *,
        dealer: int,
        turned: str | None = None,
        round: int = 0,
        encoding: str = "absolute",
        reward: RewardLike = "score",
        features: FeaturesLike = None,
        history: bool = True,
        copy: bool = True,
    ) -> Self:
        """A batch of trick games, one for each deal in `hands`, which is an array such as `hands()` gives.

        They share the `game`, the `dealer`, the `turned` card and the `round` of the schedule. Seed 0 deals the later
        rounds. The other keywords are those of `Batch`.
        """
        games = games_with_hands(make_rules(game), hands, dealer, turned, round, history=switch("history", history))
        return cls._of(games, encoding, reward, features, autoreset=False, copy=copy)

    @classmethod
    def _of(
        cls, games: GameArray, encoding: str, reward: RewardLike, features: FeaturesLike, autoreset: bool, copy: bool
    ) -> Self:
        batch = cls.__new__(cls)
        batch._adopt(games, encoding, Reward(reward), features_for(features, games.rules), autoreset, copy)
        return batch

    def __copy__(self) -> Self:
        """Two batches must never share their games."""
        return deepcopy(self)

    def __getstate__(self) -> dict[str, Any]:
        """Unpickled arrays may be read-only, so the reused ones are made anew."""
        return vars(self) | {"_reused": None, "_orders": NO_ORDERS}

    @property
    def rules(self) -> Rules:
        """The preset and its options."""
        return self._games.rules

    @property
    def num_games(self) -> int:
        """How many games there are."""
        return len(self._games.states)

    @property
    def layout(self) -> Layout:
        """The fields of an observation, and the number of actions."""
        return self._layout

    @property
    def illegal_moves(self) -> int:
        """How many moves `on_illegal="replace"` has replaced."""
        return self._games.referee.replaced

    def reset(
        self, seed: int | None = None, *, where: ArrayLike | None = None, standing: Mapping[str, Any] | None = None
    ) -> Step:
        """Deals each game's next episode, or with a `seed` its first.

        `where` is a mask that picks the games. A `standing` holds for these episodes only.
        """
        games, index = self._games, self._selected(where)
        if not self._is_dealt and len(index) < self.num_games:
            raise BadValueError("the first reset must deal every game, so leave `where` out")
        start = self._standing if standing is None else checked_standing(self.rules, standing, self.num_games)
        streams = None if seed is None else streams_of(seed_or_fresh(seed), self._slots[index])
        if self._seated:
            self._seated.forget(games, index)
        self._orders = NO_ORDERS
        with self._all_or_nothing():
            if streams is not None:
                games.reseed(index, streams)
            games.start(index, start and start.take(index))
            step = self._observed()
        self._is_dealt = True
        return step

    def observe(self) -> Step:
        """The present positions, without a move. It pays nothing."""
        self._dealt_games()
        return self._observed()

    def step(self, actions: ArrayLike, *, where: ArrayLike | None = None) -> Step:
        """Makes one of the `actions` in each game, or in those that the mask `where` picks.

        The ids are in the batch's encoding. If one is illegal, no move is made.
        """
        games, codec = self._dealt_games(), self._codec
        chosen, index = integer_array("actions", actions, self.num_games), self._selected(where)
        if not self._autoreset and len(index):
            index = index[~games.states["is_over"][index]]
            if where is None and not len(index):
                raise IllegalMoveError("every game is over, so there is no move to make: call reset()")
        if len(index) < len(chosen):
            chosen = chosen[index]
        absolute = games.referee.check(codec, games.states, index, chosen, self._orders)
        with self._all_or_nothing():
            if self._standing or games.fixed_deals or self._reward.function:
                return self._step_in_python(lambda on_round_end: on_round_end(index[games.play_legal(index, absolute)]))
            return self._compiled_step(index, absolute)

    def views(self, seat: int | ArrayLike | None = None) -> Views:
        """A view of each game, for agents: that of the seat to move, of one `seat`, or of a seat for each game."""
        return self._dealt_games().views(self._games.everyone, None if seat is None else self._seats(seat))

    def hands(self, *, encoded: bool = False) -> NDArray[np.bool_]:
        """(games, seats, cards): who truly holds what. It is for labels and critics, and never for an agent.

        Cards go by absolute id. With `encoded`, they go by this batch's ids, and seats count from the one to move.
        """
        games = self._dealt_games()
        if switch("encoded", encoded):
            return self._codec.hands(games.states, games.everyone)
        return as_flags(games.states["hands"][:, : self.rules.num_players], deck_of(self.rules).size)

    def information_keys(self) -> NDArray[np.int64]:
        """For the seat to move in each game, a hash that is equal when `information_state` is."""
        return information_keys(states_of(self._dealt_games().bare_views(self._games.everyone)))

    def game(self, index: int) -> Game:
        """A copy of the game with this `index`, as a `Game`."""
        return game_of(self._dealt_games().match(picked_row(index, self.num_games)))

    def take(self, indexes: ArrayLike) -> Self:
        """A new batch of copies of the games that `indexes` picks. It may be a mask, and an index may repeat."""
        games, rows = self._dealt_games(), picked_rows(indexes, self.num_games)
        whole_number("the number of games to take", len(rows), 1, MAX_GAMES)
        copies = object.__new__(type(self))
        copies._adopt(games.take(rows), self._codec.name, self._reward, self._features, self._autoreset, self._copy)
        copies._slots, copies._standing = self._slots[rows], self._standing and self._standing.take(rows)
        copies._seated = self._seated and self._seated.take(rows)
        return copies

    def play_out(self, agent: AgentLike = "random", seed: int | None = None) -> NDArray[np.int64]:
        """(games, seats): each seat's points if `agent` plays them all to the end of the round, on copies.

        The `seed` is the agent's.
        """
        games, seed = self._dealt_games(), seed_or_fresh(seed)
        return play_out(games, player_for(agent, self.rules, seed), seed)

    def seat(
        self,
        opponents: Opponents | None,
        seat: int | ArrayLike | None = None,
        player: AgentLike | Pool | None = None,
        *,
        partner: AgentLike | Pool | None = None,
        alike: float = 0,
    ) -> None:
        """Seats agents, for `advance` to move. `opponents`, `partner` and `seat` are those of `SeatEnv`.

        `seat` may have one for each game. An opponent of None leaves its seat to you too, and a `player` takes yours.
        `alike` is the share of matches in which one draw from a pool fills all the opponents' seats. If `partner` is
        the same object as `player`, one draw fills the team. Each match's own seed decides these draws.
        """
        if self._autoreset:
            raise BadValueError("seated agents need autoreset=False; restart games with reset(where=step.done)")
        seats = np.full(self.num_games, NONE) if seat is None else self._seats(seat)
        on_illegal, alike = self._games.referee.on_illegal, share("alike", alike)
        pools = OpponentPools(
            self.rules,
            opponents,
            player=player,
            partner=partner,
            on_illegal=on_illegal,
            may_be_caller=True,
            alike=alike,
        )
        if self._seated:
            self._seated.forget(self._games, self._games.everyone)
        if pools.seating.reads_history:
            self._games.history.keep_if_whole()
        self._seated = SeatedAgents(pools, seats, self.rules.num_players)

    def seating(self) -> SeatingChart:
        """Your `seats` in the present matches, the `agents` by game and seat, and their `illegal_moves`."""
        games, seated = self._dealt_games(), self._seated_agents()
        return SeatingChart(seated.seats(games), seated.agents(games), seated.replaced.copy())

    def advance(self, on_round_end: RoundCallback | None = None) -> Step:
        """Makes the seated agents' moves, and all forced ones, until in each game you have a choice or it is over.

        The step's rewards are all that was paid on the way. The function `on_round_end` is called with the indexes of
        the games whose round has just ended, and with their results and "rewards" as arrays by name.
        If an agent fails, no game moves.
        """
        games, seated = self._dealt_games(), self._seated_agents()
        with self._all_or_nothing():
            return self._step_in_python(functools.partial(seated.advance, games), on_round_end)

    def from_absolute(self, actions: ArrayLike) -> NDArray[np.int64]:
        """Turns absolute `actions`, of shape (games, ...), into this batch's ids for the present positions."""
        return self._codec.convert(self._dealt_games().states, actions, to_absolute=False)

    def to_absolute(self, actions: ArrayLike) -> NDArray[np.int64]:
        """Turns `actions` in this batch's encoding, of shape (games, ...), into absolute ids."""
        return self._codec.convert(self._dealt_games().states, actions, to_absolute=True)

    def _dealt_games(self) -> GameArray:
        if not self._is_dealt:
            raise BadValueError(NOT_DEALT)
        return self._games

    def _seated_agents(self) -> SeatedAgents:
        if self._seated is None:
            raise BadValueError("nobody is seated yet: call seat() first")
        return self._seated

    def _seats(self, seat: Any) -> Index:
        if not isinstance(seat, list | tuple | range) and not getattr(seat, "ndim", 0):
            return np.full(self.num_games, checked_seat(self.rules, seat))
        seats = integer_array("seat", seat, self.num_games)
        for extreme in (seats.min(), seats.max()):
            checked_seat(self.rules, extreme)
        return seats

    def _selected(self, where: ArrayLike | None) -> Index:
        return self._games.everyone if where is None else np.flatnonzero(flag_array("where", where, self.num_games))

    @contextlib.contextmanager
    def _undone_on_error(self) -> Iterator[None]:
        try:
            with self._games.undone_on_error(*[self._seated.replaced] if self._seated else []):
                yield
        except BaseException:
            self._orders = NO_ORDERS
            if self._reused and self._is_dealt:
                self._write_positions(self._reused)
            raise

    def _all_or_nothing(self) -> contextlib.AbstractContextManager[None]:
        """A user's function can fail only after the games have moved."""
        return self._undone_on_error() if self._features or self._reward.function else contextlib.nullcontext()

    def _compiled_step(self, index: Index, absolute: Index) -> Step:
        games, codec = self._games, self._codec
        arrays, holds_positions = self._output_arrays()
        if not holds_positions and len(index) < self.num_games:
            self._write_positions(arrays)
        history, rules_array = games.history, struct_of(games.rules)
        history.make_room()
        orders = self._orders if len(self._orders) else np.empty((self.num_games, 4), np.int64)
        shared = self._reward.code, self._autoreset, history.finished, history.counts, orders
        outputs = arrays[0], arrays[1].view(np.int8), *arrays[2:]
        longest = [history.longest]

        def step_some(rows: slice) -> None:
            longest.append(codec.loops.step(rules_array, games.states, index[rows], absolute[rows], *shared, *outputs))

        try:
            run_sliced(step_some, len(index), games.num_threads)
        except BaseException:  # Ctrl-C arrives after the kernel has played, and the next step must still find room
            longest.append(int(history.counts.max()))
            raise
        finally:
            history.longest = max(longest)
        if len(index) == self.num_games:
            self._orders = orders
        return self._step_in(arrays)

    def _step_in_python(
        self, play: Callable[[Callable[[Index], None]], None], tell: RoundCallback | None = None
    ) -> Step:
        """The slower way to move, which stops at the end of each round."""
        games, rewards = self._games, np.zeros((self.num_games, self.rules.num_players), np.float32)
        done, round_over = np.zeros((2, self.num_games), np.bool_)

        def on_round_end(ended: Index) -> None:
            paid = self._reward.paid(self.rules, games.states, ended).astype(np.float32)
            rewards[ended] += paid
            if tell:
                tell(ended.copy(), results_of(self.rules, games.states, ended) | {"rewards": paid})
            games.deal(ended)
            over = ended[games.states["is_over"][ended]]
            done[over], round_over[ended] = True, True
            if self._autoreset:
                games.start(over, self._standing and self._standing.take(over))

        self._orders = NO_ORDERS
        play(on_round_end)
        step = self._observed()
        step.rewards[:], step.done[done], step.round_over[:] = rewards, True, round_over
        return step

    def _observed(self) -> Step:
        arrays, _ = self._output_arrays()
        self._write_positions(arrays)
        return self._step_in(arrays)

    def _output_arrays(self) -> tuple[list[Any], bool]:
        """A step's arrays with nothing paid, and whether they still hold the present positions."""
        games, arrays = self._games, self._reused
        holds_positions = arrays is not None
        if arrays is not None:
            for paid in arrays[3:]:
                paid.fill(0)
        else:
            arrays = step_arrays(self._layout, self.num_games, self.rules.num_players)
            self._reused = None if self._copy else arrays
        if not self._autoreset:
            arrays[4][:] = games.states["is_over"]
        return arrays, holds_positions

    def _write_positions(self, arrays: list[Any]) -> None:
        observation, action_mask, player, *_ = arrays
        self._games.observe_into(self._codec, self._games.everyone, None, observation, action_mask)
        player[:] = self._games.states["player"]

    def _step_in(self, arrays: list[Any]) -> Step:
        """Users get views, so that reshaping one cannot mislead a kernel."""
        if self._features:
            arrays[0][:, self._codec.size :] = self._games.shown_to(self._features, self._games.everyone)
        return step_of([array.view() for array in arrays])


def games_of(batch: Batch) -> GameArray:
    """The batch's own, and no copy. This is a function, since an attribute would be public."""
    return batch._games


def seating_of(batch: Batch) -> Seating:
    """The loop in which its agents move, which counts their decisions and may keep them."""
    return batch._seated_agents().seating
