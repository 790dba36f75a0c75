"""Looks into training runs, and steps into them."""

from pathlib import Path

from safetensors.numpy import load_file

from ohhell_baselines.neural.tensors import read_tensors
from ohhell_training.run.folder import CHECKPOINT_VERSION
from ohhell_training.run.learner import Learner


def weights_of(run):
    return {name: tensor.tobytes() for name, tensor in load_file(Path(run) / "weights.safetensors").items()}


def counters_of(run):
    return read_tensors(Path(run) / "checkpoint.safetensors", "checkpoint", CHECKPOINT_VERSION)[0]["counters"]


def before_iteration(monkeypatch, number, act):
    iterate = Learner.iterate

    def wrapped(learner):
        if learner.counters.iteration == number:
            act(learner)
        return iterate(learner)

    monkeypatch.setattr(Learner, "iterate", wrapped)
