"""Where a run starts from, and the settings that follow from that."""

import warnings
from dataclasses import replace
from pathlib import Path

from ohhell_baselines.neural.cards import CARDS_ENCODING
from ohhell_baselines.neural.choices import shipped_weights
from ohhell_baselines.neural.parts import EXTRAS
from ohhell_baselines.neural.weights import Weights
from ohhell_baselines.neural.weights_file import CONFIG_NAME
from ohhell_env.agents.features import features_for, layout_of
from ohhell_env.core.codec import Codec
from ohhell_env.core.family import encoding_label, plain_encoding
from ohhell_env.plumbing.checks import plain_name
from ohhell_env.plumbing.refusals import BadValueError
from ohhell_training.config import (
    TrainConfig,
    check_together,
    extras_of,
    given_settings,
    rules_of,
    shape_of,
    usual_encoding,
)
from ohhell_training.config_files import saved_config, with_flags
from ohhell_training.run.checkpoint import CHECKPOINT_NAME
from ohhell_training.run.folder import check_folder, is_run
from ohhell_training.run.networks import columns_in
from ohhell_training.run.replacement import finish_replacing
from ohhell_training.tasks import Task, tasks_for

_FOR_OUR_NETWORK = {"width": None, "depth": None, "grow": False} | dict.fromkeys(EXTRAS, False)


def starting_point(config: TrainConfig) -> tuple[TrainConfig, tuple[Task, ...], Weights | None]:
    """The config with every setting resolved, its tasks, and the weights that `init` names."""
    folder = Path(config.out or "")
    if config.out is not None:
        finish_replacing(folder)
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
    _check_inputs(config, start)
    return config, tasks_for(config), start


def _encoding_for(config: TrainConfig, start: Weights | None) -> str:
    """With its version, which is the oldest that can describe every table, and no older than that of `init`."""
    tables = rules_of(config)
    if config.encoding != "auto":
        return Codec.for_all(tables, config.encoding).name
    name = plain_encoding(start.encoding) if start else usual_encoding(tables[0])
    name = "match" if config.reward == "win" and name == CARDS_ENCODING else name
    known = [Codec(start.trained_on[0], start.encoding)] if start else []
    return encoding_label(name, max(codec.encoding.version for codec in (Codec.for_all(tables, name), *known)))


def _check_inputs(config: TrainConfig, start: Weights | None) -> None:
    layouts = [
        layout_of(Codec(each, config.encoding), features_for(config.features, each)) for each in rules_of(config)
    ]
    if len({layout.size for layout in layouts}) > 1:
        raise BadValueError("the features function must give as many numbers in every game of mix")
    if start and columns_in(layouts[0], start.layout) is None:
        raise BadValueError(
            f"{config.init} takes the {start.encoding} encoding, with {start.layout.size} features, "
            f"which {config.encoding} does not begin with at this table"
        )


def _first_weights(config: TrainConfig, init: str) -> Weights:
    rules, (width, depth) = rules_of(config)[0], shape_of(config)
    start = shipped_weights(rules) if plain_name(init) == "neural" else Weights.load(init, rules)
    start.check_code(config.network, start.features and config.features, _as_flags)  # new features start out unheard
    if config.grow and (width < start.width or depth < start.depth):
        raise BadValueError(
            f"grow cannot shrink a network: {init} has width {start.width} and depth {start.depth}, "
            f"and this run has width {width} and depth {depth}"
        )
    return start


def _as_flags(**code: str) -> str:
    return "add " + " ".join(f"--{flag} {name}" for flag, name in code.items())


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
    kept = dict.fromkeys(model.extras if isinstance(model, Weights) else extras_of(model), True)
    return replace(config, **sizes, **kept)  # type: ignore[arg-type]
