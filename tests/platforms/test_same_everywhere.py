"""What must hold on every system and processor. `make test-platforms` runs it under Wine and qemu too."""

import hashlib
import json
import subprocess
import sys
import tomllib

import numpy as np
import oslex
import pytest
from packaging.requirements import Requirement

import ohhell_env as oh
from kernels import machine_checks
from ohhell_cli import main
from ohhell_env.plumbing import checks
from pages import ROOT

INTEL_MAC = {"sys_platform": "darwin", "platform_machine": "x86_64"}


def test_the_machine_instructions():
    assert machine_checks.mismatches() == []


@pytest.mark.parametrize(("encoding", "expected"), [("absolute", "cdf7037475dc1ce3"), ("relative", "26c1579747d0cfd6")])
def test_deals_observations_and_rewards_are_those_of_the_first_release(encoding, expected):
    batch, digest = oh.Batch("oh_hell", 16, seed=0, encoding=encoding, hand_sizes=[10, 1, 13]), hashlib.sha256()
    step = batch.reset()
    for turn in range(120):
        legal = [np.flatnonzero(mask) for mask in step.action_mask]
        step = batch.step([each[turn % len(each)] for each in legal])
        digest.update(b"".join(array.tobytes() for array in step))
    assert digest.hexdigest()[:16] == expected


def test_an_evaluation_on_the_command_line(capsys):
    assert main(["evaluate", "heuristic", "--against", "greedy", "--matches", "8", "--seed", "0", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["points"] == pytest.approx(6.983552631578948, abs=1e-9)


def test_the_systems_own_shell_reads_a_printed_command_as_it_was_meant():
    words = ["--rule", "scoring=10 if off<1 else -off", "runs/O'Neil & co", "a>b"]
    command = oslex.join([sys.executable, "-c", "import sys; print(sys.argv[1:])", *words])
    assert subprocess.check_output(command, shell=True, text=True).strip() == str(words)


def test_an_intel_mac_gets_a_numba_that_it_has_and_no_torch():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    listed = map(Requirement, project["dependencies"] + project["optional-dependencies"]["train"])
    asked = [each for each in listed if not each.marker or each.marker.evaluate(INTEL_MAC)]
    allows = {
        version: all(version in each.specifier for each in asked if each.name == "numba")
        for version in ("0.62.1", "0.63.0")
    }
    assert allows == {"0.62.1": True, "0.63.0": False}
    assert "torch" not in [each.name for each in asked]


def test_there_the_trainer_says_why_it_cannot_run(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.setattr(checks.sys, "platform", "darwin")
    monkeypatch.setattr(checks.platform, "machine", lambda: "x86_64")
    with pytest.raises(ImportError, match="the last one for Intel Macs"):
        checks.import_extra("torch", "train")
