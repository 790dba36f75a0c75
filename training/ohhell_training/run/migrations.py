"""Lets a run that an earlier release began be resumed by this one."""

import warnings
from dataclasses import replace

import numpy as np

from ohhell_baselines.neural.tensors import Tensors
from ohhell_training.config import TrainConfig
from ohhell_training.network import Network
from ohhell_training.run.learner import Learner

_FORMER_DEFAULTS: dict[str, tuple[float, ...]] = {
    "num_rounds": (1024, 4096),
    "num_minibatches": (12,),
    "clip_coef": (0.2,),
    "learning_rate": (4e-3,),
}


def with_former_defaults(config: TrainConfig, saved: TrainConfig) -> TrainConfig:
    """A command that left a setting to its default still resumes its run after that default has changed."""
    kept = {
        name: getattr(saved, name)
        for name, former in _FORMER_DEFAULTS.items()
        if getattr(saved, name) in former and getattr(config, name) == getattr(TrainConfig, name)
    }
    for name, value in kept.items():
        warnings.warn(f"this run goes on with {name} {value}, as it began, and not {vars(config)[name]}", stacklevel=1)
    return replace(config, **kept)


def in_newest_format(tensors: Tensors, fresh: Learner) -> Tensors:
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
