"""Solves one round of a small game."""

import math
import os
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ohhell_baselines.solving.best_response import Exploitability, Tally, subgames_of
from ohhell_baselines.solving.cfr import Regrets
from ohhell_baselines.solving.size import MAX_GIGABYTES, check_is_small, checked_amount
from ohhell_baselines.solving.tabular import TabularAgent, TabularPolicy
from ohhell_baselines.solving.values import POINTS, Floats, reach_of, values_by_place
from ohhell_env import Agent, Rules, make_rules
from ohhell_env.engine.presets import RulesLike
from ohhell_env.plumbing.checks import one_of, whole_number
from ohhell_env.plumbing.files import check_outputs, output_path

_SPACING = 1.2  # between the points of the curve, in iterations; a point costs about as much as one


class CurvePoint(NamedTuple):
    """One measurement of the policy while a game is being solved.

    Attributes:
        iterations: The number of iterations so far.
        seconds: The time since `solve` was called.
        nash_conv: The sum of what the seats gain by their best responses to the policy.
    """

    iterations: int
    seconds: float
    nash_conv: float


@dataclass(frozen=True)
class Solution(Exploitability):
    """A solved game, as `solve` returns it. The figures of `Exploitability` are those of the best policy that it found.

    Attributes:
        curve: The iterations, seconds and NashConv at each point where the policy was measured.
    """

    curve: list[CurvePoint]
    _policy: TabularPolicy = field(repr=False)

    def as_agent(self, seed: int | None = None) -> Agent:
        """Returns an agent that draws its moves from the solved policy. `seed` fixes those draws."""
        return TabularAgent(self.rules, seed, self._policy)

    def to_dict(self) -> dict[str, Any]:
        """Returns the figures and the curve as values that `json.dumps` takes."""
        figures = {name: value for name, value in super().to_dict().items() if name != "_policy"}
        return figures | {"curve": [point._asdict() for point in self.curve]}


def solve(
    game: RulesLike = "oh_hell",
    *,
    points: str = "margin",
    target: float = 0.001,
    minutes: float | None = None,
    iterations: int = 10_000,
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    max_gigabytes: float = MAX_GIGABYTES,
    on_progress: Callable[[CurvePoint], None] | None = None,
    **options: Any,
) -> Solution:
    """Finds an equilibrium of one round of a small game, by discounted counterfactual regret minimisation (CFR).

    Args:
        game: A preset, a rules file or a rules object.
        points: What each seat plays for: its "margin" over the others, or its own "score".
        target: Stop once NashConv is at most this.
        minutes: Stop after this long.
        iterations: Stop after this many.
        out: A file for the policy, which then loads as an agent. After Ctrl-C it holds the best policy so far.
        overwrite: Whether `out` may replace a file that exists.
        max_gigabytes: A game that is estimated to need more memory is refused at once.
        on_progress: Called with each point of the curve.
        **options: The game's options, such as `hand_sizes=[2]`.
    """
    start, rules, points = time.monotonic(), make_rules(game, **options), one_of("points", points, POINTS)
    target, iterations = checked_amount("target", target), whole_number("iterations", iterations, 1, 10**12)
    deadline = math.inf if minutes is None else start + 60 * checked_amount("minutes", minutes)
    check_outputs(out, overwrite=overwrite)
    check_is_small(rules, max_gigabytes, solves=True)
    solvers = [Regrets(subgame, points) for subgame in subgames_of(rules)]
    curve: list[CurvePoint] = []
    best: tuple[Exploitability, list[Floats]] | None = None

    def finish(figures: Exploitability, policies: list[Floats]) -> Solution:
        policy = TabularPolicy.of(rules, zip((each.game for each in solvers), policies, strict=True))
        if out is not None:
            policy.save(output_path(Path(out), overwrite=overwrite), {"points": points, "nash_conv": figures.nash_conv})
        return Solution(**vars(figures), curve=curve, _policy=policy)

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
        by_place = values_by_place(solver.game, reach_of(solver.game, policy), points)
        for shift in range(rules.num_players):
            tally.add(solver.game, by_place, shift)
    return tally.result("solution", None), policies
