"""Files of records: a match a line, read and written one at a time."""

import os
import warnings
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TextIO

from ohhell_env.games.game import Game
from ohhell_env.plumbing.files import check_is_new, open_text
from ohhell_env.records.record import MAX_LINE_LENGTH, CutOffError, Record, as_record, parse_record, record_line


def read_records(path: str | os.PathLike[str]) -> Iterator[Record]:
    """Each match in a file, checked against its rules. A last line that was cut off is left out, with a warning."""
    name = os.fspath(path)
    with open_text(name) as file:
        lines = _numbered_lines(file)
        for number, line in lines:
            try:
                record = parse_record(line)
            except ValueError as error:
                if isinstance(error, CutOffError) and next(lines, None) is None:
                    warnings.warn(f"{name}, line {number}: the last line was cut off, and is left out", stacklevel=2)
                    return
                raise ValueError(f"{name}, line {number}: {error}") from None
            yield record


def write_records(path: str | os.PathLike[str], games: Iterable[Game | Record]) -> None:
    """Writes a new file, a line as each match arrives. If `games` fails, the matches before that are kept."""
    if not isinstance(games, Iterable):
        raise TypeError("games must be a list of games, or another iterable; for one, write [game]")
    check_is_new(path)
    lines = (record_line(record.game, record.players) for record in map(as_record, games))
    first = list(islice(lines, 1))  # so that a mistake leaves no empty file in the way of the next try
    with open(os.fspath(path), "x", encoding="ascii", newline="\n") as file:
        for line in chain(first, lines):
            file.write(line + "\n")
            file.flush()


def _numbered_lines(file: TextIO) -> Iterator[tuple[int, str]]:
    """The lines that are not blank. Of one that is too long, only enough is read to tell."""
    for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_LENGTH + 1), ""), 1):
        if line.strip().lstrip("\ufeff") or len(line) > MAX_LINE_LENGTH:
            yield number, line.removesuffix("\n")
