"""Configs as TOML files: those that people write, and the one that a run keeps."""

import contextlib
import json
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import tomlkit

from ohhell_baselines.neural.user_network import NetworkLike, reference_to
from ohhell_baselines.neural.weights import words_for
from ohhell_env.agents.loading import agent_names
from ohhell_env.plumbing.checks import plain_name, unknown
from ohhell_env.plumbing.files import write_atomically
from ohhell_env.plumbing.settings import assignment, keys_of, read_settings, setting, typed
from ohhell_training.config import KINDS, TrainConfig, is_given, is_rules_file, split_entry

CONFIG_NAME, ABOUT_NAME = "config.toml", "run.json"  # in a run's folder


def read_config(path: str | os.PathLike[str], **settings: Any) -> TrainConfig:
    """A config from a TOML file, with settings on top. A rules file that it names is looked for beside it first.

    A file never causes the import of a network, so one that names a class needs `network` among the settings.
    """
    config = _read(path, settings)
    if config.network is not None and "network" not in settings:
        raise unnamed_network(path, config.network)
    return config


def saved_config(folder: Path) -> TrainConfig:
    """A run's own, to compare with. Its network is only a name."""
    return _read(folder / CONFIG_NAME, {})


def unnamed_network(path: str | os.PathLike[str], network: NetworkLike) -> ValueError:
    words = words_for(reference_to(network))
    return ValueError(f"{os.fspath(path)} names a network, and a file never causes an import: add --network {words}")


def _read(path: str | os.PathLike[str], settings: dict[str, Any]) -> TrainConfig:
    file, folder = read_settings(path), Path(path).parent
    try:
        if not file.values:
            raise ValueError("it holds no settings")
        values = {}
        for name, value in file.values.items():
            with setting(name):
                values[name] = _from_text(name, value)
        values = _with_games(values, lambda game: str(folder / game) if is_rules_file(game, folder) else game)
        if Path(path).name == CONFIG_NAME and (folder / ABOUT_NAME).is_file() and "game" not in settings:
            values |= _in_place_of_a_lost_file(values, folder)
        if isinstance(values.get("opponents"), dict):
            values["opponents"] = _as_spelt(values["opponents"], file.text)
        if "opponents" in settings:
            values.pop("opponent_weights", None)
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
        if not is_rules_file(game):
            return game
        return copies.setdefault(game, (f"rules-{len(copies) + 1}.toml", Path(game).read_bytes()))[0]

    values = _with_games(_values_of(config), copied)
    values["opponents"] = [in_full(opponent) for opponent in config.opponents]
    values |= {name: in_full(values[name]) for name in ("init", "imitate") if name in values}
    if copies and not (folder / CONFIG_NAME).exists():  # marks the folder as a run's, should a kill come next
        write_atomically(folder / CONFIG_NAME, as_toml(config).encode(), durable=True)
    for name, content in copies.values():
        write_atomically(folder / name, content, durable=True)
    write_atomically(folder / CONFIG_NAME, tomlkit.dumps(values).encode(), durable=True)


def in_full(agent: str) -> str:
    """An agent's name as it is, or its path from the root. The same goes for the agents in a variation."""
    if plain_name(agent).startswith("variation:"):
        return re.sub(r"([:,]\s*(?:of|bids)\s*=\s*)([^,]*[^,\s])", lambda part: part[1] + in_full(part[2]), agent)
    is_name = plain_name(agent) in ("self", "past", *agent_names())
    path = re.split(r":(?=[\w\s-]{1,80}=)|(?<=\.py):", agent)[0]  # without its options, or the name in a file
    return agent if is_name or not os.path.exists(path) else os.path.abspath(path) + agent[len(path) :]


def about_run(folder: Path) -> dict[str, Any]:
    """What a run noted beside its config, such as its tables with every option. A kill may have come before that."""
    if not (folder / ABOUT_NAME).exists():
        return {}
    try:
        about = json.loads((folder / ABOUT_NAME).read_bytes())
        return {**about, "rules": [dict(table) for table in about["rules"]]}
    except (ValueError, TypeError, KeyError):
        raise ValueError(f"{folder / ABOUT_NAME} is damaged: remove it, and it is written again") from None


def _values_of(config: TrainConfig) -> dict[str, Any]:
    values = {name: value for name, value in vars(config).items() if value is not None and is_given(value)}
    if config.network is not None:
        values["network"] = words_for(reference_to(config.network))
    return {name: value for name, value in values.items() if name not in ("out", "resume")}


def _from_text(name: str, value: Any) -> Any:
    """Reads a number or a switch in quotes, and `rule` as a table of options."""
    if name not in KINDS:
        raise unknown("setting", name, KINDS)
    if name == "rule" and isinstance(value, dict):
        return [assignment(option, each) for option, each in value.items()]
    if name == "opponents" and isinstance(value, dict):
        return {agent: _number(weight) for agent, weight in value.items()}
    if name == "opponent_weights" and isinstance(value, list):
        return [_number(weight) for weight in value]
    if KINDS[name] in (str, tuple):
        return value.strip() if isinstance(value, str) else value
    value = _number(value)
    return int(value) if KINDS[name] is int and isinstance(value, float) and value.is_integer() else value


def _number(value: Any) -> Any:
    value = typed(value)
    with contextlib.suppress(ValueError):
        return float(value) if isinstance(value, str) else value
    return value


def _as_spelt(table: dict[str, Any], text: str) -> dict[str, Any]:
    """Keys are read in lower case and with `_` for `-`, which would spoil those that are paths."""
    keys = (match[1] or match[2] for match in re.finditer(r"""["']([^"'\n]{1,999})["'] *=|([\w-]{1,99}) *=""", text))
    spellings = {plain_name(key): key for key in keys}
    return {spellings.get(key, key): value for key, value in table.items()}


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
    options = {name: value for name, value in about_run(folder)["rules"][0].items() if value is not None}
    return {
        "game": options.pop("preset"),
        "rule": [assignment(*pair) for pair in options.items() if pair[0] != "episode"],
    }
