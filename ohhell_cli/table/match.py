"""A match being played: by a person against bots, or by bots alone."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ohhell_cli.table.coach import costliest_moves
from ohhell_cli.table.names import players_in_match
from ohhell_cli.table.position import Position, StaleError, script_of
from ohhell_cli.table.review import Review
from ohhell_cli.table.roster import Roster
from ohhell_cli.table.save_format import PERSON, YOUR_SEAT, SavedMatch
from ohhell_cli.table.saves import SaveFile
from ohhell_cli.table.scene import scene_of
from ohhell_env import Game, Rules
from ohhell_env.api.replay import end_of_round
from ohhell_env.plumbing.checks import integer, shown
from ohhell_env.plumbing.refusals import BadTypeError, BadValueError
from ohhell_env.plumbing.seeds import agent_seed
from ohhell_env.records.record import record_line


class Match:
    """Every move is in the file before the page hears of it."""

    def __init__(self, saved: SavedMatch, file: SaveFile, roster: Roster) -> None:
        roster.check_offers(saved.bots.values())
        self._saved, self.file, self._roster = saved, file, roster
        rules, self._you = saved.position.game.rules, saved.you
        self._bots = {
            seat: roster.load(label, rules, agent_seed(saved.seed, seat)) for seat, label in saved.bots.items()
        }
        self._players = players_in_match(saved.labels, saved.you)
        self._adviser = roster.advisers(rules)
        self.review, self.costs = functools.cache(self._review), functools.cache(self._costs)

    @classmethod
    def start(
        cls, rules: Rules, players: Sequence[object], seed: int, number: int, file: SaveFile, roster: Roster
    ) -> Match:
        """`players` holds an agent's label for each seat, or None in the first for a person."""
        you = YOUR_SEAT if players[YOUR_SEAT] is None else None
        labels = [PERSON if seat == you else roster.checked(label) for seat, label in enumerate(players)]
        saved = SavedMatch(Position(Game(rules, seed=seed, episode_number=number)), labels, you, seed, number)
        match = cls(saved, file, roster)
        file.write(saved)
        return match

    def scene(self) -> dict[str, Any]:
        position = self._saved.position
        return scene_of(position, self._players, self._you) | {
            "adviser": self._roster.default_for(position.game.rules),
            "unsaved": self.file.failure,
        }

    def play(self, turn: object, move: object) -> dict[str, Any]:
        """Makes the person's move. One that is sent again, since its answer was lost, is not refused."""
        number = integer("the turn", turn)
        if 0 <= number < self._saved.position.turn and script_of(self._saved.position.game)[number] == (
            self._you,
            move,
        ):
            return self.scene()
        position = self._at(turn)
        if self._you is None or position.game.current_player != self._you:
            raise BadValueError("it is not your turn")
        if not isinstance(move, str):
            raise BadTypeError(f"a move is a name, not {shown(move)}")
        return self._go_to(position.after(move))

    def advance(self, turn: object) -> dict[str, Any]:
        """Lets a bot move, or deals the next round. The page calls this at its own pace."""
        position = self._at(turn)
        seat = position.game.current_player
        if position.awaits_deal:
            return self._go_to(position.after(None))
        if seat not in self._bots:
            raise BadValueError("the match is over" if seat is None else "it is your turn")
        return self._go_to(position.after(self._bots[seat].choose(position.game.view(seat))))

    def opinion(self, turn: object, agent: object) -> dict[str, Any]:
        game = self._at(turn).game
        seat = game.current_player
        # An opinion on a bot's move would list that bot's cards.
        if seat is None or self._you not in (None, seat):
            raise BadValueError("you have no move to make")
        return self._adviser(agent).opinion(game.view(seat))

    def record(self) -> str:
        """The finished rounds, since a record shows every card of every round in it."""
        game = self._saved.position.game
        if not game.sheet:
            raise BadValueError("a record holds finished rounds only, and there is none yet")
        return record_line(end_of_round(game, -1), [player.in_a_record for player in self._players])

    def _review(self) -> Review:
        game = self._saved.position.game
        if not game.is_over:  # it shows every hand
            raise BadValueError("a match can be stepped through only once it is over")
        return Review(game, self._players, self._roster)

    def _costs(self) -> list[dict[str, Any]]:
        if self._you is None:
            raise BadValueError("you did not play in this match")
        return costliest_moves(self._saved.position.game.rules, self.review().moves_of(self._you))

    def _go_to(self, position: Position) -> dict[str, Any]:
        """Returns the new scene."""
        saved = replace(self._saved, position=position)
        self.file.write(saved)
        self._saved = saved
        if position.game.is_over:
            for seat, bot in self._bots.items():
                bot.forget(position.game.view(seat))
        return self.scene()

    def _at(self, turn: object) -> Position:
        position = self._saved.position
        if integer("the turn", turn) != position.turn:
            raise StaleError("the table has moved on")
        return position
