"""Refuses to resume a run as anything but what it was."""

import math
import os
import re
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ohhell_baselines.neural.function_note import FunctionNote, Trial, features_trial, reward_trial
from ohhell_baselines.neural.weights import Weights
from ohhell_env import Rules, make_rules
from ohhell_env.agents.importing import reference_to, words_for
from ohhell_env.agents.loading import AgentSpec
from ohhell_env.plumbing.printing import printable
from ohhell_env.plumbing.refusals import BadValueError
from ohhell_training.algorithm import spelt_out
from ohhell_training.config import OWN_CODE, POOLS, TrainConfig, is_own_code, rules_of, settings_of
from ohhell_training.config_files import ABOUT_NAME, about_run, in_full, saved_config
from ohhell_training.run.source_text import difference
from ohhell_training.tasks import tasks_for

_BUDGET = ("minutes", "decisions")
_HARDWARE = ("device", "precision", "num_threads")
_MAY_CHANGE = ("out", *_BUDGET, *_HARDWARE, "save_every", "eval_matches", "exploitability")
_WHOLE_TRIALS = 8  # a longer mix shares this many among its later games, which keeps the checkpoint small


def check_same_settings(folder: Path, config: TrainConfig) -> None:
    saved, about = saved_config(folder), about_run(folder)
    changes = [
        f"{name} was {before!r}, not {getattr(config, name)!r}"
        for name, before in settings_of(saved).items()
        if name not in (*_MAY_CHANGE, "game", "rule", "mix", *OWN_CODE)
        and _meaning(name, before) != _meaning(name, getattr(config, name))
    ]
    # The file that the saved config names may have been edited since.
    mix = tuple(map(make_rules, about.get("rules") or rules_of(saved)))
    if mix != rules_of(config):
        changes.append(f"the rules are no longer those in its {ABOUT_NAME}: {_difference(mix, rules_of(config))}")
    for name in OWN_CODE:
        if name == "iterate" and saved.iterate is None and about.get("has_own_iterate"):  # as configs once left it out
            if config.iterate is None:
                raise BadValueError(f"cannot resume {folder} without its own function: name it with --iterate")
        elif (before := _code_name(name, saved)) != (now := _code_name(name, config)):
            changes.append(f"{name} was {before}, not {now}")
    if not changes and _as_played(saved) != _as_played(config):
        changes.append("episode is no longer as it was asked for")
    _refuse(folder, changes)


def trials_of(config: TrainConfig, tables: Sequence[Rules]) -> dict[str, Trial]:
    """For those of the features and the reward that are the user's own. After a mix's first game, as "reward 2"."""
    trials, stride = {}, math.ceil((len(tables) - 1) / _WHOLE_TRIALS)
    for name, trial_of in {"features": features_trial, "reward": reward_trial}.items():
        if is_own_code(name, function := getattr(config, name)):
            trials[name] = trial_of(function, tables[0])
            for number, rules in enumerate(tables[1:], start=2):
                trials[f"{name} {number}"] = trial_of(function, rules).thinned(stride)
    return trials


def check_same_functions(folder: Path, config: TrainConfig, notes: dict[str, Any]) -> None:
    """A function may have been edited, and have kept its name."""
    changes, unchecked = dict[str, str](), dict[str, None]()
    for key, trial in trials_of(config, rules_of(config)).items():
        name, _, number = key.partition(" ")
        if key not in notes:
            unchecked[name] = None
        elif name not in changes and (change := FunctionNote.read(notes[key]).difference(trial)):
            changes[name] = f"the {name} function now gives {change}" + (number and f" in game {number} of mix")
    _refuse(folder, [*changes.values()])
    for name in unchecked:
        _say_unchecked(folder, f"the outputs of its {name} function")


def check_same_network(folder: Path, config: TrainConfig, weights: Weights, note: dict[str, Any] | None) -> None:
    """`weights` and `note` are the checkpoint's."""
    if config.network is None:
        return
    if note is None:
        _say_unchecked(folder, "the outputs of its network")
    elif FunctionNote.read(note).difference(
        weights.network_trial(weights.user_network(config.network), config.features)
    ):
        _refuse(folder, ["the network's class now gives other numbers from the same weights"])


def check_same_source(path: Path, source: str) -> None:
    """`path` has the text of the run's own algorithm."""
    if not path.exists():
        _say_unchecked(path.parent, "the text of its iterate")
    elif change := difference(path.read_text("utf-8", "replace"), source):
        lines = "\n".join(map(printable, change.split("\n")))
        raise BadValueError(
            f"cannot resume {path.parent}: iterate is not the code that trained it. To change it, start a new run with "
            f"--init. If it still does the same, delete {path}\n{lines}"
        )


def _say_unchecked(folder: Path, record: str) -> None:
    warnings.warn(f"{folder} has not kept {record}, so yours is taken unchecked, and kept from now on", stacklevel=1)


def _refuse(folder: Path, changes: list[str]) -> None:
    if changes:
        raise BadValueError(
            f"cannot resume {folder}: {'; '.join(changes)}. To change these, start a new run with --init"
        )


def _meaning(name: str, value: Any) -> Any:
    """An agent's name may be spelt in other ways, and so may its path."""
    if name in POOLS:
        return [_meaning("imitate", opponent) for opponent in value]
    if name not in ("init", "imitate") or value is None:
        return value
    return os.path.realpath(in_full(value))  # also for the weights of `init`, which may be gone


def _code_name(name: str, config: TrainConfig) -> str:
    """Its module may have moved."""
    if (code := getattr(config, name)) is None:
        return "the built-in one" if name in ("network", "iterate") else "None"
    if name == "iterate":
        words, settings = AgentSpec.parse(spelt_out(code), may_be_path=False)
        return str(AgentSpec(re.split("[:.]", words)[-1], settings))
    return re.split("[:.]", words_for(reference_to(code)))[-1]


def _as_played(config: TrainConfig) -> list[tuple[str, bool]]:
    return [task.episodes for task in tasks_for(config)]


def _difference(before: Sequence[Rules], now: Sequence[Rules]) -> str:
    for old, new in zip(map(Rules.to_dict, before), map(Rules.to_dict, now), strict=False):
        for name in old:
            if old[name] != new.get(name):
                return f"{name} was {old[name]!r}, not {new.get(name)!r}"
    return f"there were {len(before)} games in the mix, not {len(now)}"
