"""The form for a new table: from the page's choices to rules, and what to offer next."""

import math
from collections.abc import Mapping
from typing import Any

from ohhell_cli.table.wording import PRESETS, house_rules, length_of
from ohhell_env import Rules, TrickRules, make_rules
from ohhell_env.core.family import HouseRule
from ohhell_env.core.rules import presets_of
from ohhell_env.plumbing.checks import one_of, shown, unknown

SHORT_SHARE = 0.7  # of the largest hand, which makes the classic 10 cards the usual short game's 7


class Form:
    """Choices that the page leaves out follow the preset, or for `defaults.preset` the command line."""

    def __init__(self, defaults: Rules, choices: Mapping[str, Any]) -> None:
        preset = one_of("preset", choices.get("preset", defaults.preset), PRESETS)
        # The classic game is the same whatever the command line says.
        self._base = defaults if preset == defaults.preset and not choices.get("is_classic") else make_rules(preset)
        long = self._base.replace(**self._checked_options(choices.get("options", {})))
        short = _shortened(long)
        self._lengths = {"long": long} | ({"short": short} if short.num_rounds < long.num_rounds else {})
        length = one_of("length", choices.get("length", "long"), ("long", "short"))
        self._length = length if length in self._lengths else "long"
        self.rules = self._lengths[self._length]

    def described(self) -> dict[str, Any]:
        rules, values, given = self.rules, self.rules.to_dict(), self._base.to_dict()
        fewest, most = presets_of(rules)[rules.preset]["tables"]
        lengths = [(name, f"{name.capitalize()}: {length_of(each)}") for name, each in self._lengths.items()]
        return {
            "summary": PRESETS[rules.preset].summary,
            "preset": _field("Game", rules.preset, [(name, preset.title) for name, preset in PRESETS.items()]),
            "num_players": _field("Players", rules.num_players, [(n, str(n)) for n in range(fewest, most + 1)]),
            "length": _field("Length", self._length, lengths),
            "house_rules": {
                name: _field(rule.label, values[name], _with_given(rule, given[name]))
                for name, rule in house_rules(rules).items()
            },
        }

    def _checked_options(self, options: object) -> dict[str, Any]:
        if not isinstance(options, dict):
            raise TypeError(f"the options must be a JSON object, not {shown(options)}")
        offered = ("num_players", *house_rules(self._base))
        for name in options:
            if name not in offered:
                raise unknown("house rule", name, offered)
        return options


def _shortened(rules: Rules) -> Rules:
    if isinstance(rules, TrickRules):
        try:
            return rules.replace(max_hand=math.ceil(SHORT_SHARE * rules.max_hand))
        except ValueError:  # a formula that holds for the given hand sizes only
            return rules
    return rules.replace(num_rounds=1, target_score=None)


def _with_given(rule: HouseRule, given: object) -> list[tuple[object, str]]:
    """The command line may set a value that the form has no words for."""
    choices = list(rule.choices)
    if choices and all(value != given for value, _ in choices):
        choices.append((given, "As on the command line"))
    return choices


def _field(label: str, value: object, choices: list[tuple[Any, str]]) -> dict[str, Any]:
    return {"label": label, "value": value, "choices": [{"value": each, "words": words} for each, words in choices]}
