"""A run's network as it begins: fresh, or with the weights of `init`."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import nn

from ohhell_baselines.neural.tensors import Tensors
from ohhell_baselines.neural.user_network import built, load_into
from ohhell_baselines.neural.weights import Weights
from ohhell_env.core.codec import Codec
from ohhell_training.config import TrainConfig, shape_of
from ohhell_training.network import Network, grown


def as_arrays(tensors: Mapping[str, torch.Tensor]) -> Tensors:
    """Copies in C order, which is the only order that a safetensors file holds."""
    return {name: tensor.numpy(force=True).copy() for name, tensor in tensors.items()}


def tensors_of(network: nn.Module) -> Tensors:
    return as_arrays(network.state_dict())


def first_network(config: TrainConfig, codec: Codec, start: Weights | None) -> nn.Module:
    if config.network is None:
        network: nn.Module = Network(codec.layout, *shape_of(config), tells=config.tells, profiles=config.profiles)
    else:
        network = built(config.network, codec.layout)
        _check_storable(network)
    if start is None:
        return network
    tensors = start.tensors
    if config.network is not None and start.encoding != codec.name:
        tensors = _with_silent_inputs(tensors, tensors_of(network), codec.size - start.codec_for(codec.rules).size)
    elif config.network is None and _shapes(tensors) != _shapes(fresh := tensors_of(network)):
        tensors = grown(tensors, fresh)
    load_into(network, tensors, start.source)
    return network


def _shapes(tensors: Tensors) -> dict[str, tuple[int, ...]]:
    return {name: tensor.shape for name, tensor in tensors.items()}


def _with_silent_inputs(trained: Tensors, fresh: Tensors, num_new: int) -> Tensors:
    """A matrix that reads the whole observation gets columns of zeros for the features that are new."""
    widened = dict(trained)
    for name, matrix in trained.items():
        if matrix.ndim == 2 and name in fresh and fresh[name].shape == (len(matrix), matrix.shape[1] + num_new):
            widened[name] = np.pad(matrix, ((0, 0), (0, num_new)))
    return widened


def _check_storable(network: nn.Module) -> None:
    for name, tensor in network.state_dict().items():
        if not isinstance(tensor, torch.Tensor) or tensor.dtype == torch.bfloat16:
            raise TypeError(
                f"the network's {name} cannot be saved: keep its state in tensors, and its floats in float32"
            )
