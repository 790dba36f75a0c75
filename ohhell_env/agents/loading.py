"""Finds an agent by name, by path or by `module:attribute`."""

import contextlib
import functools
import inspect
import os
import re
from collections.abc import Callable
from importlib.metadata import EntryPoint, entry_points
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from safetensors import SafetensorError, safe_open

from ohhell_env.agents.agent import Agent, give_name, typed_name_of
from ohhell_env.agents.asking import is_with_short_cuts
from ohhell_env.agents.blame import Blame
from ohhell_env.agents.importing import import_attribute, is_reference
from ohhell_env.agents.wrappers import UserAgent
from ohhell_env.core.view import View
from ohhell_env.engine.presets import RulesLike, make_rules
from ohhell_env.plumbing.checks import plain_name, seed_or_fresh, shown, unknown
from ohhell_env.plumbing.limits import MAX_NESTING
from ohhell_env.plumbing.refusals import BadTypeError, BadValueError
from ohhell_env.plumbing.settings import parse_value, split_assignment

AgentLike: TypeAlias = str | os.PathLike[str] | Agent | Callable[[View], int | str] | Any

_FOR_PATHS = "weights"  # the loader that a path selects. The others are named, as agents are
_FOR_SERVICES = "chat"  # the loader that calls a URL
_AGENTS_BY_FORMAT: dict[str, type[Agent]] = {}
_TAKES_THE_REST = {"responder": "to"}  # an option that names an agent, which may have options of its own
_OPTION = r"(?=[\w\s-]{1,80}=)"


class AgentSpec(NamedTuple):
    """The parts of "source:key=value,key=value". The values are still text."""

    source: str
    options: dict[str, str]

    @classmethod
    def parse(cls, text: str, *, may_be_path: bool = True) -> Self:
        source, *rest = re.split(f":{_OPTION}", text, maxsplit=1)
        if not rest or (may_be_path and os.path.exists(text)):  # a path that exists is left whole
            return cls(text, {})
        pieces, last = re.split(f",{_OPTION}", rest[0]), _TAKES_THE_REST.get(plain_name(source))
        end = next((place for place, each in enumerate(pieces) if plain_name(each.partition("=")[0]) == last), -1)
        return cls(source, dict(map(split_assignment, [*pieces[:end], ",".join(pieces[end:])])))

    def __str__(self) -> str:
        options = ",".join(f"{key}={value}" for key, value in self.options.items())
        return f"{self.source}:{options}" if options else self.source


def names_code(agent: str, depth: int = 0) -> bool:
    """Whether loading this agent could import a module or a file, or call a URL, for itself or for an option."""
    source, options = AgentSpec.parse(agent, may_be_path=False)  # another machine may load it, without that path
    values = [value for value in map(parse_value, options.values()) if isinstance(value, str)]
    is_outside = is_reference(source) or (bool(options) and _plain_source(source) == _FOR_SERVICES)
    return depth > MAX_NESTING or is_outside or any(names_code(value, depth + 1) for value in values)


def _plain_source(source: str) -> str:
    return plain_name(source.removesuffix(":"))


@functools.cache
def _registered(group: str) -> dict[str, EntryPoint]:
    return {plain_name(entry.name): entry for entry in entry_points(group=group)}


def agent_names() -> list[str]:
    return list(_registered("ohhell.agents"))


def register_format(name: str, agent: type[Agent]) -> None:
    """A safetensors file that names this format is the `weights` of this agent, and not those of a network."""
    _AGENTS_BY_FORMAT[name] = agent


def _agent_for_path(path: str) -> Any:
    network = _registered("ohhell.loaders")[_FOR_PATHS].load()  # importing it registers its package's formats
    if os.path.isfile(path):
        # The network's loader says what is wrong with a file that cannot be read.
        with contextlib.suppress(SafetensorError, OSError), safe_open(path, "numpy") as file:
            return _AGENTS_BY_FORMAT.get((file.metadata() or {}).get("format", ""), network)
    return network


def load_agent(agent: AgentLike, rules: RulesLike = "oh_hell", seed: int | None = None, **options: Any) -> Agent:
    """Makes an `Agent` from any of the ways to name one.

    Args:
        agent: A name such as "heuristic", the path of a run or of a weights file, "module:attribute",
            "file.py:attribute", a class, an object with `choose`, or a function of a view.
        rules: The table that it is to play at: a preset's name, the path of a rules file, or a `Rules` object.
        seed: Fixes the agent's random draws.
        options: Go to its constructor, or to the function. They may also follow the text, as in "search:samples=64".
    """
    offered = {"rules": make_rules(rules), "seed": seed_or_fresh(seed)}
    if not isinstance(agent, str | os.PathLike):
        return _made(agent, offered, options)
    source, texts = AgentSpec.parse(os.fspath(agent))
    written = {key: parse_value(text) for key, text in texts.items()}
    if isinstance(agent, str) and (entry := _named(source, has_options=bool(written))):
        made = _as_agent(_build(entry.load(), offered, written | options))
        if typed_name_of(made):  # its own name says all about it
            return made
    elif os.path.exists(source) and not source.lower().endswith(".py"):
        made = _made(_agent_for_path(source), offered, {"weights": source, **written, **options})
    elif is_reference(source):
        made = _made(import_attribute(source, "the agent"), offered, written | options)
    else:
        error = unknown("agent", source, agent_names())
        raise BadValueError(f"{error} It is no path to weights either, nor module:attribute.")
    give_name(made, os.fspath(agent), is_typed=not options)
    return made


def split_group(text: str) -> list[str]:
    """The agents in "a+b+c". A + in a path that exists stays, and so does one in an option, unless an agent follows."""
    source = AgentSpec.parse(text).source
    if any("+" in path and os.path.exists(path) for path in (source, source.rpartition(":")[0])):
        return [text]
    agents: list[str] = []
    for piece in text.split("+"):
        source = AgentSpec.parse(piece.strip()).source
        is_agent = _named(source, has_options=True) or os.path.exists(source) or is_reference(source)
        if agents and AgentSpec.parse(agents[-1]).options and not is_agent:
            agents[-1] += f"+{piece}"
        else:
            agents.append(piece)
    return [agent.strip() for agent in agents]


def _named(source: str, *, has_options: bool) -> EntryPoint | None:
    """A loader makes an agent from its options, so it is not among `agent_names`. Without any, a path outranks it."""
    name = _plain_source(source)
    may_be_loader = name != _FOR_PATHS and (has_options or not os.path.exists(source))
    return _registered("ohhell.agents").get(name) or (
        _registered("ohhell.loaders").get(name) if may_be_loader else None
    )


def _as_parameters(options: dict[str, Any], signature: inspect.Signature) -> dict[str, Any]:
    """An option may spell a parameter's name in another way. Any other key stays as it is."""
    names = {plain_name(name): name for name in signature.parameters}
    return {key if key in signature.parameters else names.get(plain_name(key), key): options[key] for key in options}


def _made(player: Any, offered: dict[str, Any], options: dict[str, Any]) -> Agent:
    if inspect.isclass(player):
        return _as_agent(_build(player, offered, options))
    if options and not inspect.isfunction(player):
        raise BadTypeError(f"{shown(player)} is already made, so it takes no options such as {next(iter(options))}")
    if options:
        options = _as_parameters(options, inspect.signature(player))
        try:
            inspect.signature(player).bind("a view", **options)
        except TypeError as error:
            raise BadTypeError(f"{player.__name__} takes no options such as these: {error}") from None
        player = functools.update_wrapper(functools.partial(player, **options), player)
    return _as_agent(player)


def _build(factory: Callable[..., Any], offered: dict[str, Any], options: dict[str, Any]) -> Any:
    """Calls a constructor with the options, and with `rules` and `seed` if it asks for them."""
    signature = inspect.signature(factory)
    options = _as_parameters(options, signature)
    takes_any = any(each.kind is each.VAR_KEYWORD for each in signature.parameters.values())
    for name in options:
        if name not in signature.parameters and not takes_any:
            raise unknown(f"{factory.__name__} option", name, signature.parameters)
    arguments = {name: value for name, value in offered.items() if name in signature.parameters} | options
    try:
        signature.bind(**arguments)
    except TypeError as error:
        raise BadTypeError(f"cannot make {factory.__name__}: {error}; it may ask for `rules` and `seed`") from None
    who = f"the agent {shown(factory.__name__)}"
    with contextlib.nullcontext() if is_with_short_cuts(factory) else Blame(who, "as it was made"):
        return factory(**arguments)


def _as_agent(player: object) -> Agent:
    if isinstance(player, Agent):
        return player
    can_choose = hasattr(player, "choose") and not isinstance(player, np.ndarray | np.generic)  # theirs is another
    if callable(player) or can_choose or hasattr(player, "act"):
        return UserAgent(player)
    raise BadTypeError(f"an agent is a name, a function of a view, or an object with `choose`, not {shown(player)}")
