"""Puts a trained network inside a larger one, which plays the same until it has learnt more."""

import numpy as np

from ohhell_baselines.neural.tensors import Tensors
from ohhell_baselines.neural.weights import Weights


def grown(small: Weights, fresh: Tensors) -> Tensors:
    """New units keep the random inputs that they have in `fresh`, so that they can learn, and are not yet heard."""
    tensors = {}
    for name, start in fresh.items():
        layer, _, kind = name.rpartition(".")
        adds_to_stream = layer in ("embed", "hand") or (layer.startswith("blocks") and layer.endswith("second"))
        tensor = tensors[name] = np.zeros_like(start) if adds_to_stream or layer == "query" else start.copy()
        if (old := small.tensors.get(name)) is None:
            continue
        if adds_to_stream:  # the norms ignore the mean. Without one, the new units stay at zero through them
            old = old - old.mean(axis=0)
        elif layer.endswith("norm") and kind == "weight":  # those zeros lower the spread that a norm divides by
            old = old * np.sqrt(len(old) / len(tensor))
        elif layer in ("card.first", "card.second"):
            tensor[: len(old)] = 0
        tensor[tuple(map(slice, old.shape))] = old
    return tensors
