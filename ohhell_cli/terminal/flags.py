"""Flags that several commands share."""

from collections.abc import Sequence
from typing import Annotated, Any

from ohhell_cli.terminal.arguments import Flag

GameFlag = Annotated[str, Flag("PRESET|FILE", "A preset, or a TOML file of house rules.")]
RuleFlags = Annotated[
    tuple[str, ...],
    Flag("KEY=VALUE", "Sets one option of the game, such as num_players=5. May be repeated."),
]
AgainstFlag = Annotated[
    tuple[str, ...],
    Flag("AGENT", "The agent in every other seat, or one for each, in turn."),
]
WeightsFlag = Annotated[
    tuple[float, ...],
    Flag("WEIGHT", "Makes --against a pool, from which each seat is drawn."),
]
OnIllegalFlag = Annotated[
    str,
    Flag("raise|replace", "replace counts an illegal answer, and makes the first legal move."),
]


def opponents_from(named: Sequence[str], weights: Sequence[float]) -> Any:
    """One agent for every seat, one for each seat, or with weights a pool."""
    if not named:
        raise ValueError("--against needs an agent")
    if not weights:
        return named[0] if len(named) == 1 else list(named)
    if len(weights) != len(named) or len(set(named)) != len(named):
        raise ValueError(f"--weights needs one number for each of {len(named)} different agents of --against")
    return dict(zip(named, weights, strict=True))
