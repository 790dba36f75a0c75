"""Where a run starts from, and the settings that follow from that."""

import warnings
from dataclasses import replace
from pathlib import Path

from ohhell_baselines.neural.agent import shipped_weights
from ohhell_baselines.neural.network import CARDS_ENCODING, extends
from ohhell_baselines.neural.weights import Weights
from ohhell_env.core.codec import Codec
from ohhell_env.plumbing.checks import plain_name
from ohhell_training.config import TrainConfig, is_given, tables_of
from ohhell_training.config_files import CONFIG_NAME, saved_config, unnamed_network
from ohhell_training.run.folder import CHECKPOINT_NAME
from ohhell_training.run.migrations import with_former_defaults
from ohhell_training.tables import Table, tables_for

_SIZES = ("width", "depth")


def starting_point(config: TrainConfig) -> tuple[TrainConfig, tuple[Table, ...], Weights | None]:
    """The config with its network's shape and encoding, its tables, and the weights that `init` names."""
    if config.mix and config.game != TrainConfig.game:
        warnings.warn(f"game {config.game!r} is not used, because mix names the tables", stacklevel=1)
    wants_standing = config.reward == "win" and not is_given(config.encoding)
    config, start = _with_start(config if config.network is None else _without_our_settings(config))
    if config.network is None:  # so that the run's config has them written out
        config = replace(config, width=int(config.width), depth=int(config.depth))
    encoding = "match" if wants_standing and config.encoding == CARDS_ENCODING else str(config.encoding)
    config = replace(config, encoding=encoding)
    return config, tables_for(config), start


def _without_our_settings(config: TrainConfig) -> TrainConfig:
    given = [name for name in _SIZES if is_given(getattr(config, name))]
    if given := given + [name for name in ("tells", "profiles", "grow") if getattr(config, name)]:
        warnings.warn(f"a network of your own does not use {' or '.join(given)}", stacklevel=1)
    return replace(config, width=TrainConfig.width, depth=TrainConfig.depth, tells=False, profiles=False, grow=False)


def _with_start(config: TrainConfig) -> tuple[TrainConfig, Weights | None]:
    folder = Path(config.out or "")
    if config.resume and (folder / CONFIG_NAME).exists():
        saved = saved_config(folder)
        if saved.network is not None and config.network is None:
            raise unnamed_network(folder / CONFIG_NAME, saved.network)
        config = with_former_defaults(config, saved)
        if config.init is not None and (folder / CHECKPOINT_NAME).exists():  # which no longer needs those weights
            return _shaped_like(saved, str(folder), config, may_grow=False), None
    if config.init is None:
        return config, None
    rules = tables_of(config)[0]
    start = shipped_weights(rules) if plain_name(config.init) == "neural" else Weights.load(config.init, rules)
    start.check_network(config.network, "add --network ")
    if is_given(config.encoding) and not extends(Codec(rules, config.encoding), start.encoding):
        raise ValueError(
            f"{config.init} takes the {start.encoding} encoding, which {config.encoding} does not begin with"
        )
    if config.grow and (config.width < start.width or config.depth < start.depth):
        raise ValueError(
            f"grow cannot shrink a network: {config.init} has width {start.width} and depth {start.depth}, "
            f"and this run has width {config.width} and depth {config.depth}"
        )
    return _shaped_like(start, config.init, config, may_grow=True), start


def _shaped_like(model: TrainConfig | Weights, source: str, config: TrainConfig, *, may_grow: bool) -> TrainConfig:
    if not is_given(config.encoding):
        config = replace(config, encoding=str(model.encoding))
    if config.network is not None:
        return config
    sizes = {}
    for name in _SIZES:
        asked, found = getattr(config, name), getattr(model, name)
        sizes[name] = int(asked) if config.grow or (may_grow and is_given(asked) and asked > found) else found
        if is_given(asked) and asked != sizes[name]:
            warnings.warn(
                f"{name} {asked} is not used: the network of {source} keeps its {name} of {found}", stacklevel=1
            )
    tells, profiles = config.tells or model.tells, config.profiles or model.profiles
    return replace(config, width=sizes["width"], depth=sizes["depth"], tells=tells, profiles=profiles)
