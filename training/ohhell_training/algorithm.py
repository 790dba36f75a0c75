"""`iterate`: an algorithm of the user's own, and its settings. Needs no torch."""

import functools
import inspect
from collections.abc import Callable
from typing import Any, TypeAlias

from ohhell_env.agents.blame import Blame
from ohhell_env.agents.importing import import_attribute, is_reference, reference_to, words_for
from ohhell_env.agents.loading import AgentSpec
from ohhell_env.plumbing.checks import shown, unknown
from ohhell_env.plumbing.refusals import BadTypeError, BadValueError
from ohhell_env.plumbing.settings import assignment, parse_value, typed

Iterate: TypeAlias = Callable[..., tuple[int, dict[str, float]]]  # as `ppo.iterate`
IterateLike: TypeAlias = str | Callable[..., Any]

_GIVEN_BY_THE_TRAINER = 6  # the arguments of `ppo.iterate`


def names_iterate(text: str) -> bool:
    return is_reference(AgentSpec.parse(text, may_be_path=False).source)


def code_and_settings(iterate: IterateLike) -> tuple[str, dict[str, Any]]:
    """Imports nothing. An object's settings are its plain attributes that are named as its constructor's arguments."""
    if isinstance(iterate, str):
        source, options = AgentSpec.parse(iterate, may_be_path=False)
        return source, {key.replace("-", "_"): typed(parse_value(value)) for key, value in options.items()}
    if isinstance(iterate, functools.partial):
        settings = iterate.keywords
    elif inspect.isroutine(iterate) or inspect.isclass(iterate):
        settings = {}
    else:
        settings = {name: getattr(iterate, name, None) for name in inspect.signature(type(iterate)).parameters}
    return reference_to(iterate), {name: each for name, each in settings.items() if isinstance(each, int | float | str)}


def spelt_out(iterate: IterateLike) -> str:
    """As a run's config has it, and as `--iterate` takes it."""
    code, settings = code_and_settings(iterate)
    options = {name: assignment(name, value).partition(" = ")[2] for name, value in sorted(settings.items())}
    return str(AgentSpec(words_for(code), options))


def algorithm_of(iterate: IterateLike) -> Iterate:
    """A class is made with its settings, and a function gets them as keywords."""
    name, settings = code_and_settings(iterate) if isinstance(iterate, str) else (reference_to(iterate), {})
    code = import_attribute(name, "the algorithm") if isinstance(iterate, str) else iterate
    if callable(code) and settings:
        _check_settings(name, code, settings)
    if inspect.isclass(code):
        with Blame(f"the algorithm {shown(name)}", "as it was made from its settings"):
            code, settings = code(**settings), {}
    if not callable(code):
        raise BadTypeError(f"iterate must be a function, or a class with __call__, and {name} gives {shown(code)}")
    if hasattr(code, "state_dict") != hasattr(code, "load_state_dict"):
        raise BadTypeError(f"{name} needs both state_dict and load_state_dict, or a resume would lose its state")
    if settings and hasattr(code, "state_dict"):
        raise BadValueError(f"{name} is an object, which has its settings already: name its class")
    algorithm: Iterate = functools.partial(code, **settings) if settings else code
    return algorithm


def _check_settings(name: str, code: Callable[..., object], settings: dict[str, Any]) -> None:
    parameters = list(inspect.signature(code).parameters.values())
    if any(each.kind is each.VAR_KEYWORD for each in parameters):
        return
    first = 0 if inspect.isclass(code) else _GIVEN_BY_THE_TRAINER
    known = [each.name for place, each in enumerate(parameters) if place >= first or each.kind is each.KEYWORD_ONLY]
    for setting in settings:
        if setting not in known:
            raise unknown(f"setting of {name}", setting, known)
