"""The one loop in which seated agents move. The Gymnasium environments, the arena and the trainer all use it."""

import contextlib
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ohhell_env.agents.agent import Agent, act_with_keys, is_thread_safe
from ohhell_env.core.state import NONE
from ohhell_env.core.view import Views, states_of
from ohhell_env.engine.game_array import GameArray
from ohhell_env.engine.referee import IllegalMoveError, Referee
from ohhell_env.engine.threads import run_sliced
from ohhell_env.kernels.compile import Array, Index, kernel


class Seating:
    """The agents at some tables. `names` are for errors, such as "the opponent 'greedy'"."""

    def __init__(self, agents: Sequence[Agent], names: Sequence[str]) -> None:
        self.agents, self._names = agents, names
        self._referee = Referee("raise")

    def play(
        self,
        games: GameArray,
        index: Index,
        seated: Index,
        keys_for: Callable[[Index], Index],
        on_round_end: Callable[[Index], None] | None = None,
        *,
        plays_forced: bool = False,
    ) -> None:
        """Lets the agents move until, in each game, none of them is to move.

        `seated` is (games, seats): the number of the agent there, or NONE where the caller plays. `keys_for` gives a
        random key for the move to come in some games. `on_round_end` gets the games whose round has just ended, and
        may deal again. With `plays_forced`, a lone legal move is made at once, in the caller's seats too.
        """
        while len(index):
            if plays_forced:
                self._end_rounds(index[games.play_forced(index)], on_round_end)
            movers = np.empty(len(index), np.int64)
            _find_movers(games.states, index, seated, movers)
            index, movers = index[movers != NONE], movers[movers != NONE]
            actions = np.empty(len(index), np.int64)
            for number in np.flatnonzero(np.bincount(movers)).tolist():
                rows = np.flatnonzero(movers == number)
                actions[rows] = self._choose(number, games, index[rows], keys_for(index[rows]))
            if len(index):
                self._end_rounds(index[games.play_legal(index, actions)], on_round_end)

    def _end_rounds(self, ended: Index, on_round_end: Callable[[Index], None] | None) -> None:
        if on_round_end and len(ended):
            on_round_end(ended)

    def _choose(self, number: int, games: GameArray, index: Index, keys: Index) -> Index:
        """One agent's moves. An illegal one is an error whatever `on_illegal` says, which is for the learner."""
        agent, actions = self.agents[number], np.empty(len(index), np.int64)

        def choose_slice(rows: slice) -> None:
            actions[rows] = act_with_keys(agent, Views(games.rules, states_of(views)[rows]), keys[rows])

        views = games.views(index)
        run_sliced(choose_slice, len(index), games.num_threads if is_thread_safe(agent) else 1)
        try:
            return self._referee.check(games.absolute, games.states, index, actions, names_game=False)
        except IllegalMoveError as error:
            raise IllegalMoveError(f"{self._names[number]} broke the rules: {error}") from None


@kernel
def _find_movers(states: Array, index: Array, seated: Array, movers: Array) -> None:
    for row, game in enumerate(index):
        movers[row] = NONE if states[game].player == NONE else seated[game, states[game].player]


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
