"""Trains one seat with TorchRL's collector and PPO loss, on the native vector environment."""

import itertools
import math

import torch
import tyro
from tensordict.nn import TensorDictModule
from torchrl.collectors import Collector
from torchrl.data import Unbounded
from torchrl.envs import GymWrapper, default_info_dict_reader
from torchrl.modules import MLP, MaskedCategorical, ProbabilisticActor, ValueOperator
from torchrl.objectives import ClipPPOLoss
from torchrl.objectives.value import GAE

import ohhell_env as oh
from ohhell_baselines import evaluate

NUM_ENVS, ROLLOUT, MINIBATCH, EPOCHS = 256, 4096, 512, 2


def mlp(inputs: int, outputs: int) -> MLP:
    return MLP(inputs, outputs, num_cells=[128, 128], activation_class=torch.nn.ReLU)


def main(game: str = "oh_hell", steps: int = 400_000, matches: int = 200, seed: int = 0) -> None:
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    # TorchRL resets finished games itself.
    vector = oh.SeatVectorEnv(
        game, NUM_ENVS, opponents="heuristic", encoding="relative", episode="round", autoreset_mode="Disabled"
    )
    envs = GymWrapper(vector, categorical_action_encoding=True)
    score_spec = {"score": Unbounded(NUM_ENVS, dtype=torch.long)}
    envs.set_info_dict_reader(default_info_dict_reader(["score"], spec=score_spec))
    envs.set_seed(seed)

    network = mlp(vector.layout.size, vector.layout.num_actions)
    actor = ProbabilisticActor(
        TensorDictModule(network, in_keys=["observation"], out_keys=["logits"]),
        in_keys={"logits": "logits", "mask": "action_mask"},
        distribution_class=lambda logits, mask: MaskedCategorical(logits, mask=mask.bool()),
        return_log_prob=True,
    )
    critic = ValueOperator(mlp(vector.layout.size, 1), in_keys=["observation"])
    add_advantages = GAE(gamma=1.0, lmbda=0.8, value_network=critic)
    ppo = ClipPPOLoss(actor, critic, entropy_coeff=0.02, normalize_advantage=True)
    optimizer = torch.optim.Adam(ppo.parameters(), lr=1e-3)
    collector = Collector(envs, actor, frames_per_batch=ROLLOUT, auto_register_policy_transforms=False)

    seen = scored = 0
    for rollout in itertools.islice(collector, math.ceil(steps / ROLLOUT)):
        with torch.no_grad():
            rows = add_advantages(rollout).flatten()
        seen += rows["next", "reward"].sum().item()
        scored += rows["next", "score"][rows["next", "done"].squeeze(-1)].sum().item()
        for _ in range(EPOCHS):
            for minibatch in torch.randperm(len(rows)).split(MINIBATCH):
                losses = ppo(rows[minibatch])
                optimizer.zero_grad()
                (losses["loss_objective"] + losses["loss_critic"] + losses["loss_entropy"]).backward()
                optimizer.step()

    print(f"reward seen {seen:.0f}, points scored {scored}, illegal moves {vector.illegal_moves}")
    assert seen == scored
    assert vector.illegal_moves == 0

    @torch.no_grad()
    def policy(observations, masks):
        return network(torch.from_numpy(observations)).masked_fill(~torch.from_numpy(masks), -torch.inf).argmax(-1)

    agent = oh.PolicyAgent(policy, "relative", batched=True)
    for opponent in ("random", "heuristic"):
        result = evaluate(agent, opponent, game, matches=matches, seed=1000 + seed)
        low, high = result.margin_interval
        print(f"margin against {opponent}: {result.margin:+.2f} ({low:+.2f} to {high:+.2f}) over {result.deals} deals")


if __name__ == "__main__":
    tyro.cli(main)
