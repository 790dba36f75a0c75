"""Configs as TOML files: those that people write, and the one that a run keeps."""

import contextlib
import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import tomlkit

from ohhell_env import PRESETS
from ohhell_env.agents.loading import agent_names
from ohhell_env.plumbing.checks import plain_name, unknown
from ohhell_env.plumbing.files import write_atomically
from ohhell_env.plumbing.settings import assignment, keys_of, read_settings, setting, typed
from ohhell_training.config import KINDS, TrainConfig, is_given, split_entry

CONFIG_NAME, ABOUT_NAME = "config.toml", "run.json"  # in a run's folder


def read_config(path: str | os.PathLike[str], **settings: Any) -> TrainConfig:
    """A config from a TOML file, with settings on top. A rules file that it names is looked for beside it first."""
    file, folder = read_settings(path), Path(path).parent
    try:
        if not file.values:
            raise ValueError("it holds no settings")
        values = {}
        for name, value in file.values.items():
            with setting(name):
                values[name] = _from_text(name, value)
        values = _with_games(values, lambda game: str(folder / game) if _is_rules_file(game, folder) else game)
        if Path(path).name == CONFIG_NAME and (folder / ABOUT_NAME).is_file():
            values |= _in_place_of_a_lost_file(values, folder)
        return TrainConfig(**(values | settings))
    except (ValueError, TypeError) as error:
        raise (error if settings.keys() & keys_of(error)[:1] else file.blame(error)) from None


def as_toml(config: TrainConfig) -> str:
    """Everything but where the run lies, so that the file can start another."""
    return tomlkit.dumps(_values_of(config))


def save_config(config: TrainConfig, folder: Path) -> None:
    """So that it reads the same from any working folder: with copies of its rules files, and other paths in full."""
    copies: dict[str, tuple[str, bytes]] = {}

    def copied(game: str) -> str:
        if not _is_rules_file(game):
            return game
        return copies.setdefault(game, (f"rules-{len(copies) + 1}.toml", Path(game).read_bytes()))[0]

    values = _with_games(_values_of(config), copied)
    values["opponents"] = [in_full(opponent) for opponent in config.opponents]
    if config.init is not None:
        values["init"] = in_full(config.init)
    if copies and not (folder / CONFIG_NAME).exists():  # marks the folder as a run's, should a kill come next
        write_atomically(folder / CONFIG_NAME, as_toml(config).encode(), durable=True)
    for name, content in copies.values():
        write_atomically(folder / name, content, durable=True)
    write_atomically(folder / CONFIG_NAME, tomlkit.dumps(values).encode(), durable=True)


def in_full(agent: str) -> str:
    """An agent's name as it is, or its path from the root."""
    is_name = plain_name(agent) in ("self", "past", *agent_names())
    return agent if is_name or not os.path.exists(agent.partition(":")[0]) else os.path.abspath(agent)


def stored_rules(folder: Path) -> list[dict[str, Any]]:
    """A run's tables, with every option."""
    try:
        return [dict(table) for table in json.loads((folder / ABOUT_NAME).read_bytes())["rules"]]
    except (ValueError, TypeError, KeyError):
        raise ValueError(f"{folder / ABOUT_NAME} is damaged: remove it, and it is written again") from None


def _values_of(config: TrainConfig) -> dict[str, Any]:
    values = {name: value for name, value in vars(config).items() if value is not None and is_given(value)}
    return {name: value for name, value in values.items() if name not in ("out", "resume")}


def _from_text(name: str, value: Any) -> Any:
    """Reads a number or a switch in quotes, and `rule` as a table of options."""
    if name not in KINDS:
        raise unknown("setting", name, KINDS)
    if name == "rule" and isinstance(value, dict):
        return [assignment(option, each) for option, each in value.items()]
    if KINDS[name] in (str, tuple):
        return value.strip() if isinstance(value, str) else value
    value = typed(value)
    if isinstance(value, str):
        with contextlib.suppress(ValueError):
            value = float(value)
    return int(value) if KINDS[name] is int and isinstance(value, float) and value.is_integer() else value


def _is_rules_file(game: str, folder: Path = Path()) -> bool:
    return plain_name(game) not in PRESETS and os.path.isfile(folder / game)


def _with_games(values: dict[str, Any], change: Callable[[str], str]) -> dict[str, Any]:
    """Changes `game`, and the game of each entry of `mix`. What is not text is left for `TrainConfig` to refuse."""

    def changed(entry: Any) -> Any:
        if isinstance(entry, list | tuple):
            return [changed(each) for each in entry]
        if not isinstance(entry, str):
            return entry
        game, *own = split_entry(entry)
        return " ".join([change(game), *own])

    games = {"game": change(values["game"])} if isinstance(values.get("game"), str) else {}
    return values | games | ({"mix": changed(values["mix"])} if "mix" in values else {})


def _in_place_of_a_lost_file(values: dict[str, Any], folder: Path) -> dict[str, Any]:
    """A run of release 0.1 kept no copy of its rules file, but it kept the options."""
    game = str(values.get("game"))
    if values.get("mix") or not game.lower().endswith(".toml") or os.path.exists(game):
        return {}
    options = {name: value for name, value in stored_rules(folder)[0].items() if value is not None}
    return {
        "game": options.pop("preset"),
        "rule": [assignment(*pair) for pair in options.items() if pair[0] != "episode"],
    }
