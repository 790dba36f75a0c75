"""Times the calls for positions in bulk, on one core, in Oh Hell for four with ten cards.

python benchmarks/positions.py
"""

import numpy as np

import ohhell_env as oh
from ohhell_baselines.search.tricks import SEARCH
from ohhell_cli.bench.timing import Loop, Spread, rates_in_turns
from ohhell_env.core.rules import struct_of
from ohhell_env.core.view import states_of

SIZE = 4096


def view_after(moves: int) -> oh.View:
    game, agent = oh.Game("oh_hell", seed=0), oh.load_agent("heuristic")
    for _ in range(moves):
        game.step(agent.choose(game.view(game.current_player)))
    return game.view(game.current_player)


def loop(label: str, call, count: int = SIZE) -> Loop:
    return Loop(label, lambda: (call(), count)[1])


def main() -> None:
    first, late = view_after(0), view_after(24)
    batch, bids = oh.Batch.from_views([first], SIZE, seed=0), np.array(first.legal_actions)
    outcomes, weights = np.empty((64, len(bids), 3)), np.empty(64)
    loops = [
        loop("Samples, before the bids", lambda: oh.Batch.from_views([first], SIZE)),
        loop("Samples, after five tricks", lambda: oh.Batch.from_views([late], SIZE)),
        loop("Copies by take", lambda: batch.take(np.arange(SIZE))),
        loop("Information keys", batch.information_keys),
        loop("Play-outs by random", lambda: batch.play_out("random")),
        loop("Play-outs by heuristic", lambda: batch.play_out("heuristic")),
        loop(
            "The same inside search, with its sampling",
            lambda: SEARCH.roll_out(struct_of(first.rules), states_of(first), bids, 0, 0, outcomes, weights),
            len(weights) * len(bids),
        ),
    ]
    for label, rates in rates_in_turns({each.label: each for each in loops}, 7, 0.2, lambda _: None).items():
        median, low, high = Spread.of(rates)
        print(f"{label:45}{median:>12,.0f} a second ({low:,.0f} to {high:,.0f})")


if __name__ == "__main__":
    main()
