"""Looks into training runs, and steps into them."""

from pathlib import Path

import torch
from safetensors.numpy import load_file

import ohhell_env as oh
from ohhell_baselines.neural.tensors import read_tensors
from ohhell_training.ppo import collect
from ohhell_training.run.checkpoint import CHECKPOINT_VERSION
from ohhell_training.run.learner import Learner
from ohhell_training.run.start import starting_point
from ohhell_training.run.workers import Worker

ALONE = Worker(rank=0, world_size=1, device=torch.device("cpu"))


def learner_for(config, worker=ALONE):
    config, tasks, start = starting_point(config)
    return Learner(config, tasks, worker, start)


def play(learner, num_rounds):
    tables, noise = learner.deal(num_rounds)
    return collect(learner.policy(), tables, learner.config.gae_lambda, noise)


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


class Watcher(oh.Agent):
    """An opponent that notes the rounds that it is shown, by id, and the ids that it is told to forget."""

    def __init__(self):
        self.rounds_seen, self.forgotten = {}, []

    def choose(self, view):
        self.rounds_seen[view.id] = len(view.earlier_rounds)
        return view.legal_actions[0]

    def forget(self, ids):
        self.forgotten += ids.tolist()


class Careless(Watcher):
    """Its opinion is for one card, whether it holds that or not."""

    def opinion(self, view):
        return oh.Opinion(self.choose(view), "probability", {0: 1.0})
