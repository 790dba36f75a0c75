"""Reads text files however they were saved, and writes files whole or not at all."""

import contextlib
import glob
import io
import itertools
import json
import os
import secrets
import time
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, TextIO

from ohhell_env.plumbing.checks import switch
from ohhell_env.plumbing.refusals import BadValueError

_PAUSES = (0.01, 0.05, 0.25)  # seconds


def open_text(path: str | os.PathLike[str]) -> TextIO:
    """Opens UTF-8, UTF-16 or UTF-32 with any line ends. Bytes that are none of these read as U+FFFD."""
    try:
        file = open(path, "rb")  # noqa: SIM115  (the caller closes it)
    except OSError as error:
        raise BadValueError(f"cannot read {os.fspath(path)}: {error.strerror}") from None
    return io.TextIOWrapper(file, json.detect_encoding(file.peek(4)), errors="replace")


def write_atomically(path: Path, content: bytes, *, durable: bool = False) -> None:
    with writing_atomically(path, durable=durable) as file:
        file.write(content)


@contextlib.contextmanager
def writing_atomically(path: Path, *, durable: bool = False) -> Iterator[BinaryIO]:
    """Replaces `path` in one step. With `durable`, the content is on the disk before it does."""
    partial = path.with_name(f".{path.name}.{secrets.token_hex(4)}.partial")
    try:
        with partial.open("xb") as file:
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        _replace(partial, path)
        for leftover in partial_files(path):
            with contextlib.suppress(OSError):
                leftover.unlink()
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        if os.path.lexists(partial):
            partial.unlink()


def partial_files(path: Path) -> Iterator[Path]:
    """What killed writers have left. The next write that succeeds removes them."""
    return path.parent.glob(f".{glob.escape(path.name)}.{'[0-9a-f]' * 8}.partial")


def _replace(partial: Path, path: Path) -> None:
    """Windows refuses while another program has the file open, which a reader or a virus scanner soon ends."""
    for pause in _PAUSES:
        with contextlib.suppress(PermissionError):
            partial.replace(path)
            return
        time.sleep(pause)
    partial.replace(path)


def check_outputs(*paths: str | os.PathLike[str] | None, overwrite: bool) -> None:
    """The one rule for every file that a user names for us to write. Call it before the work starts."""
    overwrite, named = switch("overwrite", overwrite), [Path(path) for path in paths if path is not None]
    if len({path.resolve() for path in named}) < len(named):
        raise BadValueError(f"each output needs a file of its own, but they are {', '.join(map(str, named))}")
    for path in named:
        if (path.exists() and not path.is_file()) or not path.parent.is_dir():
            raise BadValueError(f"cannot write {path}: name a file in a folder that exists")
        if os.path.lexists(path) and not overwrite:
            raise BadValueError(
                f"{path} already exists: name a new file, or pass --overwrite (overwrite=True in Python)"
            )
        if not os.access(path.parent, os.W_OK):
            raise BadValueError(f"cannot write {path}: its folder is read-only")


def spare_name(path: Path, label: str) -> Path:
    """The first free name such as `matches.unfinished-1.jsonl`."""
    names = (path.with_suffix(f".{label}-{number}{path.suffix}") for number in itertools.count(1))
    return next(name for name in names if not os.path.lexists(name))


def output_path(path: Path, *, overwrite: bool) -> Path:
    """Where to write once the work is done. If a file has appeared there since the check, both are kept."""
    if overwrite or not os.path.lexists(path):
        return path
    spare = spare_name(path, "new")
    warnings.warn(f"{path} appeared while the work went on, so the result is in {spare}", stacklevel=2)
    return spare
