"""Where a run starts from, and the settings that follow from that."""

import warnings
from dataclasses import replace
from pathlib import Path

from ohhell_baselines.neural.agent import shipped_weights
from ohhell_baselines.neural.network import CARDS_ENCODING, extends
from ohhell_baselines.neural.weights import Weights
from ohhell_env.core.codec import Codec
from ohhell_env.plumbing.checks import plain_name
from ohhell_training.config import TrainConfig, check_together, given_settings, rules_of, shape_of, usual_encoding
from ohhell_training.config_files import CONFIG_NAME, saved_config, with_flags
from ohhell_training.run.checkpoint import CHECKPOINT_NAME
from ohhell_training.run.folder import check_folder, is_run
from ohhell_training.tasks import Task, tasks_for

_FOR_OUR_NETWORK = {"width": None, "depth": None, "tells": False, "profiles": False, "grow": False}


def starting_point(config: TrainConfig) -> tuple[TrainConfig, tuple[Task, ...], Weights | None]:
    """The config with every setting resolved, its tasks, and the weights that `init` names."""
    folder = Path(config.out or "")
    is_resumed = config.resume and is_run(folder) and (folder / CONFIG_NAME).exists()
    if is_resumed:
        config = with_flags(folder / CONFIG_NAME, given_settings(config))
    check_together(config)
    if config.out is not None:
        check_folder(folder, config)
    if config.mix and config.game != TrainConfig.game:
        warnings.warn(f"game {config.game!r} is not used, because mix names the games", stacklevel=1)
    if config.network is not None:
        if unused := [name for name, unset in _FOR_OUR_NETWORK.items() if getattr(config, name) is not unset]:
            warnings.warn(f"a network of your own does not use {' or '.join(unused)}", stacklevel=1)
        config = replace(config, **_FOR_OUR_NETWORK)  # type: ignore[arg-type]
    start = None
    if config.init is not None and is_resumed and (folder / CHECKPOINT_NAME).exists():  # which replaces those weights
        config = _shaped_like(saved_config(folder), str(folder), config, may_grow=False)
    elif config.init is not None:
        start = _first_weights(config, config.init)
        config = _shaped_like(start, config.init, config, may_grow=True)
    if config.network is None:
        config = replace(config, width=shape_of(config)[0], depth=shape_of(config)[1])
    config = replace(config, encoding=_encoding_for(config, start))
    check_together(config)  # with what `init` has brought
    return config, tasks_for(config), start


def _encoding_for(config: TrainConfig, start: Weights | None) -> str:
    if config.encoding != "auto":
        return Codec(rules_of(config)[0], config.encoding).name
    encoding = start.encoding if start else usual_encoding(rules_of(config)[0])
    return "match" if config.reward == "win" and encoding == CARDS_ENCODING else encoding


def _first_weights(config: TrainConfig, init: str) -> Weights:
    rules, (width, depth) = rules_of(config)[0], shape_of(config)
    start = shipped_weights(rules) if plain_name(init) == "neural" else Weights.load(init, rules)
    start.check_network(config.network, "add --network ")
    if config.encoding != "auto" and not extends(Codec(rules, config.encoding), start.encoding):
        raise ValueError(f"{init} takes the {start.encoding} encoding, which {config.encoding} does not begin with")
    if config.grow and (width < start.width or depth < start.depth):
        raise ValueError(
            f"grow cannot shrink a network: {init} has width {start.width} and depth {start.depth}, "
            f"and this run has width {width} and depth {depth}"
        )
    return start


def _shaped_like(model: TrainConfig | Weights, source: str, config: TrainConfig, *, may_grow: bool) -> TrainConfig:
    if config.network is not None:
        return config
    sizes = {}
    for name in ("width", "depth"):
        asked, found = getattr(config, name), getattr(model, name)
        sizes[name] = asked if config.grow or (may_grow and asked is not None and asked > found) else found
        if asked not in (None, sizes[name]):
            warnings.warn(
                f"{name} {asked} is not used: the network of {source} keeps its {name} of {found}", stacklevel=1
            )
    return replace(config, **sizes, tells=config.tells or model.tells, profiles=config.profiles or model.profiles)
