"""Trains the baselines of docs/results.md, each for the same processor time. Needs the train and sb3 extras.

    python benchmarks/trainers.py --out runs/baselines

A run that is finished is not trained again.
"""

import time
from pathlib import Path
from unittest import mock

import tyro

import ohhell_env as oh
from ohhell_training import TrainConfig, read_config, train

ROOT = Path(__file__).parents[1]
TEXTBOOK = ROOT / "training" / "configs" / "textbook_ppo.toml"
METHODS = ("default", "textbook_ppo", "mmd", "maskable_ppo")
SEEDS = (1, 2, 3)


def trained(method: str, seed: int, out: Path, minutes: float = 5):
    """The run, as an agent."""
    folder = out / f"{method}-{seed}"
    if method == "maskable_ppo":
        from sb3_contrib import MaskablePPO

        from ohhell_training.strength import as_agent, maskable_ppo

        if not (file := folder.with_suffix(".zip")).exists():
            model = maskable_ppo(oh.make_rules(), 60 * minutes, seed)
            model.save(file, exclude=["learning_rate", "lr_schedule"])
        return as_agent(MaskablePPO.load(file, device="cpu"))
    if not (done := folder.with_suffix(".done")).exists():
        settings = {
            "out": folder,
            "seed": seed,
            "minutes": minutes,
            "num_threads": 1,
            "eval_matches": 0,
            "overwrite": True,
        }
        settings |= {"iterate": f"{ROOT / 'examples' / 'mmd.py'}:Mmd"} if method == "mmd" else {}
        with mock.patch("time.perf_counter", time.process_time):  # the trainer's clock, so that a busy machine is fair
            train(TrainConfig(**settings) if method == "default" else read_config(TEXTBOOK, **settings))
        done.touch()
    return folder


def main(out: Path = Path("runs/baselines"), methods: tuple[str, ...] = METHODS, minutes: float = 5) -> None:
    for seed in SEEDS:
        for method in methods:
            trained(method, seed, out, minutes)


if __name__ == "__main__":
    tyro.cli(main)
