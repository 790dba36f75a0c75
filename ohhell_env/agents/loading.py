"""Finds an agent by name, by path or by `module:attribute`."""

import contextlib
import functools
import inspect
import os
import re
from collections.abc import Callable
from importlib.metadata import EntryPoint, entry_points
from typing import Any, TypeAlias

from safetensors import SafetensorError, safe_open

from ohhell_env.agents.agent import Agent
from ohhell_env.agents.blame import Blame
from ohhell_env.agents.importing import import_attribute, is_reference
from ohhell_env.agents.wrappers import UserAgent
from ohhell_env.core.view import View
from ohhell_env.engine.presets import RulesLike, make_rules
from ohhell_env.plumbing.checks import plain_name, seed_or_fresh, shown, unknown
from ohhell_env.plumbing.settings import parse_assignments

AgentLike: TypeAlias = str | os.PathLike[str] | Agent | Callable[[View], int | str] | Any

_AGENTS_BY_FORMAT: dict[str, type[Agent]] = {}


@functools.cache
def _registered(group: str) -> dict[str, EntryPoint]:
    return {plain_name(entry.name): entry for entry in entry_points(group=group)}


def agent_names() -> list[str]:
    return list(_registered("ohhell.agents"))


def register_format(name: str, agent: type[Agent]) -> None:
    """A safetensors file that names this format is the `weights` of this agent, and not those of a network."""
    _AGENTS_BY_FORMAT[name] = agent


def _agent_for_path(path: str) -> Any:
    network = _registered("ohhell.loaders")["weights"].load()  # importing it registers its package's formats
    if os.path.isfile(path):
        # The network's loader says what is wrong with a file that cannot be read.
        with contextlib.suppress(SafetensorError, OSError), safe_open(path, "numpy") as file:
            return _AGENTS_BY_FORMAT.get((file.metadata() or {}).get("format", ""), network)
    return network


def load_agent(agent: AgentLike, rules: RulesLike = "oh_hell", seed: int | None = None, **options: Any) -> Agent:
    """An agent for these rules.

    `agent` is a name, a path to a run or a file, "module:attribute", "file.py:attribute", a class, an object with
    `choose`, or a function of a view. Options go to its constructor, or to the function. They may also follow the
    text, as in "search:samples=64".
    """
    offered = {"rules": make_rules(rules), "seed": seed_or_fresh(seed)}
    if not isinstance(agent, str | os.PathLike):
        return _made(agent, offered, options)
    source, written = _without_options(os.fspath(agent))
    entry = _named(source, has_options=bool(written)) if isinstance(agent, str) else None
    if entry:
        made = _as_agent(_build(entry.load(), offered, written | options))
    elif os.path.exists(source) and not source.lower().endswith(".py"):
        made = _made(_agent_for_path(source), offered, {"weights": source, **written, **options})
    elif is_reference(source):
        made = _made(import_attribute(source, "the agent"), offered, written | options)
    else:
        error = unknown("agent", source, agent_names())
        raise ValueError(f"{error} It is no path to weights either, nor module:attribute.")
    vars(made)["_name"] = os.fspath(agent)
    return made


def _named(source: str, *, has_options: bool) -> EntryPoint | None:
    """A variation is no player until it has options, so it is not among `agent_names`."""
    name = plain_name(source.removesuffix(":"))
    is_variation = name == "variation" and (has_options or not os.path.exists(source))
    return _registered("ohhell.loaders" if is_variation else "ohhell.agents").get(name)


def _without_options(text: str) -> tuple[str, dict[str, Any]]:
    """Parts "source:key=value,key=value". A path that exists is left whole."""
    start = re.search(r":(?=[\w\s-]{1,80}=)", text)
    if not start or os.path.exists(text):
        return text, {}
    return text[: start.start()], parse_assignments(re.split(r",(?=[\w\s-]{1,80}=)", text[start.end() :]))


def _made(player: Any, offered: dict[str, Any], options: dict[str, Any]) -> Agent:
    if inspect.isclass(player):
        return _as_agent(_build(player, offered, options))
    if options and not inspect.isfunction(player):
        raise TypeError(f"{shown(player)} is already made, so it takes no options such as {next(iter(options))}")
    if options:
        try:
            inspect.signature(player).bind("a view", **options)
        except TypeError as error:
            raise TypeError(f"{player.__name__} takes no options such as these: {error}") from None
        player = functools.update_wrapper(functools.partial(player, **options), player)
    return _as_agent(player)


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
    is_ours = factory.__module__.startswith("ohhell_")  # whose errors are a user's mistakes, and say so
    with contextlib.nullcontext() if is_ours else Blame(f"the agent {shown(factory.__name__)}", "as it was made"):
        return factory(**arguments)


def _as_agent(player: object) -> Agent:
    if isinstance(player, Agent):
        return player
    if callable(player) or hasattr(player, "choose") or hasattr(player, "act"):
        return UserAgent(player)
    raise TypeError(f"an agent is a name, a function of a view, or an object with `choose`, not {shown(player)}")
