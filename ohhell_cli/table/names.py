"""What the table calls each seat."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ohhell_env import Record

YOU = "You"
NAMES = ("Ada", "Bruno", "Cleo", "Dario", "Edie", "Farid", "Greta", "Hugo", "Iris", "Jonas")
_NAME_AND_AGENT = re.compile(rf"({'|'.join(NAMES)}) \((.+)\)")
_LONGEST = 21


class Player(NamedTuple):
    name: str
    label: str = ""  # the agent, or the name in full, where the name does not say it

    @property
    def in_a_record(self) -> str:
        return f"{self.name} ({self.label})" if self.label else self.name


def players_in_match(labels: Sequence[str], you: int | None) -> list[Player]:
    return [Player(YOU) if seat == you else Player(NAMES[seat], label) for seat, label in enumerate(labels)]


def players_in_record(record: Record) -> list[Player]:
    """The record's own names. Those that are alike are numbered."""
    given = record.players or [""] * record.game.rules.num_players
    players = [_player_called(name.strip() or NAMES[seat]) for seat, name in enumerate(given)]
    names = [player.name for player in players]
    return [
        Player(f"{name} {names[: seat + 1].count(name)}" if names.count(name) > 1 else name, label)
        for seat, (name, label) in enumerate(players)
    ]


def _player_called(name: str) -> Player:
    """A long name, such as a path, loses its middle."""
    if downloaded := _NAME_AND_AGENT.fullmatch(name):
        return Player(downloaded[1], downloaded[2])
    if len(name) <= _LONGEST:
        return Player(name)
    return Player(f"{name[: _LONGEST // 2]}…{name[-(_LONGEST // 2) :]}", name)
