"""Measures the ladder of small games in docs/results.md, and prints a line of JSON for each.

python benchmarks/ladder.py --rungs 0 1 2
"""

import json
import sys
import tempfile
import time
from pathlib import Path

import psutil
import tyro

from ohhell_baselines import exploitability, solve
from ohhell_training import TrainConfig, train

OPTIONS = ("num_players", "num_suits", "ranks_per_suit", "hand_sizes")
RUNGS = [(3, 2, 3, [1]), (2, 2, 3, [2]), (2, 3, 3, [2]), (3, 2, 4, [2]), (2, 2, 5, [3]), (2, 3, 3, [4])]


def peak_memory_mb() -> float:
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset / 2**20
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def measure(options: dict, decisions: int, iterations: int) -> dict[str, object]:
    start, result = time.process_time(), exploitability("heuristic", **options)
    line = {name: getattr(result, name) for name in ("information_states", "endings")}
    line |= {"seconds": time.process_time() - start, "heuristic": result.nash_conv}
    line |= {agent: exploitability(agent, **options).nash_conv for agent in ("random", "greedy")}
    with tempfile.TemporaryDirectory() as folder:
        rule, start = tuple(f"{name}={value}" for name, value in options.items()), time.process_time()
        run = train(
            TrainConfig(
                rule=rule, decisions=decisions, num_rounds=1024, eval_matches=0, num_threads=1, out=Path(folder) / "run"
            )
        )
        line["ppo_seconds"] = time.process_time() - start
        line["ppo"] = exploitability(run, **options).nash_conv
    start, solution = time.process_time(), solve(iterations=iterations, **options)
    line |= {"solve_seconds": time.process_time() - start, "iterations": solution.curve[-1].iterations}
    return line | {"solution": solution.nash_conv, "peak_megabytes": peak_memory_mb()}


def main(rungs: tuple[int, ...] = tuple(range(len(RUNGS))), decisions: int = 300_000, iterations: int = 100) -> None:
    """Times are in processor seconds.

    Args:
        decisions: The budget of each PPO run.
        iterations: The most that the solver gets.
    """
    exploitability("heuristic", **dict(zip(OPTIONS, RUNGS[0], strict=True)))  # loads the kernels
    for rung in rungs:
        options = dict(zip(OPTIONS, RUNGS[rung], strict=True))
        print(json.dumps(options | measure(options, decisions, iterations)), flush=True)


if __name__ == "__main__":
    tyro.cli(main)
