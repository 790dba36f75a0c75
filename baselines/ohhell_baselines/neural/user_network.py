"""A user's own network, which is a torch module. Only a run that has one needs torch to play."""

import contextlib
import os
import sys
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ohhell_baselines.neural.network import Floats
from ohhell_baselines.neural.tensors import Tensors
from ohhell_env import Layout
from ohhell_env.agents.blame import Blame
from ohhell_env.agents.importing import import_attribute
from ohhell_env.plumbing.checks import import_extra, shown

NetworkLike: TypeAlias = str | type[Any]


def reference_to(network: NetworkLike) -> str:
    """The words that name a class on the command line."""
    if isinstance(network, str):
        return network
    module = network.__module__
    if module == "__main__" and (script := getattr(sys.modules[module], "__file__", None)):
        module = Path(script).stem
    return f"{module}:{network.__name__}"


def blamed(network: NetworkLike, when: str) -> contextlib.AbstractContextManager[None]:
    return Blame(f"the network {shown(reference_to(network))}", when)


def built(network: NetworkLike, layout: Layout) -> Any:
    torch = import_extra("torch", "train")
    kind = import_attribute(network, "the network") if isinstance(network, str) else network
    if not (isinstance(kind, type) and issubclass(kind, torch.nn.Module)):
        raise TypeError(f"the network must be a subclass of torch.nn.Module, not {shown(kind)}")
    with blamed(network, "as it was made from a layout"):
        return kind(layout)


def load_into(module: Any, tensors: Tensors, source: str | os.PathLike[str]) -> None:
    torch = import_extra("torch", "train")
    try:
        module.load_state_dict({name: torch.tensor(tensor) for name, tensor in tensors.items()})
    except RuntimeError as error:
        first = " ".join(str(error).partition("\n")[2].strip().split("\n")[0].split())[:300]
        raise ValueError(f"the weights of {os.fspath(source)} do not fit {type(module).__name__}: {first}") from None


class UserNetwork:
    """Such a network with its trained weights, on the CPU."""

    def __init__(self, network: NetworkLike, layout: Layout, tensors: Tensors, source: str) -> None:
        with import_extra("torch", "train").random.fork_rng(devices=[]):  # leaves the caller's generator alone
            self._module = built(network, layout).eval()
        load_into(self._module, tensors, source)

    def __call__(self, observations: Floats, masks: NDArray[np.bool_]) -> tuple[Floats, Floats]:
        torch = import_extra("torch", "train")
        with torch.no_grad():
            logits, values = self._module(torch.from_numpy(observations), torch.tensor(masks))
        return logits.float().numpy(force=True), values.float().numpy(force=True).reshape(len(masks))
