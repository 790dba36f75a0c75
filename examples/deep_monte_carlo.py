"""Deep Monte Carlo, as in DouZero, straight on a `Batch`. Needs the `train` extra.

A network learns the points that each move leads to, from whole rounds of its own play. There is no policy to learn: it
plays the move with the best value, and now and then a random one.
"""

import time

import numpy as np
import torch
import tyro
from torch import nn

import ohhell_env as oh
from ohhell_baselines import evaluate

NUM_GAMES, MINIBATCH, POINTS = 512, 1024, 10


class Values(nn.Module):
    def __init__(self, layout: oh.Layout) -> None:
        super().__init__()
        self.body = nn.Sequential(nn.Linear(layout.size, 192), nn.ReLU(), nn.Linear(192, 128), nn.ReLU())
        self.position, self.move = nn.Linear(128, 1), nn.Linear(128, layout.num_actions)

    def forward(self, observations: torch.Tensor) -> torch.Tensor:
        hidden = self.body(observations)
        return self.position(hidden) + 0.3 * self.move(hidden)  # most of the value belongs to the position


@torch.no_grad()
def play_rounds(batch: oh.Batch, network: Values, exploring: float) -> list[torch.Tensor]:
    """Every decision of a round in each game: the observation, the move, and the points that its seat scored."""
    batch.reset()
    turns, points = [], np.zeros((NUM_GAMES, batch.rules.num_players), np.float32)
    while True:
        step = batch.advance()  # makes the forced moves
        points += step.rewards
        if not len(games := np.flatnonzero(~step.done)):
            break
        seen, legal = torch.from_numpy(step.observation[games]), torch.from_numpy(step.action_mask[games])
        values = torch.where(torch.rand(len(games), 1) < exploring, torch.rand(legal.shape), network(seen))
        actions = np.zeros(NUM_GAMES, np.int64)
        actions[games] = values.masked_fill(~legal, -torch.inf).argmax(dim=1).numpy()
        turns.append((seen, actions[games], games, step.player[games]))
        points += batch.step(actions).rewards
    seen, actions, games, seats = map(np.concatenate, zip(*turns, strict=True))
    return [torch.from_numpy(each) for each in (seen, actions, points[games, seats] / POINTS)]


def main(minutes: float = 4.5, seed: int = 0, matches: int = 200) -> None:
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    batch = oh.Batch("oh_hell", NUM_GAMES, seed=seed, encoding="relative", autoreset=False, episode="round")
    batch.seat(None)
    network = Values(batch.layout)
    optimizer, began = torch.optim.Adam(network.parameters(), fused=True), time.process_time()
    while (left := 1 - (time.process_time() - began) / (60 * minutes)) > 0:
        optimizer.param_groups[0]["lr"] = 2e-3 * left
        seen, actions, returns = play_rounds(batch, network, exploring=0.05 + 0.15 * left)
        for rows in torch.randperm(len(seen)).split(MINIBATCH):
            loss = (network(seen[rows]).gather(1, actions[rows, None])[:, 0] - returns[rows]).square().mean()
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()

    agent = oh.PolicyAgent(lambda seen, masks: network(torch.from_numpy(seen)), "relative", batched=True)
    result = evaluate(agent, "greedy", matches=matches, seed=2026)
    low, high = result.margin_interval
    print(f"margin against greedy: {result.margin:+.2f} ({low:+.2f} to {high:+.2f}) over {result.deals:,} deals")


if __name__ == "__main__":
    tyro.cli(main)
