"""Our loops. Random legal moves are recorded first and replayed, so choosing them is not timed. Dealing is."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

import ohhell_env as oh
from ohhell_baselines import evaluate
from ohhell_cli.bench.timing import Loop

NUM_GAMES = 1024
_FIRST_STEP = (
    "import json, sys, ohhell_env as oh; env = oh.env(json.loads(sys.argv[1])); env.reset(seed=0); "
    "env.step(env.last()[0]['action_mask'].argmax())"
)


def _any_legal(masks: NDArray[Any], generator: np.random.Generator) -> Any:
    return ((1 + generator.random(masks.shape, np.float32)) * masks).argmax(axis=-1)


def _replaying(env: Any, num_games: int, steps: int, masks_in: Callable[[Any], NDArray[Any]]) -> Callable[[], int]:
    """For many games at once. `masks_in` finds the masks in what `reset` and `step` return."""
    returned, generator, moves = env.reset(seed=0), np.random.default_rng(0), []
    for _ in range(steps):
        moves.append(_any_legal(masks_in(returned), generator))
        returned = env.step(moves[-1])

    def run() -> int:
        env.reset(seed=0)
        for actions in moves:
            env.step(actions)
        return steps * num_games

    return run


def batch(rules: oh.Rules, encoding: str, num_games: int = NUM_GAMES, steps: int = 440, **options: Any) -> Loop:
    """`options` are those of `Batch`."""
    options.setdefault("copy", False)
    games = oh.Batch(rules, num_games, seed=0, encoding=encoding, **options)
    label = f"Batch.step, {encoding}, {'default settings' if options['copy'] else 'copy=False'}"
    return Loop(label, _replaying(games, num_games, steps, lambda step: step.action_mask), features=games.layout.size)


def fill(features: int, num_games: int = NUM_GAMES) -> Loop:
    observations = np.empty((num_games, features), np.float32)

    def run() -> int:
        for _ in range(20):
            observations.fill(1)
        return 20 * num_games

    return Loop("Filling an array", run, "rows", features)


def aec_loop(label: str, env: Any, episodes: int) -> Loop:
    """`last` and `step` on any PettingZoo environment with masks."""
    generator, moves = np.random.default_rng(0), []
    for episode in range(episodes):
        env.reset(seed=None if episode else 0)
        for _ in env.agent_iter():
            seen, _, terminated, truncated, _ = env.last()
            moves.append(None if terminated or truncated else int(_any_legal(seen["action_mask"], generator)))
            env.step(moves[-1])
    decisions = len(moves) - moves.count(None)

    def run() -> int:
        replay = iter(moves)
        for episode in range(episodes):
            env.reset(seed=None if episode else 0)
            for _ in env.agent_iter():
                env.last()
                env.step(next(replay))
        return decisions

    return Loop(label, run, features=seen["observation"].size)


def playouts(rules: oh.Rules, num_threads: int = 1) -> Loop:
    """Rounds that are dealt already. In a row game their length varies, and is taken from one other random play."""
    games = oh.Batch(rules, 8 * NUM_GAMES, seed=0, autoreset=False, num_threads=num_threads, episode="round")
    games.reset()
    counted, agent, decisions = games.take(range(games.num_games)), oh.load_agent("random", rules, seed=0), 0
    done = counted.observe().done
    while not done.all():
        decisions += int((~done).sum())
        done = counted.step(agent.act(counted.views())).done

    def run() -> int:
        games.play_out("random")
        return decisions

    return Loop("Random playouts", run)


def arena(rules: oh.Rules, num_threads: int = 1) -> Loop:
    def run() -> int:
        return evaluate("heuristic", "greedy", rules, matches=4096, num_threads=num_threads).rounds

    return Loop("Arena, heuristic against greedy", run, "rounds")


def scores(views: oh.Views) -> Any:
    return views.scores


def python_agent(rules: oh.Rules) -> Loop:
    def reader(view: oh.View) -> int:
        view.hand, view.table, view.history  # noqa: B018
        return view.legal_actions[0]

    return Loop(
        "Arena, an agent in Python that reads its view", lambda: evaluate(reader, game=rules, matches=16).decisions
    )


def vector_env(rules: oh.Rules, opponents: str = "heuristic", steps: int = 110) -> Loop:
    envs = oh.SeatVectorEnv(rules, num_envs=NUM_GAMES, opponents=opponents)
    features = envs.reset(seed=0)[0]["observation"].shape[1]
    run = _replaying(envs, NUM_GAMES, steps, lambda returned: returned[0]["action_mask"])
    return Loop(f"Vector environment against {opponents}", run, "learner steps", features)


def single_env(rules: oh.Rules) -> Loop:
    env, generator, moves = oh.SeatEnv(rules, opponents="heuristic"), np.random.default_rng(0), []
    seen = env.reset(seed=0)[0]
    while not env.game.is_over:
        moves.append(int(_any_legal(seen["action_mask"], generator)))
        seen = env.step(moves[-1])[0]

    def run() -> int:
        env.reset(seed=0)
        for action in moves:
            env.step(action)
        return len(moves)

    return Loop("One Gymnasium environment against heuristic", run, "learner steps", seen["observation"].size)


def neural_moves(rules: oh.Rules) -> tuple[Loop, Loop]:
    """One at a time, and in batches. Only the positions with a choice count, since the others need no network."""
    agent, games, batches = oh.load_agent("neural", rules), oh.Batch(rules, NUM_GAMES, seed=0), []
    step = games.reset()
    for turn in range(44):
        views = games.views()
        batches += [views[step.action_mask.sum(axis=1) > 1]] * (turn % 5 == 0)
        step = games.step(agent.act(views))
    singles = [view for views in batches for view in views[:8]]

    def one_at_a_time() -> int:
        return len([agent.choose(view) for view in singles])

    def at_once() -> int:
        return sum(len(agent.act(views)) for views in batches)

    return Loop("neural, one move", one_at_a_time), Loop("neural, in a batch", at_once)


def start_up_seconds(rules: oh.Rules) -> dict[str, float]:
    """A new process from import to its first step, with an empty compile cache and then with a full one."""
    seconds = []
    with tempfile.TemporaryDirectory() as cache:
        for _ in range(4):
            began = time.perf_counter()
            command = [sys.executable, "-c", _FIRST_STEP, json.dumps(rules.to_dict())]
            subprocess.run(command, env=os.environ | {"NUMBA_CACHE_DIR": cache}, check=True, capture_output=True)
            seconds.append(time.perf_counter() - began)
    return {"cold": seconds[0], "warm": statistics.median(seconds[1:])}
