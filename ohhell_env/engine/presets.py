"""From a preset's name, a rules file or a table of options to a rules object."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from ohhell_env.core.family import is_preset, preset_named
from ohhell_env.core.rules import Rules, options_from_text, options_of
from ohhell_env.families.rows.family import FAMILY as ROWS
from ohhell_env.families.tricks.family import FAMILY as TRICKS
from ohhell_env.families.wizard.family import FAMILY as WIZARD
from ohhell_env.plumbing.checks import plain_name, shown, unknown
from ohhell_env.plumbing.refusals import BadTypeError, BadValueError
from ohhell_env.plumbing.settings import parse_value, plain_table, setting, settings_in, split_assignment

RulesLike: TypeAlias = str | os.PathLike[str] | Mapping[str, Any] | Rules

PRESETS = tuple(name for family in (TRICKS, ROWS, WIZARD) for name in family.descriptions.presets)


def _with_plain_keys(table: Mapping[str, Any]) -> dict[str, Any]:
    return plain_table((str(name), value) for name, value in table.items())


def _typed_options(kind: Rules | type[Rules], options: dict[str, Any]) -> dict[str, Any]:
    """The keys of an option's own table, such as the coefficients of a scoring, are ours too."""
    tables = {name: _with_plain_keys(value) for name, value in options.items() if isinstance(value, dict)}
    return options_from_text(kind, options | tables)


def rules_from_text(table: Mapping[str, Any]) -> Rules:
    """Rules from a table that was typed or stored, where "4" may stand for 4."""
    options = _with_plain_keys(table)
    with setting("preset"):
        preset, kind = preset_named(options.pop("preset", "oh_hell"))
    for name in options:
        if name not in options_of(kind):
            with setting(name):
                raise unknown(f"{preset} option", name, ("preset", *options_of(kind)))
    return kind(preset, **_typed_options(kind, options))


def make_rules(game: RulesLike = "oh_hell", **options: Any) -> Rules:
    """Makes the rules of a table, which everything that takes a `game` also takes.

    Args:
        game: A preset's name, the path of a TOML file, a table from `Rules.to_dict`, or other rules.
        options: House rules that go on top, such as `num_players=5`. `ohhell games PRESET` lists them.
    """
    if isinstance(game, Rules):
        return game.replace(**options)
    if isinstance(game, Mapping):
        return rules_from_text(game).replace(**options)
    if not isinstance(game, str | os.PathLike):
        raise BadTypeError(f"the game must be a preset's name, a rules file or a Rules object, not {shown(game)}")
    path = os.fspath(game)
    names_a_file = not isinstance(game, str) or path.lower().endswith(".toml") or os.path.exists(path)
    if is_preset(game) or not names_a_file:
        preset, kind = preset_named(game)
        return kind(preset, **options)
    with settings_in(path) as table:
        rules = rules_from_text(table)
    return rules.replace(**options)


def rules_from_flags(game: RulesLike, assignments: Sequence[str]) -> Rules:
    """A preset or a rules file, with `key=value` options on top. The last one for a key wins."""
    rules = make_rules(game)
    options = {plain_name(key): parse_value(text) for key, text in map(split_assignment, assignments)}
    if "preset" in options:
        raise BadValueError("the preset is not an option: name it as the game, as in --game pocha")
    return rules.replace(**_typed_options(rules, options))
