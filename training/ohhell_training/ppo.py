"""One iteration of PPO, top to bottom: collect, advantages, loss, step.

To add a term to the loss, call `iterate` with a `penalty`, as examples/mmd.py does. For any other change, copy this
file, edit it, and train with `--iterate my_copy.py:iterate`.

Every iteration deals afresh and plays to the end, so no value is bootstrapped across an update, and a checkpoint never
falls in the middle of a game.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ohhell_env import Batch
from ohhell_training.config import TrainConfig
from ohhell_training.inputs import Inputs
from ohhell_training.optimizer import Optimizer
from ohhell_training.policy import Policy
from ohhell_training.rewards import ScoreSheet
from ohhell_training.tables import Table

VALUE_PULL = 0.3  # a move that was certain teaches the policy nothing, but still teaches the value
LEAST_PULL = 0.03  # keeps the weights of a minibatch's rows bounded


class Turn(NamedTuple):
    """One step of a batch: a row for each game in which the learner had a choice."""

    games: NDArray[np.int64]
    rounds: NDArray[np.int64]
    seats: NDArray[np.int64]
    values: NDArray[np.float32]


class Rollout(NamedTuple):
    """A row for each decision with more than one legal move."""

    inputs: Inputs
    actions: Tensor
    logprobs: Tensor
    values: Tensor
    advantages: Tensor


def iterate(
    policy: Policy,
    optimizer: Optimizer,
    batches: list[tuple[Batch, ScoreSheet]],
    config: TrainConfig,
    progress: float,
    noise: torch.Generator,
    penalty: Callable[[Inputs, Tensor], Tensor] | None = None,
) -> tuple[int, dict[str, float]]:
    """Returns the number of decisions trained on, and any metrics. `progress` is the share of the budget spent.

    `penalty` takes a minibatch's inputs and log-probabilities, and gives a further loss for each of its rows.
    """
    rollout = collect(policy, batches, config.gae_lambda, noise, config.gamma)
    returns = rollout.values + rollout.advantages
    centred = rollout.advantages - rollout.advantages.mean()
    advantages = centred / (centred.square().mean().sqrt() + 1e-8)
    chances = chances_of(advantages, rollout.logprobs, config.sample_share)
    learning_rate = config.learning_rate * (1 - progress if config.anneal_lr else 1)
    ent_coef = config.ent_coef + (config.final_ent_coef - config.ent_coef) * progress

    metrics = defaultdict(list)
    for _ in range(config.num_epochs):
        for rows, weights in draw_pass(chances, config.num_minibatches, noise):
            inputs = rollout.inputs.select(rows)
            logprobs, values = policy(inputs)
            logratio = logprobs.gather(1, rollout.actions[rows, None])[:, 0] - rollout.logprobs[rows]
            ratio, advantage = logratio.exp(), advantages[rows]
            clipped = ratio.clamp(1 - config.clip_coef, 1 + config.clip_coef)

            # `weights @` is the mean over decisions.
            policy_loss = -weights @ torch.minimum(advantage * ratio, advantage * clipped)
            value_loss = weights @ (values - returns[rows]).square()
            entropy = -weights @ (logprobs.softmax(dim=1) * logprobs).sum(dim=1)  # exp crawls on masked actions
            # Entropy pulls on a move in proportion to its chance, so alone it never brings back one that has died out.
            barrier = -weights @ (logprobs * inputs.masks).sum(dim=1)
            loss = policy_loss + config.vf_coef * value_loss - ent_coef * entropy + config.barrier_coef * barrier
            if inputs.teacher_probs is not None:
                loss = loss - config.imitation_coef * weights @ (inputs.teacher_probs * logprobs).sum(dim=1)
            if penalty:
                extra = weights @ penalty(inputs, logprobs)
                loss = loss + extra
                metrics["penalty"].append(extra.detach())

            grad_norm = optimizer.step(loss, learning_rate)

            for name, value in {
                "policy_loss": policy_loss,
                "value_loss": value_loss,
                "entropy": entropy,
                "approx_kl": weights @ (ratio - 1 - logratio),
                "clipfrac": weights @ (ratio != clipped).float(),
                "grad_norm": grad_norm,
            }.items():
                metrics[name].append(value.detach())
    return len(rollout.actions), {name: float(torch.stack(each).mean()) for name, each in metrics.items()}


@torch.no_grad()
def collect(
    policy: Policy, batches: list[tuple[Batch, ScoreSheet]], gae_lambda: float, noise: torch.Generator, gamma: float = 1
) -> Rollout:
    """Plays the batches to their ends, side by side, so that one forward pass serves them all."""
    playing = tables = [Table(batch, sheet, is_in_a_mix=len(batches) > 1) for batch, sheet in batches]
    turns: dict[Table, list[Turn]] = {table: [] for table in tables}
    moves, order = [], []
    while playing:
        for table in playing:
            table.advance()
        logprobs, values = policy(policy.read_tables(playing))
        actions = sample_actions(logprobs, noise)
        fetched = torch.stack([actions, values, logprobs.sum(dim=1)]).numpy(force=True)  # the one wait for the device
        if not np.isfinite(fetched).all():  # no action can be drawn from such a row
            raise FloatingPointError("the network's outputs are not finite")
        moves.append((actions, logprobs.gather(1, actions[:, None])[:, 0], values))
        for table in playing:  # its last turn is empty, and is kept so that a rollout without decisions has its shapes
            games = table.games
            (own_actions, own_values, _), fetched = fetched[:, : len(games)], fetched[:, len(games) :]
            turns[table].append(Turn(games, table.sheet.rounds[games], table.step.player[games], own_values))
            table.play(own_actions)
        order += playing
        playing = [table for table in playing if not table.is_over]
    by_table = {
        each: iter(advantages_by_seat(turns[each], *each.sheet.episodes(), gae_lambda, gamma)) for each in tables
    }
    advantages = torch.from_numpy(np.concatenate([next(by_table[table]) for table in order]))
    actions, logprobs, values = map(torch.cat, zip(*moves, strict=True))
    return Rollout(policy.take_inputs(), actions, logprobs, values, advantages.to(values.device))


def sample_actions(logprobs: Tensor, noise: torch.Generator) -> Tensor:
    """The first action whose running total passes a draw. A masked one adds nothing, so it is never the first."""
    totals = logprobs.softmax(dim=1).cumsum(dim=1, dtype=torch.float64)
    draws = torch.rand(len(totals), 1, generator=noise, device=totals.device) * totals[:, -1:]
    return torch.searchsorted(totals, draws, right=True)[:, 0]


def advantages_by_seat(
    turns: list[Turn], episodes: NDArray[np.int64], to_come: NDArray[np.float32], gae_lambda: float, gamma: float = 1
) -> list[NDArray[np.float32]]:
    """Generalised advantage estimation, where a seat's next value is at its own next decision.

    By game, round and seat: `episodes` numbers the seat's episode, and `to_come` is what is still to be paid in it.
    """
    next_to_come, next_value, next_advantage = np.zeros((3, episodes.size), np.float32)
    advantages, discount, decay = [], np.float32(gamma), np.float32(gamma * gae_lambda)
    for games, rounds, seats, value in reversed(turns):
        episode, unpaid = episodes[games, rounds, seats], to_come[games, rounds, seats]
        reward = unpaid - next_to_come[episode]
        advantage = reward + discount * next_value[episode] - value + decay * next_advantage[episode]
        next_to_come[episode], next_value[episode], next_advantage[episode] = unpaid, value, advantage
        advantages.append(advantage)
    return advantages[::-1]


def chances_of(advantages: Tensor, logprobs: Tensor, share: float) -> Tensor:
    """Each decision's chance to be in a pass. Their mean comes close to `share`.

    A decision's gradient grows with its advantage, and with how unlikely its move was. Most are tiny, so a draw in
    proportion to their size, weighted back, gives nearly the whole gradient for a part of the work.
    """
    if share == 1:
        return torch.ones_like(advantages)
    chances = advantages.abs() * (1 - logprobs.exp() + VALUE_PULL) + LEAST_PULL
    for _ in range(4):  # what the cap cuts off goes to the others in the next turn
        chances = (chances * (share / chances.mean())).clamp_(max=1)
    return chances


def draw_pass(chances: Tensor, num_minibatches: int, noise: torch.Generator) -> list[tuple[Tensor, Tensor]]:
    """Rows and their weights, under which a minibatch's sum estimates the mean over all decisions."""
    order = torch.randperm(len(chances), generator=noise, device=noise.device)
    drawn = order[torch.rand(len(order), generator=noise, device=noise.device) < chances[order]]
    return [(rows, num_minibatches / (len(chances) * chances[rows])) for rows in drawn.tensor_split(num_minibatches)]
