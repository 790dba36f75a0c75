"""The long checks of the adjusted margin, and what it saves.

python benchmarks/beliefs.py bias
python benchmarks/beliefs.py savings
"""

import time
from typing import Any

import numpy as np
import tyro

from ohhell_baselines import Evaluation, evaluate
from ohhell_baselines.arena.evaluation import margin_limits
from ohhell_baselines.arena.statistics import Ratio
from ohhell_baselines.beliefs import adjusting

TABLES: dict[str, dict[str, Any]] = {
    "Oh Hell": {},
    "Pocha": {"game": "pocha"},
    "Wizard": {"game": "wizard"},
    "Cinquillo for two": {"game": "cinquillo", "num_players": 2},
    "Cinquillo for four": {"game": "cinquillo"},
    "Forehead rounds": {"hand_sizes": [1], "forehead": True},
    "Pairs": {"teams": 2},
    "Pairs, with a partner": {"teams": 2, "partner": "greedy"},
}
MOST_ERRORS = 3.5  # between the two margins


def error_of(result: Evaluation, figure: str) -> float:
    return float(result.by_seed[figure].std(ddof=1) / np.sqrt(result.matches))


def coverage(result: Evaluation, matches: int, draws: int = 2000) -> float:
    """The share of small evaluations, drawn from this one's matches, whose interval holds its adjusted margin."""
    covered = 0
    for values in np.random.default_rng(0).choice(result.by_seed["adjusted_margin"], (draws, matches)):
        (ratio := Ratio()).add(values, np.ones(matches))
        mean, interval = ratio.estimate(margin_limits(result.points_range), is_skewed=True)
        low, high = interval or (mean, mean)
        covered += low <= (result.adjusted_margin or 0) <= high
    return covered / draws


def bias(deals: int = 1000, plain_deals: int = 4000, seed: int = 2026) -> None:
    """Sets the adjusted margin against `heuristic` beside a long plain evaluation on other deals, in single rounds."""
    adjusting.COMPILED_SAMPLES = 4  # a chain's length cannot cause bias
    gaps = []
    print("Table, agent: adjusted, plain, standard errors apart; coverage with 3, 10 and 30 deals")
    for name, table in TABLES.items():
        for agent in ("random", "greedy", "neural"):
            seed += 2
            short = evaluate(agent, matches=deals, seed=seed, episode="round", adjust=True, **table)
            long = evaluate(agent, matches=plain_deals, seed=seed + 1, episode="round", **table)
            errors, adjusted = (
                (error_of(short, "adjusted_margin"), error_of(long, "margin")),
                short.adjusted_margin or 0,
            )
            gaps.append((adjusted - long.margin) / np.hypot(*errors))
            print(
                f"{name}, {agent}: {adjusted:+.3f} ± {1.96 * errors[0]:.3f}, "
                f"{long.margin:+.3f} ± {1.96 * errors[1]:.3f}, {gaps[-1]:+.1f};",
                *(f"{coverage(short, matches):.1%}" for matches in (3, 10, 30)),
                flush=True,
            )
    print(
        f"The gaps have a mean of {np.mean(gaps):+.2f} and a root mean square of {np.mean(np.square(gaps)) ** 0.5:.2f}"
    )
    if np.abs(gaps).max() > MOST_ERRORS:
        raise RuntimeError("the margins disagree")


def timed(agent: str, **settings: Any) -> tuple[Evaluation, float]:
    """With its processor seconds for a decision."""
    evaluate(agent, **settings | {"matches": 1, "hand_sizes": [2]})  # loads the kernels
    start, result = time.process_time(), evaluate(agent, **settings)
    return result, (time.process_time() - start) / result.decisions


def savings(matches: int = 100, seed: int = 2026) -> None:
    """How many times fewer decisions give the same interval against `heuristic`, in whole matches of Oh Hell."""
    print(f"A move of search takes {1e3 * timed('search', matches=3, seed=seed)[1]:.1f} ms")
    for agent in ("neural", "greedy"):
        plain, plain_time = timed(agent, matches=30 * matches, seed=seed)
        result, adjusted_time = timed(agent, matches=matches, seed=seed, adjust=True)
        values = result.by_seed["adjusted_margin"]
        drawn = np.random.default_rng(0).choice(values, (2000, matches)).var(axis=1, ddof=1)
        ratio, low, high = plain.by_seed["margin"].var(ddof=1) / [
            values.var(ddof=1),
            *np.quantile(drawn, [0.975, 0.025]),
        ]
        print(
            f"{agent}: {result.adjusted_margin:+.3f} ± {1.96 * error_of(result, 'adjusted_margin'):.3f} over "
            f"{result.deals:,} deals. {ratio:.1f} times fewer decisions ({low:.1f} to {high:.1f}), and "
            f"{1e3 * (adjusted_time - plain_time):.1f} ms more for each. Coverage with 2, 3, 5 and 10 matches:",
            *(f"{coverage(result, few):.1%}" for few in (2, 3, 5, 10)),
            flush=True,
        )


if __name__ == "__main__":
    tyro.extras.subcommand_cli_from_dict({"bias": bias, "savings": savings})
