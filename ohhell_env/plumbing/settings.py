"""Settings that people type: TOML files and `key=value` flags."""

import contextlib
import os
import re
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import tomlkit

from ohhell_env.plumbing.checks import plain_name, shown
from ohhell_env.plumbing.files import open_text
from ohhell_env.plumbing.limits import MAX_NESTING, MAX_SETTINGS_BYTES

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


@contextlib.contextmanager
def setting(key: str) -> Iterator[None]:
    """An error in the block is about this key, so that a file can name its line. Blocks nest as tables do."""
    try:
        yield
    except (ValueError, TypeError) as error:
        vars(error)["setting_keys"] = (key, *keys_of(error))
        raise


def keys_of(error: Exception) -> tuple[str, ...]:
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
            raise ValueError(f"brackets nest more than {MAX_NESTING} deep")


def plain_table(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """A table with its keys in lower case and `_` for `-`. No key may come twice, however it is spelt."""
    table: dict[str, Any] = {}
    for key, item in pairs:
        if plain_name(key) in table:
            with setting(plain_name(key)):
                raise ValueError(f"{shown(key)} is set twice")
        table[plain_name(key)] = item
    return table


def _with_plain_keys(value: Any) -> Any:
    if isinstance(value, list):
        return [_with_plain_keys(item) for item in value]
    if isinstance(value, dict):
        return plain_table((key, _with_plain_keys(item)) for key, item in value.items())
    return value


def _parse_toml(text: str) -> dict[str, Any]:
    def tidy(match: re.Match[str]) -> str:
        """Outside strings, forgives `True`, `FALSE` and no-break spaces."""
        return match[0] if match[0][0] in "\"'#" else match[0].lower().replace("\xa0", " ")

    check_nesting(text)
    if re.search(rf"(?:\.[^.=,\n]*){{{MAX_NESTING}}}", re.sub(_STRING_OR_COMMENT, "", text)):
        raise ValueError(f"a dotted key nests more than {MAX_NESTING} deep")
    table: dict[str, Any] = _with_plain_keys(
        tomllib.loads(re.sub(rf"{_STRING_OR_COMMENT}|\b(?i:true|false)\b|\xa0", tidy, text))
    )
    return table


@dataclass(frozen=True)
class SettingsFile:
    path: str
    text: str
    values: dict[str, Any]

    def blame(self, error: Exception) -> ValueError:
        """The error with the file's name, and the line of its key if the file sets that."""
        lines, place = {}, ""
        for number, line in enumerate(self.text.split("\n"), 1):
            if start := re.match(r"""[\s\[]*["']?(\w[\w\s-]*)(?:["']\s*)?[=.\]]""", line):
                lines[plain_name(start[1])] = number
        for key in keys_of(error):
            place = f", line {lines[key]}" if key in lines else place
        return ValueError(f"{self.path}{place}: {error}")


def read_settings(path: str | os.PathLike[str]) -> SettingsFile:
    """Reads a TOML file. Its keys come back in lower case, with `_` for `-`."""
    name = os.fspath(path)
    with open_text(path) as file:
        text = file.read(MAX_SETTINGS_BYTES + 1)
    if len(text) > MAX_SETTINGS_BYTES:
        raise ValueError(f"{name} is longer than the limit of {MAX_SETTINGS_BYTES:,} characters")
    try:
        return SettingsFile(name, text, _parse_toml(text))
    except tomllib.TOMLDecodeError as error:
        hint = '; write text in straight quotes, as in preset = "pocha"' if "value (" in str(error) else ""
        raise ValueError(f"{name} is not valid TOML: {error}{hint}") from None
    except ValueError as error:
        raise SettingsFile(name, text, {}).blame(error) from None


def assignment(key: str, value: object) -> str:
    """One line of TOML, which `parse_assignments` reads back."""
    line = tomlkit.inline_table()
    line[key] = value
    return line.as_string()[1:-1]


def parse_assignments(assignments: list[str]) -> dict[str, Any]:
    """Reads `key=value` flags. A value is TOML or bare text, and the last one for a key wins."""
    values = {}
    for each in assignments:
        key, equals, text = each.partition("=")
        if not equals or not key.strip():
            raise ValueError(f"expected key=value, such as num_players=5, not {shown(each)}")
        try:
            values[plain_name(key)] = _parse_toml(f"value = {' '.join(text.splitlines())}")["value"]
        except tomllib.TOMLDecodeError:
            values[plain_name(key)] = text.strip()
    return values
