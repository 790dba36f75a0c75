"""The open tables, by ids that cannot be guessed."""

import secrets
from collections import OrderedDict
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from anyio import CapacityLimiter

MAX_OPEN = 64

Content = TypeVar("Content")


class ClosedError(Exception):
    """No table has this id."""


def _one_thread() -> CapacityLimiter:
    return CapacityLimiter(1)


@dataclass(frozen=True)
class Table(Generic[Content]):
    """Each table has its own threads, so a slow agent holds up no other table, and a slow hint no move."""

    content: Content
    mover: CapacityLimiter = field(default_factory=_one_thread)
    adviser: CapacityLimiter = field(default_factory=_one_thread)


class Lobby(Generic[Content]):
    """A browser does not say when it leaves, so one table too many closes the one that has been idle longest."""

    def __init__(self) -> None:
        self._tables: OrderedDict[str, Table[Content]] = OrderedDict()

    def open(self, content: Content) -> str:
        key = secrets.token_urlsafe(12)
        self._tables[key] = Table(content)
        if len(self._tables) > MAX_OPEN:
            self._tables.popitem(last=False)
        return key

    def find(self, key: str) -> Table[Content]:
        if key not in self._tables:
            raise ClosedError(f"this table is closed: the server was restarted, or has opened {MAX_OPEN} others since")
        self._tables.move_to_end(key)
        return self._tables[key]
