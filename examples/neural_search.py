"""Search on the deals that explain the play, with `neural` to propose the moves and to judge where they lead."""

import numpy as np
import tyro

import ohhell_env as oh
from ohhell_baselines import evaluate, likely_deals


class NeuralSearch:
    def __init__(self, rules: oh.Rules, seed: int, opponent: str = "heuristic", samples: int = 64) -> None:
        self.network, self.opponent = oh.load_agent("neural", rules), oh.load_agent(opponent, rules)
        self.samples, self.chance = samples, np.random.default_rng(seed)

    def choose(self, view: oh.View) -> int:
        chances = self.network.opinion(view).numbers
        moves = np.array(sorted(chances, key=chances.get, reverse=True)[:3])
        deals = likely_deals([view], self.opponent, self.samples, self.chance.integers(2**63), reward="margin")
        batch = deals.take(np.tile(np.arange(self.samples), len(moves)))  # every move meets the same deals
        batch.seat(self.opponent, view.seat)
        first, then = batch.step(moves.repeat(self.samples)), batch.advance()

        # The opponents have played up to our next choice, which the network judges unless the round is over by then.
        paid, values = (first.rewards + then.rewards)[:, view.seat], self.network.predict(batch.views(view.seat)).values
        margins = np.where(first.round_over | then.round_over, paid, values)
        return int(moves[margins.reshape(len(moves), self.samples).mean(axis=1).argmax()])


def main(matches: int = 100, seed: int = 0) -> None:
    result = evaluate(NeuralSearch, "heuristic", matches=matches, seed=1000 + seed, episode="round", adjust=True)
    margin, (low, high) = result.adjusted_margin, result.adjusted_margin_interval
    print(f"margin against heuristic: {margin:+.2f} ({low:+.2f} to {high:+.2f}) over {result.deals} deals")


if __name__ == "__main__":
    tyro.cli(main)
