"""Short pieces of training for `ohhell bench` to time: ours, and Stable-Baselines3's on our vector environment.

Side by side, both train one seat against `heuristic`, on the `relative` encoding, in one thread. They have the same two
networks, and make two whole passes in eight minibatches over the same number of rounds.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from ohhell_env import Layout, Rules
from ohhell_env.plumbing.checks import import_extra
from ohhell_training.config import TrainConfig
from ohhell_training.run.learner import Learner
from ohhell_training.run.workers import Worker, equipped
from ohhell_training.tasks import Task

ROUNDS, WIDTH, EPOCHS, MINIBATCHES = 512, 128, 2, 8


class TwoMlps(nn.Module):
    """The actor and the critic, as Stable-Baselines3 builds them."""

    def __init__(self, layout: Layout) -> None:
        super().__init__()
        self.actor, self.critic = (
            nn.Sequential(
                nn.Linear(layout.size, WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, size)
            )
            for size in (layout.num_actions, 1)
        )

    def forward(self, observations: Tensor, masks: Tensor) -> tuple[Tensor, Tensor]:
        return self.actor(observations), self.critic(observations)[:, 0]


def our_iteration(rules: Rules, *, is_default: bool) -> Callable[[], int]:
    """Gives a function that trains once. It returns a default run's decisions, or else the rounds."""
    torch.set_num_threads(1)
    alike: dict[str, Any] = {"num_rounds": ROUNDS, "num_epochs": EPOCHS, "num_minibatches": MINIBATCHES}
    alike |= {"network": TwoMlps, "opponents": "heuristic", "sample_share": 1}
    config = TrainConfig(encoding="relative", num_threads=1, **{} if is_default else alike)
    task = Task(rules, rules.replace(episode="round"), whole_matches=False)
    with equipped(Worker(0, 1, torch.device("cpu")), config) as worker:  # for the precision that a run would have
        learner = Learner(config, (task,), worker)

    def run() -> int:
        decisions, _ = learner.iterate()
        learner.counters.iteration += 1
        return decisions if is_default else ROUNDS

    return run


def maskable_ppo_iteration(rules: Rules) -> Callable[[], int]:
    """Every round must have the same number of cards."""
    algorithm = import_extra("sb3_contrib", "sb3").MaskablePPO
    from ohhell_env.sb3 import SeatVecEnv

    moves = rules.to_dict()["max_hand"] + 1
    model = algorithm(
        "MultiInputPolicy",
        SeatVecEnv(rules, ROUNDS, opponents="heuristic", encoding="relative", episode="round"),
        n_steps=moves,
        batch_size=ROUNDS * moves // MINIBATCHES,
        n_epochs=EPOCHS,
        policy_kwargs={"net_arch": [WIDTH, WIDTH], "activation_fn": nn.ReLU},
        device="cpu",
        seed=0,
    )

    def run() -> int:
        model.learn(ROUNDS * moves, reset_num_timesteps=False)
        return ROUNDS

    return run
