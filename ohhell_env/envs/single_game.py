"""One `Game` as an array of games, for the loop in which seated agents move."""

from typing import Any

import numpy as np

from ohhell_env.agents.opponents import single_game_keys
from ohhell_env.api.game import Game, match_of
from ohhell_env.core.loops import ILLEGAL
from ohhell_env.core.single import forced_action
from ohhell_env.core.structs import scratch
from ohhell_env.core.view import Views, alone, views_of
from ohhell_env.engine.game_array import GameArray
from ohhell_env.kernels.compile import Index


class SingleGameArray(GameArray):
    """The game keeps its own rounds and its id."""

    def __init__(self, game: Game) -> None:
        self._game, self._match = game, match_of(game)
        super().__init__(game.rules, self._match.states)
        self._seen, self.key_for = scratch(self.states.dtype), single_game_keys(self.states)
        self._scratch = views_of(game.rules, self._seen)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy must share the state of the game's copy, and is still the same match to the copies of its agents."""
        return _same_match, (self._game, self._match.id)

    @property
    def mover(self) -> int | None:
        return self._match.mover

    def forced(self) -> int | None:
        return forced_action(self._match.memory)

    def scratch_view(self, seat: int) -> Views:
        """Without ids and earlier rounds, and good until the next call."""
        self._match.single.view(self._match.rules_array, self.states, seat, self._seen)
        return self._scratch

    def move(self, action: int) -> None:
        if self._match.play(action) == ILLEGAL:
            self._game.step(action)  # says why

    def views(self, index: Index, seats: Index | None = None) -> Views:
        return alone(self._game.view(self.mover or 0 if seats is None else seats[0]))

    def match_ids(self, index: Index) -> Index:
        return np.array([self._match.id])


def _same_match(game: Game, kept_id: int) -> SingleGameArray:
    match_of(game).id = kept_id
    return SingleGameArray(game)
