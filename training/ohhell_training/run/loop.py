"""The training loop: iterate, report, save, and stop cleanly."""

import contextlib
import signal
import sys
import threading
import time
import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ohhell_baselines import evaluate
from ohhell_baselines.neural.weights import Weights
from ohhell_baselines.neural.weights_file import CONFIG_NAME
from ohhell_env.plumbing.refusals import BadValueError, RefusalError
from ohhell_training import ppo
from ohhell_training.config import TrainConfig, given_settings
from ohhell_training.run.checkpoint import CHECKPOINT_NAME, Checkpoint, read_checkpoint, save_run
from ohhell_training.run.folder import SOURCE_NAME, claimed_folder, discard_run, record_settings, skipped_if_held
from ohhell_training.run.learner import Learner, groups_in
from ohhell_training.run.monitor import EVALUATION_SEED, Callback, Monitor
from ohhell_training.run.replacement import Place, place_in
from ohhell_training.run.resume import check_same_functions, check_same_network, check_same_settings, check_same_source
from ohhell_training.run.source_text import text_of
from ohhell_training.run.start import starting_point
from ohhell_training.run.workers import Worker, equipped, join_workers, on_device
from ohhell_training.tasks import Task, rules_to_evaluate, yardstick

# torch has no class for these on a CPU. The last is what its matrix library makes of it.
_OUT_OF_MEMORY = ("allocate memory", "not enough memory", "out of memory", "bad_alloc", "could not create a primitive")
_IDLE_ITERATIONS = 1000  # this many in a row without a decision show that the rules leave none to make


class DivergedError(RefusalError, FloatingPointError):
    """The run's settings have driven the network to numbers that are not finite."""


def run_training(config: TrainConfig, callback: Callback | None) -> Path:
    with _memory_advice(config), join_workers() as joined, contextlib.ExitStack() as stack:
        own_device = given_settings(config).get("device")
        config, tasks, start = _agreed_start(config, joined)
        worker = stack.enter_context(equipped(on_device(joined, own_device or config.device), config))
        learner = Learner(config, tasks, worker, start)
        _warm_up(learner)
        folder = worker.from_first(lambda: stack.enter_context(claimed_folder(config)))
        place = worker.from_first(lambda: stack.enter_context(place_in(folder, overwrite=config.overwrite)))
        checkpoint = worker.from_first(lambda: _open_run(place.path, learner))
        if checkpoint:
            learner.restore(*checkpoint)
            if learner.progress == 1 and worker.rank == 0:
                warnings.warn(f"{folder} has spent this budget already. To go on, give it a larger one", stacklevel=1)
        try:
            _iterate(learner, place, callback)
        except Exception as error:
            has_learnt = bool(checkpoint or learner.counters.iteration)
            if not has_learnt and worker.rank == 0:
                discard_run(place.path)
            if not isinstance(error, FloatingPointError):
                raise
            kept = f"{folder / CHECKPOINT_NAME} is the last good checkpoint. " if has_learnt else ""
            if place.is_beside_old_run and worker.rank == 0:
                kept = f"{folder} still holds the old run. "
            raise DivergedError(
                f"{error} in iteration {learner.counters.iteration + 1}, so training has stopped. "
                f"{kept}Try a lower learning_rate"
            ) from None
    return folder


def _agreed_start(config: TrainConfig, worker: Worker) -> tuple[TrainConfig, tuple[Task, ...], Weights | None]:
    """The first process's. An algorithm that is not given by name may not pickle, so each process keeps its own."""

    def to_send() -> tuple[TrainConfig, tuple[Task, ...], Weights | None]:
        settled, tasks, start = starting_point(config)
        return replace(settled, iterate=None) if callable(settled.iterate) else settled, tasks, start

    settled, tasks, start = worker.from_first(to_send)
    return replace(settled, iterate=config.iterate) if callable(config.iterate) else settled, tasks, start


def _open_run(folder: Path, learner: Learner) -> Checkpoint | None:
    """Records the settings in a claimed folder, and reads its checkpoint if the run is resumed and has one."""
    config, checkpoint, source = learner.config, None, None
    if config.iterate is not None and not (source := text_of(learner.algorithm)):
        warnings.warn("iterate is in no file, so its text is neither kept nor checked on a resume", stacklevel=1)
    if (folder / CONFIG_NAME).exists():
        check_same_settings(folder, config)
        if checkpoint := read_checkpoint(folder, learner):
            if source:
                check_same_source(folder / SOURCE_NAME, source)
            check_same_functions(folder, config, checkpoint[0]["functions"])
            weights = learner.weights(groups_in(checkpoint[1])["network"])
            check_same_network(folder, config, weights, checkpoint[0].get("network"))
    elif config.resume:
        warnings.warn(f"there is no run to resume in {folder}, so a new one starts there", stacklevel=1)
    record_settings(folder, config, source)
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
        rules = rules_to_evaluate(learner.tasks[0])
        evaluate(yardstick(rules), yardstick(rules), rules, matches=1, seed=EVALUATION_SEED)


def _save(learner: Learner, place: Place, monitor: Monitor) -> None:
    save_run(place.path, learner)
    if place.is_beside_old_run:
        with monitor.moving_to(place.folder):
            place.replace_old_run()


def _iterate(learner: Learner, place: Place, callback: Callback | None) -> None:
    counters, worker = learner.counters, learner.worker
    with _stop_requests() as asked_to_stop, contextlib.ExitStack() as stack:
        monitor = Monitor(place.path, learner, callback) if worker.rank == 0 else None
        if monitor:
            stack.callback(monitor.close)
            save_run(place.path, learner)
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
                    _save(learner, place, monitor)
                monitor.report(metrics)
                if stopping or learner.progress == 1:
                    _save(learner, place, monitor)
                elif time.monotonic() - saved_at >= learner.config.save_every:
                    with skipped_if_held():
                        _save(learner, place, monitor)
                    saved_at = time.monotonic()
    if learner.progress < 1:
        if monitor:
            flag = "--resume in place of --overwrite" if learner.config.overwrite else "--resume"
            print(f"Saved in {place.folder}. Repeat the command with {flag} to go on.", file=sys.stderr)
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
