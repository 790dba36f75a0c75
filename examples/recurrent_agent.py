"""A GRU that carries its state through a match. It is untrained: this shows the bookkeeping. Needs torch."""

import numpy as np
import torch
import tyro
from torch import nn

import ohhell_env as oh
from ohhell_baselines import evaluate

WIDTH = 64


class Recurrent:
    """One object plays many matches and seats at once, so it keeps a state for each `view.id`."""

    def __init__(self, rules: oh.Rules, seed: int) -> None:
        torch.manual_seed(seed)
        layout = oh.env(rules).layout
        self.cell, self.head = nn.GRUCell(layout.size, WIDTH), nn.Linear(WIDTH, layout.num_actions)
        self.states: dict[int, torch.Tensor] = {}

    @torch.no_grad()
    def act(self, views: oh.Views) -> np.ndarray:
        ids, (observations, masks) = views.ids.tolist(), views.observe()
        before = torch.stack([self.states.get(each, torch.zeros(WIDTH)) for each in ids])
        after = self.cell(torch.from_numpy(observations), before)
        self.states.update(zip(ids, after, strict=True))
        return np.where(masks, self.head(after).numpy(), -np.inf).argmax(axis=1)

    def forget(self, ids: np.ndarray) -> None:
        for each in ids.tolist():
            self.states.pop(each, None)  # a seat whose moves were all forced was never asked


def main(matches: int = 50, seed: int = 0) -> None:
    agent = Recurrent(oh.make_rules("oh_hell"), seed)
    result = evaluate(agent, "random", matches=matches, seed=1000 + seed)
    print(f"played {result.rounds} rounds, and still remembers {len(agent.states)} matches")


if __name__ == "__main__":
    tyro.cli(main)
