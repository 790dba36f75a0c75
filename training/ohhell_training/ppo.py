"""One PPO update."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor, nn

from ohhell_training.config import TrainConfig
from ohhell_training.minibatches import chances_of, draw_pass
from ohhell_training.network import Network
from ohhell_training.rollout import Rollout
from ohhell_training.soap import Soap
from ohhell_training.workers import Worker

METRICS = ("policy_loss", "value_loss", "entropy", "approx_kl", "clipfrac", "grad_norm")
PACES = {"soap": 1.0, "adam": 0.5}  # in learning rates. The heads' noise goes straight into the logits


def optimizers_for(network: Network) -> dict[str, torch.optim.Optimizer]:
    """SOAP for the hidden matrices, and Adam for the heads, norms and biases."""
    matrices = network.hidden_matrices()
    others = [each for each in network.parameters() if not any(each is matrix for matrix in matrices)]
    return {"soap": Soap(matrices), "adam": torch.optim.Adam(others, betas=(0.9, 0.99), fused=True)}


def update(
    model: nn.Module,
    optimizers: dict[str, torch.optim.Optimizer],
    rollouts: Sequence[Rollout],
    config: TrainConfig,
    progress: float,
    worker: Worker,
) -> dict[str, float]:
    """Each step adds up the gradients of one minibatch from each rollout."""
    for kind, optimizer in optimizers.items():
        for group in optimizer.param_groups:
            group["lr"] = config.learning_rate * PACES[kind] * (1 - progress)
    ent_coef = config.ent_coef + (config.final_ent_coef - config.ent_coef) * progress

    parts = [_add_gradients(model, rollout, config, ent_coef, 1 / len(rollouts)) for rollout in rollouts]
    num_steps, totals = config.num_epochs * config.num_minibatches, torch.zeros(len(METRICS), device=worker.device)
    for _ in range(num_steps):  # an empty minibatch still takes its step, to keep in time with other processes
        model.zero_grad()
        totals[:-1] += torch.stack(worker.side_by_side(next, parts)).sum(dim=0)
        totals[-1] += nn.utils.clip_grad_norm_(model.parameters(), config.max_grad_norm)
        for optimizer in optimizers.values():
            optimizer.step()

    if not all(bool(tensor.isfinite().all()) for tensor in (totals, *model.parameters())):
        raise FloatingPointError("the loss is not finite")
    return dict(zip(METRICS, (totals / num_steps).tolist(), strict=True))


def _add_gradients(
    model: nn.Module, rollout: Rollout, config: TrainConfig, ent_coef: float, share: float
) -> Iterator[Tensor]:
    """For one minibatch after another, adds `share` of its gradient to the model's and yields that of its metrics."""
    returns = rollout.values + rollout.advantages
    centred = rollout.advantages - rollout.advantages.mean()
    advantages = centred / (centred.square().mean().sqrt() + 1e-8)
    chances = chances_of(advantages, rollout.logprobs, config.sample_share)
    for _ in range(config.num_epochs):
        for rows, weights in draw_pass(chances, config.num_minibatches, rollout.noise):
            inputs = rollout.inputs.select(rows)
            logprobs, values = model(inputs)
            logratio = logprobs.gather(1, rollout.actions[rows, None])[:, 0] - rollout.logprobs[rows]
            ratio, advantage = logratio.exp(), advantages[rows]
            clipped = ratio.clamp(1 - config.clip_coef, 1 + config.clip_coef)

            policy_loss = -weights @ torch.minimum(advantage * ratio, advantage * clipped)
            value_loss = weights @ (values - returns[rows]).square()
            entropy = -weights @ (logprobs.softmax(dim=1) * logprobs).sum(dim=1)  # exp crawls on masked actions
            # Entropy pulls on a move in proportion to its chance, so alone it never brings back one that has died out.
            barrier = -weights @ (logprobs * inputs.masks).sum(dim=1)
            loss = policy_loss + config.vf_coef * value_loss - ent_coef * entropy + config.barrier_coef * barrier
            (share * loss).backward()

            approx_kl, clipfrac = weights @ (ratio - 1 - logratio), weights @ (ratio != clipped).float()
            yield share * torch.stack([policy_loss, value_loss, entropy, approx_kl, clipfrac]).detach()
