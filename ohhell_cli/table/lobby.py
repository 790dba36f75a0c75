"""The tables that are in memory, by id."""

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


def new_key() -> str:
    return secrets.token_hex(8)


class Lobby(Generic[Content]):
    """A browser does not say when it leaves, so one table too many drops the one that has been idle longest."""

    def __init__(self) -> None:
        self._tables: OrderedDict[str, Table[Content]] = OrderedDict()

    def open(self, key: str, content: Content) -> Table[Content]:
        self._tables.pop(key, None)
        table = self._tables[key] = Table(content)
        if len(self._tables) > MAX_OPEN:
            self._tables.popitem(last=False)
        return table

    def find(self, key: str) -> Table[Content] | None:
        if key in self._tables:
            self._tables.move_to_end(key)
        return self._tables.get(key)
