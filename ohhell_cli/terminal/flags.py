"""Flags that several commands share."""

from pathlib import Path
from typing import Annotated

import tyro

GameFlag = Annotated[str, tyro.conf.arg(metavar="PRESET|FILE", help="A preset, or a TOML file of house rules.")]
RuleFlags = Annotated[
    tyro.conf.UseAppendAction[tuple[str, ...]],
    tyro.conf.arg(metavar="KEY=VALUE", help="Sets one option of the game, such as num_players=5. May be repeated."),
]


def check_output_path(path: Path) -> None:
    """Fails now, not after the work whose result was to go there."""
    if path.is_dir() or not path.parent.is_dir():
        raise ValueError(f"cannot write {path}: name a file in a folder that exists")
