"""Keeps two processes from writing the same files."""

import contextlib
import errno
from collections.abc import Iterator
from pathlib import Path

from ohhell_env.plumbing.refusals import BadValueError

LEASE_SECONDS = 30.0  # every process must use the same
_NO_FLOCK = (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP)


def lease_of(path: Path) -> Path:
    """The file that stands in for a lock where the file system has none, as on some clusters."""
    return path.with_suffix(".lease")


def _acquired(path: Path) -> contextlib.AbstractContextManager[object]:
    from filelock import FileLock, SoftFileLease  # here, since most programs that import us lock nothing

    try:
        return FileLock(path, fallback_to_soft=False).acquire(timeout=0)
    except OSError as error:
        if error.errno not in _NO_FLOCK:
            raise
    # Its holder renews a lease, so it runs out even if that process died on another machine.
    return SoftFileLease(lease_of(path), lease_duration=LEASE_SECONDS).acquire(timeout=1.5 * LEASE_SECONDS)


@contextlib.contextmanager
def held_alone(path: Path, in_use: str) -> Iterator[None]:
    """The lock dies with the process. `in_use` says what is taken, and by whom."""
    from filelock import Timeout

    try:
        lock = _acquired(path)
    except Timeout:
        raise BadValueError(f"{in_use}, running or suspended: stop that one first") from None
    with lock:
        try:
            yield
        finally:
            with contextlib.suppress(OSError):  # Windows cannot while it is open, and then does so itself
                path.unlink()
