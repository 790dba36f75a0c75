"""Files of records: a match a line, read and written one at a time."""

import os
import warnings
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

from ohhell_env.api.game import Game
from ohhell_env.plumbing.files import check_outputs, open_text, output_path, spare_name
from ohhell_env.plumbing.refusals import BadTypeError, BadValueError
from ohhell_env.records.record import MAX_LINE_LENGTH, CutOffError, Record, as_record, parse_record, record_line


def read_records(path: str | os.PathLike[str]) -> Iterator[Record]:
    """Gives each match in the file at `path`, checked against its rules. An unfinished file gets a warning."""
    name = os.fspath(path)
    with open_text(name) as file:
        lines = _numbered_lines(file)
        for number, line in lines:
            try:
                record = parse_record(line)
            except ValueError as error:
                if isinstance(error, CutOffError) and next(lines, None) is None:
                    problem = "the last line was cut off, so the file is unfinished and may lack later matches"
                    warnings.warn(f"{name}, line {number}: {problem}", stacklevel=2)
                    return
                raise BadValueError(f"{name}, line {number}: {error}") from None
            yield record


def write_records(path: str | os.PathLike[str], games: Iterable[Game | Record], *, overwrite: bool = False) -> None:
    """Writes a line to `path` as each of the `games` arrives. If `games` fails, the matches before that are kept.

    A file that exists is refused. With `overwrite` it is replaced, once the last match has been written.
    """
    if not isinstance(games, Iterable):
        raise BadTypeError("games must be a list of games, or another iterable; for one, write [game]")
    path = Path(path)
    check_outputs(path, overwrite=overwrite)
    lines = map(_line_of, games)
    first = list(islice(lines, 1))  # so that a mistake leaves no empty file in the way of the next try
    draft = spare_name(path, "unfinished") if os.path.lexists(path) else path
    try:
        _write_lines(draft, chain(first, lines))
    except BaseException as error:
        if draft != path:
            error.add_note(f"The matches that were finished are in {draft}")
        raise
    if draft != path:
        draft.replace(output_path(path, overwrite=overwrite))


def rewrite_records(path: Path, records: Iterable[Record]) -> None:
    """In place, for a file whose matches can be played again from what is kept elsewhere."""
    _write_lines(path, map(_line_of, records), "wb")


def _line_of(item: Game | Record) -> str:
    record = as_record(item)
    return record_line(record.game, record.players)


def _write_lines(path: Path, lines: Iterable[str], mode: str = "xb") -> None:
    """Each line goes out with the opening brace of the next, and the last brace is taken back at the end.

    So the file of a writer that stops early, even one that is killed, ends in a cut-off line that any reader notices.
    """
    with path.open(mode) as file:
        for text in chain(["{"], (f"{line[1:]}\n{{" for line in lines)):
            file.write(text.encode("ascii"))
            file.flush()
        file.truncate(file.tell() - 1)


def _numbered_lines(file: TextIO) -> Iterator[tuple[int, str]]:
    """The lines that are not blank. Of one that is too long, only enough is read to tell."""
    for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_LENGTH + 1), ""), 1):
        if line.strip().lstrip("\ufeff") or len(line) > MAX_LINE_LENGTH:
            yield number, line.removesuffix("\n")
