"""A command's flags, from the signature and the docstring of its function."""

import argparse
import contextlib
import functools
import inspect
import itertools
import re
import warnings
from collections.abc import Callable, Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple, NoReturn, get_args, get_origin

import docstring_parser

import ohhell_env as oh
from ohhell_env.core.rules import options_of
from ohhell_env.plumbing.checks import plain_name, shown, unknown
from ohhell_env.plumbing.refusals import BadValueError

_METAVARS = {int: "N", float: "NUMBER", Path: "PATH", str: "TEXT"}


class Flag(NamedTuple):
    """Annotates a parameter with how its value is shown, and with its help if the docstring has none."""

    metavar: str | None = None
    help: str | None = None


class FlagsOf(NamedTuple):
    """Annotates `**settings`: each argument of `schema` is a flag. `--help` shows the `common` ones, by metavar."""

    schema: Callable[..., object]
    common: Mapping[str, str | None]


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BadValueError(f"{message} (`{self.prog} --help` lists the arguments)")


class _LastCounts(argparse.Action):
    def __call__(self, parser: object, namespace: object, values: object, flag: str | None = None) -> None:
        if hasattr(namespace, self.dest):
            warnings.warn(f"{flag} is given more than once, and the last one counts", stacklevel=1)
        setattr(namespace, self.dest, values)


def call_with_flags(command: Callable[..., None], words: list[str], program: str) -> None:
    """Only the flags that were typed are passed on, so the command can tell them from its defaults."""
    positional = [each for each in inspect.signature(command).parameters.values() if _is_positional(each)]
    names = [each.name.upper() if each.default is each.empty else f"[{each.name.upper()}]" for each in positional]
    usage = " ".join([program, *names, "[FLAGS]"])
    summary = (command.__doc__ or "").partition("Args:")[0]
    parser = _Parser(program, usage, summary, allow_abbrev=False, argument_default=argparse.SUPPRESS)
    flags = _add_arguments(parser, command, shows_all="--help-all" in words)
    found, extra = parser.parse_known_args([_hyphenated(word, flags) for word in words])
    for place, word in enumerate(extra):
        if word.startswith("-"):
            raise _unknown_flag(*extra[place:], known=flags)
    given = vars(found)
    values = [given.pop(each.name) for each in positional if each.name in given]
    num_missing = sum(each.default is each.empty for each in positional) - len(values)
    # A list takes all the words that follow it, so in `--against greedy run` the last one is the agent.
    while len(extra) < num_missing and len(given.get("against", ())) > 1:
        extra.insert(0, given["against"].pop())
    if len(extra) < num_missing:
        parser.error(f"{positional[len(values) + len(extra)].name.upper()} is missing")
    if len(extra) > max(num_missing, 0):
        parser.error(f"unexpected argument {shown(extra[-1])}")
    command(*map(_frozen, values), *extra, **{name: _frozen(value) for name, value in given.items()})


def _frozen(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value


def _hyphenated(word: str, flags: list[str]) -> str:
    flag, equals, value = word.partition("=")
    return flag.replace("_", "-") + equals + value if flag.replace("_", "-") in flags else word


def _is_positional(parameter: inspect.Parameter) -> bool:
    return parameter.kind is parameter.POSITIONAL_ONLY


def _add_arguments(
    parser: _Parser, function: Callable[..., object], common: Mapping[str, str | None] | None = None, *, shows_all: bool
) -> list[str]:
    """Adds one for each of the function's parameters, and returns the flags."""
    helps = {each.arg_name: each.description for each in docstring_parser.parse(function.__doc__ or "").params}
    flags = []
    for name, parameter in inspect.signature(function).parameters.items():
        marks: Any = getattr(parameter.annotation, "__metadata__", ())
        if parameter.kind is parameter.VAR_KEYWORD:
            parser.add_argument("--help-all", action="help", help="show every flag, and not only the common ones")
            flags += _add_arguments(parser, *marks[0], shows_all=shows_all)
            continue
        flag = marks[0] if marks and isinstance(marks[0], Flag) else Flag((common or {}).get(name))
        words = _with_default(flag.help or helps.get(name) or "", parameter.default)
        is_shown = common is None or name in common or shows_all
        spelt = name if _is_positional(parameter) else f"--{name.replace('_', '-')}"
        options = _options_for(parameter, flag.metavar)
        flags += parser.add_argument(spelt, help=words if is_shown else argparse.SUPPRESS, **options).option_strings
    return flags


def _options_for(parameter: inspect.Parameter, metavar: str | None) -> dict[str, Any]:
    """How argparse reads the parameter. A list that is repeated adds up, and each --rule takes one word."""
    types = _types_in(parameter.annotation)
    if bool in types:
        return {"action": argparse.BooleanOptionalAction}
    kind = next(each for each in _METAVARS if each in types)
    options = {
        "type": functools.partial(_read, kind, parameter.default is None),
        "metavar": metavar or _METAVARS[kind],
    }
    if _is_positional(parameter):
        return options | {"metavar": parameter.name.upper(), "nargs": "*" if tuple in types else "?"}
    if parameter.name == "rule":
        return options | {"action": "append"}
    return options | ({"action": "extend", "nargs": "*"} if tuple in types else {"action": _LastCounts})


def _types_in(hint: Any) -> list[Any]:
    """The plain types in a hint. Of a union, only the first can be typed as a flag."""
    inner = _types_in(get_args(hint)[0]) if get_args(hint) else []
    return [get_origin(hint) or hint, *inner]


def _read(kind: type, may_be_none: bool, text: str) -> Any:
    """Whole numbers may be typed as 1e6, 1_000_000 or 1,000,000."""
    if text == argparse.SUPPRESS:  # its mark for a positional word that is missing
        return text
    if may_be_none and text == "None":
        return None
    with contextlib.suppress(ArithmeticError, ValueError):
        if kind is not int:
            return kind(text)
        number = Decimal(text.replace(",", "") if re.fullmatch(r"\d{1,3}(,\d{3})+", text) else text)
        if number.adjusted() < 30 and number == int(number):
            return int(number)
    raise argparse.ArgumentTypeError(f"must be a {'whole number' if kind is int else 'number'}, not {shown(text)}")


def _with_default(words: str, default: Any) -> str:
    if default is not inspect.Parameter.empty and default not in (None, ()) and not isinstance(default, bool):
        words += f" (default: {' '.join(default) if isinstance(default, tuple) else default})"
    return words.replace("%", "%%")


def _unknown_flag(word: str, *later: str, known: list[str]) -> BadValueError:
    flag, _, value = word.partition("=")
    option = plain_name(flag.removeprefix("--").removeprefix("no-"))
    if "--rule" in known and any(option in options_of(oh.make_rules(preset)) for preset in oh.PRESETS):
        values = itertools.takewhile(lambda each: not each.startswith("--"), later)
        value = value or ",".join(values) or str(not flag.startswith("--no-")).lower()
        return BadValueError(f"{flag} is a house rule: write --rule {option}={value}")
    return unknown("flag", flag, known)
