"""The open tables, by ids that cannot be guessed."""

import asyncio
import secrets
from collections import OrderedDict
from dataclasses import dataclass, field
from typing import Generic, TypeVar

MAX_OPEN = 64

Content = TypeVar("Content")


class ClosedError(Exception):
    """No table has this id."""


@dataclass(frozen=True)
class Table(Generic[Content]):
    """One move and one opinion at a time. The locks are apart, so that a slow hint holds up no move."""

    content: Content
    moving: asyncio.Lock = field(default_factory=asyncio.Lock)
    advising: asyncio.Lock = field(default_factory=asyncio.Lock)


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
