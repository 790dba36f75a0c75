"""Times teams and ten seats beside four-player Oh Hell, and the sampler's slowest position at ten seats, on one core.

python benchmarks/tables.py
"""

import time

import numpy as np
import tyro

import ohhell_env as oh
from ohhell_cli.bench import ours
from ohhell_cli.bench.timing import Spread, rates_in_turns

TABLES = {"Four seats": {}, "Two teams": {"teams": 2}, "Ten seats": {"num_players": 10}}


def seconds_to_sample(game: oh.Game, seat: int) -> float:
    """The least of three, so that an interruption of the process is not taken for a slow position."""
    seconds = []
    for seed in range(3):
        began = time.perf_counter()
        game.resample(seat, seed)
        seconds.append(time.perf_counter() - began)
    return min(seconds)


def sampler_times(preset: str, positions: int) -> list[float]:
    """In every position of random matches, for the seat to move."""
    rules, generator, seconds = oh.make_rules(preset, num_players=10), np.random.default_rng(0), []
    while len(seconds) < positions:
        game = oh.Game(rules, seed=len(seconds))
        while not game.is_over:
            seconds.append(seconds_to_sample(game, game.current_player))
            game.step(generator.choice(game.legal_actions()))
    return seconds[:positions]


def main(positions: int = 100_000) -> None:
    for encoding in ("absolute", "relative"):
        loops = {name: ours.batch(oh.make_rules("oh_hell", **table), encoding) for name, table in TABLES.items()}
        rates = rates_in_turns(loops, 7, 0.2, lambda _: None)
        for name, loop in loops.items():
            ratio = Spread.of(np.divide(rates[name], rates["Four seats"]).tolist()).median
            rate = Spread.of(rates[name]).median
            print(f"{name}, {encoding}, {loop.features} features: {rate:,.0f} decisions a second, {ratio:.2f} of four")
    for preset in ("oh_hell", "podrida"):
        median, _, most = Spread.of(sampler_times(preset, positions))
        print(f"A sample of {preset} for ten: {1e6 * median:.1f} µs, and {most / median:.0f} times that at the slowest")


if __name__ == "__main__":
    tyro.cli(main)
