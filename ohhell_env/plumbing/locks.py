"""Keeps two processes from writing the same files."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from ohhell_env.plumbing.refusals import BadValueError


@contextlib.contextmanager
def held_alone(path: Path, in_use: str) -> Iterator[None]:
    """The lock dies with the process. `in_use` says what is taken, and by whom."""
    try:
        lock = FileLock(path).acquire(timeout=0)
    except Timeout:
        raise BadValueError(f"{in_use}, running or suspended: stop that one first") from None
    with lock:
        try:
            yield
        finally:
            with contextlib.suppress(OSError):  # Windows cannot while it is open, and then does so itself
                path.unlink()
