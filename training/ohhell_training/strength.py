"""Time to strength: how soon our trainer is as strong as Stable-Baselines3's MaskablePPO. Each has one thread."""

import tempfile
import time
from typing import Any

import torch

from ohhell_baselines import Evaluation, evaluate
from ohhell_env import PolicyAgent, Rules
from ohhell_env.plumbing.checks import import_extra
from ohhell_training import TrainConfig, train

# The best of eight trials of a minute, on a seed of their own.
MASKABLE_PPO = {"n_steps": 16, "batch_size": 1024, "n_epochs": 2, "gamma": 1.0, "gae_lambda": 0.85, "ent_coef": 0.08}
_GAMES, _WIDTH, _LEARNING_RATE = 512, 128, 3e-3
_MATCHES, _FIRST_SHARE = 2000, 1 / 128


def maskable_ppo(rules: Rules, seconds: float, seed: int) -> Any:
    """Trained for that much processor time, against `heuristic`, on our vector environment."""
    algorithm = import_extra("sb3_contrib", "sb3").MaskablePPO
    from stable_baselines3.common.callbacks import ConvertCallback
    from stable_baselines3.common.vec_env import VecNormalize

    from ohhell_env.sb3 import SeatVecEnv

    def share_left(*_: object) -> float:
        return max(1 - (time.process_time() - began) / seconds, 0)

    torch.set_num_threads(1)
    envs = SeatVecEnv(rules, _GAMES, opponents="heuristic", encoding="relative", episode="round", reward="margin")
    envs.reset()  # so that compiling is not timed
    envs.step(envs.vector.action_masks().argmax(axis=1))
    began = time.process_time()
    model = algorithm(
        "MultiInputPolicy",
        VecNormalize(envs, norm_obs=False, gamma=1),
        learning_rate=lambda _: _LEARNING_RATE * share_left(),
        policy_kwargs={"net_arch": [_WIDTH, _WIDTH], "activation_fn": torch.nn.ReLU},
        device="cpu",
        seed=seed,
        **MASKABLE_PPO,
    )
    return model.learn(2**62, callback=ConvertCallback(lambda *_: share_left() > 0))


def as_agent(model: Any) -> PolicyAgent:
    def policy(observations: Any, masks: Any) -> Any:
        inputs = {"observation": observations, "action_mask": masks}
        return model.predict(inputs, action_masks=masks, deterministic=True)[0]

    return PolicyAgent(policy, "relative", batched=True)


def time_to_strength(rules: Rules, seconds: float) -> dict[str, Any]:
    """Ours fits its schedule to its budget, so it is trained afresh on ever larger budgets, up to theirs."""

    def figures(result: Evaluation, spent: float) -> dict[str, Any]:
        return {"seconds": spent, "margin": result.margin, "margin_interval": result.margin_interval}

    def trained_for(budget: float) -> dict[str, Any]:
        with tempfile.TemporaryDirectory() as folder:
            began = time.process_time()
            train(TrainConfig(game=rules, out=folder, minutes=budget / 60, num_threads=1, eval_matches=0))
            spent = time.process_time() - began
            return figures(evaluate(folder, "heuristic", rules, matches=_MATCHES), spent)

    target = evaluate(as_agent(maskable_ppo(rules, seconds, 0)), "heuristic", rules, matches=_MATCHES)
    budget = seconds * _FIRST_SHARE
    trained_for(budget)  # so that compiling and importing are not timed
    while (ours := trained_for(budget))["margin"] < target.margin and budget < seconds:
        budget *= 2**0.5
    return {"maskable_ppo": figures(target, seconds), "ours": ours, "deals": target.deals}
