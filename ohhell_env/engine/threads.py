"""Threads: for kernels, which release the GIL, and for calls that wait on a service."""

import functools
import os
import threading
from collections.abc import Callable, Sequence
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


def run_side_by_side(work: Callable[[int, threading.Event], object], rows: Sequence[int], most: int) -> None:
    """Calls `work` for each row. An error or Ctrl-C sets its event, and no new call is made.

    The calls under way are still waited for, since they are paid for. A second Ctrl-C ends the wait.
    """
    stop = threading.Event()
    if most == 1:
        for row in rows:
            work(row, stop)
        return

    def work_or_stop(row: int) -> None:
        try:
            if not stop.is_set():
                work(row, stop)
        except BaseException:
            stop.set()
            raise

    with ThreadPoolExecutor(most, "ohhell-ask") as pool:
        try:
            running = [pool.submit(work_or_stop, row) for row in rows]
            wait(running)
        finally:
            stop.set()
    for future in running:
        future.result()
