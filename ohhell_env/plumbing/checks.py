"""Checks on arguments, with errors that name the cause."""

import contextlib
import difflib
import importlib
import numbers
import operator
import os
import platform
import re
import reprlib
import sys
from collections.abc import Collection, Iterable, Sequence
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ohhell_env.plumbing.limits import MAX_SEED
from ohhell_env.plumbing.refusals import BadTypeError, BadValueError, RefusalError


def shown(value: object) -> str:
    """A value for a message, cut short if it is long."""
    brief = reprlib.Repr()
    brief.maxstring = brief.maxother = 80
    try:
        return brief.repr(value)
    except ValueError:  # an integer with more digits than Python will print
        return "a huge number"


def plain_name(name: str) -> str:
    """A name without the differences of case, spaces and hyphens that people type."""
    return re.sub(r"[\s_-]+", "_", name.strip()).casefold()


def unknown(kind: str, name: object, known: Iterable[str]) -> BadValueError:
    names = {plain_name(each): each for each in known}
    nearest = difflib.get_close_matches(plain_name(name[:80]), names, 3, 0.5) if isinstance(name, str) else []
    message = f"unknown {kind} {shown(name)}."
    if nearest:
        message += f" Did you mean {' or '.join(repr(names[each]) for each in nearest)}?"
    if not nearest or len(names) <= 8:
        message += f" Known: {', '.join(names.values())}."
    return BadValueError(message)


def one_of(name: str, value: object, choices: Collection[str]) -> str:
    if type(value) is str and value in choices:
        return value
    known = {plain_name(choice): choice for choice in choices}
    if not isinstance(value, str) or plain_name(value) not in known:
        raise unknown(name, value, known.values())
    return known[plain_name(value)]


def switch(name: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise BadTypeError(f"{name} must be true or false, not {shown(value)}")
    return bool(value)


def integer(name: str, value: Any) -> int:
    """A Python or NumPy integer, or an array or tensor that holds one. A bool is none."""
    if type(value) is int:
        return value
    if not isinstance(value, bool) and "bool" not in str(getattr(value, "dtype", "")):
        try:
            return operator.index(value)
        except (TypeError, RuntimeError):  # torch raises the second for a tensor that holds no data
            pass
    raise BadTypeError(f"{name} must be a whole number, not {shown(value)}")


def whole_number(name: str, value: object, least: int, most: int) -> int:
    whole = integer(name, value)
    if not least <= whole <= most:
        raise BadValueError(f"{name} must be from {least:,} to {most:,}, not {shown(whole)}")
    return whole


def number(name: str, value: object, least: float, most: float) -> float:
    if isinstance(value, str):  # as an agent's options arrive from the command line
        with contextlib.suppress(ValueError):
            value = float(value)
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise BadTypeError(f"{name} must be a number, not {shown(value)}")
    if not least <= float(value) <= most:
        raise BadValueError(f"{name} must be from {least:,} to {most:,}, not {shown(value)}")
    return float(value)


def share(name: str, value: object) -> float:
    return number(name, value, 0, 1)


def check_version(what: str, version: int, newest: int) -> None:
    if version > newest:
        raise BadValueError(f"{what}: version {version} is newer than this release's {newest}, so upgrade ohhell-env")


def seed_or_fresh(seed: object) -> int:
    """The seed, checked, or one from the operating system for None."""
    return int.from_bytes(os.urandom(8)) if seed is None else whole_number("seed", seed, 0, MAX_SEED)


def as_list(name: str, value: object) -> list[Any]:
    if isinstance(value, str | bytes) or not isinstance(value, Sequence):
        raise BadTypeError(f"{name} must be a list, not {shown(value)}")
    return list(value)


def _flat_array(name: str, values: Any, length: int, kinds: str, wanted: str, more_axes: bool = False) -> NDArray[Any]:
    try:
        array = np.asarray(values)
    except (TypeError, ValueError, RuntimeError) as error:  # ragged, or a tensor on a GPU
        raise BadTypeError(f"{name} must be an array of {wanted}: {error}") from None
    if array.dtype.kind not in kinds and array.size:
        raise BadTypeError(f"{name} must be {wanted}, not {array.dtype}")
    if array.shape[: 1 if more_axes else None] != (length,):
        raise BadValueError(
            f"{name} must have shape ({length},{' ...' * more_axes}), one for each game, not {array.shape}"
        )
    return array


def integer_array(name: str, values: object, length: int, *, more_axes: bool = False) -> NDArray[np.int64]:
    """A copy that kernels may trust: other threads cannot change it after it is checked."""
    return _flat_array(name, values, length, "iu", "integers", more_axes).astype(np.int64, order="C")


def flag_array(name: str, values: object, length: int) -> NDArray[np.bool_]:
    return _flat_array(name, values, length, "b", "booleans").astype(np.bool_, order="C")


class MissingExtraError(RefusalError, ImportError):
    """An optional dependency is not installed."""


def import_extra(module: str, extra: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        if module == "torch" and (sys.platform, platform.machine()) == ("darwin", "x86_64"):
            raise MissingExtraError(
                "this needs PyTorch 2.6 or later, and the last one for Intel Macs is 2.2. Train on another machine: "
                "a run of the built-in network plays here without PyTorch"
            ) from error
        raise MissingExtraError(
            f"this needs the '{extra}' extra ({error}). "
            f'Install it from your clone of ohhell-env with: pip install ".[{extra}]"'
        ) from error
