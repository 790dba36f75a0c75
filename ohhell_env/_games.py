"""An array of games, moved by index. `Batch`, the vector environment, the arena and the trainer stand on it.

Nothing here checks an index: callers make their own, as int64 arrays without repeats. Actions are checked.
"""

import numpy as np
from numpy.typing import NDArray

from ohhell_env._codec import Codec, Index
from ohhell_env._illegal import Referee
from ohhell_env._kernels.compile import Array
from ohhell_env._loops import leaders_of, rewards_of
from ohhell_env._rules import Rules
from ohhell_env._state import NONE, REWARDS
from ohhell_env._threads import checked_threads, run_sliced
from ohhell_env._view import Views


class Games:
    def __init__(self, rules: Rules, streams: Index, *, on_illegal: str = "raise", num_threads: int = 1) -> None:
        """One game for each stream (see `streams_of`). None is dealt until `start`."""
        self.rules = rules
        self.referee = Referee(on_illegal)
        self.num_threads = checked_threads(num_threads)
        self.absolute = Codec(rules, "absolute")
        self.everyone = np.arange(len(streams))
        self.states: Array = np.zeros(len(streams), rules._family.state)
        self.reseed(self.everyone, streams)

    def __setstate__(self, attributes: dict[str, Array]) -> None:
        # Ray and joblib unpickle arrays into read-only memory, and a kernel would write there regardless.
        vars(self).update(attributes, states=attributes["states"].copy(), everyone=attributes["everyone"].copy())

    def reseed(self, index: Index, streams: Index) -> None:
        """The next `start` of these games deals the first episode of a new stream."""
        self.states["stream"][index] = streams
        self.states["episode"][index] = -1

    def start(self, index: Index) -> None:
        """Deals the next episode."""
        self.states["episode"][index] += 1
        start, settings = self.rules._family.loops.start, self.rules._record
        run_sliced(lambda rows: start(settings, self.states, index[rows]), len(index), self.num_threads)

    def players(self, index: Index) -> Index:
        """The seat to move, or NONE after a round's last move."""
        players: Index = self.states["player"][index].astype(np.int64)
        return players

    def play(self, index: Index, actions: Index, codec: Codec | None = None) -> NDArray[np.bool_]:
        """Makes one move in each game, by absolute id unless a codec is given. Returns which rounds ended.

        An ended round stays in its state, to be read, until `deal`.
        """
        absolute = self.referee.check(codec or self.absolute, self.states, index, actions)
        play_each, settings = self.rules._family.loops.play_each, self.rules._record
        ended = np.empty(len(index), np.bool_)
        run_sliced(
            lambda rows: play_each(settings, self.states, index[rows], absolute[rows], ended[rows]),
            len(index),
            self.num_threads,
        )
        return ended

    def play_forced(self, index: Index) -> NDArray[np.bool_]:
        """Plays on while there is only one legal move. Returns which rounds have ended."""
        play_forced, settings = self.rules._family.loops.play_forced, self.rules._record
        ended = np.empty(len(index), np.bool_)
        run_sliced(
            lambda rows: play_forced(settings, self.states, index[rows], ended[rows]), len(index), self.num_threads
        )
        return ended

    def play_out(self) -> int:
        """Plays every game's next match at random, without leaving compiled code. Returns the moves made."""
        play_out, settings = self.rules._family.loops.play_out, self.rules._record
        moves = np.empty(len(self.states), np.int64)
        run_sliced(
            lambda rows: play_out(settings, self.states, self.everyone[rows], moves[rows]),
            len(moves),
            self.num_threads,
            smallest=128,
        )
        return int(moves.sum())

    def deal(self, index: Index) -> None:
        """Deals again where a round has ended and the match has not."""
        self.rules._family.loops.deal(self.rules._record, self.states, index)

    def rewards(self, index: Index, reward: str) -> NDArray[np.float32]:
        """What each seat is paid, for games whose round has ended. Shape (games, seats)."""
        paid = np.empty((len(index), self.rules.num_players), np.float32)
        rewards_of(self.rules._record, self.states, index, REWARDS.index(reward), paid)
        return paid

    def leaders(self, index: Index) -> Index:
        """The set of seats with the top score, as bits."""
        seats = np.empty(len(index), np.int64)
        leaders_of(self.rules._record, self.states, index, seats)
        return seats

    def views(self, index: Index) -> Views:
        """The view of each seat to move."""
        views, movers = np.empty(len(index), self.states.dtype), np.full(len(index), NONE)
        fill, settings = self.rules._family.loops.views, self.rules._record
        run_sliced(
            lambda rows: fill(settings, self.states, index[rows], movers[rows], views[rows]),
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
