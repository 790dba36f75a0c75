"""One PPO update."""

import torch
from torch import Tensor, nn

from ohhell_training._config import TrainConfig
from ohhell_training._muon import Muon
from ohhell_training._network import Network
from ohhell_training._rollout import Rollout

METRICS = ("policy_loss", "value_loss", "entropy", "approx_kl", "clipfrac", "grad_norm")


def optimizers_for(network: Network) -> dict[str, torch.optim.Optimizer]:
    """Muon for the hidden matrices, and Adam for the heads, norms and biases."""
    matrices = network.hidden_matrices()
    others = [each for each in network.parameters() if not any(each is matrix for matrix in matrices)]
    return {
        "muon": Muon(matrices, torch.bfloat16 if network.in_bfloat16 else torch.float32),
        "adam": torch.optim.Adam(others, betas=(0.9, 0.99), fused=True),
    }


def _mean(values: Tensor) -> Tensor:
    """Zero for no rows. An empty minibatch still takes its step, to keep in time with other processes."""
    return values.sum() / max(len(values), 1)


def update(
    model: nn.Module,
    optimizers: dict[str, torch.optim.Optimizer],
    rollout: Rollout,
    config: TrainConfig,
    progress: float,
    noise: torch.Generator,
) -> dict[str, float]:
    for optimizer in optimizers.values():
        optimizer.param_groups[0]["lr"] = config.learning_rate * (1 - progress)
    ent_coef = config.ent_coef + (config.final_ent_coef - config.ent_coef) * progress

    returns = rollout.values + rollout.advantages
    centred = rollout.advantages - _mean(rollout.advantages)
    advantages = centred / (_mean(centred.square()).sqrt() + 1e-8)
    orders = [torch.randperm(len(returns), generator=noise, device=noise.device) for _ in range(config.num_epochs)]
    minibatches = [rows for order in orders for rows in order.tensor_split(config.num_minibatches)]
    totals = torch.zeros(len(METRICS), device=noise.device)
    for rows in minibatches:
        logprobs, values = model(rollout.inputs.select(rows))
        logratio = logprobs.gather(1, rollout.actions[rows, None])[:, 0] - rollout.logprobs[rows]
        ratio, advantage = logratio.exp(), advantages[rows]
        clipped = ratio.clamp(1 - config.clip_coef, 1 + config.clip_coef)

        policy_loss = -_mean(torch.minimum(advantage * ratio, advantage * clipped))
        value_loss = _mean((values - returns[rows]).square())
        entropy = -_mean((logprobs.softmax(dim=1) * logprobs).sum(dim=1))  # exp crawls on masked actions
        loss = policy_loss + config.vf_coef * value_loss - ent_coef * entropy

        model.zero_grad()
        loss.backward()
        grad_norm = nn.utils.clip_grad_norm_(model.parameters(), config.max_grad_norm)
        for optimizer in optimizers.values():
            optimizer.step()

        with torch.no_grad():
            approx_kl, clipfrac = _mean(ratio - 1 - logratio), _mean((ratio != clipped).float())
            totals += torch.stack([policy_loss, value_loss, entropy, approx_kl, clipfrac, grad_norm])

    if not all(bool(tensor.isfinite().all()) for tensor in (totals, *model.parameters())):
        raise FloatingPointError("the loss is not finite")
    return dict(zip(METRICS, (totals / len(minibatches)).tolist(), strict=True))
