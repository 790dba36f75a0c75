"""All that a run has learnt so far, and one iteration of learning more."""

import contextlib
import math
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from ohhell_baselines import NeuralAgent
from ohhell_baselines.neural.function_note import FunctionNote
from ohhell_baselines.neural.parts import part_sizes
from ohhell_baselines.neural.tensors import Tensors
from ohhell_baselines.neural.user_network import critic_reads_of, load_into, reads_of
from ohhell_baselines.neural.weights import Weights
from ohhell_env import Agent, Batch, Rules
from ohhell_env.agents.features import features_for, layout_of
from ohhell_env.agents.importing import reference_to
from ohhell_env.agents.opponents import LoadedPool
from ohhell_env.core.codec import Codec
from ohhell_training import ppo
from ohhell_training.algorithm import Iterate, algorithm_of
from ohhell_training.belief import learn_beliefs
from ohhell_training.config import POOLS, TrainConfig, share_spent
from ohhell_training.imitation import Teacher
from ohhell_training.inputs import InputStore
from ohhell_training.opponents_on_gpu import beside_learner
from ohhell_training.optimizer import Optimizer
from ohhell_training.policy import Policy
from ohhell_training.rewards import ScoreSheet
from ohhell_training.run.company import Company
from ohhell_training.run.networks import as_arrays, fresh_network, start_from, tensors_of
from ohhell_training.run.own_state import packed, unpacked
from ohhell_training.run.resume import trials_of
from ohhell_training.run.workers import Worker
from ohhell_training.tasks import Task, credited_for, deal_batch, rounds_in_a_game, task_of

TASKS_AT_ONCE = 8  # each set of rules costs a few calls a step, so an iteration draws some from a long mix
MATCHES_FOR_A_TASK = 800  # whole matches take many more steps, so it draws two sets, or as many as get this number
POOL_SIZE = 10  # one past checkpoint for each tenth of the budget


@dataclass
class Counters:
    iteration: int = 0
    decisions: int = 0
    seconds: float = 0
    metrics: list[dict[str, float]] = field(default_factory=list)


def _even_shares(total: int, count: int) -> list[int]:
    return [len(range(place, total, count)) for place in range(count)]


def _usual_at_once(tasks: tuple[Task, ...], num_rounds: int) -> int:
    if any(task.played.episode == "round" for task in tasks):
        return TASKS_AT_ONCE
    matches = num_rounds / np.mean([rounds_in_a_game(task.played) for task in tasks])
    return min(TASKS_AT_ONCE, max(int(matches / MATCHES_FOR_A_TASK), 2))


class Learner:
    def __init__(
        self, config: TrainConfig, tasks: tuple[Task, ...], worker: Worker, start: Weights | None = None
    ) -> None:
        self.config, self.worker = config, worker
        self.counters = Counters()
        rules = tasks[0].played
        codec = Codec(rules, config.encoding)
        layout = layout_of(codec, features_for(config.features, rules))
        self._sizes = part_sizes(codec, [task.given for task in tasks])  # only the first worker reads rules files
        trials = trials_of(config, [task.given for task in tasks])
        self._notes = {name: FunctionNote.of(trial) for name, trial in trials.items()}
        self._stores = [InputStore() for _ in range(worker.num_parts)]
        with self._seeded(config.seed):
            self.network = fresh_network(config, layout, self._sizes)
            if start:
                start_from(start, self.network, layout)
            self.network.to(worker.device)
            self.algorithm: Iterate = ppo.iterate if config.iterate is None else algorithm_of(config.iterate)
        self.reads_profiles = "profiles" in reads_of(self.network) + critic_reads_of(self.network)
        self.tasks: tuple[Task, ...] = ()
        tasks = tuple(credited_for(task, config.reward) for task in tasks)
        in_matches = tuple(task._replace(played=task_of(task.given, needs_matches=True).played) for task in tasks)
        self._sit_at(in_matches if self.reads_profiles else tasks)
        if self._company.needs_matches:
            self._sit_at(in_matches)
        if config.network is not None:
            with self._seeded(config.seed):
                self.policy().check(Batch(rules, 3, seed=0, encoding=config.encoding, features=config.features))
        worker.copy_from_first(self.network.state_dict().values())  # a user's class may draw in its own way
        self.optimizer = Optimizer(self.network, codec.num_actions, config, self._sync_gradients)
        self._pool: list[Tensors] = []

    def _sit_at(self, tasks: tuple[Task, ...]) -> None:
        if tasks != self.tasks:
            self._company = Company(self.config, dict.fromkeys(task.played for task in tasks), self.worker.device)
            self.tasks = tasks

    @property
    def progress(self) -> float:
        return share_spent(self.config, self.counters.seconds, self.counters.decisions)

    def weights(self, tensors: Tensors | None = None) -> Weights:
        """The present weights, or earlier ones."""
        config = self.config
        has_own_values = not critic_reads_of(self.network) and not any(task.whole_matches for task in self.tasks)
        return Weights(
            tuple(dict.fromkeys(task.given for task in self.tasks)),
            config.width or 0,
            config.depth or 0,
            tensors or tensors_of(self.network),
            encoding=config.encoding,
            network=None if config.network is None else reference_to(config.network),
            values_are_margins=config.reward == "margin" and config.gamma == 1 and has_own_values,
            features=self._notes.get("features"),
        )

    def agent(self, rules: Rules, tensors: Tensors | None = None) -> Agent:
        return NeuralAgent(
            rules, 0, self.weights(tensors), self.config.network and type(self.network), self.config.features
        )

    def policy(self, part: int = 0) -> Policy:
        worker, config = self.worker, self.config
        teacher = None
        if imitated := self._company.tables_of(config.imitate):
            (draws,) = self._generator(part).spawn(1)
            teacher = Teacher(imitated, config.encoding, config.imitation_elsewhere, self.progress, draws)
        return Policy(
            self.network,
            self._stores[part],
            worker.device,
            config.encoding,
            self._sizes,
            in_bfloat16=worker.in_bfloat16,
            teacher=teacher,
            learns_tells=config.tells_pace > 0,
        )

    def deal(self, num_rounds: int, part: int = 0) -> tuple[list[tuple[Batch, ScoreSheet]], torch.Generator]:
        """Every draw comes from (seed, process, iteration, part), so a checkpoint restores the generators too."""
        generator = self._generator(part)
        noise = torch.Generator(self.worker.device).manual_seed(int(generator.integers(2**63)))
        at_once = self.config.mix_at_once or _usual_at_once(self.tasks, num_rounds)
        chosen = generator.permutation(len(self.tasks))[: min(at_once, num_rounds)]
        batches = []
        for number, share in zip(chosen, _even_shares(num_rounds, len(chosen)), strict=True):
            task = self.tasks[number]
            opponents, partners = (self._seated(pool, task.played, generator) for pool in POOLS)
            threads, remembers = self.worker.num_threads, self.reads_profiles or self.config.features is not None
            batches.append(
                deal_batch(task, self.config, share, opponents, partners, generator, threads, reads_history=remembers)
            )
        return batches, noise

    def iterate(self) -> tuple[int, dict[str, float]]:
        """Plays and updates once. Returns the decisions trained on, and the metrics."""
        config, parts = self.config, range(self.worker.num_parts)
        if "past" in (*config.opponents, *config.partner) and len(self._pool) <= self.progress * POOL_SIZE:
            self._pool.append(tensors_of(self.network))
        policies, shares = [self.policy(part) for part in parts], _even_shares(config.num_rounds, len(parts))

        def iterate_part(part: int) -> tuple[int, dict[str, float]]:
            batches, noise = self.deal(shares[part], part)
            return self.algorithm(policies[part], self.optimizer, batches, config, self.progress, noise)

        with self._seeded(int(self._generator(len(parts)).integers(2**63))):
            decisions, reports = zip(*self.worker.side_by_side(iterate_part), strict=True)
        metrics = {name: sum(float(report[name]) for report in reports) / len(parts) for name in reports[0]}
        is_finite = all(bool(each.isfinite().all()) for each in self.optimizer.parameters)
        if not is_finite or not all(map(math.isfinite, metrics.values())):
            raise FloatingPointError("the loss is not finite")
        if tallies := [policy.beliefs.tallies for policy in policies if policy.beliefs]:
            learn_beliefs(self.network.get_buffer("tells"), tallies, config.tells_pace)
        self.worker.copy_from_first(self.network.buffers())
        return sum(map(int, decisions)), metrics

    def _generator(self, part: int) -> np.random.Generator:
        return np.random.default_rng([self.config.seed, self.worker.rank, self.counters.iteration, part])

    @contextlib.contextmanager
    def _seeded(self, seed: int) -> Iterator[None]:
        """Seeds torch's own generators, for first weights and for dropout, and leaves the caller's as they were."""
        gpus = [self.worker.device] if self.worker.device.type == "cuda" else []
        with torch.random.fork_rng(devices=gpus):
            torch.default_generator.manual_seed(seed)
            if gpus:
                torch.cuda.manual_seed(seed)
            yield

    def _sync_gradients(self, act: Callable[[], None]) -> None:
        self.worker.with_mean_gradients(self.optimizer.parameters, act)

    def _seated(self, setting: str, rules: Rules, generator: np.random.Generator) -> LoadedPool:
        def agent_for(name: Any) -> Agent | None:
            if name == "past" and self._pool:
                past = self._pool[generator.integers(len(self._pool))]
                return beside_learner(self.agent(rules, past), self.worker.device)
            return self._company.tables_of(name).get(rules)

        return LoadedPool((agent_for(name), weight) for name, weight in self._company.pool(setting, rules))

    def checkpoint(self) -> tuple[dict[str, Any], Tensors]:
        """Plain numbers and NumPy arrays, which name no device."""
        groups = {"network": tensors_of(self.network)} | {f"past{age}": past for age, past in enumerate(self._pool)}
        for kind, optimizer in self.optimizer.parts.items():
            for number, moments in optimizer.state_dict()["state"].items():
                groups[f"{kind}{number}"] = as_arrays(moments)
        facts = {
            "counters": asdict(self.counters),
            "episodes": [task.episodes for task in self.tasks],
            "functions": {name: note._asdict() for name, note in self._notes.items()},
        }
        if state_dict := getattr(self.algorithm, "state_dict", None):
            facts["iterate"] = packed(state_dict(), groups.setdefault("iterate", {}))
        tensors = {f"{group}/{name}": tensor for group, members in groups.items() for name, tensor in members.items()}
        return facts, tensors

    def restore(self, facts: dict[str, Any], tensors: Tensors) -> None:
        groups = groups_in(tensors)
        self.counters = Counters(**facts["counters"])
        self._sit_at(tuple(task.with_episodes(*each) for task, each in zip(self.tasks, facts["episodes"], strict=True)))
        if "iterate" in facts and (load_state_dict := getattr(self.algorithm, "load_state_dict", None)):
            load_state_dict(unpacked(facts["iterate"], groups.get("iterate", {})))
        load_into(self.network, groups["network"], "the checkpoint")
        self._pool = [groups[f"past{age}"] for age in range(POOL_SIZE) if f"past{age}" in groups]
        for kind, optimizer in self.optimizer.parts.items():
            parameters = [each for group in optimizer.param_groups for each in group["params"]]
            moments = {
                number: {name: _laid_out_like(parameter, array) for name, array in groups[f"{kind}{number}"].items()}
                for number, parameter in enumerate(parameters)
                if f"{kind}{number}" in groups
            }
            optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})


def groups_in(tensors: Tensors) -> dict[str, Tensors]:
    """A checkpoint's tensors, by the first part of their names."""
    groups: dict[str, Tensors] = {}
    for path, tensor in tensors.items():
        group, _, name = path.partition("/")
        groups.setdefault(group, {})[name] = tensor
    return groups


def _laid_out_like(parameter: torch.Tensor, array: NDArray[Any]) -> torch.Tensor:
    """Fused Adam walks a parameter and its moments through memory in step, so they need the same strides."""
    moment = torch.tensor(array)
    return torch.empty_like(parameter).copy_(moment) if moment.shape == parameter.shape else moment
