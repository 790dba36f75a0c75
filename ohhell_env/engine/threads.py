"""Runs kernels, which release the GIL, over slices of a batch."""

import functools
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait

from ohhell_env.plumbing.checks import whole_number
from ohhell_env.plumbing.limits import MAX_THREADS

_SMALLEST_SLICE = 2048  # a shorter one is done before another thread has woken


def checked_threads(num_threads: object) -> int:
    return whole_number("num_threads", num_threads, 1, MAX_THREADS)


@functools.cache
def _pool(process_id: int) -> ThreadPoolExecutor:
    """One for each process, since a forked child inherits none of its parent's threads."""
    return ThreadPoolExecutor(MAX_THREADS, "ohhell")


def run_sliced(work: Callable[[slice], object], length: int, num_threads: int, smallest: int = _SMALLEST_SLICE) -> None:
    """Calls `work` on slices that together cover `range(length)`."""
    parts = min(num_threads, length // smallest)
    if parts <= 1:
        work(slice(0, length))
        return
    first, *others = (slice(length * part // parts, length * (part + 1) // parts) for part in range(parts))
    running = [_pool(os.getpid()).submit(work, rows) for rows in others]
    try:
        work(first)
    finally:
        wait(running)
    for future in running:
        future.result()
