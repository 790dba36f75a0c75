"""The form for a new table: from the page's choices to rules, and what to offer next."""

from collections.abc import Iterable, Mapping
from typing import Any

from ohhell_cli.table.seatings import carried_over, seatings
from ohhell_cli.table.wording import page_of
from ohhell_env import PRESETS, Rules, make_rules
from ohhell_env.core.descriptions import preset_in_words
from ohhell_env.core.family import family_of
from ohhell_env.core.page import HouseRule
from ohhell_env.core.rules import given_options, presets_of, sides_of
from ohhell_env.core.teams import checked_teams
from ohhell_env.plumbing.checks import one_of, shown, unknown, whole_number
from ohhell_env.plumbing.refusals import BadTypeError, RefusalError

_PRESETS = {name: preset_in_words(make_rules(name)) for name in PRESETS}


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
        fewest, most = _player_range(rules)
        lengths = [(name, f"{name.capitalize()}: {_length_of(each)}") for name, each in self._lengths.items()]
        return {
            "summary": _PRESETS[rules.preset].summary,
            "preset": _field("Game", rules.preset, [(name, preset.title) for name, preset in _PRESETS.items()]),
            "num_players": _field("Players", rules.num_players, [(n, str(n)) for n in range(fewest, most + 1)]),
            "teams": self._teams_field(),
            "sides": sides_of(rules),
            "length": _field("Length", self._length, lengths),
            "house_rules": {
                name: _field(rule.label, values[name], _with_others(rule.choices, given[name], values[name]))
                for name, rule in _house_rules(rules).items()
                if self._has_effect(name)
            },
            "formula": page_of(rules).formula(rules),
        }

    def _teams_field(self) -> dict[str, Any]:
        players = self.rules.num_players
        choices = [(None, "None"), *((seating.teams, seating.words) for seating in seatings(players))]

        def as_offered(teams: object) -> object:
            return next((value for value, _ in choices if checked_teams(value, players) == teams), teams)

        chosen = as_offered(self.rules.teams)
        given = as_offered(self._base.teams) if players == self._base.num_players else None
        return _field("Teams", chosen, _with_others(choices, given, chosen))

    def _has_effect(self, name: str) -> bool:
        page = page_of(self.rules)
        is_overruled = self._length == "short" and name in page.short_match(self.rules)
        return page.options_in_effect(self.rules).get(name, True) and not is_overruled

    def _checked_options(self, options: object) -> dict[str, Any]:
        if not isinstance(options, dict):
            raise BadTypeError(f"the options must be a JSON object, not {shown(options)}")
        offered = ("num_players", "teams", *_house_rules(self._base))
        for name in options:
            if name not in offered:
                raise unknown("house rule", name, offered)
        if "num_players" in options:
            players = whole_number("num_players", options["num_players"], *_player_range(self._base))
            teams = options.get("teams", given_options(self._base).get("teams"))
            options = options | {"teams": carried_over(teams, players)}
        return page_of(self._base).without_clashes(self._base, options)


def _player_range(rules: Rules) -> tuple[int, int]:
    fewest, most = presets_of(rules)[rules.preset]["player_range"]
    return fewest, most


def _shortened(rules: Rules) -> Rules:
    try:
        return rules.replace(**page_of(rules).short_match(rules))
    except RefusalError:  # a formula that holds for the given hand sizes only
        return rules


def _with_others(usual: Iterable[tuple[object, str]], given: object, chosen: object) -> list[tuple[object, str]]:
    """The command line, or a typed formula, may set a value that the form has no words for."""
    choices = list(usual)
    for other, words in ((given, "As on the command line"), (chosen, "By your formula")):
        if choices and all(value != other for value, _ in choices):
            choices.append((other, words))
    return choices


def _field(label: str, value: object, choices: list[tuple[Any, str]]) -> dict[str, Any]:
    return {"label": label, "value": value, "choices": [{"value": each, "words": words} for each, words in choices]}


def _house_rules(rules: Rules) -> dict[str, HouseRule]:
    """The family's common ones, with those that need a few values picked for a form."""
    page = page_of(rules)
    ends = ((None, "After the last round"), *((score, f"When somebody has {score} points") for score in page.targets))
    common = family_of(rules).descriptions.house_rules(rules)
    return common | {"target_score": HouseRule("The match ends", ends)} | page.more_house_rules(rules)


def _length_of(rules: Rules) -> str:
    return "one round" if rules.episode == "round" else page_of(rules).length(rules)
