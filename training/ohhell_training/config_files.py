"""Configs as TOML files: those that people write, and the one that a run keeps."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import oslex
import tomlkit

from ohhell_baselines.neural.cards import CARDS_ENCODING
from ohhell_baselines.neural.weights_file import CONFIG_NAME
from ohhell_env import PRESETS, Rules
from ohhell_env.agents.importing import reference_to, words_for
from ohhell_env.agents.loading import AgentSpec, agent_names, names_code
from ohhell_env.core.rules import given_options
from ohhell_env.plumbing.checks import plain_name
from ohhell_env.plumbing.printing import printable
from ohhell_env.plumbing.refusals import BadValueError
from ohhell_env.plumbing.settings import assignment, setting, settings_in
from ohhell_training.algorithm import spelt_out
from ohhell_training.config import (
    OWN_CODE,
    OWN_NETWORKS,
    POOLS,
    TrainConfig,
    checked,
    is_own_code,
    settings_of,
    split_entry,
)

ABOUT_NAME = "run.json"  # in a run's folder
_NOT_SAVED = ("out", "resume", "overwrite")  # so that a run's config can start another
_PATH_OPTIONS = ("of", "bids", "weights")  # the options of our agents that may name a run

Settings = dict[str, Any]


def read_config(path: str | os.PathLike[str], **settings: Any) -> TrainConfig:
    """Reads a `TrainConfig` from a TOML file.

    Reading a file never imports. A file that names Python code, as its `network` or `opponents` may, is refused
    unless that setting is given here again.

    Args:
        path: The file. A rules file that it names is looked for beside it first.
        **settings: Settings of `TrainConfig`, which replace those of the file.
    """
    given = checked(settings)
    with settings_in(path, overridden=given) as table:
        return _merged(_values_in(table, Path(path)), given)


def with_flags(path: Path, flags: Settings) -> TrainConfig:
    """As `read_config`, but rules add to the file's, and a budget replaces the file's in whichever unit that was."""
    given = checked(flags)
    with settings_in(path, overridden=given) as table:
        values = _values_in(table, path)
        if given.get("minutes") or given.get("decisions"):
            values |= {"minutes": None, "decisions": None}
        if "rule" in given:  # a resumed run's rules may be typed again
            given["rule"] = (*(each for each in values.get("rule", ()) if each not in given["rule"]), *given["rule"])
        return _merged(values, given)


def saved_config(folder: Path) -> TrainConfig:
    """A run's own, to compare with. It may name code, so it must never be trained with."""
    with settings_in(folder / CONFIG_NAME) as table:
        values = _values_in(table, folder / CONFIG_NAME)
        values.setdefault("encoding", CARDS_ENCODING)  # the first runs had no other
        values |= {"out": folder, "resume": True}
        return TrainConfig(**values)


def _values_in(table: Settings, path: Path) -> Settings:
    values = checked({name: value.strip() if isinstance(value, str) else value for name, value in table.items()})
    if values.get("overwrite"):
        with setting("overwrite"):
            raise BadValueError("a file never deletes a run: give --overwrite on the command line")
    folder = path.parent
    values = _with_games(values, lambda game: str(folder / game) if is_rules_file(game, folder) else game)
    if path.name != CONFIG_NAME:
        return values
    if values.get("reward", "win") != "win":  # a run always names its reward, and older ones kept an unused share
        values.pop("margin_share", None)
    return values | _in_place_of_a_lost_file(values, folder)


def _merged(values: Settings, given: Settings) -> TrainConfig:
    _check_names_no_code({name: value for name, value in values.items() if name not in given})
    for name, weights in POOLS.items():
        if name in given and list(map(in_full, given[name])) != [*map(in_full, values.get(name, ()))]:
            values.pop(weights, None)  # they were for other agents
    if values.get("reward") == "win" != given.get("reward", "win"):
        values.pop("margin_share", None)  # it was for the file's reward
    values |= given
    if imitated := values.get("imitate"):  # the file and the flags may spell its path in two ways
        spellings = {in_full(opponent): opponent for opponent in values.get("opponents", ())}
        values["imitate"] = spellings.get(in_full(imitated), imitated)
    return TrainConfig(**values)


def _check_names_no_code(values: Settings) -> None:
    words = []
    for name in POOLS:
        if any(map(names_code, values.get(name, ()))):
            words += [f"--{name}", *values[name]]
    for name in OWN_CODE:
        if is_own_code(name, values.get(name)):
            words += [f"--{name}", values[name]]
    if words:
        with setting(words[0].removeprefix("--")):
            advice = f"If you trust it, name it yourself: add {printable(oslex.join(words))}"
            raise BadValueError(f"it names code or a service, and a file never causes an import or a call. {advice}")


def config_files_of(config: TrainConfig) -> dict[str, bytes]:
    """By name, copies of a run's rules files and then its config, which reads the same from any working folder."""
    copies: dict[str | Rules, str] = {}

    def copied(game: str | Rules) -> str | Rules:
        is_copied = isinstance(game, Rules) or is_rules_file(game)
        return copies.setdefault(game, f"rules-{len(copies) + 1}.toml") if is_copied else game

    kept = {name: value for name, value in settings_of(config).items() if name not in _NOT_SAVED and value is not None}
    values = _with_games(kept, copied)
    values |= {name: _words_for(name, values[name]) for name in OWN_CODE if is_own_code(name, values.get(name))}
    values |= {name: list(map(in_full, values[name])) for name in POOLS}
    values |= {name: in_full(values[name]) for name in ("init", "imitate") if name in values}
    files = {name: _rules_file_of(game) for game, name in copies.items()}
    return files | {CONFIG_NAME: tomlkit.dumps(values).encode()}


def _words_for(name: str, code: Any) -> str:
    return spelt_out(code) if name == "iterate" else words_for(reference_to(code))


def _rules_file_of(game: str | Rules) -> bytes:
    """Only the options that were given are written, because the others follow `rule`."""
    if isinstance(game, str):
        return Path(game).read_bytes()
    table = game.to_dict()
    given = {name: each if isinstance(each, int) else table[name] for name, each in given_options(game).items()}
    return tomlkit.dumps(
        {"preset": game.preset} | {key: each for key, each in given.items() if each is not None}
    ).encode()


def is_rules_file(game: str | Rules, folder: Path = Path()) -> bool:
    return isinstance(game, str) and plain_name(game) not in PRESETS and os.path.isfile(folder / game)


def in_full(agent: Any) -> str:
    """One spelling for an agent: our names in their plain form, and paths from the root, in its options too."""
    if not isinstance(agent, str):
        return words_for(reference_to(agent))
    source, options = AgentSpec.parse(agent)
    file = source.rpartition(":")[0] if ".py:" in source else source
    if plain_name(source) in (*OWN_NETWORKS, *agent_names()):
        source = plain_name(source)
    elif os.path.exists(file):
        source = os.path.abspath(file) + source.removeprefix(file)
    paths = {key: in_full(value) for key, value in options.items() if plain_name(key) in _PATH_OPTIONS}
    return str(AgentSpec(source, options | paths))


def paths_in(agent: Any) -> list[str]:
    """The files and folders that an agent is read from."""
    source, options = AgentSpec.parse(in_full(agent))
    inner = [path for key, value in options.items() if plain_name(key) in _PATH_OPTIONS for path in paths_in(value)]
    return [source, *inner] if os.path.isabs(source) else inner


def about_run(folder: Path) -> dict[str, Any]:
    """What a run noted beside its config, such as its rules with every option. A run may lack the file."""
    if not (folder / ABOUT_NAME).exists():
        return {}
    try:
        about = json.loads((folder / ABOUT_NAME).read_bytes())
        return {**about, "rules": [dict(each) for each in about["rules"]], "release": about["versions"]["ohhell-env"]}
    except (ValueError, TypeError, KeyError):
        raise BadValueError(f"{folder / ABOUT_NAME} is damaged: remove it, and it is written again") from None


def _with_games(values: Settings, change: Callable[[Any], Any]) -> Settings:
    """Changes `game`, and the game of each entry of `mix`."""
    changed = dict(values)
    if "game" in values:
        changed["game"] = change(values["game"])
    if "mix" in values:
        changed["mix"] = [" ".join([change(game), *own]) for game, *own in map(split_entry, values["mix"])]
    return changed


def _in_place_of_a_lost_file(values: Settings, folder: Path) -> Settings:
    """The first runs kept no copy of their rules file, but they kept its options."""
    game = values.get("game", "")
    if values.get("mix") or not str(game).lower().endswith(".toml") or os.path.exists(game) or not about_run(folder):
        return {}
    options = {name: value for name, value in about_run(folder)["rules"][0].items() if value is not None}
    preset = options.pop("preset")
    return {"game": preset, "rule": [assignment(*pair) for pair in options.items() if pair[0] != "episode"]}
