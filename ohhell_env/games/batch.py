"""Many games, stepped together in compiled code."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ohhell_env.core.codec import Codec
from ohhell_env.core.layout import Layout
from ohhell_env.core.rules import Rules, struct_of
from ohhell_env.core.state import REWARDS
from ohhell_env.core.view import Views
from ohhell_env.engine.game_array import NOT_DEALT, GameArray
from ohhell_env.engine.presets import RulesLike, make_rules
from ohhell_env.engine.referee import IllegalMoveError
from ohhell_env.engine.threads import run_sliced
from ohhell_env.kernels.compile import Index
from ohhell_env.kernels.random import streams_of
from ohhell_env.plumbing.checks import flag_array, integer_array, one_of, seed_or_fresh, switch, whole_number
from ohhell_env.plumbing.limits import MAX_GAMES


class Step(NamedTuple):
    """The next `step` or `reset` overwrites these arrays: copy what you keep."""

    observation: NDArray[np.float32]  # (games, features), for the seat to move
    action_mask: NDArray[np.bool_]  # (games, actions)
    player: NDArray[np.int64]  # (games,) the seat to move; -1 in a finished game
    rewards: NDArray[np.float32]  # (games, seats), paid by this step
    done: NDArray[np.bool_]  # (games,) whether the episode has ended


class Batch:
    """`num_games` independent games under the same rules, with keywords for their options.

    A finished game restarts in the same step, whose rewards belong to the finished game. With
    `autoreset=False` it stays finished, and its actions are ignored, until `reset`.
    """

    def __init__(
        self,
        game: RulesLike = "oh_hell",
        num_games: int = 1024,
        *,
        seed: int | None = None,
        encoding: str = "absolute",
        reward: str = "score",
        autoreset: bool = True,
        on_illegal: str = "raise",
        num_threads: int = 1,
        **options: Any,
    ) -> None:
        rules = make_rules(game, **options)
        size = whole_number("num_games", num_games, 1, MAX_GAMES)
        self._codec = Codec(rules, encoding)
        self._reward = REWARDS.index(one_of("reward", reward, REWARDS))
        self._autoreset = switch("autoreset", autoreset)
        streams = streams_of(seed_or_fresh(seed), np.arange(size))
        self._games = GameArray.undealt(rules, streams, on_illegal=on_illegal, num_threads=num_threads)
        self._is_dealt = False
        self._out = Step(
            np.zeros((size, self._codec.size), np.float32),
            np.zeros((size, self._codec.num_actions), np.bool_),
            np.zeros(size, np.int64),
            np.zeros((size, rules.num_players), np.float32),
            np.zeros(size, np.bool_),
        )

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        """Unpickled arrays may be read-only."""
        vars(self).update(attributes, _out=Step(*[array.copy() for array in attributes["_out"]]))

    @property
    def rules(self) -> Rules:
        return self._games.rules

    @property
    def num_games(self) -> int:
        return len(self._games.states)

    @property
    def layout(self) -> Layout:
        return self._codec.layout

    @property
    def illegal_moves(self) -> int:
        """How many moves `on_illegal="replace"` has replaced."""
        return self._games.referee.replaced

    def reset(self, seed: int | None = None, *, where: ArrayLike | None = None) -> Step:
        """Starts each game's next episode, or with a seed its first. `where` picks the games."""
        games, out = self._games, self._out
        index = self._selected(where)
        if not self._is_dealt and len(index) < self.num_games:
            raise ValueError("the first reset must deal every game, so leave `where` out")
        if seed is not None:
            games.reseed(index, streams_of(seed_or_fresh(seed), index))
        games.start(index)
        self._is_dealt = True
        games.observe_into(self._codec, games.everyone, None, out.observation, out.action_mask)
        out.player[:] = games.states["player"]
        return self._begin_step()

    def step(self, actions: ArrayLike, *, where: ArrayLike | None = None) -> Step:
        """Makes one move in each game, or in those that `where` picks. If one is illegal, none is made."""
        games, codec = self._dealt_games(), self._codec
        chosen, index = integer_array("actions", actions, self.num_games), self._selected(where)
        if not self._autoreset and len(index):
            index = index[~games.states["is_over"][index]]
            if where is None and not len(index):
                raise IllegalMoveError("every game is over, so there is no move to make: call reset()")
        if len(index) < len(chosen):
            chosen = chosen[index]
        absolute = games.referee.check(codec, games.states, index, chosen)
        step, out = self._begin_step(), self._out
        outputs = (out.observation, out.action_mask.view(np.int8), out.player, out.rewards, out.done)
        settings = struct_of(games.rules)
        run_sliced(
            lambda rows: codec.loops.step(
                settings, games.states, index[rows], absolute[rows], self._reward, self._autoreset, *outputs
            ),
            len(index),
            games.num_threads,
        )
        return step

    def views(self) -> Views:
        """The view of the seat to move in each game, for agents."""
        return self._dealt_games().views(self._games.everyone)

    def from_absolute(self, actions: ArrayLike) -> NDArray[np.int64]:
        """Absolute ids, such as agents give, as this batch's ids for the present positions."""
        return self._codec.convert(self._dealt_games().states, actions, to_absolute=False)

    def to_absolute(self, actions: ArrayLike) -> NDArray[np.int64]:
        return self._codec.convert(self._dealt_games().states, actions, to_absolute=True)

    def _dealt_games(self) -> GameArray:
        if not self._is_dealt:
            raise ValueError(NOT_DEALT)
        return self._games

    def _selected(self, where: ArrayLike | None) -> Index:
        return self._games.everyone if where is None else np.flatnonzero(flag_array("where", where, self.num_games))

    def _begin_step(self) -> Step:
        """Clears what the last step paid. Users get views, so that reshaping one cannot mislead a kernel."""
        out = self._out
        out.rewards.fill(0)
        out.done[:] = False if self._autoreset else self._games.states["is_over"]
        return Step._make([array.view() for array in out])
