"""The training loop: iterate, report, save, and stop cleanly."""

import contextlib
import signal
import sys
import threading
import time
import warnings
from collections.abc import Iterator
from pathlib import Path

from ohhell_baselines import evaluate
from ohhell_env.plumbing.refusals import BadValueError, RefusalError
from ohhell_training import ppo
from ohhell_training.config import TrainConfig, given_settings
from ohhell_training.config_files import CONFIG_NAME
from ohhell_training.run.checkpoint import CHECKPOINT_NAME, Checkpoint, read_checkpoint, save_run
from ohhell_training.run.fingerprint import fingerprint
from ohhell_training.run.folder import claimed_folder, discard_run, record_settings, skipped_if_held
from ohhell_training.run.learner import Iterate, Learner
from ohhell_training.run.monitor import Callback, Monitor
from ohhell_training.run.resume import check_same_run
from ohhell_training.run.start import starting_point
from ohhell_training.run.workers import equipped, join_workers, on_device
from ohhell_training.tasks import yardstick

# torch has no class for these on a CPU. The last is what its matrix library makes of it.
_OUT_OF_MEMORY = ("allocate memory", "not enough memory", "out of memory", "bad_alloc", "could not create a primitive")
_IDLE_ITERATIONS = 1000  # this many in a row without a decision show that the rules leave none to make


class DivergedError(RefusalError, FloatingPointError):
    """The run's settings have driven the network to numbers that are not finite."""


def run_training(config: TrainConfig, callback: Callback | None, iterate: Iterate | None) -> Path:
    with _memory_advice(config), join_workers() as joined, contextlib.ExitStack() as stack:
        own_device = given_settings(config).get("device")
        config, tasks, start = joined.from_first(lambda: starting_point(config))
        placed = on_device(joined, own_device or config.device)
        worker = stack.enter_context(equipped(placed, config, runs_users_code=iterate is not None))
        learner = Learner(config, tasks, worker, start, iterate or ppo.iterate)
        _warm_up(learner)
        folder = worker.from_first(lambda: stack.enter_context(claimed_folder(config)))
        checkpoint = worker.from_first(lambda: _open_run(folder, learner, iterate))
        if checkpoint:
            learner.restore(*checkpoint)
            if learner.progress == 1 and worker.rank == 0:
                warnings.warn(f"{folder} has spent this budget already. To go on, give it a larger one", stacklevel=1)
        try:
            _iterate(learner, folder, callback)
        except Exception as error:
            has_learnt = bool(checkpoint or learner.counters.iteration)
            if not has_learnt and worker.rank == 0:
                discard_run(folder)
            if not isinstance(error, FloatingPointError):
                raise
            kept = f"{folder / CHECKPOINT_NAME} is the last good checkpoint. " if has_learnt else ""
            raise DivergedError(
                f"{error} in iteration {learner.counters.iteration + 1}, so training has stopped. "
                f"{kept}Try a lower learning_rate"
            ) from None
    return folder


def _open_run(folder: Path, learner: Learner, iterate: Iterate | None) -> Checkpoint | None:
    """Records the settings in a claimed folder, and reads its checkpoint if the run is resumed and has one."""
    config, checkpoint, function = learner.config, None, None if iterate is None else fingerprint(iterate)
    if config.overwrite:
        discard_run(folder)
    if (folder / CONFIG_NAME).exists():
        check_same_run(folder, config, function)
        checkpoint = read_checkpoint(folder, learner)
    elif config.resume:
        warnings.warn(f"there is no run to resume in {folder}, so a new one starts there", stacklevel=1)
    record_settings(folder, config, function)
    return checkpoint


@contextlib.contextmanager
def _memory_advice(config: TrainConfig) -> Iterator[None]:
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        if isinstance(error, RuntimeError) and not any(words in str(error) for words in _OUT_OF_MEMORY):
            raise
        raise MemoryError(
            f"an iteration of {config.num_rounds:,} rounds does not fit. Lower num_rounds, or train a smaller network"
        ) from error


def _warm_up(learner: Learner) -> None:
    """Compiles all that the run needs, and tries the opponents, before the clock starts or a file is made."""
    batches, noise = learner.deal(16)
    ppo.collect(learner.policy(), batches, learner.config.gae_lambda, noise)
    if learner.config.eval_matches and learner.worker.rank == 0:
        rules = learner.tasks[0].played
        evaluate(yardstick(rules), yardstick(rules), rules, matches=1)


def _iterate(learner: Learner, folder: Path, callback: Callback | None) -> None:
    counters, worker = learner.counters, learner.worker
    with _stop_requests() as asked_to_stop, contextlib.ExitStack() as stack:
        monitor = Monitor(folder, learner, callback) if worker.rank == 0 else None
        if monitor:
            stack.callback(monitor.close)
            save_run(folder, learner)
            monitor.write_metrics()
        saved_at, stopping, idle = time.monotonic(), 0.0, 0
        while learner.progress < 1 and not stopping:
            began = time.perf_counter()
            own_decisions, metrics = learner.iterate()
            # Every process must see the same counters, or they would disagree on when to stop.
            decisions, seconds, stopping = worker.summed(
                own_decisions, time.perf_counter() - began, asked_to_stop.is_set()
            )
            counters.iteration += 1
            counters.decisions += int(decisions)
            counters.seconds += seconds / worker.world_size
            idle = 0 if decisions else idle + 1
            if idle == _IDLE_ITERATIONS:
                raise BadValueError("under these rules every move is forced, so there is nothing to learn")
            if monitor:
                if stopping and learner.progress < 1:  # a kill may follow, before a due evaluation is done
                    save_run(folder, learner)
                monitor.report(metrics)
                if stopping or learner.progress == 1:
                    save_run(folder, learner)
                elif time.monotonic() - saved_at >= learner.config.save_every:
                    with skipped_if_held():
                        save_run(folder, learner)
                    saved_at = time.monotonic()
    if learner.progress < 1:
        if monitor:
            print(f"Saved in {folder}. Repeat the command with --resume to go on.", file=sys.stderr)
        raise KeyboardInterrupt


@contextlib.contextmanager
def _stop_requests() -> Iterator[threading.Event]:
    """Ctrl-C and SIGTERM let the iteration finish and be saved. A second Ctrl-C stops at once."""
    asked = threading.Event()

    def ask(number: int, frame: object) -> None:
        if asked.is_set() and number == signal.SIGINT:
            raise KeyboardInterrupt
        asked.set()

    with contextlib.ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGTERM):
                stack.callback(signal.signal, number, signal.signal(number, ask))
        yield asked
