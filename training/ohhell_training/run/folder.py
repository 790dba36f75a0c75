"""A run's folder: claiming one, and the files that let it be resumed."""

import contextlib
import itertools
import json
import os
import platform
import re
import shutil
import warnings
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ohhell_baselines.neural.tensors import Tensors, read_tensors, write_tensors
from ohhell_baselines.neural.user_network import reference_to
from ohhell_baselines.neural.weights import FILE_NAME, describe_encoding, stored_encoding
from ohhell_env import Rules, __version__, make_rules
from ohhell_env.plumbing.checks import plain_name
from ohhell_env.plumbing.files import write_atomically
from ohhell_training.config import TrainConfig, tables_of
from ohhell_training.config_files import ABOUT_NAME, CONFIG_NAME, about_run, in_full, save_config, saved_config
from ohhell_training.run.learner import Learner
from ohhell_training.tables import tables_for

CHECKPOINT_VERSION = 3
CHECKPOINT_NAME = "checkpoint.safetensors"
LOCK_NAME, METRICS_NAME, BOARD_NAME = "run.lock", "metrics.jsonl", "tensorboard"
_PARTIAL = ".*.partial"  # from a process that was killed as it wrote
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
    "exploitability",
}

Checkpoint = tuple[dict[str, Any], Tensors]


@contextlib.contextmanager
def claimed_folder(config: TrainConfig) -> Iterator[Path]:
    """The run's folder, which no other trainer may use meanwhile. The lock dies with the process."""
    folder = _new_folder() if config.out is None else Path(config.out)
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file, and a run needs a folder")
    _check_is_free(folder, config)  # also before the lock, whose file would litter a stranger's folder
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / LOCK_NAME).acquire(timeout=0)
    except Timeout:
        raise ValueError(f"{folder} is in use by another trainer, running or suspended: stop that one first") from None
    with lock:
        _check_is_free(folder, config)
        yield folder


def _new_folder() -> Path:
    for number in itertools.count(1):
        with contextlib.suppress(FileExistsError):  # one step, so that runs which start together get one each
            (folder := Path("runs") / f"run-{number}").mkdir(parents=True)
            break
        if not folder.parent.is_dir():
            raise ValueError(f"{folder.parent} is a file: name the run's folder with --out")
    return folder


def _check_is_free(folder: Path, config: TrainConfig) -> None:
    is_run = (folder / CONFIG_NAME).exists()
    if config.resume and is_run:
        return
    if set(folder.glob("*")) - {*folder.glob(_PARTIAL), folder / LOCK_NAME}:
        advice = "add --resume to go on with it, or " if is_run else ""
        raise ValueError(f"{folder} is not empty, and a run never overwrites: {advice}name another folder with --out")


def open_run(folder: Path, config: TrainConfig, *, has_own_iterate: bool) -> Checkpoint | None:
    """Records the settings in a claimed folder, and reads its checkpoint if the run is resumed and has one."""
    checkpoint = None
    if (folder / CONFIG_NAME).exists():
        _check_same_run(folder, config)
        if about_run(folder).get("has_own_iterate") and not has_own_iterate:
            raise ValueError(f"cannot resume {folder} without its own function: call train(config, iterate=...)")
        checkpoint = _read_checkpoint(folder, config)
    elif config.resume:
        warnings.warn(f"there is no run to resume in {folder}, so a new one starts there", stacklevel=1)
    for leftover in folder.glob(_PARTIAL):
        leftover.unlink()
    save_config(config, folder)
    versions = {"ohhell-env": __version__, "python": platform.python_version()}
    versions |= {package: version(package) for package in ("torch", "numpy", "numba")}
    about = {"seed": config.seed, "versions": versions, "rules": [rules.to_dict() for rules in tables_of(config)]}
    write_atomically(folder / ABOUT_NAME, json.dumps(about | {"has_own_iterate": has_own_iterate}, indent=1).encode())
    return checkpoint


def discard_run(folder: Path) -> None:
    """For a new run that has learnt nothing, and would only stand in the way of the corrected command."""
    for pattern in (CHECKPOINT_NAME, FILE_NAME, METRICS_NAME, ABOUT_NAME, CONFIG_NAME, "rules-*.toml"):
        for path in folder.glob(pattern):
            path.unlink()
    shutil.rmtree(folder / BOARD_NAME, ignore_errors=True)


def _check_same_run(folder: Path, config: TrainConfig) -> None:
    saved = saved_config(folder)
    changes = [
        f"{name} was {before!r}, not {vars(config)[name]!r}"
        for name, before in vars(saved).items()
        if name not in (*_MAY_CHANGE, "game", "rule", "mix", "network")
        and not _means_the_same(before, vars(config)[name])
    ]
    # The file that the saved config names may have been edited since.
    tables = tuple(map(make_rules, about_run(folder).get("rules", tables_of(saved))))
    if tables != tables_of(config):
        changes.append(f"the rules are no longer those in its {ABOUT_NAME}: {_difference(tables, tables_of(config))}")
    if _class_name(saved) != _class_name(config):
        changes.append(f"network was {_class_name(saved)}, not {_class_name(config)}")
    if not changes and _as_played(saved) != _as_played(config):
        changes.append("episode is no longer as it was asked for")
    if changes:
        raise ValueError(f"cannot resume {folder}: {'; '.join(changes)}. To change these, start a new run with --init")


def _class_name(config: TrainConfig) -> str:
    """Its module may have moved."""
    return "the built-in one" if config.network is None else re.split("[:.]", reference_to(config.network))[-1]


def _as_played(config: TrainConfig) -> list[tuple[str, bool]]:
    return [(table.played.episode, table.whole_matches) for table in tables_for(config)]


def _means_the_same(before: Any, now: Any) -> bool:
    """Names may be spelt in other ways, and so may paths."""
    if isinstance(before, tuple):
        return len(before) == len(now) and all(map(_means_the_same, before, now))
    if isinstance(before, str) and isinstance(now, str):
        is_same_path = before == in_full(now) or os.path.realpath(before) == os.path.realpath(now)
        return is_same_path or plain_name(before) == plain_name(now)
    return bool(before == now)


def _difference(before: tuple[Rules, ...], now: tuple[Rules, ...]) -> str:
    for old, new in zip(map(Rules.to_dict, before), map(Rules.to_dict, now), strict=False):
        for name in old:
            if old[name] != new.get(name):
                return f"{name} was {old[name]!r}, not {new.get(name)!r}"
    return f"there were {len(before)} tables, not {len(now)}"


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
    description = {
        "encoding": describe_encoding(learner.tables[0].given, learner.config.encoding),
        "counters": counters,
    }
    write_tensors(folder / CHECKPOINT_NAME, "checkpoint", CHECKPOINT_VERSION, description, tensors)
    learner.weights().save(folder / FILE_NAME)


@contextlib.contextmanager
def skipped_if_held() -> Iterator[None]:
    """Windows cannot replace a file that another program has open. A later write makes up for this one."""
    try:
        yield
    except PermissionError as error:
        warnings.warn(f"{error.filename} is out of date: {error.strerror}. Is it open elsewhere?", stacklevel=1)
