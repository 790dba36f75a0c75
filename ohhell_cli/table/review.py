"""A recorded match, to be stepped through with all hands shown."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import Any

from ohhell_cli.table.names import Player, players_in_match, players_in_record
from ohhell_cli.table.position import Position, script_of
from ohhell_cli.table.roster import Roster
from ohhell_cli.table.save_format import is_saved_match, parse_saved
from ohhell_cli.table.scene import scene_of
from ohhell_env import Game, View
from ohhell_env.plumbing.checks import whole_number
from ohhell_env.plumbing.refusals import BadValueError
from ohhell_env.records.record import parse_record


class Review:
    """Keeps the start of each round, and plays on from there to the turn that is asked for."""

    def __init__(self, game: Game, players: Sequence[Player], roster: Roster) -> None:
        self._players = players
        self._roster = roster
        self._adviser = roster.advisers(game.rules)
        self._script = [turn[1] if turn else None for turn in script_of(game)]
        position = Position(Game(game.rules, deals=game.deals))
        self._round_starts = [position]
        for move in self._script:
            position = position.after(move)
            if move is None:
                self._round_starts.append(position)

    def scene(self, turn: object = 0) -> dict[str, Any]:
        position, last_turn = self._at(turn), len(self._script)
        return scene_of(position, self._players, you=None) | {
            "next_move": self._script[position.turn] if position.turn < last_turn else None,
            "adviser": self._roster.default_for(position.game.rules),
            "last_turn": last_turn,
            "round_starts": [start.turn for start in self._round_starts],
        }

    def opinion(self, turn: object, agent: object) -> dict[str, Any]:
        """What the agent makes of the move to come, knowing only what that seat knew."""
        game = self._at(turn).game
        if game.current_player is None:
            raise BadValueError("nobody has a move to make")
        return self._adviser(agent).opinion(game.view(game.current_player))

    def moves_of(self, seat: int) -> Iterator[tuple[int, View, str]]:
        """Each turn at which the seat moved, with what it knew and what it did."""
        position = self._round_starts[0]
        for move in self._script:
            if move is not None and position.game.current_player == seat:
                yield position.turn, position.game.view(seat), move
            position = position.after(move)

    def _at(self, turn: object) -> Position:
        wanted = whole_number("the turn", turn, 0, len(self._script))
        position = self._round_starts[bisect_right(self._round_starts, wanted, key=lambda start: start.turn) - 1]
        for move in self._script[position.turn : wanted]:
            position = position.after(move)
        return position


def review_of(text: str, roster: Roster) -> Review:
    """Of a record, or of the file of a saved match."""
    if is_saved_match(text):
        saved = parse_saved(text)
        players = players_in_match(saved.labels, saved.you)
        return Review(saved.position.game, players, roster)
    record = parse_record(text)
    return Review(record.game, players_in_record(record), roster)
