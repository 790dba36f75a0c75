"""What a kernel's machine code depends on: its text, the values of the names that it reads, and the compile layer."""

import ast
import functools
import hashlib
import inspect
import os
from collections.abc import Callable, Iterator
from enum import Enum
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np


class _Definition(NamedTuple):
    """All that is kept of a function's syntax tree, since the trees would take megabytes."""

    lines: slice
    names: tuple[tuple[str, ...], ...]  # that its body reads, split at their dots


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


@functools.cache
def source_of(file: str) -> bytes:
    """A kernel asks as it is defined, so that a later edit is not taken for the code that runs."""
    return Path(file).read_bytes()


_LAYER = digest([source_of(str(path)) for path in sorted(Path(__file__).parent.glob("*.py"))])


def stamp_of(function: Callable[..., Any], *settings: object) -> str:
    """Numba freezes the values as it compiles, so they count, wherever they come from."""
    definition, file = _definition(function), inspect.getfile(function)
    text = source_of(file).splitlines()[definition.lines]
    return digest(_LAYER, settings, text, [_described(value) for value in _values_read_by(function)])


@functools.cache
def _definitions_in(file: str) -> dict[int, _Definition]:
    """By the line at which Python takes each to begin."""
    found, waiting = {}, [*ast.parse(source_of(file)).body]
    while waiting:
        if isinstance(node := waiting.pop(), ast.FunctionDef):
            names = dict.fromkeys(_dotted(each) for statement in node.body for each in ast.walk(statement))
            start = min([node.lineno, *(each.lineno for each in node.decorator_list)])
            found[start] = _Definition(slice(node.lineno - 1, node.end_lineno), tuple(filter(None, names)))
        waiting += [*getattr(node, "body", ()), *getattr(node, "orelse", ())]
    return found


def _dotted(node: ast.AST) -> tuple[str, ...]:
    if isinstance(node, ast.Attribute) and (owner := _dotted(node.value)):
        return *owner, node.attr
    return (node.id,) if isinstance(node, ast.Name) else ()


def _definition(function: Any) -> _Definition:
    return _definitions_in(inspect.getfile(function))[function.__code__.co_firstlineno]


def _values_read_by(function: Any) -> Iterator[object]:
    """For a dotted name, each step. A local that hides a global adds a value that does no harm."""
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    names = function.__globals__ | {name: cell.cell_contents for name, cell in cells}
    yield function.__defaults__
    for first, *attributes in _definition(function).names:
        value = names.get(first)
        for attribute in attributes:
            value = getattr(value, attribute, None) if inspect.ismodule(value) or inspect.isclass(value) else None
        yield value


def _described(value: Any, *, looks_inside: bool = True) -> object:
    if value is None or isinstance(value, int | float | str | bytes | Enum | np.generic | np.dtype):
        return value
    if isinstance(value, tuple):
        return getattr(value, "_fields", ()), [_described(each, looks_inside=looks_inside) for each in value]
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, hashlib.sha256(value.tobytes()).digest()
    if hasattr(type(value), "stamp"):
        return value.stamp
    if callable(value) and inspect.isfunction(inner := inspect.unwrap(value)):
        return _described_function(inner, looks_inside=looks_inside)
    return getattr(value, "__name__", type(value).__name__), getattr(value, "_fields", ())


@functools.cache
def _described_function(function: Any, *, looks_inside: bool) -> object:
    """One that is no kernel, such as an intrinsic. Its whole file counts, for the helpers that it calls."""
    if not os.path.isfile(file := inspect.getfile(function)):
        return function.__qualname__
    has_text = looks_inside and function.__code__.co_firstlineno in _definitions_in(file)
    read = [_described(each, looks_inside=False) for each in _values_read_by(function)] if has_text else []
    return digest(function.__qualname__, hashlib.sha256(source_of(file)).digest(), read)
