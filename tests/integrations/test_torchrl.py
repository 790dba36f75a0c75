"""TorchRL's own wrapper of the PettingZoo environment."""

import pytest
import torch
from torchrl.envs import PettingZooWrapper

import ohhell_env as oh
from seats import every_preset, short


@every_preset
@pytest.mark.filterwarnings("ignore:PettingZoo in TorchRL is tested")
def test_every_seat_is_paid_its_score(preset):
    torch.manual_seed(0)
    table = oh.env(preset, **short(preset))
    env = PettingZooWrapper(table, use_mask=True, group_map={"players": table.possible_agents}, seed=0)
    rollout = env.rollout(10_000)
    assert table.game.is_over
    assert rollout["next", "players", "reward"].sum(0).flatten().tolist() == table.game.scores
