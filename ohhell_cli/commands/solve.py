"""`ohhell solve`"""

import math
from json import dumps
from pathlib import Path

import ohhell_baselines
from ohhell_baselines.solving.size import MAX_GIGABYTES
from ohhell_baselines.solving.solver import CurvePoint
from ohhell_cli.terminal.flags import GameFlag, GigabytesFlag, OverwriteFlag, PointsFlag, RuleFlags
from ohhell_cli.terminal.outputs import png_of, write_output
from ohhell_cli.terminal.reports import game_name, print_gains, progress_bar
from ohhell_env.engine.presets import rules_from_flags
from ohhell_env.plumbing.checks import import_extra
from ohhell_env.plumbing.files import check_outputs
from ohhell_env.plumbing.printing import printable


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
    max_gigabytes: GigabytesFlag = MAX_GIGABYTES,
    overwrite: OverwriteFlag = False,
) -> None:
    """Solve one round of a small game with discounted counterfactual regret minimisation (CFR).

    Progress is measured in NashConv: the sum of what each seat could still gain by changing its play alone.

    Args:
        target: Stop when NashConv has fallen to this.
        minutes: Stop after this many minutes.
        iterations: Stop after this many iterations.
        out: A file to save the solution in. Other commands accept that file as an agent.
        curve: A PNG file to draw NashConv by iteration in. Needs the plot extra.
        json: Print JSON, with the curve, in place of the table.
    """
    rules = rules_from_flags(game, rule)
    check_outputs(out, curve, overwrite=overwrite)
    if curve:
        import_extra("matplotlib", "plot")
    shares, seen = [0.0], []
    with progress_bar("Solving", 1) as advance:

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
            overwrite=overwrite,
            max_gigabytes=max_gigabytes,
            on_progress=on_progress,
        )
    if curve:
        write_output(curve, _picture_of(solution), overwrite=overwrite)
    if json:
        print(dumps(solution.to_dict()))
        return
    last = solution.curve[-1]
    print_gains(f"After {last.iterations:,} iterations, in {last.seconds:.1f} s", solution)
    print(printable(f"The table is in {out}") if out else "Nothing was saved: --out keeps the table")


def _picture_of(solution: ohhell_baselines.Solution) -> bytes:
    figure = import_extra("matplotlib.figure", "plot").Figure(figsize=(6, 4), dpi=120, layout="constrained")
    axes = figure.subplots()
    iterations, _, nash_convs = zip(*solution.curve, strict=True)
    axes.plot(iterations, nash_convs, color="#1f6f54", marker=".")
    axes.set(xscale="log", yscale="log" if max(nash_convs) else "linear", xlabel="Iterations")
    axes.set(ylabel=f"NashConv, in points of {solution.points} a round")
    title = f"{game_name(solution.rules)}: {solution.information_states:,} information states"
    axes.set_title(title, fontsize=10, wrap=True)
    return png_of(figure)
