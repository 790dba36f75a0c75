"""A match being played: by a person against bots, or by bots alone."""

import functools
from collections.abc import Sequence
from typing import Any

from ohhell_cli.table.position import Position
from ohhell_cli.table.roster import Roster
from ohhell_cli.table.scene import scene_of
from ohhell_env import Game, TrickRules
from ohhell_env.plumbing.checks import integer, shown
from ohhell_env.records.record import record_line

YOUR_SEAT = 0
PERSON = "human"  # what a record calls the person


class StaleError(Exception):
    """The page asked about a position that the table has left."""


class Match:
    """`players` holds an agent's label for each seat, or None in the first for a person."""

    def __init__(self, game: Game, players: Sequence[object], roster: Roster, seed: int) -> None:
        self._you = YOUR_SEAT if players[YOUR_SEAT] is None else None
        self._bots = {
            seat: roster.load(label, game.rules, seed ^ seat) for seat, label in enumerate(players) if seat != self._you
        }
        self._players = [self._bots[seat].label if seat in self._bots else PERSON for seat in range(len(players))]
        self._roster = roster
        self._adviser = functools.cache(lambda label: roster.load(label, game.rules))
        self._position = Position(game)

    def scene(self) -> dict[str, Any]:
        return scene_of(self._position, self._players, self._you)

    def play(self, turn: object, move: object) -> dict[str, Any]:
        """Makes the person's move."""
        position = self._at(turn)
        if self._you is None or position.shown.current_player != self._you:
            raise ValueError("it is not your turn")
        if not isinstance(move, str):
            raise TypeError(f"a move is a name, not {shown(move)}")
        self._move(position, move)
        return self.scene()

    def advance(self, turn: object) -> dict[str, Any]:
        """Lets a bot move, or deals the next round. The page calls this at its own pace."""
        position = self._at(turn)
        seat = position.game.current_player
        if position.awaits_deal:
            self._position = position.after_deal()
        elif seat in self._bots:
            self._move(position, self._bots[seat].choose(position.game.view(seat)))
        else:
            raise ValueError("the match is over" if seat is None else "it is your turn")
        return self.scene()

    def opinion(self, turn: object, agent: object) -> dict[str, Any]:
        game = self._at(turn).shown
        seat = game.current_player
        # An opinion on a bot's move would list that bot's cards.
        if seat is None or self._you not in (None, seat):
            raise ValueError("you have no move to make")
        return self._adviser(self._roster.checked(agent)).opinion(game.view(seat))

    def record(self) -> str:
        game = self._position.game
        return record_line(game if game.is_over else _finished_part(game), self._players)

    def _move(self, position: Position, move: str) -> None:
        self._position = position.after(move)
        if self._position.game.is_over:
            for seat, bot in self._bots.items():
                bot.forget(self._position.game.view(seat))

    def _at(self, turn: object) -> Position:
        position = self._position
        if integer("the turn", turn) != position.turn:
            raise StaleError("the table has moved on")
        return position


def _finished_part(game: Game) -> Game:
    """The finished rounds as a shorter match, since a record shows every card of every round in it."""
    rules, sheet = game.rules, game.sheet
    if not sheet:
        raise ValueError("a record holds finished rounds only, and there is none yet")
    if isinstance(rules, TrickRules):
        rules = rules.replace(hand_sizes=[result.hand_size for result in sheet], tie_break="shared")
    else:
        rules = rules.replace(num_rounds=len(sheet))
    part = Game(rules, deals=game.deals[: len(sheet)])
    for _, move in game.history:
        if not part.is_over:
            part.step(move)
    return part
