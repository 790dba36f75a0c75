"""Runs that torchrun spreads over several processes."""

import json
import os
import socket
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file

from ohhell_baselines.neural.user_network import as_tensors
from ohhell_training import train
from ohhell_training.run import workers
from pages import ROOT
from runs import ALONE, counters_of, weights_of

# Notes each process's first deal and last weights. The second process is told to stop, if STOP_AT says when.
SPY = """
import json, os, pathlib, signal, sys
from ohhell_cli import main
from ohhell_training.run.learner import Learner

def spy(learner, iterate=Learner.iterate):
    if learner.worker.rank == 1 and str(learner.counters.iteration) == os.environ.get("STOP_AT"):
        signal.raise_signal(signal.SIGTERM)
    result, ((batch, _), *_) = iterate(learner), learner.deal(8)[0]
    weights = {name: each.tolist() for name, each in learner.network.state_dict().items()}
    with open(f"rank{learner.worker.rank}.json", "w") as file:
        json.dump({"games": batch.hands().tolist(), "weights": weights}, file)
    return result

Learner.iterate = spy
status = main(["train", *sys.argv[1:]])
pathlib.Path(f"status{os.environ['RANK']}").write_text(str(status))
threads = [name.read_text() for name in pathlib.Path("/proc/self/task").glob("*/comm")]
assert not any("gloo" in name for name in threads), "a thread that outlives the run can abort the exit"
sys.exit(status)
"""
SMALL = ["--num-rounds", "16", "--num-minibatches", "2", "--decisions", "2500", "--eval-matches", "0"]


def torchrun(nodes, processes, flags_of_each, **variables):
    """Starts a node in each folder, on the loopback address. Returns their exit statuses."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "torch.distributed.run", f"--nnodes={len(nodes)}", f"--nproc-per-node={processes}"]
    command += ["--master-addr=127.0.0.1", f"--master-port={port}", "--local-addr=127.0.0.1"]
    env = os.environ | {"GLOO_SOCKET_IFNAME": socket.if_indextoname(1)} | variables
    started = []
    for rank, (node, flags) in enumerate(zip(nodes, flags_of_each, strict=True)):
        (node / "spy.py").write_text(SPY)
        started.append(subprocess.Popen([*command, f"--node-rank={rank}", "spy.py", *flags], cwd=node, env=env))
    try:
        return [process.wait(300) for process in started]
    finally:
        for process in started:
            process.terminate()


def assert_agreement(first_node, second_node, run):
    first, second = (
        json.loads((first_node / "rank0.json").read_text()),
        json.loads((second_node / "rank1.json").read_text()),
    )
    assert first["games"] != second["games"]
    assert first["weights"] == second["weights"]
    assert {name: each.tolist() for name, each in load_file(run / "weights.safetensors").items()} == first["weights"]


def test_two_processes_play_different_games_and_agree(tmp_path):
    assert torchrun([tmp_path], 2, [[*SMALL, "--tells", "--width", "8", "--out", "run"]]) == [0]
    assert_agreement(tmp_path, tmp_path, tmp_path / "run")


def test_two_nodes_with_no_folder_in_common_stop_and_resume_to_the_weights_of_an_unbroken_run(tmp_path):
    nodes = [tmp_path / "first", tmp_path / "second"]
    for node in nodes:
        node.mkdir()
        (node / "my_nets.py").write_text((ROOT / "tests" / "nets.py").read_text())
        (node / "house.toml").write_text("num_players = 3")
    network = ["--network", "my_nets:Awkward"]
    flags = [*SMALL, *network, "--game", "house.toml", "--opponents", "self", "past"]
    assert torchrun(nodes, 1, [[*flags, "--out", "unbroken"]] * 2) == [0, 0]
    assert 0 not in torchrun(nodes, 1, [[*flags, "--out", "run"]] * 2, STOP_AT="2")
    assert counters_of(nodes[0] / "run")["iteration"] == 3
    assert torchrun(nodes, 1, [["--out", "run", "--resume", *network]] * 2) == [0, 0]
    assert weights_of(nodes[0] / "run") == weights_of(nodes[0] / "unbroken")
    assert_agreement(*nodes, nodes[0] / "run")
    assert not (nodes[1] / "run").exists()


def test_every_node_of_a_resumed_run_takes_the_device_that_only_the_first_has_saved(tiny, tmp_path):
    config = train(tiny("first/run", decisions=1)) / "config.toml"
    config.write_text(config.read_text().replace('"cpu"', '"cuda"'))
    nodes = [tmp_path / "first", tmp_path / "second"]
    nodes[1].mkdir()
    torchrun(nodes, 1, [["--out", "run", "--resume"]] * 2, CUDA_VISIBLE_DEVICES="")
    # Each has asked for a GPU, and has been refused.
    assert [(node / f"status{rank}").read_text() for rank, node in enumerate(nodes)] == ["2", "2"]


@pytest.mark.parametrize(("other", "group"), [("GPU-1", "nccl"), ("GPU-0", None), (None, None)])
def test_nccl_is_chosen_only_if_every_process_has_a_gpu_of_its_own(monkeypatch, other, group):
    def gather(found, own):
        found[:] = own, other

    monkeypatch.setattr(
        workers, "distributed", SimpleNamespace(all_gather_object=gather, new_group=lambda backend: backend)
    )
    monkeypatch.setattr(workers, "_device", torch.device)
    monkeypatch.setattr(torch.cuda, "get_device_properties", lambda device: SimpleNamespace(uuid=f"GPU-{device.index}"))
    assert workers.on_device(replace(ALONE, world_size=2), "cuda:0").group == group


@pytest.mark.parametrize(
    ("device", "minutes", "is_asked"), [("cuda", None, True), ("cuda", 1, False), ("cpu", None, False)]
)
def test_a_budget_in_decisions_asks_a_gpu_for_repeatable_kernels(tiny, monkeypatch, device, minutes, is_asked):
    monkeypatch.setattr(os, "environ", {})
    with workers.equipped(replace(ALONE, device=torch.device(device)), tiny(minutes=minutes, precision="float32")):
        assert torch.are_deterministic_algorithms_enabled() == ("CUBLAS_WORKSPACE_CONFIG" in os.environ) == is_asked
    assert not torch.are_deterministic_algorithms_enabled()


@pytest.mark.parametrize(("device", "may_run_ahead"), [("cuda:0", True), ("mps", False), ("cpu", False)])
def test_only_a_copy_to_cuda_may_outlive_the_call(monkeypatch, device, may_run_ahead):
    monkeypatch.setattr(torch.Tensor, "to", lambda tensor, device, non_blocking=False: non_blocking)
    assert as_tensors(np.zeros(1), torch.device(device)) == may_run_ahead
