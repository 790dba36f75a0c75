"""The measurements behind the suites of `ohhell rate`.

python benchmarks/ratings.py scales      # the margins that score 0 and 100, for a new version of a suite
python benchmarks/ratings.py built_in    # writes the figures that are printed beside a user's
python benchmarks/ratings.py coverage    # how often the interval of `small` holds the score of `full`
"""

import json
import time
from pathlib import Path
from typing import Literal

import numpy as np
import tyro

from ohhell_baselines import rate
from ohhell_baselines.rating import scores
from ohhell_baselines.rating.rounds import Rounds
from ohhell_baselines.rating.suites import SUITES

AGENTS = ("random", "greedy", "heuristic", "search", "neural", "champion")
SCALE_ROUNDS = {"oh_hell": 12, "family": 8}  # times those of `full`


def scales() -> None:
    done = set()
    for suite in SUITES:
        for place, row in enumerate(suite.rows):
            if row.name not in done:
                done.add(row.name)
                longer = row._replace(full=SCALE_ROUNDS[suite.name] * row.full)
                print(row.name, [margin_of(agent, longer, place) for agent in ("random", "neural")], flush=True)


def margin_of(agent: str, row, place: int) -> str:
    if agent == row.against and not row.partner:
        return "0 exactly"
    rounds = Rounds(row, place, "full", 1, agent)
    for _ in rounds.played():
        pass
    result = rounds.evaluation()
    return f"{result.margin:+.3f} ± {np.ptp(result.margin_interval) / 2:.3f} over {result.deals:,} deals"


def built_in() -> None:
    """`search` is too slow for `full`."""
    figures = {suite.name: {} for suite in SUITES}
    for suite, ratings in figures.items():
        for agent in AGENTS:
            rating = rate(agent, suite, "small" if agent == "search" else "full")
            ratings[agent] = {
                "size": rating.size,
                "score": (rating.score, rating.score_interval),
                "rows": rating.row_scores,
            }
            print(suite, agent, f"{rating.score:.1f}", np.round(rating.score_interval, 1), flush=True)
    rounded = json.loads(json.dumps(figures), parse_float=lambda text: round(float(text), 2))
    Path(scores.__file__).with_name("built_in.json").write_text(json.dumps(rounded) + "\n")


def coverage() -> None:
    for agent in ("neural", "greedy"):
        full, began = scores.built_in_ratings("oh_hell")[agent]["score"][0], time.process_time()
        ratings = [rate(agent, seed=seed) for seed in range(1, 21)]
        held = sum(each.score_interval[0] <= full <= each.score_interval[1] for each in ratings)
        widest = max(abs(end - each.score) for each in ratings for end in each.score_interval)
        seconds, decisions = (time.process_time() - began) / 20, max(each.decisions for each in ratings)
        print(f"{agent}: {held} of 20 hold {full}. At most ± {widest:.1f}, {decisions} decisions, {seconds:.0f} s each")


def main(what: Literal["scales", "built_in", "coverage"], /) -> None:
    {"scales": scales, "built_in": built_in, "coverage": coverage}[what]()


if __name__ == "__main__":
    tyro.cli(main)
