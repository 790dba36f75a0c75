"""An array of games, moved by index. `Batch`, the vector environment, the arena and the trainer stand on it.

Nothing here checks an index: callers make their own, as int64 arrays without repeats. `play` checks actions.
"""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ohhell_env.core.codec import Codec
from ohhell_env.core.family import family_of
from ohhell_env.core.loops import leaders_of, rewards_of
from ohhell_env.core.rules import Rules, struct_of
from ohhell_env.core.state import NONE, REWARDS
from ohhell_env.core.view import Views, states_of
from ohhell_env.engine.memory import Memory
from ohhell_env.engine.referee import Referee
from ohhell_env.engine.standing import Standing, start_from
from ohhell_env.engine.threads import checked_threads, run_sliced
from ohhell_env.kernels.compile import Array, Index
from ohhell_env.plumbing.checks import switch

NOT_DEALT = "no game is dealt yet: call reset() first"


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
        self.memory = Memory(states, history=switch("history", history))
        self.fixed_deals: dict[int, Sequence[Any]] = {}  # by game and round, for games that were copied with some

    @classmethod
    def undealt(cls, rules: Rules, streams: Index, **settings: Any) -> Self:
        """One game for each stream (see `streams_of`). None is dealt until `start`."""
        games = cls(rules, np.zeros(len(streams), family_of(rules).state), **settings)
        games.reseed(games.everyone, streams)
        return games

    def __setstate__(self, attributes: dict[str, Array]) -> None:
        # Ray and joblib unpickle arrays into read-only memory, and a kernel would write there regardless.
        vars(self).update(
            attributes, **{name: attributes[name].copy() for name in ("states", "everyone", "moves_made")}
        )

    def take(self, index: Index, *, history: bool = True) -> "GameArray":
        """Copies, which are new matches to an agent with memory. Here an index may repeat."""
        copies = GameArray(
            self.rules, self.states.take(index), on_illegal=self.referee.on_illegal, num_threads=self.num_threads
        )
        copies.moves_made, copies.memory.first_rounds = self.moves_made[index], self.memory.first_rounds[index]
        if history and self.memory.finished is not None:
            copies.memory.finished = self.memory.finished.take(index, axis=0)
        if self.fixed_deals:
            places = enumerate(index.tolist())
            copies.fixed_deals = {place: self.fixed_deals[game] for place, game in places if game in self.fixed_deals}
        return copies

    def undone_on_error(self, *arrays: Array) -> contextlib.AbstractContextManager[None]:
        """These games, and the arrays given, are as they were if the block fails."""
        memory = self.memory
        remembered = memory.first_rounds, memory.match_ids, memory.named_episodes
        return undone_on_error(self.states, self.moves_made, *remembered, *arrays)

    def reseed(self, index: Index, streams: Index) -> None:
        """The next `start` of these games deals the first episode of a new stream."""
        self.states["stream"][index] = streams
        self.states["episode"][index] = -1

    def start(self, index: Index, standing: Standing | None = None) -> None:
        """Deals the next episode. The standing has a row for each of these games."""
        self.moves_made[index] = 0
        self.memory.restart(index)
        for game in index.tolist() if self.fixed_deals else ():
            self.fixed_deals.pop(game, None)
        self.states["episode"][index] += 1
        start, settings = family_of(self.rules).loops.start, struct_of(self.rules)
        run_sliced(lambda rows: start(settings, self.states, index[rows]), len(index), self.num_threads)
        if standing is not None:
            start_from(self.rules, self.states, index, standing)
            self.memory.first_rounds[index] = standing.rounds

    def players(self, index: Index) -> Index:
        """The seat to move, or NONE after a round's last move."""
        players: Index = self.states["player"][index].astype(np.int64)
        return players

    def play(self, index: Index, actions: Index, codec: Codec | None = None) -> NDArray[np.bool_]:
        """Makes one move in each game, by absolute id unless a codec is given. Returns which rounds ended.

        An ended round stays in its state, to be read, until `deal`.
        """
        return self.play_legal(index, self.referee.check(codec or self.absolute, self.states, index, actions))

    def play_legal(self, index: Index, absolute: Index) -> NDArray[np.bool_]:
        """`play`, for ids that have been checked."""
        play_each, settings = family_of(self.rules).loops.play_each, struct_of(self.rules)
        ended = np.empty(len(index), np.bool_)
        run_sliced(
            lambda rows: play_each(settings, self.states, index[rows], absolute[rows], self.moves_made, ended[rows]),
            len(index),
            self.num_threads,
        )
        return ended

    def play_forced(self, index: Index) -> NDArray[np.bool_]:
        """Plays on while there is only one legal move. Returns which rounds that ended."""
        play_forced, settings = family_of(self.rules).loops.play_forced, struct_of(self.rules)
        ended = np.empty(len(index), np.bool_)
        run_sliced(
            lambda rows: play_forced(settings, self.states, index[rows], self.moves_made, ended[rows]),
            len(index),
            self.num_threads,
        )
        return ended

    def play_out(self) -> int:
        """Plays every game's next match at random, without leaving compiled code. Returns the moves made."""
        play_out, settings = family_of(self.rules).loops.play_out, struct_of(self.rules)
        moves = np.empty(len(self.states), np.int64)
        run_sliced(
            lambda rows: play_out(settings, self.states, self.everyone[rows], moves[rows]),
            len(moves),
            self.num_threads,
            smallest=128,
        )
        return int(moves.sum())

    def deal(self, index: Index) -> None:
        """For games whose round has just ended: keeps it, and deals again unless the match is over."""
        family = family_of(self.rules)
        self.memory.keep(self.states, index)
        family.loops.deal(struct_of(self.rules), self.states, index)
        for game in index.tolist() if self.fixed_deals else ():
            deals, states = self.fixed_deals.get(game, ()), self.states[game : game + 1]
            if states["round"][0] < len(deals) and not states["is_over"][0]:
                family.fix_deal(self.rules, states, deals[states["round"][0]])

    def rewards(self, index: Index, reward: str) -> NDArray[np.float32]:
        """What each seat is paid, for games whose round has ended. Shape (games, seats)."""
        paid = np.empty((len(index), self.rules.num_players), np.float32)
        rewards_of(struct_of(self.rules), self.states, index, REWARDS.index(reward), paid)
        return paid

    def leaders(self, index: Index) -> Index:
        """The set of seats with the top score, as bits."""
        seats = np.empty(len(index), np.int64)
        leaders_of(struct_of(self.rules), self.states, index, seats)
        return seats

    def views(self, index: Index, seats: Index | None = None) -> Views:
        """A view of each game, for the seats given or those to move."""
        views = states_of(self.bare_views(index, seats))
        viewers = views["viewer"].astype(np.int64)
        earlier = self.memory.seen_by(self.rules, self.states, index, viewers)
        return Views(self.rules, views, self.match_ids(index) | viewers, earlier)

    def match_ids(self, index: Index) -> Index:
        return self.memory.ids(self.states, index)

    def bare_views(self, index: Index, seats: Index | None = None) -> Views:
        """Without ids and earlier rounds, for the agents that read neither."""
        views, viewers = np.empty(len(index), self.states.dtype), np.full(len(index), NONE) if seats is None else seats
        fill, settings = family_of(self.rules).loops.views, struct_of(self.rules)
        run_sliced(
            lambda rows: fill(settings, self.states, index[rows], viewers[rows], views[rows]),
            len(index),
            self.num_threads,
        )
        return Views(self.rules, views)

    def observe_into(self, codec: Codec, index: Index, seats: Index | None, observations: Array, masks: Array) -> None:
        """Fills one row of two contiguous arrays for each game, for the seats given or those to move."""
        run_sliced(
            lambda rows: codec.observe_into(
                self.states, index[rows], None if seats is None else seats[rows], observations[rows], masks[rows]
            ),
            len(index),
            self.num_threads,
        )


@contextlib.contextmanager
def undone_on_error(*arrays: Array) -> Iterator[None]:
    """An opponent that fails would otherwise leave a game on its own turn, where no learner can move it."""
    saved = [array.view(np.uint8).copy() for array in arrays]  # as bytes: NumPy copies structs a field at a time
    try:
        yield
    except BaseException:
        for array, before in zip(arrays, saved, strict=True):
            array.view(np.uint8)[:] = before
        raise
