"""The hardware that a run uses: its device, its threads, and the other processes that torchrun started."""

import contextlib
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

import torch
from torch import distributed

from ohhell_training._config import TrainConfig

_Result = TypeVar("_Result")
_USUAL_THREADS = 8  # more only slow a network this small


@dataclass(frozen=True)
class Worker:
    rank: int
    world_size: int
    device: torch.device
    num_threads: int
    in_bfloat16: bool

    def summed(self, *numbers: float) -> list[float]:
        """Each number, added up over all processes."""
        if self.world_size == 1:
            return list(numbers)
        totals = torch.tensor(numbers, dtype=torch.float64, device=self.device)
        distributed.all_reduce(totals)
        return totals.tolist()

    def from_first(self, compute: Callable[[], _Result]) -> _Result:
        """What the first process computes, in every process. Only the first touches the run's folder."""
        if self.world_size == 1:
            return compute()
        shared: list[Any] = [None]
        if self.rank == 0:
            try:
                shared = [compute()]
            except (ValueError, OSError) as error:
                shared = [error]
        distributed.broadcast_object_list(shared, device=self.device)
        if isinstance(shared[0], Exception):
            raise shared[0]
        result: _Result = shared[0]
        return result


def _device(name: str) -> torch.device:
    if name == "cpu":
        return torch.device(name)
    index = int(name.partition(":")[2] or os.environ.get("LOCAL_RANK", "0"))
    if index >= torch.cuda.device_count():
        found = torch.cuda.device_count()
        raise ValueError(f"device {name} is not available: torch {torch.__version__} finds {found} CUDA devices")
    torch.cuda.set_device(index)
    return torch.device("cuda", index)


def _has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(getattr(torch.cpu, "_is_avx512_bf16_supported", bool)())


@contextlib.contextmanager
def join_workers(config: TrainConfig) -> Iterator[Worker]:
    device = _device(config.device)
    in_bfloat16 = _has_bfloat16(device) if config.precision == "auto" else config.precision == "bfloat16"
    world_size = int(os.environ.get("WORLD_SIZE", 1))
    with contextlib.ExitStack() as stack:
        stack.callback(torch.set_num_threads, torch.get_num_threads())
        num_threads = config.num_threads or min(torch.get_num_threads(), _USUAL_THREADS)
        torch.set_num_threads(num_threads)
        if world_size > 1:
            distributed.init_process_group("nccl" if device.type == "cuda" else "gloo")
            stack.callback(distributed.destroy_process_group)
        yield Worker(distributed.get_rank() if world_size > 1 else 0, world_size, device, num_threads, in_bfloat16)
