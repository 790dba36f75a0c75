"""A run's folder. A run writes, replaces and deletes only the files that it has listed as its own."""

import contextlib
import itertools
import json
import platform
import warnings
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ohhell_baselines.neural.weights_file import CONFIG_NAME, FILE_NAME
from ohhell_env import __version__
from ohhell_env.plumbing.files import partial_files, write_atomically
from ohhell_env.plumbing.locks import held_alone, lease_of
from ohhell_env.plumbing.refusals import BadValueError
from ohhell_training.config import TrainConfig, rules_of, split_entry
from ohhell_training.config_files import ABOUT_NAME, about_run, config_files_of, is_rules_file, paths_in
from ohhell_training.run.checkpoint import CHECKPOINT_NAME, is_checkpoint

LOCK_NAME, SOURCE_NAME, METRICS_NAME, BOARD_NAME = "run.lock", "iterate.txt", "metrics.jsonl", "tensorboard"
CURVE_NAME, EXPLOITABILITY_NAME = "curve.png", "exploitability.png"
UNSAVED_NAME = ".next-run.partial"  # where a run starts that is to replace the one in the folder
_IN_EVERY_RUN = {ABOUT_NAME, CONFIG_NAME, CHECKPOINT_NAME, FILE_NAME, METRICS_NAME, BOARD_NAME}


def is_run(folder: Path) -> bool:
    """Any program may have a config.toml. Only a run has our run.json or our checkpoint."""
    with contextlib.suppress(ValueError):
        if about_run(folder):
            return True
    return is_checkpoint(folder / CHECKPOINT_NAME)


def _own_files(folder: Path) -> set[str]:
    if not is_run(folder):
        return set()
    # Runs of version 0.1 kept no list.
    usual = [*_IN_EVERY_RUN, CURVE_NAME, EXPLOITABILITY_NAME, *(each.name for each in folder.glob("rules-[0-9]*.toml"))]
    return set(about_run(folder).get("files", usual))


def _files_for(config: TrainConfig) -> set[str]:
    needs = {CURVE_NAME: config.eval_matches, EXPLOITABILITY_NAME: config.exploitability}
    needs[SOURCE_NAME] = config.iterate is not None
    return {*_IN_EVERY_RUN, *config_files_of(config), *(name for name, is_needed in needs.items() if is_needed)}


def _partial_files(folder: Path, names: set[str]) -> list[Path]:
    """What a run leaves if it is killed as it writes."""
    return [path for name in names for path in partial_files(folder / name)]


def check_folder(folder: Path, config: TrainConfig) -> None:
    """Refuses a folder in which this run would replace anything unasked."""
    if folder.exists() and not folder.is_dir():
        raise BadValueError(f"{folder} is a file, and a run needs a folder")
    own, wanted = _own_files(folder), _files_for(config)
    present = {path.name for path in {*folder.glob("*")} - {*_partial_files(folder, wanted)}}
    present -= {LOCK_NAME, lease_of(folder / LOCK_NAME).name, UNSAVED_NAME}
    if strangers := sorted((present - own) & wanted):
        raise BadValueError(
            f"{folder} holds {', '.join(strangers)}, which this run did not make and would replace: "
            "move them, or name another folder with --out"
        )
    can_resume = bool(own) and (CONFIG_NAME in present or not present & {CHECKPOINT_NAME, FILE_NAME})
    if present and not config.overwrite and not (config.resume and can_resume):
        advice = "add --resume to go on with its run, " if can_resume else ""
        effect = "delete its run" if own else "train beside its files"
        raise BadValueError(f"{folder} is not empty: {advice}add --overwrite to {effect}, or name another with --out")
    if config.overwrite and own:
        games = filter(is_rules_file, [config.game, *(split_entry(entry)[0] for entry in config.mix)])
        doomed = {folder.resolve(), *(folder.resolve() / name for name in own)}
        for source in (*games, *config.opponents, *config.partner, *filter(None, [config.init])):
            if any(Path(path).resolve() in doomed for path in paths_in(source)):
                raise BadValueError(f"--overwrite would delete {source}, which this run needs: name another --out")


def locked(folder: Path) -> contextlib.AbstractContextManager[None]:
    return held_alone(folder / LOCK_NAME, f"{folder} is in use by another trainer")


@contextlib.contextmanager
def claimed_folder(config: TrainConfig) -> Iterator[Path]:
    """The run's folder, which no other trainer may use meanwhile."""
    folder = _new_folder() if config.out is None else Path(config.out)
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder):
        check_folder(folder, config)  # again, since another trainer may have come and gone
        yield folder


def _new_folder() -> Path:
    for number in itertools.count(1):
        with contextlib.suppress(FileExistsError):  # one step, so that runs which start together get one each
            (folder := Path("runs") / f"run-{number}").mkdir(parents=True)
            break
        if not folder.parent.is_dir():
            raise BadValueError(f"{folder.parent} is a file: name the run's folder with --out")
    return folder


def record_settings(folder: Path, config: TrainConfig, source: str | None) -> None:
    """run.json goes first: it marks the folder as a run's, and lists the files before they are made."""
    names = _own_files(folder) | _files_for(config)
    for leftover in _partial_files(folder, names):
        leftover.unlink()
    versions = {"ohhell-env": __version__, "python": platform.python_version()}
    about: dict[str, Any] = {
        "seed": config.seed,
        "versions": versions | {package: version(package) for package in ("torch", "numpy", "numba")},
        "rules": [rules.to_dict() for rules in rules_of(config)],
        "has_own_iterate": config.iterate is not None,
        "files": sorted(names),
    }
    files = {ABOUT_NAME: json.dumps(about, indent=1).encode()} | ({SOURCE_NAME: source.encode()} if source else {})
    for name, content in (files | config_files_of(config)).items():
        write_atomically(folder / name, content, durable=True)


def discard_run(folder: Path) -> None:
    """Deletes a run's own files. run.json goes last, so that a kill leaves none that seem a stranger's."""
    own = _own_files(folder)
    if BOARD_NAME in own:
        for events in folder.glob(f"{BOARD_NAME}/events.out.tfevents.*"):
            events.unlink()
        with contextlib.suppress(OSError):  # it is not there, or holds files of the user's
            (folder / BOARD_NAME).rmdir()
    for path in sorted(folder.iterdir(), key=lambda path: path.name == ABOUT_NAME):
        if path.name in own - {BOARD_NAME}:
            path.unlink()


@contextlib.contextmanager
def skipped_if_held() -> Iterator[None]:
    """Windows cannot replace a file that another program has open. A later write makes up for this one."""
    try:
        yield
    except PermissionError as error:
        warnings.warn(f"{error.filename} is out of date: {error.strerror}. Is it open elsewhere?", stacklevel=1)
