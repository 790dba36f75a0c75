"""Keeps compiled kernels on disk.

Numba's own cache notices a change only in the kernel's own file, shares one index between processes
that may write at once, and trusts what it reads. Here each kernel is one checksummed file, written
atomically, and stamped with all that went into it.
"""

import contextlib
import functools
import hashlib
import pickle
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
import platformdirs
from numba.core import compiler, serialize
from numba.core.caching import NullCache
from numba.core.runtime import rtsys

from ohhell_env.kernels.stamps import digest
from ohhell_env.plumbing.files import write_atomically


@functools.cache
def _folders() -> list[Path]:
    """Where kernels may be kept, the best place first."""
    package = Path(__file__).parent.parent
    own_name = f"ohhell-env-{digest(str(package))[:12]}"
    if numba.config.CACHE_DIR:
        return [Path(numba.config.CACHE_DIR) / own_name]
    folders = [package / "__pycache__" / "kernels"]
    with contextlib.suppress(RuntimeError):  # no home folder
        folders.append(platformdirs.user_cache_path(own_name, appauthor=False))
    is_checkout = (package.parent / "baselines" / "ohhell_baselines").is_dir()
    # pip would leave a cache beside an installed package behind, and with it a folder that still imports.
    return [folder for folder in (folders if is_checkout else folders[::-1]) if folder.is_absolute()]


def cache_folder() -> Path:
    """The folder that new kernels go to."""
    for folder in _folders():
        with contextlib.suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            return folder
    raise OSError("there is nowhere to keep compiled code: set NUMBA_CACHE_DIR to a folder that can be written")


@functools.cache
def _announce() -> None:
    with contextlib.suppress(OSError):
        print("ohhell-env: compiling each part as it is first used. `ohhell compile` does it ahead.", file=sys.stderr)


class KernelCache(NullCache):  # type: ignore[misc]
    def __init__(self, name: str, stamp: Callable[[], str]) -> None:
        self._name = name
        self._stamp = stamp

    def _file_name(self, signature: Any, codegen: Any) -> str:
        versions = sys.version, numba.__version__, llvmlite.__version__, np.__version__
        return digest(self._name, str(signature), versions, numba.config.BOUNDSCHECK, codegen.magic_tuple())

    def _checksum(self, payload: bytes) -> bytes:
        return hashlib.sha256(self._stamp().encode() + payload).digest()

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)  # all that loading needs; a full refresh would add a third to start-up
        for folder in _folders():
            with contextlib.suppress(OSError):
                stored = (folder / self._file_name(signature, context.codegen())).read_bytes()
                checksum, payload = stored[:32], stored[32:]
                if checksum == self._checksum(payload):
                    return compiler.CompileResult._rebuild(context, *pickle.loads(payload))
        _announce()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # holds addresses of this process
            return
        payload = serialize.dumps(compiled._reduce())
        with contextlib.suppress(OSError):
            write_atomically(
                cache_folder() / self._file_name(signature, compiled.codegen), self._checksum(payload) + payload
            )
