"""Finds an agent by name, by path or by `module:attribute`."""

import functools
import importlib
import inspect
import os
import re
import sys
from collections.abc import Callable
from importlib.metadata import EntryPoint, entry_points
from typing import Any, TypeAlias

from ohhell_env.agents.agent import Agent, UserAgent
from ohhell_env.core.view import View
from ohhell_env.engine.presets import RulesLike, make_rules
from ohhell_env.plumbing.checks import plain_name, seed_or_fresh, shown, unknown
from ohhell_env.plumbing.settings import parse_assignments

AgentLike: TypeAlias = str | os.PathLike[str] | Agent | Callable[[View], int | str] | Any


@functools.cache
def _registered(group: str) -> dict[str, EntryPoint]:
    return {plain_name(entry.name): entry for entry in entry_points(group=group)}


def agent_names() -> list[str]:
    return list(_registered("ohhell.agents"))


def load_agent(agent: AgentLike, rules: RulesLike = "oh_hell", seed: int | None = None, **options: Any) -> Agent:
    """An agent for these rules.

    `agent` is a name, a path to weights or a run, "module:attribute", a class, an object with
    `choose`, or a function of a view. Options go to its constructor, and may also follow a name, as
    in "search:samples=64".
    """
    offered = {"rules": make_rules(rules), "seed": seed_or_fresh(seed)}
    if isinstance(agent, str):
        name, _, settings = agent.partition(":")
        entry = _registered("ohhell.agents").get(plain_name(name))
        if entry and (not settings or "=" in settings):
            written = parse_assignments(settings.split(",")) if settings else {}
            return _as_agent(_build(entry.load(), offered, written | options))
    if isinstance(agent, str | os.PathLike):
        if os.path.exists(agent):
            loader = _registered("ohhell.loaders")["weights"].load()
            return _as_agent(_build(loader, offered, {"weights": agent, **options}))
        agent = _import_attribute(os.fspath(agent))
    if inspect.isclass(agent):
        return _as_agent(_build(agent, offered, options))
    if options:
        raise TypeError(f"{shown(agent)} is already made, so it takes no options such as {next(iter(options))}")
    return _as_agent(agent)


def _build(factory: Callable[..., Any], offered: dict[str, Any], options: dict[str, Any]) -> Any:
    """Calls a constructor with the options, and with `rules` and `seed` if it asks for them."""
    signature = inspect.signature(factory)
    takes_any = any(each.kind is each.VAR_KEYWORD for each in signature.parameters.values())
    for name in options:
        if name not in signature.parameters and not takes_any:
            raise unknown(f"{factory.__name__} option", name, signature.parameters)
    arguments = {name: value for name, value in offered.items() if name in signature.parameters} | options
    try:
        signature.bind(**arguments)
    except TypeError as error:
        raise TypeError(f"cannot make {factory.__name__}: {error}; it may ask for `rules` and `seed`") from None
    return factory(**arguments)


def _as_agent(player: object) -> Agent:
    if isinstance(player, Agent):
        return player
    if callable(player) or hasattr(player, "choose") or hasattr(player, "act"):
        return UserAgent(player)
    raise TypeError(f"an agent is a name, a function of a view, or an object with `choose`, not {shown(player)}")


def _import_attribute(reference: str) -> Any:
    match = re.fullmatch(r"(\w+(?:\.\w+)*):(\w+(?:\.\w+)*)", reference.strip())
    if not match:
        error = unknown("agent", reference, agent_names())
        raise ValueError(f"{error} It is no path to weights either, nor module:attribute.")
    # A console script does not look in the working folder, where users keep their agents.
    folder = os.path.join(os.getcwd(), "")
    sys.path.append(folder)
    try:
        importlib.invalidate_caches()
        found = importlib.import_module(match[1])
    except (ImportError, SyntaxError) as error:
        raise ValueError(f"cannot import the agent {reference!r}: {error}") from error
    finally:
        sys.path.remove(folder)
    for name in match[2].split("."):
        if not hasattr(found, name):
            raise unknown(f"attribute of {match[1]}", name, [each for each in dir(found) if each[0] != "_"])
        found = getattr(found, name)
    return found
