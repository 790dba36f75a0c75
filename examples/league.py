"""A league (PSRO) on a small deck, with its exact exploitability after each generation. Needs the `train` extra.

Each generation trains the latest network on as a best response to the league's present mixture, and adds it to the
league. The new mixture is an equilibrium of the game in which each side picks a member of the league.
"""

import tempfile

import numpy as np
import tyro
from scipy.optimize import linprog

import ohhell_env as oh
from ohhell_baselines import exploitability, payoffs, tournament
from ohhell_training import TrainConfig, train

TABLE = {"num_players": 2, "num_suits": 3, "ranks_per_suit": 3, "hand_sizes": [2], "episode": "round"}
EXPLORING = 0.25  # the weight of random opponents, who lead a response to the positions that the league avoids


def equilibrium(margins: np.ndarray) -> np.ndarray:
    """The mixture whose worst margin against any member is largest. That margin is the last variable."""
    size = len(margins)
    worst_case = np.hstack([-margins.T, np.ones((size, 1))])
    limits = [(0, 1)] * size + [(None, None)]
    return linprog([0] * size + [-1], worst_case, np.zeros(size), [[1] * size + [0]], [1], limits).x[:size]


def main(generations: int = 8, decisions: int = 100_000, matches: int = 4000, seed: int = 0) -> None:
    rules = oh.make_rules("oh_hell", **TABLE)
    league = {"random": oh.load_agent("random", rules, seed)}
    mixture, run = {league["random"]: 1.0}, None
    with tempfile.TemporaryDirectory() as folder:
        for generation in range(1, generations + 1):
            config = TrainConfig(
                out=f"{folder}/{generation}",
                init=run,
                rule=[f"{name}={value}" for name, value in TABLE.items()],
                opponents=mixture | {"random": EXPLORING},
                decisions=decisions,
                num_rounds=2048,
                eval_matches=0,
                num_threads=1,
                seed=1000 * seed + generation,
            )
            run = train(config)
            league[f"generation {generation}"] = oh.load_agent(run, rules)
            names, margins = payoffs(tournament(league, rules, matches=matches, seed=seed))
            shares = equilibrium(margins)
            mixture = {league[name]: share for name, share in zip(names, shares, strict=True) if share > 1e-9}
            nash_conv = exploitability(mixture, rules).nash_conv
            print(f"generation {generation}: NashConv {nash_conv:.3f}, from a mixture of {len(mixture)}", flush=True)


if __name__ == "__main__":
    tyro.cli(main)
