"""Search with `neural` at the leaves. Every move meets the same sampled deals, all in one batch."""

import numpy as np
import tyro

import ohhell_env as oh
from ohhell_baselines import evaluate


class NeuralSearch:
    def __init__(self, rules: oh.Rules, seed: int, samples: int = 64) -> None:
        self.network, self.samples = oh.load_agent("neural", rules), samples
        self.chance = np.random.default_rng(seed)

    def choose(self, view: oh.View) -> int:
        moves = np.array(view.legal_actions)
        deals = oh.Batch.from_views([view], self.samples, seed=self.chance.integers(2**63), reward="margin")
        batch = deals.take(np.tile(np.arange(self.samples), len(moves)))
        paid = batch.step(moves.repeat(self.samples)).rewards[:, view.seat].copy()
        is_scored = paid != 0

        def note(games: np.ndarray, results: dict) -> None:
            is_scored[games] = True

        # The network plays the other seats up to our next choice, and judges that unless the round is over by then.
        batch.seat(self.network, view.seat)
        paid += batch.advance(note).rewards[:, view.seat]
        margins = np.where(is_scored, paid, self.network.predict(batch.views(view.seat)).values)
        return int(moves[margins.reshape(len(moves), self.samples).mean(axis=1).argmax()])


def main(matches: int = 100, seed: int = 0) -> None:
    result = evaluate(NeuralSearch, "heuristic", matches=matches, seed=1000 + seed, episode="round")
    low, high = result.margin_interval
    print(f"margin against heuristic: {result.margin:+.2f} ({low:+.2f} to {high:+.2f}) over {result.deals} deals")


if __name__ == "__main__":
    tyro.cli(main)
