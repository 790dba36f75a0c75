"""Trains one seat with Tianshou's PPO."""

import numpy as np
import torch
import tyro
from tianshou.algorithm import PPO
from tianshou.algorithm.modelfree.reinforce import ProbabilisticActorPolicy
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Collector, VectorReplayBuffer
from tianshou.env import DummyVectorEnv
from tianshou.utils.net.common import MLP
from tianshou.utils.torch_utils import policy_within_training_step

import ohhell_env as oh
from ohhell_baselines import evaluate

NUM_ENVS, ROLLOUT = 64, 2048


class MaskedActor(MLP):
    def forward(self, obs, state=None, info=None):
        legal = torch.as_tensor(obs["action_mask"], dtype=torch.bool)
        return super().forward(obs["observation"]).masked_fill(~legal, -1e9), state


class Critic(MLP):
    def forward(self, obs):
        return super().forward(obs["observation"])


def main(game: str = "oh_hell", steps: int = 150_000, matches: int = 200, seed: int = 0) -> None:
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    np.random.seed(seed)  # Tianshou shuffles minibatches with the global generator
    seats = [oh.SeatEnv(game, opponents="heuristic", encoding="relative", episode="round") for _ in range(NUM_ENVS)]
    envs = DummyVectorEnv([lambda env=env: env for env in seats])
    envs.seed(seed)
    layout = seats[0].layout
    actor = MaskedActor(input_dim=layout.size, output_dim=layout.num_actions, hidden_sizes=[128, 128])
    ppo = PPO(
        policy=ProbabilisticActorPolicy(
            actor=actor,
            dist_fn=lambda logits: torch.distributions.Categorical(logits=logits),
            action_space=seats[0].action_space,
            action_scaling=False,
        ),
        critic=Critic(input_dim=layout.size, output_dim=1, hidden_sizes=[128, 128]),
        optim=AdamOptimizerFactory(lr=1e-3),
        gamma=1.0,
        gae_lambda=0.8,
        ent_coef=0.02,
    )
    collector = Collector(ppo, envs, VectorReplayBuffer(ROLLOUT, NUM_ENVS))
    collector.reset()

    seen = scored = 0
    for _ in range(0, steps, ROLLOUT):
        with policy_within_training_step(ppo.policy):
            collector.collect(n_step=ROLLOUT)
            ppo.update(collector.buffer, batch_size=256, repeat=2)
        rows, _ = collector.buffer.sample(0)
        seen += rows.rew.sum()
        scored += rows.info.score[rows.terminated].sum()
        collector.reset_buffer(keep_statistics=True)

    illegal_moves = sum(env.illegal_moves for env in seats)
    print(f"reward seen {seen:.0f}, points scored {scored}, illegal moves {illegal_moves}")
    assert seen == scored
    assert illegal_moves == 0

    @torch.no_grad()
    def policy(observations, masks):
        logits, _ = actor({"observation": observations, "action_mask": masks})
        return logits.argmax(-1).numpy()

    agent = oh.PolicyAgent(policy, "relative", batched=True)
    for opponent in ("random", "heuristic"):
        result = evaluate(agent, opponent, game, matches=matches, seed=1000 + seed)
        low, high = result.margin_interval
        print(f"margin against {opponent}: {result.margin:+.2f} ({low:+.2f} to {high:+.2f}) over {result.deals} deals")


if __name__ == "__main__":
    tyro.cli(main)
