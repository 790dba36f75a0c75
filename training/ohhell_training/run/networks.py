"""A run's network as it begins: fresh, or with the weights of `init`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from ohhell_baselines.neural.tensors import Tensors
from ohhell_baselines.neural.user_network import built, load_into
from ohhell_baselines.neural.weights import Weights
from ohhell_env import Layout
from ohhell_env.kernels.compile import Index
from ohhell_env.plumbing.refusals import BadTypeError
from ohhell_training.config import TrainConfig, extras_of, shape_of
from ohhell_training.network import Network, grown


def as_array(tensor: torch.Tensor) -> NDArray[Any]:
    """A copy in C order, which is the only order that a safetensors file holds. float32 holds any bfloat16 exactly."""
    array: NDArray[Any] = (tensor.float() if tensor.dtype == torch.bfloat16 else tensor).numpy(force=True)
    return array.copy()


def as_arrays(tensors: Mapping[str, torch.Tensor]) -> Tensors:
    return {name: as_array(tensor) for name, tensor in tensors.items()}


def tensors_of(network: nn.Module) -> Tensors:
    return as_arrays(network.state_dict())


def fresh_network(config: TrainConfig, layout: Layout, sizes: dict[str, int]) -> nn.Module:
    if config.network is None:
        return Network(layout, sizes, *shape_of(config), extras_of(config))
    network: nn.Module = built(config.network, layout, sizes)
    _check_storable(network)
    return network


def start_from(start: Weights, network: nn.Module, layout: Layout) -> None:
    tensors, fresh = dict(start.tensors), tensors_of(network)
    if start.layout != layout:  # a matrix that reads the whole observation gets zeros for the features that are new
        for name, matrix in start.tensors.items():
            if matrix.shape[1:] == (start.layout.size,) and name in fresh and fresh[name].shape[1:] == (layout.size,):
                tensors[name] = np.zeros((len(matrix), layout.size), matrix.dtype)
                tensors[name][:, columns_in(layout, start.layout)] = matrix
    if start.network is None and _shapes(tensors) != _shapes(fresh):
        tensors = grown(tensors, fresh)
    load_into(network, tensors, start.source)


def columns_in(larger: Layout, smaller: Layout) -> Index | None:
    """Where the larger layout, whose fields may have more seats, has the smaller's features. None if it lacks any."""
    fields = larger.split(np.arange(larger.size))
    has_all = all(name in fields and fields[name][: shape[0]].shape == shape for name, shape, _ in smaller.fields)
    if not has_all or larger.num_actions != smaller.num_actions:
        return None
    return np.concatenate([fields[name][: shape[0]].ravel() for name, shape, _ in smaller.fields])


def _shapes(tensors: Tensors) -> dict[str, tuple[int, ...]]:
    return {name: tensor.shape for name, tensor in tensors.items()}


def _check_storable(network: nn.Module) -> None:
    for name, tensor in network.state_dict().items():
        if not isinstance(tensor, torch.Tensor):
            raise BadTypeError(f"the network's {name} cannot be saved: keep its state in tensors")
