"""Writes a data set that may be larger than memory as one .npz file."""

import contextlib
import gzip
import tempfile
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from ohhell_env.plumbing.files import output_path, writing_atomically
from ohhell_env.records.arrays import RecordArrays


class _Spool:
    """An .npz holds one whole array after another, each headed by its length. So their parts must wait on the disk."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._writer = file, gzip.GzipFile(fileobj=file, mode="wb", compresslevel=1)
        self._kinds: set[np.dtype[Any]] = set()  # names differ in length
        self._parts, self.rows = 0, 0

    def add(self, array: NDArray[Any]) -> None:
        npy.write_array(self._writer, array)
        self._kinds.add(array.dtype)
        self._parts, self.rows, self._row = self._parts + 1, self.rows + len(array), array.shape[1:]

    def copy_to(self, member: IO[bytes]) -> None:
        self._writer.close()
        self._file.seek(0)
        kind, reader = np.result_type(*self._kinds), gzip.GzipFile(fileobj=self._file, mode="rb")
        npy.write_array_header_1_0(
            member, {"descr": kind.str, "fortran_order": False, "shape": (self.rows, *self._row)}
        )
        for _ in range(self._parts):
            member.write(npy.read_array(reader).astype(kind, copy=False).tobytes())

    def close(self) -> None:
        self._writer.close()


def write_arrays(out: Path, parts: Iterable[RecordArrays], *, overwrite: bool) -> tuple[Path, int]:
    """Returns where they went, and how many rows there are."""
    with contextlib.ExitStack() as stack:
        nameless = (stack.enter_context(tempfile.TemporaryFile(dir=out.parent)) for _ in RecordArrays._fields)
        spools = [stack.enter_context(contextlib.closing(_Spool(file))) for file in nameless]
        for part in parts:
            for spool, name in zip(spools, RecordArrays._fields, strict=True):
                spool.add(getattr(part, name))
        path = output_path(out, overwrite=overwrite)
        with writing_atomically(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, spool in zip(RecordArrays._fields, spools, strict=True):
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    spool.copy_to(member)
    return path, spools[0].rows
