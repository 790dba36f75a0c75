"""Keeps NumPy's matrix products on the calling thread while a network runs.

Ours are too small to gain from more threads. On a busy machine those wait for each other, which is ten times slower.
"""

import threading

from threadpoolctl import OpenBLASController, ThreadpoolController


class _OneThread:
    """OpenBLAS has one setting for the process, which the last caller puts back. Others may have one a thread."""

    def __init__(self) -> None:
        self._libraries = ThreadpoolController().select(user_api="blas").lib_controllers
        self._is_shared = [
            isinstance(each, OpenBLASController) and each.threading_layer != "openmp" for each in self._libraries
        ]
        self._lock, self._callers = threading.Lock(), 0
        self._before: list[int] = []

    def __enter__(self) -> None:
        with self._lock:
            if not self._callers:
                self._before = [library.num_threads for library in self._libraries]
            self._set([1] * len(self._before))
            self._callers += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._callers -= 1
            self._set(self._before)

    def _set(self, counts: list[int]) -> None:
        for library, count, is_shared in zip(self._libraries, counts, self._is_shared, strict=True):
            if not (is_shared and self._callers):
                library.set_num_threads(count)
        OpenBLASController.clear_controlling_thread()  # or no other thread could change the setting again


ONE_THREAD = _OneThread()
