"""Solves one round of a small game."""

import math
import os
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ohhell_baselines.hints import RulesLike
from ohhell_baselines.solving.best_response import Exploitability, Tally, subgames_of
from ohhell_baselines.solving.cfr import Regrets
from ohhell_baselines.solving.size import check_is_small
from ohhell_baselines.solving.table import Table, TableAgent
from ohhell_baselines.solving.values import POINTS, Floats, values_by_place
from ohhell_env import Agent, Rules, make_rules
from ohhell_env.plumbing.checks import one_of, shown, whole_number
from ohhell_env.plumbing.files import check_is_new

_SPACING = 1.2  # between the points of the curve, in iterations; a point costs about as much as one


class CurvePoint(NamedTuple):
    iterations: int
    seconds: float
    nash_conv: float


@dataclass(frozen=True)
class Solution(Exploitability):
    """The figures are those of the best point of the curve, whose policy the table holds."""

    curve: list[CurvePoint]
    _table: Table = field(repr=False)

    def as_agent(self, seed: int | None = None) -> Agent:
        return TableAgent(self.rules, seed, self._table)

    def to_dict(self) -> dict[str, Any]:
        figures = {name: value for name, value in super().to_dict().items() if name != "_table"}
        return figures | {"curve": [point._asdict() for point in self.curve]}


def solve(
    game: RulesLike = "oh_hell",
    *,
    points: str = "margin",
    target: float = 0.001,
    minutes: float | None = None,
    iterations: int = 10_000,
    out: str | os.PathLike[str] | None = None,
    on_progress: Callable[[CurvePoint], None] | None = None,
    **options: Any,
) -> Solution:
    """Runs discounted CFR until NashConv is at most `target`, or the `minutes` or the `iterations` are used up.

    `out` is a new file for the table, which then loads as an agent. After Ctrl-C it holds the best policy so far.
    """
    start, rules, points = time.monotonic(), make_rules(game, **options), one_of("points", points, POINTS)
    target, iterations = _amount("target", target), whole_number("iterations", iterations, 1, 10**12)
    deadline = math.inf if minutes is None else start + 60 * _amount("minutes", minutes)
    if out is not None:
        check_is_new(out)
        if not Path(out).parent.is_dir():
            raise ValueError(f"cannot write {os.fspath(out)}: name a file in a folder that exists")
    check_is_small(rules)
    solvers = [Regrets(subgame, points) for subgame in subgames_of(rules)]
    curve: list[CurvePoint] = []
    best: tuple[Exploitability, list[Floats]] | None = None

    def finish(figures: Exploitability, policies: list[Floats]) -> Solution:
        table = Table.of(rules, zip((each.game for each in solvers), policies, strict=True))
        if out is not None:
            table.save(Path(out), {"points": points, "nash_conv": figures.nash_conv})
        return Solution(**vars(figures), curve=curve, _table=table)

    try:
        for done in range(1, iterations + 1):
            for solver in solvers:
                solver.iterate()
            is_last = done == iterations or time.monotonic() >= deadline
            if is_last or not curve or done >= _SPACING * curve[-1].iterations:
                figures, policies = _measured(rules, points, solvers)
                if best is None or figures.nash_conv < best[0].nash_conv:
                    best = figures, policies
                curve.append(CurvePoint(done, time.monotonic() - start, figures.nash_conv))
                if on_progress:
                    on_progress(curve[-1])
                if is_last or figures.nash_conv <= target:
                    break
    except KeyboardInterrupt as interrupt:
        if best and out is not None:
            interrupt.add_note(
                f"{os.fspath(out)} has the best policy so far, with NashConv {finish(*best).nash_conv:.3g}"
            )
        raise
    assert best
    return finish(*best)


def _measured(rules: Rules, points: str, solvers: list[Regrets]) -> tuple[Exploitability, list[Floats]]:
    tally, policies = Tally(rules, points), [solver.average() for solver in solvers]
    for solver, policy in zip(solvers, policies, strict=True):
        by_place = values_by_place(solver.game, policy, points)
        for shift in range(rules.num_players):
            tally.add(solver.game, by_place, shift)
    return tally.result("solution"), policies


def _amount(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value < math.inf:
        raise ValueError(f"{name} must be a number, 0 or more, not {shown(value)}")
    return value
