"""Flags that several commands share."""

from collections.abc import Sequence
from typing import Annotated, Any

from ohhell_cli.terminal.arguments import Flag
from ohhell_env.plumbing.refusals import BadValueError

GameFlag = Annotated[str, Flag("PRESET|FILE", "The game: a preset from `ohhell games`, or a TOML file of house rules.")]
RuleFlags = Annotated[tuple[str, ...], Flag("KEY=VALUE", "Sets one option, such as num_players=5. May be repeated.")]
AgainstFlag = Annotated[tuple[str, ...], Flag("AGENT", "One agent for all the other seats, or one for each of them.")]
WeightsFlag = Annotated[
    tuple[float, ...],
    Flag(
        "WEIGHT",
        "One number for each of several agents. Each seat is then drawn from them at random, by these weights.",
    ),
]
PartnerFlag = Annotated[
    str | None, Flag("AGENT", "In teams, the agent for the partners' seats. Without it, an agent fills its own team.")
]
AlikeFlag = Annotated[
    float, Flag("SHARE", "With --weights, the share of matches in which one draw fills all those seats.")
]
SeedFlag = Annotated[
    int | None,
    Flag(help="Decides the deals and the agents' random choices. The default is one that nothing trains on."),
]
OnIllegalFlag = Annotated[
    str,
    Flag("raise|replace", "On an illegal move, raise stops. replace counts it, and makes a random legal move."),
]
AdjustFlag = Annotated[
    bool,
    Flag(help="Also give the adjusted margin, which has the same expectation and less luck. It suits slow agents."),
]
PointsFlag = Annotated[str, Flag("margin|score", "What to play for. A margin is a score less the mean of the others.")]
GigabytesFlag = Annotated[float, Flag(help="A game that needs more memory than this is refused at once.")]
OverwriteFlag = Annotated[bool, Flag(help="Replace output files that exist. Without this flag, they are refused.")]


def agents_from(flag: str, named: Sequence[str], weights: Sequence[float]) -> Any:
    """One agent for every seat, one for each seat, or with weights a pool."""
    if not named:
        raise BadValueError(f"{flag} needs an agent")
    if not weights:
        return named[0] if len(named) == 1 else list(named)
    if len(weights) != len(named) or len(set(named)) != len(named):
        raise BadValueError(f"--weights needs one number for each of {len(named)} different agents of {flag}")
    return dict(zip(named, weights, strict=True))
