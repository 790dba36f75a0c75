"""Prints the tables of docs/results.md. Name the parts to run, or none for all of them.

    python benchmarks/results.py ratings

`ratings` first trains twelve runs of five minutes, unless `--runs` has them, and needs the train and sb3 extras.
"""

import runpy
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

import numpy as np
import tyro
from scipy import stats

import ohhell_env as oh
from ohhell_baselines import evaluate, exploitability, rate
from ohhell_baselines.rating.scores import built_in_ratings
from ohhell_cli.terminal.reports import game_name, with_interval

HERE = Path(__file__).parent
TRAINERS = {
    "default": "Our default trainer",
    "textbook_ppo": "Textbook PPO",
    "mmd": "Magnetic mirror descent",
    "maskable_ppo": "MaskablePPO",
}
FIELD = ("random", "greedy", "heuristic", "neural", "champion")
TABLES = [
    *(oh.make_rules(preset) for preset in ("pocha", "podrida", "wizard", "cinquillo", "sevens", "fan_tan")),
    *(oh.make_rules(num_players=seats) for seats in (2, 7, 10)),
    *(oh.make_rules(preset, teams=2) for preset in ("oh_hell", "wizard")),
]
SMALL_GAMES = [(3, 2, 3, 1), (2, 3, 3, 2), (3, 2, 4, 2)]  # players, suits, ranks and cards in a hand
Part = Literal["ratings", "matches", "games", "beliefs", "exact"]


def print_table(header: list[str], rows: Iterable[list[str]]) -> None:
    print("\n| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
    for row in rows:
        print("| " + " | ".join(row) + " |", flush=True)


def ratings(runs: Path) -> None:
    """A trainer's interval is over its seeds."""
    trainers = runpy.run_path(str(HERE / "trainers.py"))

    def trained_row(method: str) -> list[str]:
        scores = [rate(trainers["trained"](method, seed, runs), size="full").score for seed in trainers["SEEDS"]]
        interval = stats.t.interval(0.95, len(scores) - 1, np.mean(scores), stats.sem(scores))
        each = ", ".join(f"{score:.1f}" for score in scores)
        return [TRAINERS[method], with_interval(np.mean(scores), interval, ".1f"), "", each]

    rows = [
        [
            f"`{agent}`",
            *(with_interval(*built_in_ratings(suite)[agent]["score"], "z.1f") for suite in ("oh_hell", "family")),
            "",
        ]
        for agent in built_in_ratings("oh_hell")
    ]
    print_table(["Agent", "`oh_hell`", "`family`", "Each seed"], [*rows, *map(trained_row, TRAINERS)])


def margin(agent: str, against: str, rules: oh.Rules, deals: int) -> str:
    result = evaluate(agent, against, rules, matches=deals // rules.num_rounds)
    return with_interval(result.margin, result.margin_interval)


def matches() -> None:
    rules = oh.make_rules()
    rows = (
        [f"`{one}`", *("" if one == other else margin(one, other, rules, 7600) for other in FIELD[:4])] for one in FIELD
    )
    print_table(["", *(f"`{each}`" for each in FIELD[:4])], rows)


def games() -> None:
    agents = "greedy", "neural", "champion"
    rows = (
        [f"`{game_name(rules)}`", *(margin(agent, "heuristic", rules, 4000) for agent in agents)] for rules in TABLES
    )
    print_table(["Table", *(f"`{each}`" for each in agents)], rows)


def exact() -> None:
    def row(players: int, suits: int, ranks: int, hand: int) -> list[str]:
        rules = oh.make_rules(num_players=players, num_suits=suits, ranks_per_suit=ranks, hand_sizes=[hand])
        results = [exploitability(agent, rules) for agent in FIELD[:3]]
        sizes = [str(players), f"{suits} x {ranks}", str(hand), f"{results[0].information_states:,}"]
        return sizes + [f"{result.nash_conv:.3f}" for result in results]

    header = ["Players", "Suits x ranks", "Hand", "Information states", *(f"`{each}`" for each in FIELD[:3])]
    print_table(header, (row(*game) for game in SMALL_GAMES))


def beliefs() -> None:
    runpy.run_path(str(HERE / "beliefs.py"))["savings"]()


def main(parts: tuple[Part, ...] = (), /, runs: Path = Path("runs/baselines")) -> None:
    known = {"ratings": lambda: ratings(runs), "matches": matches, "games": games, "beliefs": beliefs, "exact": exact}
    for part in parts or known:
        known[part]()


if __name__ == "__main__":
    tyro.cli(main)
