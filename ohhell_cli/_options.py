"""Flags that several commands share."""

from typing import Annotated

import tyro

from ohhell_env import Rules, make_rules
from ohhell_env._settings import parse_assignments

GameFlag = Annotated[str, tyro.conf.arg(metavar="PRESET|FILE", help="A preset, or a TOML file of house rules.")]
RuleFlags = Annotated[
    tyro.conf.UseAppendAction[tuple[str, ...]],
    tyro.conf.arg(metavar="KEY=VALUE", help="Sets one option of the game, such as num_players=5. May be repeated."),
]


def rules_from_flags(game: str, rule: tuple[str, ...]) -> Rules:
    rules = make_rules(game)
    return rules.replace(**rules._from_text(parse_assignments(list(rule))))
