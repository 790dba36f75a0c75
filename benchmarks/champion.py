"""Measures `champion` beside the other agents, in whole matches. It prints tables of docs/results.md, and draws a plot.

python benchmarks/champion.py --plot learning.png
"""

import functools
import itertools
from pathlib import Path

import numpy as np
import tyro
from matplotlib.figure import Figure
from scipy import stats

import ohhell_env as oh
from ohhell_baselines import Evaluation, evaluate
from ohhell_baselines.arena.comparison import paired
from ohhell_baselines.neural.choices import SHIPPED
from ohhell_env.core.view import kept_rounds_of, states_of
from ohhell_env.plumbing.files import check_outputs

AGENTS = ("random", "greedy", "heuristic", "search", "neural", "champion")
FIELD = ("random", "greedy", "heuristic", "neural")
KEPT_OUT = (
    f"{Path(__file__).parents[1] / 'examples' / 'own_agent.py'}:CardCounter",
    "variation:of=greedy,bids=neural,overbids=0.15",
    "variation:of=neural,bids=heuristic,scoring=penalty",
    str(SHIPPED / "tricks.safetensors"),
)

measured = functools.cache(evaluate)


class Turncoat:
    """`greedy` for ten rounds, and then `neural`."""

    def __init__(self) -> None:
        self.early, self.late = oh.load_agent("greedy"), oh.load_agent("neural")

    def act(self, views: oh.Views) -> np.ndarray:
        is_early, actions = states_of(views)["round"] < 10, np.zeros(len(views), np.int64)
        for agent, rows in ((self.early, is_early), (self.late, ~is_early)):
            actions[rows] = agent.act(views[rows])
        return actions


class Blinkered:
    """`champion`, shown level scores early in the match, and the earlier rounds only with `profiles`."""

    def __init__(self, *, profiles: bool) -> None:
        self.agent, self.profiles = oh.load_agent("champion"), profiles

    def act(self, views: oh.Views) -> np.ndarray:
        states = states_of(views).copy()
        # In training only a first round lacks profiles, and none has them.
        states["scores"], states["round"] = 0, np.minimum(states["round"], 5 if self.profiles else 0)
        return self.agent.act(oh.Views(views.rules, states, earlier=kept_rounds_of(views) if self.profiles else None))


def points(value: float, interval: tuple[float, float]) -> str:
    return f"{value:+.2f} ± {max(interval[1] - value, value - interval[0]):.2f}"


def percent(value: float, interval: tuple[float, float], sign: str = "") -> str:
    return f"{100 * value:{sign}.1f}% ± {100 * max(interval[1] - value, value - interval[0]):.1f}"


def outcome(result: Evaluation) -> str:
    return f"{points(result.margin, result.margin_interval)}<br>{percent(result.wins, result.wins_interval)}"


def gain(first, second, against: str, **settings) -> str:
    both = paired(measured(first, against, **settings), measured(second, against, **settings))
    wins = percent(both.wins_difference, both.wins_difference_interval, "+")
    return f"{points(both.difference, both.difference_interval)}<br>{wins}"


def print_row(label: object, cells) -> None:
    print(f"| {label} | {' | '.join(cells)} |", flush=True)


def print_all_agents(matches: int, seed: int) -> None:
    def cell(agent: str, against: str) -> str:
        fewer = 60 if "search" in (agent, against) else 1 if agent in AGENTS[-2:] and against in FIELD else 4
        return outcome(measured(agent, against, matches=matches // fewer, seed=seed))

    for agent in AGENTS:
        print_row(agent, ("" if agent == against else cell(agent, against) for against in AGENTS))


def print_parts(matches: int, seed: int) -> None:
    steps = itertools.pairwise(("neural", Blinkered(profiles=False), Blinkered(profiles=True), "champion"))
    for part, (before, after) in zip(("population", "profiles", "standing"), steps, strict=True):
        print_row(part, (gain(after, before, against, matches=matches, seed=seed) for against in FIELD))
    print_row("all", (gain("champion", "neural", against, matches=matches, seed=seed) for against in FIELD))


def print_kept_out(opponents: tuple[str, ...], **settings) -> None:
    for against in opponents:
        outcomes = [outcome(measured(agent, against, **settings)) for agent in ("champion", "neural")]
        print_row(against, [*outcomes, gain("champion", "neural", against, **settings)])


def margins_by_round(agent: str, against, matches: int, seed: int, **options) -> np.ndarray:
    """(matches, rounds), from seat 0. The first dealer is drawn by lot."""
    batch = oh.Batch("oh_hell", matches, seed=seed, autoreset=False, history=True, **options)
    margins = np.zeros((matches, batch.rules.num_rounds))

    def note(games: np.ndarray, results: dict) -> None:
        margins[games, results["round"]] = batch.rules.margins(results["points"])[:, 0]

    batch.seat(against, seat=0, player=agent)
    batch.reset()
    batch.advance(note)
    return margins


def reach_of(samples: np.ndarray) -> np.ndarray:
    """Half of the 95% interval of their mean."""
    return stats.t.ppf(0.975, len(samples) - 1) * stats.sem(samples)


def print_change_of_style(matches: int, seed: int) -> None:
    later = [margins_by_round("champion", against, matches, seed)[:, 10:] for against in (Turncoat(), "neural")]
    changes = np.subtract(*later).mean(axis=1)
    print(f"After a change of style: {changes.mean():+.2f} ± {reach_of(changes):.2f} a round")


def draw(matches: int, seed: int, path: Path) -> None:
    """All hands have one size, since a margin grows with the hand and that would hide the learning."""
    figure, rounds, cards = Figure(figsize=(8, 3.4), layout="constrained"), np.arange(1, 11), 7
    for axes, against in zip(figure.subplots(1, 2), ("random", "greedy"), strict=True):
        for agent in ("champion", "neural"):
            margins = margins_by_round(agent, against, matches, seed, hand_sizes=[cards] * len(rounds))
            mean, reach = margins.mean(axis=0), reach_of(margins)
            axes.plot(rounds, mean, marker="o", label=agent)
            axes.fill_between(rounds, mean - reach, mean + reach, alpha=0.2)
        axes.set(title=f"Against three {against}", xlabel="Round", ylabel="Margin", xticks=rounds)
    axes.legend()
    figure.suptitle(f"{matches:,} matches of {len(rounds)} rounds of {cards} cards, with 95% intervals", fontsize=10)
    figure.savefig(path, dpi=110)


def main(
    matches: int = 2400,
    seed: int = 2027,
    plot: Path | None = None,
    kept_out: tuple[str, ...] = (),
    overwrite: bool = False,
) -> None:
    """`kept_out` names more opponents that it never met, such as a run of your own. Slow tables get fewer matches."""
    check_outputs(plot, overwrite=overwrite)
    print_all_agents(matches, seed)
    print_parts(matches // 6, seed)
    print_kept_out(KEPT_OUT[:1], matches=matches // 24, seed=seed)
    print_kept_out((*KEPT_OUT[1:], *kept_out), matches=matches // 3, seed=seed)
    print_change_of_style(matches // 2, seed)
    if plot:
        draw(2 * matches, seed, plot)


if __name__ == "__main__":
    tyro.cli(main)
