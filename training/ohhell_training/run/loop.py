"""The training loop: iterate, report, save, and stop cleanly."""

import contextlib
import signal
import sys
import threading
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ohhell_baselines import evaluate
from ohhell_baselines.neural.agent import shipped_weights
from ohhell_baselines.neural.weights import Weights
from ohhell_env.plumbing.checks import plain_name
from ohhell_training.config import CONFIG_NAME, TrainConfig, read_config, tables_of
from ohhell_training.run.folder import CHECKPOINT_NAME, open_run, save_run
from ohhell_training.run.learner import Learner
from ohhell_training.run.migrations import in_newest_format, with_former_defaults
from ohhell_training.run.monitor import Monitor
from ohhell_training.workers import join_workers

_IDLE_ITERATIONS = 1000  # this many in a row without a decision show that the rules leave none to make


def run_training(config: TrainConfig) -> Path:
    with join_workers(config) as worker:
        config, start = worker.from_first(lambda: _starting_point(config))
        learner = Learner(config, worker, start)
        _warm_up(learner)
        folder, checkpoint = worker.from_first(lambda: open_run(config))
        if checkpoint:
            counters, tensors = checkpoint
            learner.restore(counters, in_newest_format(tensors, learner))
        try:
            _iterate(learner, folder)
        except FloatingPointError as error:
            raise FloatingPointError(
                f"{error} in iteration {learner.counters.iteration + 1}, so training has stopped. "
                f"{folder / CHECKPOINT_NAME} is the last good checkpoint. Try a lower learning_rate"
            ) from None
    return folder


def _starting_point(config: TrainConfig) -> tuple[TrainConfig, Weights | None]:
    """The weights that `init` names, and the config with their shape. A checkpoint no longer needs them."""
    folder = Path(config.out or "")
    if config.resume and (folder / CONFIG_NAME).exists():
        saved = read_config(folder / CONFIG_NAME)
        config = with_former_defaults(config, saved)
        if config.init is not None and (folder / CHECKPOINT_NAME).exists():
            return _shaped_like(saved, config), None
    if config.init is None:
        return config, None
    rules = tables_of(config)[0]
    start = shipped_weights(rules) if plain_name(config.init) == "neural" else Weights.load(config.init, rules)
    if config.grow and (config.width < start.width or config.depth < start.depth):
        raise ValueError(
            f"grow cannot shrink a network: {config.init} has width {start.width} and depth {start.depth}, "
            f"and this run has width {config.width} and depth {config.depth}"
        )
    return _shaped_like(start, config), start


def _shaped_like(model: TrainConfig | Weights, config: TrainConfig) -> TrainConfig:
    size = config if config.grow else model
    return replace(config, width=size.width, depth=size.depth, tells=config.tells or model.tells)


def _warm_up(learner: Learner) -> None:
    """Compiles all that the run needs, and tries the opponents, before the clock starts or a file is made."""
    learner.play(16)
    if learner.config.eval_matches and learner.worker.rank == 0:
        evaluate("heuristic", "heuristic", learner.tables[0], matches=1, episode="round")


def _iterate(learner: Learner, folder: Path) -> None:
    counters, worker = learner.counters, learner.worker
    with contextlib.ExitStack() as stack:
        asked_to_stop = stack.enter_context(_stop_requests())
        monitor = stack.enter_context(contextlib.closing(Monitor(folder, learner))) if worker.rank == 0 else None
        if monitor:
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
                raise ValueError("under these rules every move is forced, so there is nothing to learn")
            if monitor:
                monitor.report(metrics, may_evaluate=not stopping)
                if stopping or learner.progress == 1 or time.monotonic() - saved_at >= learner.config.save_every:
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
