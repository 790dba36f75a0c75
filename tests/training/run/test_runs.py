"""A run's folder, and runs that are stopped, killed, resumed or shared between processes."""

import contextlib
import errno
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file

import ohhell_env as oh
from ohhell_baselines.neural.tensors import read_tensors, write_tensors
from ohhell_cli import main
from ohhell_training import TrainConfig, read_config, train
from ohhell_training.config_files import config_files_of
from ohhell_training.run.checkpoint import CHECKPOINT_VERSION
from ohhell_training.soap import STEP_SIZE
from pages import ROOT
from runs import before_iteration, counters_of, weights_of

SAMPLES = ROOT / "tests" / "samples"
OWN_CODE_OF_SAMPLES = {
    4: [
        *("--network", "nets:Slight", "--features", "own_ideas:score_so_far", "--reward", "own_ideas:made_bids"),
        *("--iterate", "own_ideas:Counting:step=2"),
    ]
}
MIXED = {"opponents": ("self", "past", "greedy"), "mix": ("oh_hell num_players=3", "pocha hook=off")}
HALVED = {"num_threads": 2, "num_rounds": 2048, "rule": ("hand_sizes=2",), "decisions": 60_000}


def test_a_run_leaves_its_record_and_loads_as_an_agent(tiny):
    config = tiny(eval_matches=8, encoding="relative", seed=7, decisions=1000)
    run = train(config)
    assert replace(read_config(run / "config.toml"), out=config.out) == config
    about = json.loads((run / "run.json").read_text())
    assert (about["seed"], about["versions"]["torch"]) == (7, torch.__version__)
    last = json.loads((run / "metrics.jsonl").read_text().splitlines()[-1])
    assert last["decisions"] >= 1000
    assert last["margin_low"] < last["margin"] < last["margin_high"]
    assert (run / "curve.png").read_bytes().startswith(b"\x89PNG")
    assert b"approx_kl" in next((run / "tensorboard").iterdir()).read_bytes()
    game = oh.Game(seed=0)
    assert oh.load_agent(run, game.rules).choose(game.view(game.current_player)) in game.legal_actions()


def test_an_existing_run_is_never_overwritten(tiny):
    run = train(tiny())
    before = weights_of(run)
    with pytest.raises(ValueError, match="--resume"):
        train(tiny(seed=1))
    with pytest.raises(ValueError, match="seed was 0, not 1"):
        train(tiny(seed=1, resume=True))
    assert weights_of(run) == before


@pytest.mark.parametrize(
    ("number", "settings"),
    [
        (signal.SIGINT, MIXED),
        (signal.SIGTERM, MIXED | {"tells": True}),
        (signal.SIGTERM, HALVED),
        (signal.SIGINT, HALVED | {"tells": True}),
    ],
)
def test_a_stopped_and_resumed_run_equals_an_unbroken_one(tiny, monkeypatch, number, settings):
    unbroken = train(tiny("unbroken", **settings))
    config = tiny(**settings)
    with monkeypatch.context() as patch:
        before_iteration(patch, 3, lambda _: signal.raise_signal(number))
        with pytest.raises(KeyboardInterrupt):
            train(config)
    assert counters_of(config.out)["iteration"] == 4
    assert weights_of(config.out) != weights_of(unbroken)
    assert main(["train", "--out", config.out, "--resume"]) == 0
    assert weights_of(config.out) == weights_of(unbroken)
    assert counters_of(config.out)["decisions"] == counters_of(unbroken)["decisions"]


def test_a_run_killed_at_any_moment_resumes(tiny, tmp_path):
    config = tiny(decisions=40_000, save_every=0)  # saving all the time, so that a kill often lands in a write
    (tmp_path / "config.toml").write_bytes(config_files_of(config)["config.toml"])
    flags = ["--config", str(tmp_path / "config.toml"), "--out", config.out, "--resume"]
    unbroken = train(replace(config, out=str(tmp_path / "unbroken"), save_every=60))
    for awaited, delay in (("config.toml", 0), ("metrics.jsonl", 0.1)):
        with subprocess.Popen([sys.executable, ROOT / "training" / "train.py", *flags]) as process:
            while not (Path(config.out) / awaited).exists() and process.poll() is None:
                time.sleep(0.001)
            time.sleep(delay)
            process.kill()
        assert process.returncode == -signal.SIGKILL
    assert main(["train", *flags]) == 0
    assert weights_of(config.out) == weights_of(unbroken)


def test_a_write_that_dies_at_any_point_leaves_a_run_that_resumes(tiny, monkeypatch):
    unbroken, rename = train(tiny("unbroken", decisions=1000)), Path.replace
    for survived in range(9):
        config, writes = tiny(f"run{survived}", decisions=1000, save_every=0), iter(range(survived))

        def rename_or_die(source, target, writes=writes):
            if next(writes, None) is None:
                raise SystemExit
            return rename(source, target)

        with monkeypatch.context() as patch:
            patch.setattr(Path, "replace", rename_or_die)
            with pytest.raises(SystemExit):
                train(config)
        assert weights_of(train(replace(config, resume=True))) == weights_of(unbroken)


def test_a_loss_that_is_not_finite_keeps_the_last_good_checkpoint(tiny, monkeypatch):
    before_iteration(monkeypatch, 2, lambda learner: learner.network.policy.bias.register_hook(lambda g: g * np.nan))
    config = tiny(save_every=0)
    with pytest.raises(FloatingPointError, match="not finite in iteration 3"):
        train(config)
    assert counters_of(config.out)["iteration"] == 2
    assert all(np.isfinite(tensor).all() for tensor in load_file(Path(config.out) / "checkpoint.safetensors").values())


@pytest.mark.parametrize("head", ["norm", "policy", "value"])
def test_outputs_that_are_not_finite_stop_the_run_with_the_same_advice(tiny, monkeypatch, head):
    before_iteration(monkeypatch, 2, lambda learner: getattr(learner.network, head).bias.data.fill_(np.inf))
    with pytest.raises(FloatingPointError, match="not finite in iteration 3"):
        train(tiny())


def test_a_full_disk_leaves_the_last_checkpoint_whole(tiny, monkeypatch):
    def full(descriptor):
        os.ftruncate(descriptor, 100)
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    before_iteration(monkeypatch, 2, lambda _: monkeypatch.setattr(os, "fsync", full))
    config = tiny(save_every=0)
    with pytest.raises(OSError, match=r"No space.*checkpoint"):
        train(config)
    assert counters_of(config.out)["iteration"] == 2
    assert not list(Path(config.out).glob(".*"))


def test_a_damaged_or_foreign_checkpoint_is_named(tiny):
    path = train(tiny(decisions=100)) / "checkpoint.safetensors"
    whole, (description, tensors) = path.read_bytes(), read_tensors(path, "checkpoint", CHECKPOINT_VERSION)
    for damaged in (whole[:-50], whole[:-1] + bytes([whole[-1] ^ 1]), b""):
        path.write_bytes(damaged)
        with pytest.raises(ValueError, match=r"checkpoint\.safetensors is damaged"):
            train(tiny(resume=True))
    description["encoding"]["version"] = 99
    write_tensors(path, "checkpoint", CHECKPOINT_VERSION, description, tensors)
    with pytest.raises(ValueError, match="encoding, version 99"):
        train(tiny(resume=True))


@pytest.mark.parametrize("version", range(1, CHECKPOINT_VERSION + 1))
def test_the_sample_checkpoint_of_each_format_resumes(tmp_path, version):
    run = shutil.copytree(SAMPLES / f"run-v{version}", tmp_path / "run")
    before, command = counters_of(run), ["train", "--out", str(run), "--resume", *OWN_CODE_OF_SAMPLES.get(version, ())]
    assert main([*command, "--decisions", str(before["decisions"])]) == 0
    assert weights_of(run) == weights_of(SAMPLES / f"run-v{version}")
    assert main([*command, "--decisions", str(before["decisions"] + 1)]) == 0
    assert counters_of(run)["iteration"] == before["iteration"] + 1


def test_format_1_keeps_its_moments_and_its_past_networks(tmp_path):
    run = shutil.copytree(SAMPLES / "run-v1", tmp_path / "run")
    old = load_file(run / "checkpoint.safetensors")
    train(read_config(run / "config.toml", out=str(run), resume=True))  # its budget is spent, so this only saves
    new = load_file(run / "checkpoint.safetensors")
    # Format 1 lists card.first, card.second, hand, embed and a block's two layers. Adam had the query as its eleventh.
    square = [*(f"muon{number}/momentum" for number in (1, 2, 4, 5)), "adam10/exp_avg"]
    expected = {path: tensor for path, tensor in old.items() if path.startswith(("network", "past"))}
    expected["soap0/momentum"], expected["soap6/momentum"] = old["muon0/momentum"][None], old["muon3/momentum"][None]
    expected["soap1/momentum"] = np.stack([old[path] for path in square])
    for number in range(15):
        for name in ("step", "exp_avg", "exp_avg_sq"):
            expected[f"adam{number}/{name}"] = old[f"adam{number + (number >= 10)}/{name}"]
    assert "past0/embed.weight" in expected
    for path, tensor in expected.items():
        np.testing.assert_array_equal(new[path], tensor, err_msg=path)

    config = read_config(run / "config.toml", out=str(run), resume=True, decisions=6000)
    train(config)
    resumed = load_file(run / "checkpoint.safetensors")
    drift = np.abs(resumed["network/embed.weight"] - old["network/embed.weight"])
    # With half of the budget left, the rate falls from a half to nothing, and its mean is a quarter.
    full_steps_one_way = resumed["soap6/step"] * STEP_SIZE * config.learning_rate / 4
    assert 0 < drift.mean() < 0.25
    assert drift.max() < full_steps_one_way


def test_a_format_1_checkpoint_from_before_the_first_step_resumes(tmp_path):
    run = shutil.copytree(SAMPLES / "run-v1", tmp_path / "run")
    description, tensors = read_tensors(run / "checkpoint.safetensors", "checkpoint", 1)
    network = {path: tensor for path, tensor in tensors.items() if path.startswith("network")}
    write_tensors(run / "checkpoint.safetensors", "checkpoint", 1, description | {"counters": {}}, network)
    train(read_config(run / "config.toml", out=str(run), resume=True, decisions=1))
    assert counters_of(run)["iteration"] == 1


def test_settings_that_a_resume_does_not_give_are_the_runs_own(tiny):
    small = ("num_players=2", "hand_sizes=1", "num_suits=2", "ranks_per_suit=2")
    run = train(tiny(decisions=1, seed=4, reward="score", rule=small, opponents={"self": 1, "greedy": 2}))
    before = read_config(run / "config.toml")
    train(TrainConfig(out=run, resume=True, decisions=100, exploitability=True))
    assert read_config(run / "config.toml") == replace(before, decisions=100, exploitability=True)
    assert "nash_conv" in counters_of(run)["metrics"][-1]
    with pytest.raises(ValueError, match="num_rounds was 32, not 8192"):
        train(TrainConfig(out=run, resume=True, num_rounds=TrainConfig.num_rounds))


def evaluations_of(run):
    return [(line["iteration"], line["margin"]) for line in counters_of(run)["metrics"] if "margin" in line]


@pytest.mark.parametrize("place", [0, -1])
def test_stopping_a_run_drops_no_evaluation(tiny, monkeypatch, place):
    expected, config = evaluations_of(train(tiny("unbroken", eval_matches=2))), tiny(eval_matches=2)
    with monkeypatch.context() as patch, contextlib.suppress(KeyboardInterrupt):
        before_iteration(patch, expected[place][0] - 1, lambda _: signal.raise_signal(signal.SIGTERM))
        train(config)
    assert counters_of(config.out)["iteration"] == expected[place][0]
    assert evaluations_of(train(replace(config, resume=True))) == expected


def test_a_kill_during_that_evaluation_loses_no_training_and_the_resume_evaluates(tiny, monkeypatch):
    settings = {"eval_matches": 2, "decisions": 20_000}
    expected, config = evaluations_of(train(tiny("unbroken", **settings))), tiny(**settings)
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        before_iteration(patch, expected[0][0] - 1, lambda _: signal.raise_signal(signal.SIGTERM))
        patch.setattr("ohhell_training.run.monitor.evaluate", lambda *_, **__: sys.exit())
        train(config)
    assert counters_of(config.out)["iteration"] == expected[0][0]
    found = evaluations_of(train(replace(config, resume=True)))
    assert (found[0][0], found[1:]) == (expected[0][0] + 1, expected[1:])


def test_init_starts_from_other_weights_and_takes_their_shape(tiny):
    first = train(tiny("first", width=24))
    second = train(tiny(init=str(first), learning_rate=1e-12, decisions=1))
    assert read_config(second / "config.toml").width == 24
    for name, tensor in load_file(first / "weights.safetensors").items():
        np.testing.assert_allclose(load_file(second / "weights.safetensors")[name], tensor, atol=1e-8)
    shutil.rmtree(first)
    train(tiny(init=str(first), learning_rate=1e-12, decisions=1000, resume=True))
    assert counters_of(second)["decisions"] >= 1000


def test_a_run_is_not_resumed_under_an_edited_rules_file(tiny, tmp_path):
    house = tmp_path / "house.toml"
    house.write_text("num_players = 3")
    train(tiny(game=house, decisions=1))
    house.write_text("num_players = 5")
    with pytest.raises(ValueError, match="rules are no longer"):
        train(tiny(game=house, resume=True))
