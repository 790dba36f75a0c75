"""After `ohhell compile`, nothing is left to compile."""

import os
import subprocess
import sys

import pytest

LATER = """
import gymnasium, ohhell_env as oh
from ohhell_cli import main
env = oh.env("sevens", encoding="relative", num_players=3)
env.reset(seed=0)
env.step(env.last()[0]["action_mask"].argmax())
gymnasium.make("FanTan-v0").reset(seed=0)
assert main(["train", "--game", "cinquillo", "--decisions", "1", "--num-rounds", "8", "--out", "run"]) == 0
for agent in ("run", "greedy", "search:samples=2", "champion"):
    assert main(["evaluate", agent, "--game", "cinquillo", "--matches", "2"]) == 0
"""


@pytest.mark.slow
def test_later_runs_of_the_family_start_at_once(tmp_path):
    def run(*arguments):
        env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        done = subprocess.run([sys.executable, *arguments], cwd=tmp_path, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done

    first = run("-m", "ohhell_cli", "compile", "--game", "sevens")
    assert str(tmp_path / "cache") in first.stdout
    assert first.stderr.count("compiling") == 1
    assert "compiling" not in run("-c", LATER).stderr
