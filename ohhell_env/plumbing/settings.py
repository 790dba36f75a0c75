"""Settings that people type: TOML files and `key=value` flags."""

import contextlib
import os
import re
import tomllib
from collections.abc import Container, Iterable, Iterator
from typing import Any

import tomlkit

from ohhell_env.plumbing.checks import plain_name, shown
from ohhell_env.plumbing.files import open_text
from ohhell_env.plumbing.limits import MAX_NESTING, MAX_SETTINGS_BYTES
from ohhell_env.plumbing.refusals import BadValueError, RefusalError

_SWITCHES = {"true": True, "on": True, "yes": True, "false": False, "off": False, "no": False}
# Closing quotes are optional: a pattern that could fail would be tried again at every quote, in quadratic time.
_STRING_OR_COMMENT = "|".join(
    [
        r'"{3}(?:[^"\\]+|\\[\s\S]?|"(?!""))*"{0,5}',
        r"'{3}(?:[^']+|'(?!''))*'{0,5}",
        r'"(?:[^"\\\n]+|\\.)*"?',
        r"'[^'\n]*'?",
        r"#[^\n]*",
    ]
)
_SWITCH_VALUE = r"(?<![\w-])(?i:true|false)(?![\w-]|\s*[=.])"


@contextlib.contextmanager
def setting(key: str) -> Iterator[None]:
    """An error in the block is about this key, so that a file can name its line. Blocks nest as tables do."""
    try:
        yield
    except (ValueError, TypeError) as error:
        vars(error)["setting_keys"] = (key, *_keys_of(error))
        raise


def _keys_of(error: Exception) -> tuple[str, ...]:
    """The key that an error is about, after those of the tables that hold it."""
    return getattr(error, "setting_keys", ())


def typed(value: Any) -> Any:
    """The value that text stands for: "4" is 4 and "Off" is False, inside lists and tables too."""
    if isinstance(value, list):
        return [typed(item) for item in value]
    if isinstance(value, dict):
        return {key: typed(item) for key, item in value.items()}
    if not isinstance(value, str):
        return value
    text = value.strip()
    if re.fullmatch(r"[+-]?[0-9]{1,30}", text):
        return int(text)
    return _SWITCHES.get(text.casefold(), text)


def check_nesting(text: str) -> None:
    """Refuses TOML or JSON that nests deeply enough to exhaust a recursive parser."""
    depth = 0
    for bracket in re.findall(r"[\[\]{}]", re.sub(_STRING_OR_COMMENT, "", text)):
        depth += 1 if bracket in "[{" else -1
        if depth > MAX_NESTING:
            raise BadValueError(f"brackets nest more than {MAX_NESTING} deep")


def plain_table(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """For keys that we define: in lower case and with `_` for `-`. No key may come twice, however it is spelt."""
    table: dict[str, Any] = {}
    for key, item in pairs:
        if plain_name(key) in table:
            with setting(plain_name(key)):
                raise BadValueError(f"{shown(key)} is set twice")
        table[plain_name(key)] = item
    return table


def _as_strict_toml(text: str) -> str:
    """Outside strings, forgives `True`, `FALSE` and no-break spaces. Refuses what would exhaust the parser."""

    def corrected(match: re.Match[str]) -> str:
        return match[0] if match[0][0] in "\"'#" else match[0].lower().replace("\xa0", " ")

    check_nesting(text)
    if re.search(rf"(?:\.[^.=,\n]*){{{MAX_NESTING}}}", re.sub(_STRING_OR_COMMENT, "", text)):
        raise BadValueError(f"a dotted key nests more than {MAX_NESTING} deep")
    return re.sub(rf"{_STRING_OR_COMMENT}|{_SWITCH_VALUE}|\xa0", corrected, text)


@contextlib.contextmanager
def settings_in(path: str | os.PathLike[str], overridden: Container[str] = ()) -> Iterator[dict[str, Any]]:
    """The settings of a TOML file, as a `plain_table`. The keys of its inner tables stay as they are written.

    A refusal in the block names the file and the line, unless its key is `overridden` from elsewhere.
    """
    name = os.fspath(path)
    with open_text(path) as file:
        text = file.read(MAX_SETTINGS_BYTES + 1)
    if len(text) > MAX_SETTINGS_BYTES:
        raise BadValueError(f"{name} is longer than the limit of {MAX_SETTINGS_BYTES:,} characters")
    with _blamed_on(name, text, ()):
        strict = _as_strict_toml(text)
    try:
        table = tomllib.loads(strict)
    except ValueError as error:
        hint = '; write text in straight quotes, as in preset = "pocha"' if "value (" in str(error) else ""
        raise BadValueError(f"{name} is not valid TOML: {error}{hint}") from None
    if not table:  # far more likely a failed save than a wish for the defaults
        raise BadValueError(f"{name} sets nothing: it needs a line of the form key = value")
    with _blamed_on(name, text, overridden):
        yield plain_table(table.items())


@contextlib.contextmanager
def _blamed_on(name: str, text: str, overridden: Container[str]) -> Iterator[None]:
    try:
        yield
    except RefusalError as error:
        keys, place = _keys_of(error), ""
        if keys and keys[0] in overridden:
            raise
        lines = {}
        for number, line in enumerate(text.split("\n"), 1):
            if start := re.match(r"""[\s\[]*["']?(\w[\w\s-]*)(?:["']\s*)?[=.\]]""", line):
                lines[plain_name(start[1])] = number
        for key in keys:
            place = f", line {lines[key]}" if key in lines else place
        raise BadValueError(f"{name}{place}: {error}") from None


def assignment(key: str, value: object) -> str:
    """One line of TOML, which is also a `key=value` flag."""
    line = tomlkit.inline_table()
    line[key] = value
    return line.as_string()[1:-1]


def split_assignment(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals or not key.strip():
        raise BadValueError(f"expected key=value, such as num_players=5, not {shown(text)}")
    return key.strip(), value.strip()


def parse_value(text: str) -> Any:
    """The value in a `key=value` flag, which is TOML or bare text."""
    line = _as_strict_toml(f"value = {' '.join(text.splitlines())}")
    try:
        return tomllib.loads(line)["value"]
    except ValueError:
        return text
