"""A family that the project has never heard of runs through all of it."""

import subprocess
import sys

import pytest

from pages import ROOT

# In a process of its own, since a family stays registered.
SCRIPT = """
import pickle
import gymnasium, numpy as np, pytest
from pettingzoo.test import api_test
import ohhell_env as oh, toy_family
from ohhell_baselines import evaluate, move_values
from ohhell_training import TrainConfig, train

def keeps_high(view):
    return min(view.legal_actions)

game = oh.Game("keep", seed=0, deals=[{"dealer": 2, "hands": [["2C", "9C"], ["3C", "4C"], ["5C", "6C"]]}])
with pytest.raises(oh.IllegalMoveError, match="not in the hand"):
    game.step("3C")
for move in ("2C", "4C", "5C"):
    game.step(move)
assert game.scores == [7 + 2, 1 + 3, 4 + 0]
assert game.resample(0, seed=1).view(0) == game.view(0)
assert pickle.loads(pickle.dumps(game)).history == game.history
assert "Keep your higher card" in game.view(0).describe()

oh.write_records("toy.jsonl", [game])
assert next(oh.read_records("toy.jsonl")).game.sheet == game.sheet
assert oh.records_to_arrays("toy.jsonl").reward.tolist() == game.scores

batch = oh.Batch("keep", 5, seed=0, autoreset=False)
step, paid = batch.reset(), 0
while not step.done.all():
    step = batch.step(step.action_mask.argmax(axis=1))
    paid += step.rewards
assert paid.tolist() == [batch.game(row).scores for row in range(5)]

api_test(oh.env("keep"))
env = oh.SeatEnv("keep", opponents="random")
gymnasium.utils.env_checker.check_env(env, skip_render_check=True)
envs = oh.SeatVectorEnv("keep", 4, opponents=keeps_high)
seen, _ = envs.reset(seed=0)
assert envs.step(seen["action_mask"].argmax(axis=1))[1].any()

start = oh.Game("keep", seed=0)
view = start.view(start.current_player)
assert np.nanargmax(move_values([view], keeps_high, seed=0).means) == keeps_high(view)

best = evaluate(keeps_high, "random", "keep", matches=500)
assert best.margin_interval[0] > 0
with pytest.raises(ValueError, match="heuristic cannot play keep"):
    oh.load_agent("heuristic", "keep")

run = train(TrainConfig(game="keep", out="run", decisions=60_000, num_rounds=512, width=16, depth=1, num_threads=1))
assert evaluate(run, "random", "keep", matches=500).margin > 0.8 * best.margin
"""


@pytest.mark.slow
def test_a_new_family_needs_nothing_but_its_registration(tmp_path):
    script = f"import sys, gymnasium.utils.env_checker; sys.path.insert(0, {str(ROOT / 'tests')!r})\n{SCRIPT}"
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "run" / "curve.png").exists()
