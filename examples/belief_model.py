"""Learns who holds each hidden card, with `Batch.hands()` for labels. Needs the `train` extra."""

import numpy as np
import torch
import tyro
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits

import ohhell_env as oh

NUM_GAMES = 512


def main(steps: int = 3000, seed: int = 0) -> None:
    torch.manual_seed(seed)
    batch = oh.Batch("oh_hell", NUM_GAMES, seed=seed, episode="round")
    agent, step = oh.load_agent("heuristic", batch.rules), batch.reset()
    _, seats, cards = batch.hands().shape
    model = nn.Sequential(nn.Linear(batch.layout.size, 256), nn.ReLU(), nn.Linear(256, (seats - 1) * cards))
    optimizer, losses = torch.optim.Adam(model.parameters(), 3e-3), []
    for _ in range(steps):
        labels = torch.from_numpy(batch.hands(encoded=True)[:, 1:]).flatten(1).float()  # the other seats, in order
        loss = binary_cross_entropy_with_logits(model(torch.from_numpy(step.observation)), labels)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        losses.append((loss.item(), labels.mean().item()))
        step = batch.step(agent.act(batch.views()))

    learnt, share = np.mean(losses[-steps // 4 :], axis=0)  # each was measured before it was trained on
    guessed = -share * np.log(share) - (1 - share) * np.log(1 - share)
    print(f"log loss for each seat and card: {learnt:.4f}, against {guessed:.4f} for a constant guess")


if __name__ == "__main__":
    tyro.cli(main)
