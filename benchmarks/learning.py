"""Times features and data sets beside the plain paths, on one core, in Oh Hell for four.

python benchmarks/learning.py
"""

import tracemalloc
from typing import Any

import numpy as np

import ohhell_env as oh
from ohhell_baselines import collect, evaluate
from ohhell_cli.bench import ours
from ohhell_cli.bench.timing import Loop, Spread, rates_in_turns

MATCHES, MOVES_IN_A_MATCH = 200, 512


def tricks_needed(views: oh.TrickViews) -> Any:
    return views.rotated(views.bids - views.tricks) / 10


def trumps_played(views: oh.TrickViews) -> Any:
    is_trump = np.arange(52) // 13 == views.trump[:, None]
    return views.rotated((views.played_by & is_trump[:, None]).sum(axis=2)) / 4


def played_match(seed: int) -> oh.Game:
    game, agent = oh.Game("oh_hell", seed=seed), oh.load_agent("random", seed=seed)
    while not game.is_over:
        game.step(agent.choose(game.view(game.current_player)))
    return game


def with_features(table: str, rules: oh.Rules) -> dict[str, Loop]:
    functions = {"plain": None, "tricks_needed": tricks_needed, "trumps_played": trumps_played}
    return {
        f"{table}, {name}": ours.batch(rules, "relative", copy=True, features=function)
        for name, function in functions.items()
    }


def beside_the_arena(agent: str) -> dict[str, Loop]:
    """One agent at every seat, so that the arena plays each match once, as `collect` does."""
    return {
        f"The arena, {agent}": Loop("", lambda: evaluate(agent, agent, matches=MATCHES).matches * MOVES_IN_A_MATCH),
        f"collect, {agent}": Loop("", lambda: len(collect(agent, matches=MATCHES, seed=0).action)),
    }


def main() -> None:
    games = [played_match(seed) for seed in range(MATCHES)]
    loops = {
        **with_features("Ten cards", oh.make_rules("oh_hell", hand_sizes=[10])),
        **with_features("Matches", oh.make_rules("oh_hell")),
        "records_to_arrays": Loop("", lambda: len(oh.records_to_arrays(games).action)),
        **beside_the_arena("heuristic"),
        **beside_the_arena("neural"),
    }
    for label, rates in rates_in_turns(loops, 5, 0.3, lambda _: None).items():
        median, low, high = Spread.of(rates)
        print(f"{label:30}{median:>12,.0f} moves a second ({low:,.0f} to {high:,.0f})")
    tracemalloc.start()
    size = sum(array.nbytes for array in collect("heuristic", matches=MATCHES, seed=0).to_dict().values())
    print(f"collect's memory peaks at {tracemalloc.get_traced_memory()[1] / size:.2f} times its result")


if __name__ == "__main__":
    main()
