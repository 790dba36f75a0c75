"""Self-play PPO in PyTorch. The names in `__all__` are the public ones."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ohhell_baselines.neural.user_network import NetworkLike
from ohhell_env.agents.features import FeaturesLike
from ohhell_env.engine.presets import RulesLike, make_rules
from ohhell_env.plumbing.checks import import_extra
from ohhell_env.plumbing.refusals import BadTypeError, BadValueError
from ohhell_training.config import TrainConfig, given_settings
from ohhell_training.config_files import read_config

__all__ = ["TrainConfig", "load_network", "read_config", "train"]


def train(
    config: TrainConfig,
    *,
    callback: Callable[[dict[str, float]], object] | None = None,
    iterate: Callable[..., tuple[int, dict[str, float]]] | None = None,
) -> Path:
    """Trains until the budget is spent, and returns the run's folder, which loads as an agent.

    Ctrl-C and SIGTERM save a checkpoint after the current iteration, and then raise `KeyboardInterrupt`.

    Args:
        config: The run's settings. With `resume`, those that it was not given come from the run's saved config.
        callback: A function, such as `wandb.log`, that gets each row of metrics as a dict when it is logged.
        iterate: The same as the config's `iterate`.
    """
    if not isinstance(config, TrainConfig):
        raise BadTypeError(f"train takes a TrainConfig, not {type(config).__name__}")
    for name, function in (("callback", callback), ("iterate", iterate)):
        if function is not None and not callable(function):
            raise BadTypeError(f"{name} must be a function, not {type(function).__name__}")
    if iterate is not None:
        if config.iterate is not None:
            raise BadValueError("iterate is given twice: leave it out of the config, or out of the call")
        config = TrainConfig(**given_settings(config), iterate=iterate)
    # Read as torch is imported. Threads that spin while they wait starve each other on a busy machine.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    for module in ("torch", "tensorboard", "matplotlib"):
        import_extra(module, "train")
    from ohhell_training.run.loop import run_training

    return run_training(config, callback)


def load_network(
    source: str | os.PathLike[str],
    rules: RulesLike = "oh_hell",
    *,
    network: NetworkLike | None = None,
    features: FeaturesLike = None,
) -> Any:
    """Gives a shipped network or a run as a `torch.nn.Module`, to call as `module(*module.inputs(views))`.

    It returns logits, which are masked, and values. Its `save(path)` writes weights that load as an agent.

    Args:
        source: "neural", "champion", a run's folder or a weights file.
        rules: The table that it is for, which picks among the shipped networks.
        network: For a run that was trained with a torch class of your own, that class.
        features: For a run that was trained with a function of views, that function.
    """
    import_extra("torch", "train")
    from ohhell_training.loading import LoadedNetwork

    return LoadedNetwork(source, make_rules(rules), network, features)
