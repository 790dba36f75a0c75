"""Refuses to resume a run as anything but what it was."""

import math
import os
import re
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ohhell_baselines.neural.features_note import FeaturesNote
from ohhell_env import Rules, make_rules
from ohhell_env.agents.importing import reference_to, words_for
from ohhell_env.plumbing.refusals import BadValueError
from ohhell_training.config import OWN_CODE, POOLS, TrainConfig, rules_of, settings_of
from ohhell_training.config_files import ABOUT_NAME, about_run, in_full, saved_config
from ohhell_training.run.fingerprint import reward_note
from ohhell_training.tasks import tasks_for

_BUDGET = ("minutes", "decisions")
_HARDWARE = ("device", "precision", "num_threads")
_MAY_CHANGE = ("out", *_BUDGET, *_HARDWARE, "save_every", "eval_matches", "exploitability")


def check_same_run(folder: Path, config: TrainConfig, iterate: dict[str, str] | None) -> None:
    """`iterate` is the fingerprint of the user's own function."""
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
        if (before := _code_name(name, saved)) != (now := _code_name(name, config)):
            changes.append(f"{name} was {before}, not {now}")
    if not changes:
        changes += _changes_of_functions(about, config)
    if not changes and _as_played(saved) != _as_played(config):
        changes.append("episode is no longer as it was asked for")
    if about.get("has_own_iterate") and iterate is None:
        raise BadValueError(f"cannot resume {folder} without its own function: call train(config, iterate=...)")
    if about and iterate is not None:
        changes += _changes_of_iterate(about, iterate)
    if changes:
        raise BadValueError(
            f"cannot resume {folder}: {'; '.join(changes)}. To change these, start a new run with --init"
        )


def _changes_of_functions(about: dict[str, Any], config: TrainConfig) -> list[str]:
    """A function may have been edited, and have kept its name."""
    features, spread = FeaturesNote.of(config.features, rules_of(config)[0]), reward_note(config)
    differs = {
        "features": features and about.get("features") and not features.fits(FeaturesNote(*about["features"])),
        "reward": spread and about.get("reward") and not math.isclose(spread, about["reward"], rel_tol=1e-4),
    }
    return [f"the {name} function now gives other numbers" for name, is_changed in differs.items() if is_changed]


def _changes_of_iterate(about: dict[str, Any], now: dict[str, str]) -> list[str]:
    if not about.get("has_own_iterate"):
        return [f"iterate was the built-in one, not {now['name']}"]
    if not (before := about.get("iterate")):  # runs of version 0.1 noted nothing of the function
        warnings.warn("this run has no record of its iterate, so yours is taken to be the same", stacklevel=1)
        return []
    if before["code"] == now["code"]:
        return []
    if before["python"] == now["python"]:
        return [f"iterate is not the code that {before['name']} was"]
    advice = f'If it is the same function, remove "iterate" from {ABOUT_NAME}'
    return [f"iterate cannot be compared with the run's, which Python {before['python']} compiled. {advice}"]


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
        return "the built-in one" if name == "network" else "None"
    return re.split("[:.]", words_for(reference_to(code)))[-1]


def _as_played(config: TrainConfig) -> list[tuple[str, bool]]:
    return [(task.played.episode, task.whole_matches) for task in tasks_for(config)]


def _difference(before: Sequence[Rules], now: Sequence[Rules]) -> str:
    for old, new in zip(map(Rules.to_dict, before), map(Rules.to_dict, now), strict=False):
        for name in old:
            if old[name] != new.get(name):
                return f"{name} was {old[name]!r}, not {new.get(name)!r}"
    return f"there were {len(before)} games in the mix, not {len(now)}"
