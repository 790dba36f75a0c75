"""Learns to copy `neural` from its moves, with a head that predicts the hidden hands. Needs the `train` extra."""

import torch
import tyro
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

import ohhell_env as oh
from ohhell_baselines import collect, evaluate

MINIBATCH = 512


def main(played: int = 600, epochs: int = 6, seed: int = 0, matches: int = 200) -> None:
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    data = collect("neural", "oh_hell", matches=played, seed=seed, encoding="relative")
    has_choice = torch.from_numpy(data.action_mask.sum(axis=1) > 1)
    is_held_out = torch.from_numpy(data.match < played // 20)
    seen, legal, actions = map(torch.from_numpy, (data.observation, data.action_mask, data.action))
    hidden = torch.from_numpy(data.hands)[:, 1:]  # the mover's own hand comes first

    body = nn.Sequential(nn.Linear(seen.shape[1], 256), nn.ReLU(), nn.Linear(256, 128), nn.ReLU())
    moves, hands = nn.Linear(128, legal.shape[1]), nn.Linear(128, hidden[0].numel())

    def losses(rows: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        features = body(seen[rows])
        of_moves = cross_entropy(moves(features).masked_fill(~legal[rows], -1e9), actions[rows])
        return of_moves, binary_cross_entropy_with_logits(hands(features), hidden[rows].flatten(1).float())

    training = (has_choice & ~is_held_out).nonzero()[:, 0]
    order = torch.cat([training[torch.randperm(len(training))] for _ in range(epochs)]).split(MINIBATCH)
    optimizer = torch.optim.Adam(nn.ModuleList([body, moves, hands]).parameters(), fused=True)
    for number, rows in enumerate(order):
        optimizer.param_groups[0]["lr"] = 3e-3 * (1 - number / len(order))
        optimizer.zero_grad()
        sum(losses(rows)).backward()
        optimizer.step()

    with torch.no_grad():
        held_out = has_choice & is_held_out
        share = hidden[held_out].float().mean()
        guessed = -share * share.log() - (1 - share) * (1 - share).log()
        print(
            f"log loss for each hidden seat and card: {losses(held_out)[1]:.3f}, and {guessed:.3f} by a constant guess"
        )
    agent = oh.PolicyAgent(lambda seen, masks: moves(body(torch.from_numpy(seen))), "relative", batched=True)
    result = evaluate(agent, "greedy", matches=matches, seed=2026)
    low, high = result.margin_interval
    print(f"margin against greedy: {result.margin:+.2f} ({low:+.2f} to {high:+.2f}) over {result.deals:,} deals")


if __name__ == "__main__":
    tyro.cli(main)
