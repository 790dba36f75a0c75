"""The hardware that a run uses: its device, its threads, and the other processes that torchrun started."""

import contextlib
import importlib
import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import torch
from torch import Tensor, distributed

from ohhell_env.plumbing.refusals import BadValueError, RefusalError
from ohhell_training.config import OWN_CODE, TrainConfig, fixed_agents, is_own_code

_Result = TypeVar("_Result")
_USUAL_THREADS = 8  # more only slow a network this small
_FEWEST_ROUNDS_TO_HALVE = 2048  # with fewer, the halves mostly wait for the GIL


@dataclass(frozen=True)
class Worker:
    rank: int
    world_size: int
    device: torch.device
    group: Any = None  # for tensors. The default group is gloo's, which needs no GPU
    num_threads: int = 1  # for each part
    in_bfloat16: bool = False
    helper: Executor | None = None  # takes the second half of the rounds
    _meeting: threading.Barrier = field(default_factory=lambda: threading.Barrier(2), init=False)

    @property
    def num_parts(self) -> int:
        """Never over two: gradients add up in the order that they finish, which changes a sum of three."""
        return 2 if self.helper else 1

    def side_by_side(self, work: Callable[[int], _Result]) -> list[_Result]:
        """The work of each part. Not `run_sliced`, whose threads would not have torch's thread count set."""
        if self.helper is None:
            return [work(0)]

        def work_or_release(part: int) -> _Result:
            try:
                return work(part)
            except BaseException:
                self._meeting.abort()  # or the other part would wait for ever
                raise

        running = self.helper.submit(work_or_release, 1)
        try:
            return [work_or_release(0), running.result()]
        except threading.BrokenBarrierError as broken:
            raise running.exception() or broken from None
        finally:
            wait([running])

    def with_mean_gradients(self, parameters: Sequence[Tensor], act: Callable[[], None]) -> None:
        """Waits for the gradients of every part and process, and has one part of each process act on their mean."""
        if self.helper is None or self._meeting.wait() == 0:
            gradients = []
            for each in parameters:
                each.grad = torch.zeros_like(each) if each.grad is None else each.grad.to_dense()
                gradients.append(each.grad)
            if self.world_size > 1:
                flat = torch.cat([gradient.flatten() for gradient in gradients])
                distributed.all_reduce(flat, group=self.group)
                for gradient, total in zip(gradients, flat.split([each.numel() for each in gradients]), strict=True):
                    gradient.copy_(total.view_as(gradient))
            for gradient in gradients if self.world_size * self.num_parts > 1 else ():
                gradient /= self.world_size * self.num_parts
            act()
        if self.helper:
            self._meeting.wait()

    def copy_from_first(self, tensors: Iterable[Tensor]) -> None:
        for tensor in tensors if self.world_size > 1 else ():
            shared = tensor.detach().contiguous()
            distributed.broadcast(shared, 0, group=self.group)
            tensor.detach().copy_(shared)

    def summed(self, *numbers: float) -> list[float]:
        """Each number, added up over all processes."""
        if self.world_size == 1:
            return list(numbers)
        totals = torch.tensor(numbers, dtype=torch.float64)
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
            except (RefusalError, OSError) as error:  # a copy of any other would lose its traceback
                shared = [error]
        distributed.broadcast_object_list(shared)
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
        raise BadValueError(f"device {name} is not available: torch {torch.__version__} finds {found} CUDA devices")
    torch.cuda.set_device(index)
    return torch.device("cuda", index)


def _has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(getattr(torch.cpu, "_is_avx512_bf16_supported", bool)())


@contextlib.contextmanager
def join_workers() -> Iterator[Worker]:
    """On the CPU, because on a resume only the first process knows the device yet."""
    world_size = int(os.environ.get("WORLD_SIZE", 1))
    with contextlib.ExitStack() as stack:
        if world_size > 1:
            # Optimizers import it. Later, it would hold on to the group, whose threads could then abort the exit.
            importlib.import_module("torch.distributed.nn")
            distributed.init_process_group("gloo")
            stack.callback(distributed.destroy_process_group)
        yield Worker(distributed.get_rank() if world_size > 1 else 0, world_size, torch.device("cpu"))


def on_device(worker: Worker, name: str) -> Worker:
    """The processes agree on how tensors travel: by nccl only if each has a GPU of its own, as nccl requires."""
    device = _device(name)
    gpus: list[str | None] = [None] * worker.world_size
    if worker.world_size > 1:
        own = str(torch.cuda.get_device_properties(device).uuid) if device.type == "cuda" else None
        distributed.all_gather_object(gpus, own)
    has_a_gpu_each = len(set(gpus) - {None}) == worker.world_size
    return replace(worker, device=device, group=distributed.new_group(backend="nccl") if has_a_gpu_each else None)


@contextlib.contextmanager
def _repeatable_kernels() -> Iterator[None]:
    """A GPU's usual kernels add up in whatever order their threads finish. torch warns of any that must."""
    os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
    was_on = torch.are_deterministic_algorithms_enabled()
    only_warned = torch.is_deterministic_algorithms_warn_only_enabled()
    torch.use_deterministic_algorithms(True, warn_only=only_warned or not was_on)
    try:
        yield
    finally:
        torch.use_deterministic_algorithms(was_on, warn_only=only_warned)


@contextlib.contextmanager
def equipped(worker: Worker, config: TrainConfig) -> Iterator[Worker]:
    """With its threads and its precision."""
    is_ours = config.network is None  # only it is padded to the few shapes that make bfloat16 fast
    in_bfloat16 = config.precision == "bfloat16" or (
        config.precision == "auto" and is_ours and _has_bfloat16(worker.device)
    )
    num_threads, helper = config.num_threads or min(torch.get_num_threads(), _USUAL_THREADS), None
    # Two threads with half the rounds each beat two that share every small operation.
    runs_users_code = any(is_own_code(name, getattr(config, name)) for name in OWN_CODE)
    is_thread_safe = not runs_users_code and not fixed_agents(config)
    is_alone_on_a_cpu = worker.world_size == 1 and worker.device.type == "cpu"
    can_halve = num_threads % 2 == 0 and config.num_rounds >= _FEWEST_ROUNDS_TO_HALVE
    with contextlib.ExitStack() as stack:
        stack.callback(torch.set_num_threads, torch.get_num_threads())
        if worker.device.type == "cuda" and config.decisions and not config.minutes:
            stack.enter_context(_repeatable_kernels())
        if is_thread_safe and is_alone_on_a_cpu and can_halve:
            num_threads //= 2
            helper = stack.enter_context(ThreadPoolExecutor(1, "ohhell", torch.set_num_threads, (num_threads,)))
        torch.set_num_threads(num_threads)
        yield replace(worker, num_threads=num_threads, in_bfloat16=in_bfloat16, helper=helper)
