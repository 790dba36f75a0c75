"""An array of games, moved by index. `Batch`, the vector environment, the arena and the trainer stand on it.

Nothing here checks an index: callers make their own, as int64 arrays without repeats.
"""

import contextlib
import functools
import weakref
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from ohhell_env.core.codec import Codec
from ohhell_env.core.family import family_of
from ohhell_env.core.rules import Rules, struct_of
from ohhell_env.core.state import NONE
from ohhell_env.core.structs import joined
from ohhell_env.core.view import NOT_KEPT, Views, check_in_play, earlier_rounds_of, kept_rounds_of, states_of, views_of
from ohhell_env.engine.history import History, places_in
from ohhell_env.engine.match import Match
from ohhell_env.engine.referee import Referee
from ohhell_env.engine.standing import Standing, start_from
from ohhell_env.engine.threads import checked_threads, run_sliced
from ohhell_env.kernels.compile import Array, Index
from ohhell_env.kernels.random import streams_of
from ohhell_env.plumbing.checks import switch
from ohhell_env.plumbing.refusals import BadValueError

NOT_DEALT = "no game is dealt yet: call reset() first"
_Result = TypeVar("_Result")


class GameArray:
    def __init__(
        self, rules: Rules, states: Array, *, on_illegal: str = "raise", num_threads: int = 1, history: bool = False
    ) -> None:
        """It moves the games in `states` itself, and not copies."""
        self.rules, self.states = rules, states
        self.referee = Referee(on_illegal)
        self.num_threads = checked_threads(num_threads)
        self.absolute = Codec(rules, "absolute")
        self.everyone = np.arange(len(states))
        self.moves_made = np.zeros(len(states), np.int64)  # by the methods here, since `start`
        self.history = History(states, is_kept=switch("history", history))
        self.fixed_deals: dict[int, Sequence[Any]] = {}  # by game and round, for games that were copied with some

    @classmethod
    def undealt(cls, rules: Rules, streams: Index, **settings: Any) -> Self:
        """One game for each stream (see `streams_of`). None is dealt until `start`."""
        games = cls(rules, np.zeros(len(streams), family_of(rules).state), **settings)
        games.reseed(games.everyone, streams)
        return games

    @classmethod
    def of_matches(cls, matches: Sequence[Match], history: bool | None, **settings: Any) -> Self:
        """Copies of matches under the same rules."""
        kind, are_kept = matches[0].states.dtype, not any(match.lost_rounds for match in matches)
        states = joined([match.memory for match in matches], kind)
        games = cls(matches[0].rules, states, history=_keeps_rounds(history, are_kept), **settings)
        counts = [match.round + match.is_over if match.lost_rounds else len(match.finished) for match in matches]
        rounds = [ending.tobytes() for match in matches if games.history.is_kept for ending in match.finished]
        games.history.fill(joined(rounds, kind), np.array(counts))
        games.fixed_deals = {
            row: match.fixed_deals for row, match in enumerate(matches) if len(match.fixed_deals) > match.round + 1
        }
        return games

    @classmethod
    def sampled(cls, views: Views, samples: int, seed: int, history: bool | None, **settings: Any) -> Self:
        """`samples` fair deals for the first view, then for the next."""
        rules, seen, (rounds, counts) = views.rules, states_of(views), earlier_rounds_of(views)
        check_in_play(seen)
        is_kept = _keeps_rounds(history, bool((counts != NONE).all()))
        keys = streams_of(seed, np.arange(len(views) * samples)).reshape(len(views), samples)
        games = cls(rules, _sampled_states(rules, seen, keys), history=is_kept, **settings)
        earlier = History(seen, is_kept=is_kept)
        if is_kept:
            # What the seat never saw of an earlier round is drawn too, once for all the samples of a view.
            owners, places = places_in(counts)
            keys = streams_of(seed, ~(owners * counts.max() + places))
            earlier.fill(_sampled_states(rules, rounds, keys[:, None]), counts)
            earlier.counts[owners[rounds["round"] == seen["round"][owners]]] -= 1  # a match's last round is the sample
        else:
            earlier.counts[:] = seen["round"]
        games.history.copy_from(earlier, np.arange(len(views)).repeat(samples))
        games.history.keep(games.states, np.flatnonzero(games.states["is_over"]))
        return games

    def match(self, row: int) -> Match:
        """A copy of one game."""
        count = int(self.history.counts[row])
        finished = [self.history.finished[place].take([row]) for place in range(count * self.history.is_kept)]
        match = Match(self.rules, self.states.take([row]), finished, self.referee.on_illegal)
        match.fixed_deals, match.lost_rounds = self.fixed_deals.get(row, ()), len(match.finished) < count
        return match

    def __setstate__(self, attributes: dict[str, Array]) -> None:
        # Ray and joblib unpickle arrays into read-only memory, and a kernel would write there regardless.
        vars(self).update(
            attributes, **{name: attributes[name].copy() for name in ("states", "everyone", "moves_made")}
        )

    def take(self, index: Index, *, history: bool = True) -> "GameArray":
        """Copies, which are new matches to an agent with memory. Here an index may repeat."""
        settings: dict[str, Any] = {"on_illegal": self.referee.on_illegal, "num_threads": self.num_threads}
        copies = GameArray(self.rules, self.states.take(index), history=history and self.history.is_kept, **settings)
        copies.moves_made = self.moves_made[index]
        copies.history.copy_from(self.history, index)
        if self.fixed_deals:
            places = enumerate(index.tolist())
            copies.fixed_deals = {place: self.fixed_deals[game] for place, game in places if game in self.fixed_deals}
        return copies

    @contextlib.contextmanager
    def undone_on_error(self, *others: Array) -> Iterator[None]:
        """These games, and the arrays given, are as they were if the block fails.

        An opponent that fails would otherwise leave a game on its own turn, where no learner can move it.
        """
        history = self.history
        arrays = self.states, self.moves_made, history.counts, history.match_ids, history.named_episodes, *others
        saved = [array.view(np.uint8).copy() for array in arrays]  # as bytes: NumPy copies structs a field at a time
        fixed_deals = dict(self.fixed_deals)
        try:
            yield
        except BaseException:
            self.fixed_deals = fixed_deals
            for array, before in zip(arrays, saved, strict=True):
                array.view(np.uint8)[:] = before
            history.forget_views()
            raise

    def reseed(self, index: Index, streams: Index) -> None:
        """The next `start` of these games deals the first episode of a new stream."""
        self.states["stream"][index] = streams
        self.states["episode"][index] = -1

    def start(self, index: Index, standing: Standing | None = None) -> None:
        """Deals the next episode. The standing has a row for each of these games."""
        self.moves_made[index] = 0
        self.history.restart(index)
        for game in index.tolist() if self.fixed_deals else ():
            self.fixed_deals.pop(game, None)
        self.states["episode"][index] += 1
        start, rules_array = family_of(self.rules).loops.start, struct_of(self.rules)
        run_sliced(lambda rows: start(rules_array, self.states, index[rows]), len(index), self.num_threads)
        if standing is not None:
            start_from(self.rules, self.states, index, standing)

    def players(self, index: Index) -> Index:
        """The seat to move, or NONE after a round's last move."""
        players: Index = self.states["player"][index].astype(np.int64)
        return players

    def play_legal(self, index: Index, absolute: Index) -> NDArray[np.bool_]:
        """Makes a move that has been checked in each game. Returns which rounds ended: they stay so until `deal`."""
        play_each, rules_array = family_of(self.rules).loops.play_each, struct_of(self.rules)
        ended = np.empty(len(index), np.bool_)
        run_sliced(
            lambda rows: play_each(rules_array, self.states, index[rows], absolute[rows], self.moves_made, ended[rows]),
            len(index),
            self.num_threads,
        )
        return ended

    def play_forced(self, index: Index) -> NDArray[np.bool_]:
        """Plays on while there is only one legal move. Returns which rounds that ended."""
        play_forced, rules_array = family_of(self.rules).loops.play_forced, struct_of(self.rules)
        ended = np.empty(len(index), np.bool_)
        run_sliced(
            lambda rows: play_forced(rules_array, self.states, index[rows], self.moves_made, ended[rows]),
            len(index),
            self.num_threads,
        )
        return ended

    def play_out(self) -> int:
        """Plays every game's next match at random, without leaving compiled code. Returns the moves made."""
        play_out, rules_array = family_of(self.rules).loops.play_out, struct_of(self.rules)
        moves = np.empty(len(self.states), np.int64)
        run_sliced(
            lambda rows: play_out(rules_array, self.states, self.everyone[rows], moves[rows]),
            len(moves),
            self.num_threads,
            smallest=128,
        )
        return int(moves.sum())

    def deal(self, index: Index) -> None:
        """For games whose round has just ended: keeps it, and deals again unless the match is over."""
        family = family_of(self.rules)
        self.history.keep(self.states, index)
        family.loops.deal(struct_of(self.rules), self.states, index)
        for game in index.tolist() if self.fixed_deals else ():
            deals, states = self.fixed_deals.get(game, ()), self.states[game : game + 1]
            if states["round"][0] < len(deals) and not states["is_over"][0]:
                family.fix_deal(self.rules, states, deals[states["round"][0]])

    def views(self, index: Index, seats: Index | None = None) -> Views:
        """A view of each game, for the seats given or those to move."""
        views = self._unfinished_views(index, seats)
        kept_rounds_of(views)
        return views

    def shown_to(self, reader: Callable[[Views], _Result], index: Index, seats: Index | None = None) -> _Result:
        """`reader(views)`. Their earlier rounds are made only if it reads them, or keeps the views for later."""
        views = self._unfinished_views(index, seats)
        kept = weakref.ref(views)
        try:
            return reader(views)
        finally:
            del views
            if (still_there := kept()) is not None:
                kept_rounds_of(still_there)

    def _unfinished_views(self, index: Index, seats: Index | None) -> Views:
        """Their earlier rounds must be asked for before any game moves."""
        views = states_of(self.bare_views(index, seats))
        viewers = views["viewer"].astype(np.int64)
        earlier = functools.partial(self.history.seen_by, self.rules, self.states, index, viewers)
        return views_of(self.rules, views, self.match_ids(index) | viewers, earlier)

    def match_ids(self, index: Index) -> Index:
        return self.history.ids(self.states, index)

    def bare_views(self, index: Index, seats: Index | None = None) -> Views:
        """Without ids and earlier rounds, for the agents that read neither."""
        views, viewers = np.empty(len(index), self.states.dtype), np.full(len(index), NONE) if seats is None else seats
        fill, rules_array = family_of(self.rules).loops.views, struct_of(self.rules)
        run_sliced(
            lambda rows: fill(rules_array, self.states, index[rows], viewers[rows], views[rows]),
            len(index),
            self.num_threads,
        )
        return views_of(self.rules, views)

    def observe_into(self, codec: Codec, index: Index, seats: Index | None, observations: Array, masks: Array) -> None:
        """Fills one row of two contiguous arrays for each game, for the seats given or those to move."""
        run_sliced(
            lambda rows: codec.observe_into(
                self.states, index[rows], None if seats is None else seats[rows], observations[rows], masks[rows]
            ),
            len(index),
            self.num_threads,
        )


def _keeps_rounds(history: bool | None, are_kept: bool) -> bool:
    """For copies. None keeps the earlier rounds if the originals have them."""
    if history is not None and switch("history", history) and not are_kept:
        raise BadValueError(NOT_KEPT)
    return are_kept if history is None else history


def _sampled_states(rules: Rules, views: Array, keys: Index) -> Array:
    """A state that fits its view for each of the keys, which are (views, samples). They come flat."""
    states = np.empty(keys.shape, views.dtype)
    family_of(rules).loops.resample(struct_of(rules), views, keys, states)
    return states.ravel()
