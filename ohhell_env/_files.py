"""Reads text files however they were saved, and writes files whole or not at all."""

import codecs
import io
import os
import secrets
from pathlib import Path
from typing import TextIO

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16, whose mark it starts with
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def _encoding_of(start: bytes) -> str:
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    if b"\0" in start[:2]:  # UTF-16 without a mark: our formats start with an ASCII character
        return "utf-16-be" if start[0] == 0 else "utf-16-le"
    return "utf-8-sig"


def open_text(path: str | os.PathLike[str]) -> TextIO:
    """Opens UTF-8, UTF-16 or UTF-32 with any line ends. Bytes that are none of these read as U+FFFD."""
    try:
        file = open(path, "rb")  # noqa: SIM115  (the caller closes it)
    except OSError as error:
        raise ValueError(f"cannot read {os.fspath(path)}: {error.strerror}") from None
    return io.TextIOWrapper(file, _encoding_of(file.peek(4)), errors="replace")


def write_atomically(path: Path, content: bytes, *, durable: bool = False) -> None:
    """Replaces `path` in one step. With `durable`, the content is on the disk before it does."""
    partial = path.with_name(f".{path.name}.{secrets.token_hex(4)}.partial")
    try:
        with partial.open("xb") as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        if os.path.lexists(partial):
            partial.unlink()
