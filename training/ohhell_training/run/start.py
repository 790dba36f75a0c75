"""Where a run starts from, and the settings that follow from that."""

import warnings
from dataclasses import replace
from pathlib import Path

from ohhell_baselines.neural.agent import shipped_weights
from ohhell_baselines.neural.weights import Weights
from ohhell_env.plumbing.checks import plain_name
from ohhell_training.config import TrainConfig, is_given, tables_of
from ohhell_training.config_files import CONFIG_NAME, read_config
from ohhell_training.run.folder import CHECKPOINT_NAME
from ohhell_training.run.migrations import with_former_defaults

_SIZES = ("width", "depth")


def starting_point(config: TrainConfig) -> tuple[TrainConfig, Weights | None]:
    """The weights that `init` names, and the config with its network's shape. A checkpoint no longer needs them."""
    folder = Path(config.out or "")
    if config.mix and config.game != TrainConfig.game:
        warnings.warn(f"game {config.game!r} is not used, because mix names the tables", stacklevel=1)
    if config.resume and (folder / CONFIG_NAME).exists():
        saved = read_config(folder / CONFIG_NAME)
        config = with_former_defaults(config, saved)
        if config.init is not None and (folder / CHECKPOINT_NAME).exists():
            return _shaped_like(saved, str(folder), config, may_grow=False), None
    if config.init is None:
        return replace(config, width=int(config.width), depth=int(config.depth)), None
    rules = tables_of(config)[0]
    start = shipped_weights(rules) if plain_name(config.init) == "neural" else Weights.load(config.init, rules)
    if config.grow and (config.width < start.width or config.depth < start.depth):
        raise ValueError(
            f"grow cannot shrink a network: {config.init} has width {start.width} and depth {start.depth}, "
            f"and this run has width {config.width} and depth {config.depth}"
        )
    return _shaped_like(start, config.init, config, may_grow=True), start


def _shaped_like(model: TrainConfig | Weights, source: str, config: TrainConfig, *, may_grow: bool) -> TrainConfig:
    sizes = {}
    for name in _SIZES:
        asked, found = getattr(config, name), getattr(model, name)
        sizes[name] = int(asked) if config.grow or (may_grow and is_given(asked) and asked > found) else found
        if is_given(asked) and asked != sizes[name]:
            warnings.warn(
                f"{name} {asked} is not used: the network of {source} keeps its {name} of {found}", stacklevel=1
            )
    return replace(config, width=sizes["width"], depth=sizes["depth"], tells=config.tells or model.tells)
