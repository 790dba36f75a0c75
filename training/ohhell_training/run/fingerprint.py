"""Tells one function from another across processes, where a name cannot: every copy of ppo.py has an `iterate`."""

import dis
import functools
import hashlib
import inspect
import platform
from collections.abc import Callable, Iterator
from types import CodeType
from typing import Any

from ohhell_baselines.neural.scales import reward_scale
from ohhell_env.api.rewards import is_users_own
from ohhell_training.config import TrainConfig, rules_of


def fingerprint(function: Callable[..., object]) -> dict[str, str]:
    """Covers its code, and the constants and functions of its own file that it reads. Comments do not count.

    Compiled code differs between versions of Python, so two fingerprints compare only under the same one.
    """
    name = getattr(function, "__qualname__", type(function).__qualname__)
    code = hashlib.sha256(repr(_described(function, set())).encode()).hexdigest()
    return {"name": name, "python": platform.python_version(), "code": code}


def reward_note(config: TrainConfig) -> float | None:
    """A user's reward is known by its spread in some fixed rounds. None for ours, and for one that is random."""
    if not is_users_own(config.reward):
        return None
    first, second = (reward_scale.__wrapped__(rules_of(config)[0], config.reward) for _ in range(2))
    return first if first == second else None


def _described(value: Any, seen: set[object]) -> object:
    """Lists and other objects that a run may change count by their type alone."""
    if isinstance(value, int | float | str | None):
        return value
    if isinstance(value, tuple):
        return [_described(each, seen) for each in value]
    if isinstance(value, functools.partial):
        return _described((value.func, value.args, *sorted(value.keywords.items())), seen)
    if inspect.isfunction(value) and not (value.__module__ or "").startswith("ohhell_"):
        return value.__name__ if value in seen else _function_described(value, seen)
    if inspect.ismethod(value):
        return _described(value.__func__, seen)
    if callable(value) and inspect.isfunction(type(value).__call__):
        return _described(type(value).__call__, seen)
    return getattr(value, "__qualname__", type(value).__qualname__)


def _function_described(function: Any, seen: set[object]) -> object:
    seen.add(function)
    steps, namespace = list(_instructions(function.__code__)), function.__globals__
    # What another file defines, such as a library, may change between a run and its resume.
    values = {name: each for name, each in namespace.items() if getattr(each, "__globals__", namespace) is namespace}
    values |= inspect.getclosurevars(function).nonlocals
    read = {name for operation, name in steps if operation in ("LOAD_GLOBAL", "LOAD_DEREF")}
    read -= {name for operation, name in steps if operation in ("STORE_GLOBAL", "STORE_DEREF")}
    defaults = (function.__defaults__, *sorted((function.__kwdefaults__ or {}).items()))
    return steps, _described((defaults, *(values.get(name) for name in sorted(read))), seen)


def _instructions(code: CodeType) -> Iterator[tuple[str, Any]]:
    for step in dis.get_instructions(code):
        if isinstance(step.argval, CodeType):
            yield from _instructions(step.argval)
        else:  # a set's order differs between processes
            yield step.opname, sorted(map(repr, step.argval)) if isinstance(step.argval, frozenset) else step.argval
