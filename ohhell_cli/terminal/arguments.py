"""Flags as people type them, put right or refused in a line before the parser sees them."""

import contextlib
import functools
import io
import re
import warnings
from collections import Counter
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any, get_args, get_origin

import tyro

import ohhell_env as oh
from ohhell_env.core.rules import options_of
from ohhell_env.plumbing.checks import plain_name, shown, unknown


def _kind(hint: Any) -> Any:
    """int, float, bool, tuple or another plain type, without its annotations and its None."""
    while get_args(hint) and get_origin(hint) is not tuple:
        hint = get_args(hint)[0]
    return get_origin(hint) or hint


def _is_flag(word: str) -> bool:
    return word.startswith("--") or word == "-h"


def tidied(arguments: list[str], hints: Mapping[str, Any], num_required: int = 0) -> list[str]:
    """`hints` has the type of each of the command's parameters. A list flag that is repeated adds up.

    `num_required` words belong to no flag. If they are missing, they are the last of a list: `--against greedy run`.
    """
    kinds = {name.replace("_", "-"): _kind(hint) for name, hint in hints.items()}
    end = arguments.index("--") if "--" in arguments else len(arguments)
    groups: list[list[str]] = [[]]  # the words before any flag, and then each flag with the words after it
    for word in arguments[:end]:
        if _is_flag(word):
            groups.append(word.split("=", 1))
        else:
            groups[-1].append(word)
    if any(group[0] in ("-h", "--help") for group in groups[1:]):
        return arguments
    kept, lists, seen = [groups[0]], dict[str, list[str]](), Counter[str]()
    for flag, *values in groups[1:]:
        name = _known_name(flag, values, kinds)
        if kinds[name] is tuple and name != "rule":
            if name not in lists:
                kept.append(lists.setdefault(name, [flag]))
            lists[name] += values
            continue
        seen[name] += 1
        if seen[name] == 2 and kinds[name] is not tuple:
            warnings.warn(f"--{name} is given more than once, and the last one counts", stacklevel=1)
        if kinds[name] is not bool:
            if not values:
                raise ValueError(f"{flag} needs a value")
            flag = f"{flag}={_number(flag, values.pop(0), kinds[name])}"
        kept.append([flag, *values])
        num_required -= len(values)
    for listed in lists.values():
        while len(kept[0]) < num_required and len(listed) > 2 and end == len(arguments):
            kept[0].insert(0, listed.pop())
    return [word for group in kept for word in group] + arguments[end:]


def _known_name(flag: str, values: list[str], kinds: Mapping[str, Any]) -> str:
    name = flag.removeprefix("--").replace("_", "-")
    if name in kinds:
        return name
    if kinds.get(name.removeprefix("no-")) is bool:
        return name.removeprefix("no-")
    option = plain_name(name.removeprefix("no-"))
    if "rule" in kinds and any(option in options_of(oh.make_rules(preset)) for preset in oh.PRESETS):
        value = ",".join(values) or str(not name.startswith("no-")).lower()
        raise ValueError(f"{flag} is a house rule: write --rule {option}={value}")
    raise unknown("flag", flag, [f"--{known}" for known in kinds])


def _number(flag: str, text: str, kind: Any) -> str:
    """Whole numbers may be typed as 1e6, 1_000_000 or 1,000,000. "None" is the parser's word for no value."""
    if kind not in (int, float) or text == "None":
        return text
    plain = text.replace(",", "") if re.fullmatch(r"\d{1,3}(,\d{3})+", text) and kind is int else text
    with contextlib.suppress(ArithmeticError, ValueError):
        if kind is float:
            return str(float(plain))
        if (number := Decimal(plain)).adjusted() < 30 and number == int(number):
            return str(int(number))
    raise ValueError(f"{flag} must be a {'whole number' if kind is int else 'number'}, not {shown(text)}")


def parsed(command: Callable[..., None], arguments: list[str], program: str) -> Callable[[], None]:
    """The command with its arguments filled in. The parser's own complaint is a page of boxes, so it is cut short."""

    @functools.wraps(command)
    def bind(*given: Any, **flags: Any) -> Callable[[], None]:
        return functools.partial(command, *given, **flags)

    complaint = io.StringIO()
    try:
        with contextlib.redirect_stderr(complaint):
            return tyro.cli(bind, args=arguments, prog=program)
    except SystemExit as stop:
        if not stop.code:
            raise
    words = re.sub(r"\x1b\[[\d;]*m|[\u2500-\u257f]", " ", complaint.getvalue()).partition("For full helptext")[0]
    raise ValueError(f"{' '.join(words.split())} (`{program} --help` lists the arguments)")
