"""The hardware that a run uses: its device, its threads, and the other processes that torchrun started."""

import contextlib
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any, TypeVar

import torch
from torch import distributed

from ohhell_training.config import TrainConfig, fixed_opponents

_Part = TypeVar("_Part")
_Result = TypeVar("_Result")
_USUAL_THREADS = 8  # more only slow a network this small
_FEWEST_ROUNDS_TO_HALVE = 2048  # with fewer, the halves mostly wait for the GIL


@dataclass(frozen=True)
class Worker:
    rank: int
    world_size: int
    device: torch.device
    num_threads: int  # for each part
    in_bfloat16: bool
    helper: Executor | None = None  # takes the second half of the rounds

    @property
    def num_parts(self) -> int:
        """Never over two: gradients add up in the order that they finish, which changes a sum of three."""
        return 2 if self.helper else 1

    def side_by_side(self, work: Callable[[_Part], _Result], parts: Sequence[_Part]) -> list[_Result]:
        """Not `run_sliced`, whose threads would not have torch's thread count set."""
        if self.helper is None:
            return [work(part) for part in parts]
        first, second = parts
        running = self.helper.submit(work, second)
        try:
            return [work(first), running.result()]
        finally:
            wait([running])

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


def _should_halve(config: TrainConfig, num_threads: int) -> bool:
    """Two threads with half the rounds each beat two that share every small operation."""
    has_agents = bool(fixed_opponents(config))  # which may not be thread-safe
    is_large = config.num_rounds >= _FEWEST_ROUNDS_TO_HALVE
    return config.device == "cpu" and num_threads % 2 == 0 and is_large and not has_agents


@contextlib.contextmanager
def join_workers(config: TrainConfig) -> Iterator[Worker]:
    device = _device(config.device)
    in_bfloat16 = _has_bfloat16(device) if config.precision == "auto" else config.precision == "bfloat16"
    world_size = int(os.environ.get("WORLD_SIZE", 1))
    with contextlib.ExitStack() as stack:
        stack.callback(torch.set_num_threads, torch.get_num_threads())
        num_threads = config.num_threads or min(torch.get_num_threads(), _USUAL_THREADS)
        rank, helper = 0, None
        if world_size > 1:
            distributed.init_process_group("nccl" if device.type == "cuda" else "gloo")
            stack.callback(distributed.destroy_process_group)
            rank = distributed.get_rank()
        elif _should_halve(config, num_threads):
            num_threads //= 2
            helper = stack.enter_context(ThreadPoolExecutor(1, "ohhell", torch.set_num_threads, (num_threads,)))
        torch.set_num_threads(num_threads)
        yield Worker(rank, world_size, device, num_threads, in_bfloat16, helper)
