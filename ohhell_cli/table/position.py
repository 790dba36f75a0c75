"""A match as people follow it: it stops after each round, so that they can look at the result."""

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

    @property
    def awaits_deal(self) -> bool:
        return match_of(self.game).awaits_deal

    def after(self, move: str | None) -> Position:
        """None deals the next round."""
        game = self.game.clone()
        if move is None:
            match_of(game).deal()
        else:
            game.step(move)
            if game.round != self.game.round:
                game = end_of_round(game, -1)
        match_of(game).id = match_of(self.game).id  # to an agent it is still the same match
        return Position(game, self.turn + 1)


def script_of(game: Game) -> list[tuple[int, str] | None]:
    """What happened at each turn so far: a seat's move, or None for a deal."""
    match = match_of(game)
    return [turn for states in match.rounds for turn in (None, *match.open_view(states).history)][1:]
