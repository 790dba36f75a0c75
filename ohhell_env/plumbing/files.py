"""Reads text files however they were saved, and writes files whole or not at all."""

import contextlib
import io
import json
import os
import secrets
import time
from pathlib import Path
from typing import TextIO

_PAUSES = (0.01, 0.05, 0.25)  # seconds


def open_text(path: str | os.PathLike[str]) -> TextIO:
    """Opens UTF-8, UTF-16 or UTF-32 with any line ends. Bytes that are none of these read as U+FFFD."""
    try:
        file = open(path, "rb")  # noqa: SIM115  (the caller closes it)
    except OSError as error:
        raise ValueError(f"cannot read {os.fspath(path)}: {error.strerror}") from None
    return io.TextIOWrapper(file, json.detect_encoding(file.peek(4)), errors="replace")


def write_atomically(path: Path, content: bytes, *, durable: bool = False) -> None:
    """Replaces `path` in one step. With `durable`, the content is on the disk before it does."""
    partial = path.with_name(f".{path.name}.{secrets.token_hex(4)}.partial")
    try:
        with partial.open("xb") as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        _replace(partial, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        if os.path.lexists(partial):
            partial.unlink()


def _replace(partial: Path, path: Path) -> None:
    """Windows refuses while another program has the file open, which a reader or a virus scanner soon ends."""
    for pause in _PAUSES:
        with contextlib.suppress(PermissionError):
            partial.replace(path)
            return
        time.sleep(pause)
    partial.replace(path)


def check_is_new(path: str | os.PathLike[str]) -> None:
    if os.path.lexists(path):
        raise ValueError(f"{os.fspath(path)} already exists, and is never overwritten: remove it, or name a new file")
