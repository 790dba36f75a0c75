"""`ohhell games`: the presets, or the options of one."""

import shutil
import textwrap
from typing import Annotated

from ohhell_cli.terminal.arguments import Flag
from ohhell_cli.terminal.flags import RuleFlags
from ohhell_env import PRESETS, Rules, make_rules
from ohhell_env.core.descriptions import preset_in_words
from ohhell_env.core.rules import deck_of, given_options, options_of
from ohhell_env.engine.presets import rules_from_flags
from ohhell_env.plumbing.printing import columns
from ohhell_env.plumbing.refusals import BadValueError
from ohhell_env.plumbing.settings import assignment


def games(
    preset: str | None = None,
    /,
    game: Annotated[str | None, Flag("PRESET|FILE")] = None,
    rule: RuleFlags = (),
) -> None:
    """List the presets, or show the options of one game as a rules file.

    Args:
        preset: A preset, by any of its names.
        game: A preset, or a TOML file of house rules.
    """
    if preset is not None and game is not None:
        raise BadValueError("name the game once: as PRESET or with --game")
    named = game if preset is None else preset
    if named is None and not rule:
        print(_presets())
    else:
        print(_options(rules_from_flags("oh_hell" if named is None else named, rule)))


def _presets() -> str:
    table = [["Preset", "Family", "Deck", "Rounds", "Also called"]]
    for rules in map(make_rules, PRESETS):
        deck = "Spanish" if deck_of(rules).is_spanish else "French"
        table.append([rules.preset, rules.family, deck, str(rules.num_rounds), ""])
    heading, *lines = columns(table)
    indent = heading.index("Also called")
    width = max(shutil.get_terminal_size().columns - indent, 30)
    for row, preset in enumerate(PRESETS):
        other_names = textwrap.wrap(", ".join(preset_in_words(make_rules(preset)).other_names), width)
        lines[row] = (lines[row].ljust(indent) + ("\n" + " " * indent).join(other_names)).rstrip()
    return "\n".join([heading, *lines, "", "`ohhell games PRESET` shows the options of one."])


def _options(rules: Rules) -> str:
    """Valid TOML, so that it can be saved and edited.

    What the user did not set is commented out: some defaults follow from other options, and should go on doing so.
    """
    lines = [assignment("preset", rules.preset)]
    values = rules.to_dict()
    for name, option in options_of(rules).items():
        line = f"{name} is not set" if values[name] is None else assignment(name, values[name])
        is_given = given_options(rules).get(name) is not None
        allowed = f"true or false: {option.values}" if option.kind == "switch" else option.values
        lines += ["", f"## {allowed}", line if is_given else f"# {line}"]
    return "\n".join(lines)
