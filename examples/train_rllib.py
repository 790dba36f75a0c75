"""Trains one seat with RLlib's PPO. Its runner and learner work in this process: no Ray cluster starts."""

import os

os.environ["RAY_ENABLE_AUTO_CONNECT"] = "0"
os.environ["RAY_USAGE_STATS_ENABLED"] = "0"

import torch
import tyro
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core import DEFAULT_MODULE_ID, Columns
from ray.rllib.core.rl_module.apis import ValueFunctionAPI
from ray.rllib.core.rl_module.rl_module import RLModuleSpec
from ray.rllib.core.rl_module.torch import TorchRLModule
from ray.rllib.env.single_agent_env_runner import SingleAgentEnvRunner
from ray.rllib.utils.metrics import NUM_ENV_STEPS_SAMPLED_LIFETIME
from torch import nn

import ohhell_env as oh
from ohhell_baselines import evaluate

ROLLOUT = 2048


def mlp(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, 128), nn.ReLU(), nn.Linear(128, 128), nn.ReLU(), nn.Linear(128, outputs))


class MaskedModule(TorchRLModule, ValueFunctionAPI):
    def setup(self):
        (features,) = self.observation_space["observation"].shape
        self.actor, self.critic = mlp(features, int(self.action_space.n)), mlp(features, 1)

    def _forward(self, batch, **kwargs):
        obs = batch[Columns.OBS]
        return {Columns.ACTION_DIST_INPUTS: self.actor(obs["observation"]).masked_fill(obs["action_mask"] == 0, -1e9)}

    def compute_values(self, batch, embeddings=None):
        return self.critic(batch[Columns.OBS]["observation"]).squeeze(-1)


def main(game: str = "oh_hell", steps: int = 100_000, matches: int = 200, seed: int = 0) -> None:
    torch.set_num_threads(1)
    options = {"game": game, "opponents": "heuristic", "encoding": "relative", "episode": "round"}
    config = (
        PPOConfig()
        # RLlib's own check samples actions without the mask.
        .environment("ohhell_env:OhHell-v0", env_config=options, disable_env_checking=True)
        .env_runners(num_env_runners=0, num_envs_per_env_runner=64, gym_env_vectorize_mode="vector_entry_point")
        .rl_module(rl_module_spec=RLModuleSpec(MaskedModule))
        .training(lr=1e-3, gamma=1.0, lambda_=0.8, entropy_coeff=0.02, vf_clip_param=1e4, use_kl_loss=False)
        .debugging(seed=seed)
    )
    runner = SingleAgentEnvRunner(config=config)
    learner = config.build_learner(spaces=runner.get_spaces())
    module = learner.module[DEFAULT_MODULE_ID]

    seen = scored = 0
    for sampled in range(0, steps, ROLLOUT):
        runner.module.set_state(module.get_state())
        episodes = runner.sample(num_timesteps=ROLLOUT)
        runner.get_metrics()  # until asked, the runner keeps every episode
        seen += sum(episode.get_return() for episode in episodes)
        scored += sum(episode.get_infos(-1)["score"] for episode in episodes if episode.is_done)
        timesteps = {NUM_ENV_STEPS_SAMPLED_LIFETIME: sampled}
        learner.update(
            episodes=episodes, timesteps=timesteps, num_epochs=2, minibatch_size=256, shuffle_batch_per_epoch=True
        )

    illegal_moves = runner.env.unwrapped.illegal_moves
    print(f"reward seen {seen:.0f}, points scored {scored}, illegal moves {illegal_moves}")
    assert seen == scored
    assert illegal_moves == 0

    def policy(observations, masks):
        obs = {"observation": torch.from_numpy(observations), "action_mask": torch.from_numpy(masks)}
        return module.forward_inference({Columns.OBS: obs})[Columns.ACTION_DIST_INPUTS].argmax(-1).numpy()

    agent = oh.PolicyAgent(policy, "relative", batched=True)
    for opponent in ("random", "heuristic"):
        result = evaluate(agent, opponent, game, matches=matches, seed=1000 + seed)
        low, high = result.margin_interval
        print(f"margin against {opponent}: {result.margin:+.2f} ({low:+.2f} to {high:+.2f}) over {result.deals} deals")


if __name__ == "__main__":
    tyro.cli(main)
