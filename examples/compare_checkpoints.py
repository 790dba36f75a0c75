"""Compares three checkpoints on the same deals, and draws the figure. Needs the `train` extra.

python examples/compare_checkpoints.py --checkpoints run-a run-b run-c   # without them, it trains three short runs
"""

import tempfile
from pathlib import Path

import tyro
from matplotlib.figure import Figure

from ohhell_baselines import compare
from ohhell_training import TrainConfig, train


def main(
    checkpoints: tuple[str, ...] = (),
    decisions: int = 500_000,
    matches: int = 200,
    out: Path = Path("checkpoints.png"),
    overwrite: bool = False,
) -> None:
    if out.exists() and not overwrite:
        raise SystemExit(f"{out} already exists: name a new file with --out, or pass --overwrite")
    with tempfile.TemporaryDirectory() as folder:
        runs = {name: Path(name) for name in checkpoints}
        for budget in () if checkpoints else (decisions, 2 * decisions, 4 * decisions):
            config = TrainConfig(out=f"{folder}/{budget}", decisions=budget, num_rounds=512, eval_matches=0)
            runs[f"{budget:,} decisions"] = train(config)
        (first, baseline), *later = runs.items()
        pairs = {name: compare(run, baseline, "heuristic", matches=matches, seed=2026) for name, run in later}

    results = {first: next(iter(pairs.values())).b} | {name: pair.a for name, pair in pairs.items()}
    figure = Figure(figsize=(9, 2.8), layout="constrained")
    alone, paired = figure.subplots(1, 2, sharey=True)
    for name, result in results.items():
        alone.errorbar(result.margin, name, xerr=result.margin_interval[1] - result.margin, fmt="o", color="C0")
    for name, pair in pairs.items():
        reach = pair.difference_interval[1] - pair.difference
        paired.errorbar(pair.difference, name, xerr=reach, fmt="o", color="C1")
        print(f"{name} less {first}: {pair.difference:+.2f} ± {reach:.2f}")
    paired.axvline(0, color="grey", linewidth=1)
    alone.set(xlabel="Margin a round against three heuristic", ymargin=0.25)
    paired.set_xlabel("Gain on the first, paired by seed")
    figure.suptitle(f"oh_hell, {results[first].deals:,} deals, each from every seat; 95% intervals", fontsize=10)
    figure.savefig(out, dpi=110)


if __name__ == "__main__":
    tyro.cli(main)
