"""A match as people follow it: the engine deals again at once, but a table stops to look at the finished round."""

from __future__ import annotations

from dataclasses import dataclass

from ohhell_env import Game
from ohhell_env.api.game import match_of
from ohhell_env.api.replay import end_of_round


class StaleError(Exception):
    """The page asked about a position that the table has left."""


@dataclass(frozen=True)
class Position:
    """Never changes, so one request can show it while another works out the next."""

    game: Game
    turn: int = 0  # the moves and deals that led here
    awaits_deal: bool = False

    @property
    def shown(self) -> Game:
        """The game as it lies on the table."""
        return end_of_round(self.game, -1) if self.awaits_deal else self.game

    @property
    def script(self) -> list[tuple[int, str] | None]:
        """What happened at each turn so far: a seat's move, or None for a deal."""
        match = match_of(self.game)
        turns = [turn for states in match.rounds for turn in (None, *match.open_view(states).history)]
        return turns[1 : self.turn + 1]

    def after(self, move: str | None) -> Position:
        """None deals the next round."""
        if move is None:
            return Position(self.game, self.turn + 1)
        game = self.game.clone()
        match_of(game).id = match_of(self.game).id  # to an agent it is still the same match
        game.step(move)
        return Position(game, self.turn + 1, awaits_deal=game.round != self.game.round)
