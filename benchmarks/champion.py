"""Measures `champion` beside `neural`, in whole matches. It prints the tables of docs/results.md, and draws the plot.

python benchmarks/champion.py --matches 1000 --seed 2026 --plot learning.png
"""

from pathlib import Path

import numpy as np
import tyro
from matplotlib.figure import Figure

import ohhell_env as oh
from ohhell_baselines import compare
from ohhell_env.core.view import states_of

FIELD = ("random", "greedy", "heuristic", "neural")
KEPT_OUT = (
    f"{Path(__file__).parents[1] / 'examples' / 'own_agent.py'}:CardCounter",
    "variation:of=greedy,bids=neural,overbids=0.15",
    "variation:of=neural,bids=heuristic,scoring=penalty",
)


class Turncoat:
    """`greedy` for ten rounds, and then `neural`."""

    def __init__(self) -> None:
        self.early, self.late = oh.load_agent("greedy"), oh.load_agent("neural")

    def act(self, views: oh.Views) -> np.ndarray:
        is_early, actions = states_of(views)["round"] < 10, np.zeros(len(views), np.int64)
        for agent, rows in ((self.early, is_early), (self.late, ~is_early)):
            actions[rows] = agent.act(views[rows])
        return actions


class Forgetful:
    """`champion`, shown no earlier rounds."""

    def __init__(self) -> None:
        self.agent = oh.load_agent("champion")

    def act(self, views: oh.Views) -> np.ndarray:
        return self.agent.act(oh.Views(views.rules, states_of(views)))


def cell(value: float, interval: tuple[float, float], form: str = "+.2f", scale: float = 1) -> str:
    return f"{scale * value:{form}} ± {scale * (interval[1] - value):{form.lstrip('+')}}"


def row(label: str, first, against, matches: int, seed: int, second="neural", **table) -> None:
    paired = compare(first, second, against, matches=matches, seed=seed, **table)
    cells = [cell(each.margin, each.margin_interval) for each in (paired.a, paired.b)]
    cells.append(cell(paired.difference, paired.difference_interval))
    cells += [cell(each.wins, each.wins_interval, ".1f", 100) for each in (paired.a, paired.b)]
    print(f"| {label} | {' | '.join(cells)} | {paired.a.deals:,} |", flush=True)


def margins_by_round(agent: str, against, matches: int, seed: int) -> np.ndarray:
    """(matches, rounds), from seat 0. The first dealer is drawn by lot."""
    batch = oh.Batch("oh_hell", matches, seed=seed, autoreset=False, history=True)
    margins = np.zeros((matches, batch.rules.num_rounds))

    def note(games: np.ndarray, results: dict) -> None:
        margins[games, results["round"]] = results["points"][:, 0] - results["points"][:, 1:].mean(axis=1)

    batch.seat(against, seat=0, player=agent)
    batch.reset()
    batch.advance(note)
    return margins


def draw(agents: tuple, matches: int, seed: int, path: Path) -> None:
    figure = Figure(figsize=(7, 3.6), layout="constrained")
    axes = figure.subplots()
    for against in ("random", "greedy"):
        gains = np.subtract(*(margins_by_round(agent, against, matches, seed) for agent in agents))
        rounds, mean, reach = np.arange(gains.shape[1]) + 1, gains.mean(axis=0), 1.96 * gains.std(axis=0) / matches**0.5
        axes.plot(rounds, mean, marker="o", label=f"against three {against}")
        axes.fill_between(rounds, mean - reach, mean + reach, alpha=0.2)
    axes.axhline(0, color="grey", linewidth=1)
    axes.set(xlabel="Round (hands of 10 cards, down to 1, and up again)", ylabel="Margin gained by the profiles")
    axes.set(xticks=rounds, title=f"champion less itself without profiles: {matches:,} matches, 95% intervals")
    axes.legend()
    figure.savefig(path, dpi=110)


def main(matches: int = 1000, seed: int = 2026, plot: Path | None = None, kept_out: tuple[str, ...] = ()) -> None:
    """`kept_out` names more opponents that it never met, such as a run of your own."""
    blind = Forgetful()
    for against in FIELD:
        row(against, "champion", against, matches, seed)
    for against in (*KEPT_OUT, *kept_out):
        row(against, "champion", against, matches // 4, seed)
    for table in ({"game": "pocha"}, {"num_players": 3}, {"num_players": 5}):
        for against in FIELD:
            row(f"{table}, {against}", "champion", against, matches // 10, seed, **table)
    for against in FIELD[:3]:
        row(f"{against}, beside itself without profiles", "champion", against, matches // 4, seed, blind)
    later = [margins_by_round("champion", against, matches, seed)[:, 10:] for against in (Turncoat(), "neural")]
    costs = np.subtract(*later).mean(axis=1)
    print(f"After a change of style: {costs.mean():+.2f} ± {1.96 * costs.std() / matches**0.5:.2f} a round")
    if plot:
        draw(("champion", blind), 3 * matches, seed, plot)


if __name__ == "__main__":
    tyro.cli(main)
