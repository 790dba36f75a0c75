"""`ohhell train`"""

import argparse
import os
import shlex
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import tyro

import ohhell_training
from ohhell_cli.terminal.arguments import parsed
from ohhell_training import TrainConfig, read_config
from ohhell_training.config import split_entry
from ohhell_training.config_files import CONFIG_NAME


def _defaults(flags: list[str]) -> TrainConfig:
    """What the flags go on top of: a config file, or else the saved config of a run that is resumed."""
    early = argparse.ArgumentParser("ohhell train", add_help=False, allow_abbrev=False)
    for flag in ("--config", "--out", "--minutes", "--decisions", "--network"):
        early.add_argument(flag)
    early.add_argument("--opponents", nargs="*")
    early.add_argument("--resume", action="store_true")
    given, _ = early.parse_known_args(flags)
    # Only a flag may cause the import of a network, and the file's weights are not for other opponents.
    named = {name: value for name in ("network", "opponents") if (value := getattr(given, name))}
    if given.config is not None:
        config = read_config(given.config, **named)
    elif given.resume and given.out and (Path(given.out) / CONFIG_NAME).exists():
        config = read_config(Path(given.out) / CONFIG_NAME, **named)
    else:
        return TrainConfig()
    # A budget among the flags replaces the file's, whichever unit that was in.
    return replace(config, minutes=None, decisions=None) if given.minutes or given.decisions else config


def _table_flags(config: TrainConfig) -> list[str]:
    """The run's first table, as other commands take it."""
    game, *own = split_entry(config.mix[0]) if config.mix else [config.game]
    rules = [part for rule in (*config.rule, *own) for part in ("--rule", rule)]
    return rules if game == "oh_hell" else ["--game", game, *rules]


def run(flags: list[str]) -> None:
    defaults = _defaults(flags)

    def train(settings: Annotated[TrainConfig, tyro.conf.arg(name="")] = defaults, config: Path | None = None) -> None:
        """Trains a player with PPO.

        Args:
            config: A TOML file of these settings. Flags go on top of it.
        """
        last_of_each = reversed(dict.fromkeys(reversed(settings.rule)))  # a resumed run's rules may be typed again
        settings = replace(settings, rule=tuple(last_of_each))
        folder = ohhell_training.train(settings)
        if os.environ.get("RANK", "0") == "0":
            agent = f"{folder}:network={settings.network}" if settings.network else str(folder)
            print(f"Trained. To measure it: {shlex.join(['ohhell', 'evaluate', agent, *_table_flags(settings)])}")

    parsed(train, flags, "ohhell train")()
