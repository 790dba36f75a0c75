"""A run's checkpoint: writing today's format, and reading every one."""

import contextlib
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open

from ohhell_baselines.neural.tensors import Tensors, read_tensors, write_tensors
from ohhell_baselines.neural.weights_file import FILE_NAME, describe_encoding, stored_encoding
from ohhell_env.plumbing.refusals import BadValueError
from ohhell_training.network import Network
from ohhell_training.run.learner import Learner
from ohhell_training.tasks import observes_standing, task_of

# Version 4 adds the episodes that are played, what the user's functions and network gave, and the state of the user's
# algorithm. Version 2 has no tells, and 1 has another optimiser.
CHECKPOINT_VERSION = 4
CHECKPOINT_NAME = "checkpoint.safetensors"

Checkpoint = tuple[dict[str, Any], Tensors]


def save_run(folder: Path, learner: Learner) -> None:
    """The checkpoint goes first, so that the weights are never ahead of it."""
    facts, tensors = learner.checkpoint()
    config = learner.config
    weights = learner.weights().with_network_note(config.network and type(learner.network), config.features)
    facts["network"] = weights.network_note and weights.network_note._asdict()
    description = {"encoding": describe_encoding(learner.tasks[0].given, config.encoding)} | facts
    write_tensors(folder / CHECKPOINT_NAME, "checkpoint", CHECKPOINT_VERSION, description, tensors)
    weights.save(folder / FILE_NAME)


def is_checkpoint(path: Path) -> bool:
    with contextlib.suppress(SafetensorError, OSError), safe_open(path, "numpy") as file:
        return bool((file.metadata() or {}).get("format") == "ohhell-checkpoint")
    return False


def read_checkpoint(folder: Path, fresh: Learner) -> Checkpoint | None:
    """None if the run has not saved yet."""
    path = folder / CHECKPOINT_NAME
    if not path.exists():
        if (folder / FILE_NAME).exists():
            raise BadValueError(f"{folder} has weights but no {CHECKPOINT_NAME}: start a new run from them with --init")
        return None
    description, tensors = read_tensors(path, "checkpoint", CHECKPOINT_VERSION)
    stored_encoding(path, description["encoding"], fresh.tasks[0].given)
    if "episodes" in description:
        return description, tensors
    # Before version 4, matches were played only for the network's own inputs and for the win.
    needs_matches = observes_standing(fresh.config) or fresh.reads_profiles
    episodes = [task_of(task.given, needs_matches=needs_matches).episodes for task in fresh.tasks]
    return description | {"episodes": episodes, "functions": {}}, _with_soap(tensors, fresh)


def _with_soap(tensors: Tensors, fresh: Learner) -> Tensors:
    """Format 1 has Muon in place of SOAP, and the query's matrix under Adam. SOAP takes over their momenta."""
    network = fresh.network
    if "soap0/step" in tensors or type(network) is not Network:
        return tensors
    under_muon = [matrix for matrix in network.hidden_matrices() if matrix is not network.query.weight]
    under_adam = [each for each in network.parameters() if not any(each is matrix for matrix in under_muon)]
    old_groups = {each: f"muon{number}" for number, each in enumerate(under_muon)}
    old_groups |= {each: f"adam{number}" for number, each in enumerate(under_adam)}

    upgraded = fresh.checkpoint()[1]
    upgraded |= {path: tensor for path, tensor in tensors.items() if not path.startswith(("muon", "adam"))}
    if "muon0/momentum" not in tensors:  # saved before the first step
        return upgraded
    for number, each in enumerate(fresh.optimizer.parts["adam"].param_groups[0]["params"]):
        for name in ("step", "exp_avg", "exp_avg_sq"):
            upgraded[f"adam{number}/{name}"] = tensors[f"{old_groups[each]}/{name}"]
    first = 0
    for group in fresh.optimizer.parts["soap"].param_groups:
        paths = [
            old_groups[each] + ("/exp_avg" if each is network.query.weight else "/momentum") for each in group["params"]
        ]
        upgraded[f"soap{first}/momentum"] = np.stack([tensors[path] for path in paths])
        first += len(paths)
    return upgraded
