"""`ohhell train`"""

import os
from pathlib import Path
from typing import Annotated, Any

import oslex

import ohhell_training
from ohhell_cli.terminal.arguments import Flag, FlagsOf
from ohhell_env.agents.loading import AgentSpec
from ohhell_training import TrainConfig
from ohhell_training.config import split_entry
from ohhell_training.config_files import saved_config, with_flags

_COMMON = {
    "out": "FOLDER",
    "resume": None,
    "overwrite": None,
    "minutes": None,
    "decisions": None,
    "seed": None,
    "game": "PRESET|FILE",
    "rule": "KEY=VALUE",
    "reward": "score|margin|win|MODULE:FUNCTION",
    "features": "MODULE:FUNCTION",
    "opponents": "AGENT",
    "init": "WEIGHTS",
    "network": "MODULE:CLASS",
    "device": "DEVICE",
}


def train(
    config: Annotated[Path | None, Flag("FILE")] = None, **flags: Annotated[Any, FlagsOf(TrainConfig, _COMMON)]
) -> None:
    """Train an agent with PPO. The run is saved in a folder, which other commands accept as an agent.

    Args:
        config: A TOML file of these settings. Flags override it.
    """
    settings = TrainConfig(**flags) if config is None else with_flags(config, flags)
    folder = ohhell_training.train(settings)
    if os.environ.get("RANK", "0") == "0":
        code = {name: getattr(settings, name) for name in ("network", "features") if getattr(settings, name)}
        agent = str(AgentSpec(str(folder), code))
        game = _game_flags(saved_config(folder) if settings.resume or not isinstance(settings.game, str) else settings)
        print(f"Trained. To measure it: {oslex.join(['ohhell', 'evaluate', agent, *game])}")


def _game_flags(config: TrainConfig) -> list[str]:
    """The run's first game, as other commands take it."""
    game, *own = split_entry(config.mix[0]) if config.mix else [config.game]
    rules = [part for rule in (*config.rule, *own) for part in ("--rule", rule)]
    return rules if game == "oh_hell" else ["--game", game, *rules]
