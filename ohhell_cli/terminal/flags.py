"""Flags that several commands share."""

from collections.abc import Sequence
from typing import Annotated, Any

from ohhell_cli.terminal.arguments import Flag

GameFlag = Annotated[str, Flag("PRESET|FILE", "The game: a preset from `ohhell games`, or a TOML file of house rules.")]
RuleFlags = Annotated[tuple[str, ...], Flag("KEY=VALUE", "Sets one option, such as num_players=5. May be repeated.")]
AgainstFlag = Annotated[tuple[str, ...], Flag("AGENT", "One agent for all the other seats, or one for each of them.")]
WeightsFlag = Annotated[
    tuple[float, ...],
    Flag("WEIGHT", "One number for each agent of --against. Each opponent is then drawn at random, by these weights."),
]
OnIllegalFlag = Annotated[
    str,
    Flag("raise|replace", "On an illegal move, raise stops. replace counts it, and makes the first legal move."),
]
PointsFlag = Annotated[str, Flag("margin|score", "What to play for. A margin is a score less the mean of the others.")]
GigabytesFlag = Annotated[float, Flag(help="A game that needs more memory than this is refused at once.")]
OverwriteFlag = Annotated[bool, Flag(help="Replace output files that exist. Without this flag, they are refused.")]


def opponents_from(named: Sequence[str], weights: Sequence[float]) -> Any:
    """One agent for every seat, one for each seat, or with weights a pool."""
    if not named:
        raise ValueError("--against needs an agent")
    if not weights:
        return named[0] if len(named) == 1 else list(named)
    if len(weights) != len(named) or len(set(named)) != len(named):
        raise ValueError(f"--weights needs one number for each of {len(named)} different agents of --against")
    return dict(zip(named, weights, strict=True))
