"""Keeps NumPy's matrix products on the calling thread while a network runs.

Ours are too small to gain from more threads. On a busy machine those wait for each other, which is ten times slower.
"""

import threading

from threadpoolctl import ThreadpoolController


class _OneThread:
    """The setting belongs to the whole process, so the last of several callers puts it back."""

    def __init__(self) -> None:
        self._libraries = ThreadpoolController().select(user_api="blas").lib_controllers
        self._lock, self._callers = threading.Lock(), 0
        self._before: list[int] = []

    def __enter__(self) -> None:
        with self._lock:
            if not self._callers:
                self._before = [library.num_threads for library in self._libraries]
                for library in self._libraries:
                    library.set_num_threads(1)
            self._callers += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._callers -= 1
            if not self._callers:
                for library, count in zip(self._libraries, self._before, strict=True):
                    library.set_num_threads(count)


ONE_THREAD = _OneThread()
