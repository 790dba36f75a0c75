"""The `state_dict` of a user's algorithm, as JSON and arrays, so that a checkpoint holds it without a pickle."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch

from ohhell_baselines.neural.tensors import Tensors
from ohhell_env.plumbing.checks import shown
from ohhell_env.plumbing.refusals import BadTypeError
from ohhell_training.run.networks import as_array


def packed(state: Any, arrays: Tensors) -> Any:
    """Its arrays are added to `arrays`, and the JSON refers to them by name."""
    if isinstance(state, np.generic):
        state = state.item()
    if isinstance(state, int | float | str | None):
        return state
    if isinstance(state, Mapping):
        return {"dict": [[packed(key, arrays), packed(each, arrays)] for key, each in state.items()]}
    if isinstance(state, list | tuple):
        return {"list" if isinstance(state, list) else "tuple": [packed(each, arrays) for each in state]}
    name = str(len(arrays))
    if isinstance(state, torch.Tensor):
        arrays[name] = as_array(state)
        return {"bfloat16" if state.dtype == torch.bfloat16 else "tensor": name}
    if isinstance(state, np.ndarray) and state.dtype.kind in "biuf":
        arrays[name] = state.copy()
        return {"array": name}
    raise BadTypeError(
        f"the state_dict of iterate cannot be saved, because it holds {shown(state)}. "
        "It may hold tensors, arrays, numbers and text, in dicts, lists and tuples"
    )


def unpacked(stored: Any, arrays: Tensors) -> Any:
    """Tensors come back on the CPU."""
    if not isinstance(stored, dict):
        return stored
    ((kind, content),) = stored.items()
    if kind == "dict":
        return {unpacked(key, arrays): unpacked(each, arrays) for key, each in content}
    if kind in ("list", "tuple"):
        return (list if kind == "list" else tuple)(unpacked(each, arrays) for each in content)
    if kind == "array":
        return arrays[content].copy()
    return torch.tensor(arrays[content], dtype=torch.bfloat16 if kind == "bfloat16" else None)
