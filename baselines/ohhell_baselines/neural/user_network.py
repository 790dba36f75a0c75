"""A user's own network, which is a torch module. Only a run that has one needs torch to play."""

import inspect
import os
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ohhell_baselines.neural.belief.tells import BELIEF_SHAPE, BELIEF_WEIGHTS
from ohhell_baselines.neural.cards import Cards
from ohhell_baselines.neural.network import Floats
from ohhell_baselines.neural.parts import PARTS, TRUE_HANDS
from ohhell_baselines.neural.tensors import Tensors
from ohhell_env import Layout
from ohhell_env.agents.blame import Blame
from ohhell_env.agents.importing import import_attribute, reference_to
from ohhell_env.plumbing.checks import as_list, import_extra, shown, unknown
from ohhell_env.plumbing.refusals import BadTypeError, BadValueError

NetworkLike: TypeAlias = str | type[Any]


def blamed(network: NetworkLike, when: str) -> Blame:
    return Blame(f"the network {shown(reference_to(network))}", when)


def reads_of(module: Any) -> tuple[str, ...]:
    return tuple(getattr(module, "reads", ()))


def critic_reads_of(module: Any) -> tuple[str, ...]:
    return tuple(getattr(module, "critic_reads", ()))


def built(network: NetworkLike, layout: Layout, sizes: Mapping[str, int]) -> Any:
    """If it reads tells, it is given the belief weights as a buffer, so that they are saved with it."""
    torch = import_extra("torch", "train")
    kind = import_attribute(network, "the network") if isinstance(network, str) else network
    if not (isinstance(kind, type) and issubclass(kind, torch.nn.Module)):
        raise BadTypeError(f"the network must be a subclass of torch.nn.Module, not {shown(kind)}")
    with blamed(network, "as it was made from a layout"):
        asked = inspect.signature(kind).parameters.get("sizes")  # with a default, it is a setting of the network's own
        module = kind(layout, **{"sizes": dict(sizes)} if asked and asked.default is asked.empty else {})
        _check_parts(module, sizes)
        if "tells" in reads_of(module) + critic_reads_of(module):
            if hasattr(module, BELIEF_WEIGHTS) and BELIEF_WEIGHTS not in dict(module.named_buffers()):
                raise BadValueError(
                    f"it reads tells, so its attribute `{BELIEF_WEIGHTS}` must be left for their weights"
                )
            module.register_buffer(BELIEF_WEIGHTS, torch.zeros(BELIEF_SHAPE))
    return module


def _check_parts(module: Any, sizes: Mapping[str, int]) -> None:
    for attribute in ("reads", "critic_reads"):
        for name in as_list(attribute, getattr(module, attribute, ())):
            if name not in (*PARTS, TRUE_HANDS):
                raise unknown(f"part in {attribute}:", name, (*PARTS, TRUE_HANDS))
            if name not in sizes:
                raise BadValueError(f"it reads {name}, but this game and encoding have only {', '.join(sizes)}")
    if TRUE_HANDS in reads_of(module):
        raise BadValueError(f"a policy never sees the true {TRUE_HANDS}: name them in critic_reads, and not in reads")
    if critic_reads_of(module) and not callable(getattr(module, "critic", None)):
        raise BadTypeError("it has critic_reads, so it needs a method critic(hidden, *parts) that gives the values")


def load_into(module: Any, tensors: Tensors, source: str | os.PathLike[str]) -> None:
    torch = import_extra("torch", "train")
    try:
        module.load_state_dict({name: torch.tensor(tensor) for name, tensor in tensors.items()})
    except RuntimeError as error:
        first = " ".join(str(error).partition("\n")[2].strip().split("\n")[0].split())[:300]
        raise BadValueError(f"the weights of {os.fspath(source)} do not fit {type(module).__name__}: {first}") from None


def as_tensors(part: Any, device: Any = "cpu", floats: Any = None) -> Any:
    """An array or `Cards`, on a device. `floats` is a dtype for those that are float32."""
    if isinstance(part, Cards):
        return Cards._make(as_tensors(each, device, floats) for each in part)
    torch = import_extra("torch", "train")
    # Only CUDA keeps the memory until the copy is done. Apple's mps may read it after it has been freed.
    tensor = torch.from_numpy(part).to(device, non_blocking=torch.device(device).type == "cuda")
    return tensor.to(floats) if floats and part.dtype == np.float32 else tensor


class UserNetwork:
    """Such a network with its trained weights, on the CPU."""

    def __init__(
        self, network: NetworkLike, layout: Layout, sizes: Mapping[str, int], tensors: Tensors, source: str
    ) -> None:
        with import_extra("torch", "train").random.fork_rng(devices=[]):  # leaves the caller's generator alone
            self.module = built(network, layout, sizes).eval()
        load_into(self.module, tensors, source)
        self.reads = reads_of(self.module)

    def __call__(self, observations: Floats, masks: NDArray[np.bool_], *parts: Any) -> tuple[Floats, Floats]:
        """A network whose critic reads more than its policy does gives no values here."""
        with import_extra("torch", "train").no_grad():
            logits, values = self.module(*map(as_tensors, (observations, masks.copy(), *parts)))
        if critic_reads_of(self.module):
            return logits.float().numpy(force=True), np.zeros(len(masks), np.float32)
        return logits.float().numpy(force=True), values.float().numpy(force=True).reshape(len(masks))
