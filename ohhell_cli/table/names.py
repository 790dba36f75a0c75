"""What the table calls each seat."""

from collections.abc import Sequence
from typing import NamedTuple

from ohhell_env import Record

YOU = "You"
NAMES = ("Ada", "Bruno", "Cleo", "Dario", "Edie", "Farid", "Greta")
_LONGEST = 21


class Player(NamedTuple):
    name: str
    label: str = ""  # the agent, or the name in full, where the name does not say it


def players_in_match(labels: Sequence[str], you: int | None) -> list[Player]:
    return [Player(YOU) if seat == you else Player(NAMES[seat], label) for seat, label in enumerate(labels)]


def players_in_record(record: Record) -> list[Player]:
    """The record's own names. Those that are alike are numbered, and a long one, such as a path, loses its middle."""
    given = [name.strip() for name in record.players or [""] * record.game.rules.num_players]
    names = [_shortened(name) or NAMES[seat] for seat, name in enumerate(given)]
    return [
        Player(
            f"{name} {names[: seat + 1].count(name)}" if names.count(name) > 1 else name,
            given[seat] if given[seat] != name else "",
        )
        for seat, name in enumerate(names)
    ]


def _shortened(name: str) -> str:
    return name if len(name) <= _LONGEST else f"{name[: _LONGEST // 2]}…{name[-(_LONGEST // 2) :]}"
