"""`ohhell solve`"""

import io
import math
from json import dumps
from pathlib import Path

import ohhell_baselines
from ohhell_baselines.solving.solver import CurvePoint
from ohhell_cli.terminal.exact import PointsFlag, bar_by_shares, print_gains
from ohhell_cli.terminal.flags import GameFlag, RuleFlags, check_output_path
from ohhell_env.engine.presets import rules_from_flags
from ohhell_env.plumbing.checks import import_extra
from ohhell_env.plumbing.files import write_atomically
from ohhell_env.plumbing.text import printable


def solve(
    game: GameFlag = "oh_hell",
    rule: RuleFlags = (),
    points: PointsFlag = "margin",
    target: float = 0.001,
    minutes: float | None = None,
    iterations: int = 10_000,
    out: Path | None = None,
    curve: Path | None = None,
    json: bool = False,
) -> None:
    """Solves one round of a small game with discounted CFR.

    Args:
        target: Stop at this NashConv.
        minutes: Stop after this long.
        iterations: Stop after this many.
        out: A new file for the table, which then loads as an agent.
        curve: A PNG file for NashConv by iteration. It needs the plot extra.
        json: Print JSON, with the curve, in place of the table.
    """
    rules = rules_from_flags(game, rule)
    if curve:
        check_output_path(curve)
        import_extra("matplotlib", "plot")
        if out and curve.resolve() == out.resolve():
            raise ValueError("--curve and --out need different files")
    shares, seen = [0.0], []
    with bar_by_shares("Solving") as advance:

        def on_progress(point: CurvePoint) -> None:
            """The bar follows whichever of the three ends is nearest."""
            seen.append(point.nash_conv)
            nearness = [point.iterations / iterations, point.seconds / 60 / minutes if minutes else 0]
            if point.nash_conv > target > 0 and seen[0] > target:
                nearness.append(math.log(seen[0] / point.nash_conv) / math.log(seen[0] / target))
            shares.append(max(shares[-1], *nearness))
            advance(shares[-1] - shares[-2])

        solution = ohhell_baselines.solve(
            rules,
            points=points,
            target=target,
            minutes=minutes,
            iterations=iterations,
            out=out,
            on_progress=on_progress,
        )
    if curve:
        write_atomically(curve, _picture_of(solution))
    if json:
        print(dumps(solution.to_dict()))
        return
    last = solution.curve[-1]
    print_gains(f"After {last.iterations:,} iterations, in {last.seconds:.1f} s", solution)
    print(printable(f"The table is in {out}") if out else "Nothing was saved: --out keeps the table")


def _picture_of(solution: ohhell_baselines.Solution) -> bytes:
    figure = import_extra("matplotlib.figure", "plot").Figure(figsize=(6, 4), layout="constrained")
    axes = figure.subplots()
    iterations, _, nash_convs = zip(*solution.curve, strict=True)
    axes.plot(iterations, nash_convs, color="#1f6f54", marker=".")
    axes.set(xscale="log", yscale="log" if max(nash_convs) else "linear", xlabel="Iterations")
    axes.set(ylabel=f"NashConv, in points of {solution.points} a round")
    axes.set_title(f"{solution.rules.preset}: {solution.information_states:,} information states", fontsize=10)
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=120)
    return picture.getvalue()
