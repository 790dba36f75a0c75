"""A run's folder: claiming one, and the files that let it be resumed."""

import itertools
import json
import platform
from dataclasses import fields
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ohhell_baselines.neural.tensors import Tensors, read_tensors, write_tensors
from ohhell_baselines.neural.weights import ENCODING, FILE_NAME, describe_encoding, stored_encoding
from ohhell_env import __version__, make_rules
from ohhell_env.plumbing.files import write_atomically
from ohhell_training.config import CONFIG_NAME, TrainConfig, as_toml, read_config, tables_of
from ohhell_training.run.learner import Learner

CHECKPOINT_VERSION = 3
CHECKPOINT_NAME = "checkpoint.safetensors"
ABOUT_NAME = "run.json"
_MAY_CHANGE = {
    "out",
    "resume",
    "minutes",
    "decisions",
    "device",
    "precision",
    "num_threads",
    "save_every",
    "eval_matches",
}

Checkpoint = tuple[dict[str, Any], Tensors]


def open_run(config: TrainConfig) -> tuple[Path, Checkpoint | None]:
    """Claims the folder, and reads its checkpoint if the run is resumed and has one."""
    numbered = (Path("runs") / f"run-{number}" for number in itertools.count(1))
    folder = Path(config.out) if config.out is not None else next(path for path in numbered if not path.exists())
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file, and a run needs a folder")
    checkpoint = None
    leftovers = list(folder.glob(".*.partial"))  # from a process that was killed as it wrote
    if config.resume and (folder / CONFIG_NAME).exists():
        _check_same_run(folder, config)
        checkpoint = _read_checkpoint(folder, config)
    elif folder.exists() and set(folder.iterdir()) - set(leftovers):
        advice = "add --resume to go on with it, or " if (folder / CONFIG_NAME).exists() else ""
        raise ValueError(f"{folder} is not empty, and a run never overwrites: {advice}name another folder with --out")
    folder.mkdir(parents=True, exist_ok=True)
    for leftover in leftovers:
        leftover.unlink()
    write_atomically(folder / CONFIG_NAME, as_toml(config).encode(), durable=True)
    versions = {"ohhell-env": __version__, "python": platform.python_version()}
    versions |= {package: version(package) for package in ("torch", "numpy", "numba")}
    about = {"seed": config.seed, "versions": versions, "rules": [rules.to_dict() for rules in tables_of(config)]}
    write_atomically(folder / ABOUT_NAME, json.dumps(about, indent=1).encode())
    return folder, checkpoint


def _check_same_run(folder: Path, config: TrainConfig) -> None:
    saved = read_config(folder / CONFIG_NAME)
    changes = [
        f"{field.name} was {getattr(saved, field.name)!r}, not {getattr(config, field.name)!r}"
        for field in fields(config)
        if field.name not in _MAY_CHANGE and getattr(saved, field.name) != getattr(config, field.name)
    ]
    if not changes and (folder / ABOUT_NAME).exists():  # a rules file may have been edited since
        stored = json.loads((folder / ABOUT_NAME).read_bytes())["rules"]
        if tuple(map(make_rules, stored)) != tables_of(config):
            changes.append(f"the rules are no longer those in its {ABOUT_NAME}")
    if changes:
        raise ValueError(f"cannot resume {folder}: {'; '.join(changes)}. To change these, start a new run with --init")


def _read_checkpoint(folder: Path, config: TrainConfig) -> Checkpoint | None:
    path = folder / CHECKPOINT_NAME
    if not path.exists():
        if (folder / FILE_NAME).exists():
            raise ValueError(f"{folder} has weights but no {CHECKPOINT_NAME}: start a new run from them with --init")
        return None
    description, tensors = read_tensors(path, "checkpoint", CHECKPOINT_VERSION)
    stored_encoding(path, description["encoding"], tables_of(config)[0])
    return description["counters"], tensors


def save_run(folder: Path, learner: Learner) -> None:
    """The checkpoint goes first, so that the weights are never ahead of it."""
    counters, tensors = learner.checkpoint()
    description = {"encoding": describe_encoding(learner.tables[0], ENCODING), "counters": counters}
    write_tensors(folder / CHECKPOINT_NAME, "checkpoint", CHECKPOINT_VERSION, description, tensors)
    learner.weights().save(folder / FILE_NAME)
