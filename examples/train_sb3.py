"""Trains one seat with sb3-contrib's MaskablePPO. Needs the `sb3` extra."""

import torch
import tyro
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback

import ohhell_env as oh
from ohhell_baselines import evaluate
from ohhell_env.sb3 import SeatVecEnv


class Ledger(BaseCallback):
    """Adds up the reward that PPO trains on, and the points on the score sheets."""

    seen = scored = 0

    def _on_step(self) -> bool:
        infos, dones = self.locals["infos"], self.locals["dones"]
        self.scored += sum(info["score"] for info, done in zip(infos, dones, strict=True) if done)
        return True

    def _on_rollout_end(self) -> None:
        self.seen += float(self.model.rollout_buffer.rewards.sum())


def main(game: str = "oh_hell", steps: int = 400_000, matches: int = 200, seed: int = 0) -> None:
    torch.set_num_threads(1)
    envs = SeatVecEnv(game, 256, opponents="heuristic", encoding="relative", episode="round")
    model = MaskablePPO(
        "MultiInputPolicy",
        envs,
        n_steps=16,
        batch_size=512,
        n_epochs=2,
        learning_rate=1e-3,
        gamma=1.0,
        gae_lambda=0.8,
        ent_coef=0.02,
        policy_kwargs={"net_arch": [128, 128], "activation_fn": torch.nn.ReLU},
        device="cpu",
        seed=seed,
    )
    ledger = Ledger()
    model.learn(steps, callback=ledger)

    print(f"reward seen {ledger.seen:.0f}, points scored {ledger.scored}, illegal moves {envs.vector.illegal_moves}")
    assert ledger.seen == ledger.scored
    assert envs.vector.illegal_moves == 0

    def policy(observations, masks):
        inputs = {"observation": observations, "action_mask": masks}
        return model.predict(inputs, action_masks=masks, deterministic=True)[0]

    agent = oh.PolicyAgent(policy, "relative", batched=True)
    for opponent in ("random", "heuristic"):
        result = evaluate(agent, opponent, game, matches=matches, seed=1000 + seed)
        low, high = result.margin_interval
        print(f"margin against {opponent}: {result.margin:+.2f} ({low:+.2f} to {high:+.2f}) over {result.deals} deals")


if __name__ == "__main__":
    tyro.cli(main)
