"""All that a run has learnt so far, and one iteration of learning more."""

from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
import torch
from torch.nn.parallel import DistributedDataParallel

from ohhell_baselines import NeuralAgent
from ohhell_baselines.neural.tensors import Tensors
from ohhell_baselines.neural.weights import Weights
from ohhell_env import Agent, Rules, load_agent
from ohhell_env.plumbing.checks import plain_name
from ohhell_training.belief import learn_beliefs
from ohhell_training.config import TrainConfig, fixed_opponents, share_spent, tables_of
from ohhell_training.growth import grown
from ohhell_training.inputs import InputStore
from ohhell_training.network import Network
from ohhell_training.ppo import optimizers_for, update
from ohhell_training.rollout import Rollout, collect
from ohhell_training.tables import Tables
from ohhell_training.workers import Worker

TABLES_AT_ONCE = 8  # each set of rules costs a few calls a step, so an iteration draws some from a long mix
POOL_SIZE = 10  # one past checkpoint for each tenth of the budget


@dataclass
class Counters:
    iteration: int = 0
    decisions: int = 0
    seconds: float = 0
    metrics: list[dict[str, float]] = field(default_factory=list)


def _even_shares(total: int, count: int) -> list[int]:
    return [len(range(place, total, count)) for place in range(count)]


class Learner:
    def __init__(self, config: TrainConfig, worker: Worker, start: Weights | None) -> None:
        self.config, self.worker = config, worker
        self.tables = tables_of(config)
        self.counters = Counters()
        with torch.random.fork_rng(devices=[]):  # leaves the caller's generator alone
            torch.default_generator.manual_seed(config.seed)
            self.network = Network(
                self.tables[0], config.width, config.depth, tells=config.tells, in_bfloat16=worker.in_bfloat16
            )
        if start is not None:
            grows = (config.width, config.depth, config.tells) != (start.width, start.depth, start.tells)
            self.network.load_tensors(grown(start, self.network.to_tensors()) if grows else start.tensors)
        self.network.to(worker.device)
        self.optimizers = optimizers_for(self.network)
        self._model = DistributedDataParallel(self.network) if worker.world_size > 1 else self.network
        self._pool: list[Tensors] = []
        self._stores = [InputStore() for _ in range(worker.num_parts)]
        agent_names = fixed_opponents(config)
        self._names = [name if name in agent_names else plain_name(name) for name in config.opponents]
        self._rounds = [rules.replace(episode="round") for rules in self.tables]
        self._agents = {
            (name, rules): load_agent(name, rules, config.seed) for name in agent_names for rules in self._rounds
        }

    @property
    def progress(self) -> float:
        return share_spent(self.config, self.counters.seconds, self.counters.decisions)

    def weights(self, tensors: Tensors | None = None) -> Weights:
        """The present weights, or earlier ones."""
        distinct = tuple(dict.fromkeys(self.tables))
        return Weights(distinct, self.config.width, self.config.depth, tensors or self.network.to_tensors())

    def play(self, num_rounds: int, part: int = 0) -> Rollout:
        """Every draw comes from (seed, process, iteration, part), so a checkpoint restores the generators too."""
        generator = np.random.default_rng([self.config.seed, self.worker.rank, self.counters.iteration, part])
        noise = torch.Generator(self.worker.device).manual_seed(int(generator.integers(2**63)))
        chosen = generator.permutation(len(self._rounds))[: min(TABLES_AT_ONCE, num_rounds)]
        all_tables = []
        for number, share in zip(chosen, _even_shares(num_rounds, len(chosen)), strict=True):
            rules = self._rounds[number]
            opponents = [self._opponent(name, rules, generator) for name in self._names]
            all_tables.append(Tables(rules, share, opponents, generator, self.worker.num_threads))
        return collect(self.network, all_tables, self.config.gae_lambda, noise, self._stores[part])

    def iterate(self) -> tuple[int, dict[str, float]]:
        """Plays and updates once. Returns the decisions trained on, and PPO's metrics."""
        if "past" in self._names and len(self._pool) <= self.progress * POOL_SIZE:
            self._pool.append(self.network.to_tensors())
        shares = _even_shares(self.config.num_rounds, self.worker.num_parts)
        rollouts = self.worker.side_by_side(lambda part: self.play(shares[part], part), range(len(shares)))
        if self.network.tells is not None:  # before the update, which hands the first process's table to the others
            learn_beliefs(self.network.tells, [each.tallies for each in rollouts if each.tallies is not None])
        metrics = update(self._model, self.optimizers, rollouts, self.config, self.progress, self.worker)
        return sum(len(rollout.actions) for rollout in rollouts), metrics

    def _opponent(self, name: str, rules: Rules, generator: np.random.Generator) -> Agent | None:
        if name == "past" and self._pool:
            return NeuralAgent(rules, 0, self.weights(self._pool[generator.integers(len(self._pool))]))
        return self._agents.get((name, rules))

    def checkpoint(self) -> tuple[dict[str, Any], Tensors]:
        """Plain numbers and NumPy arrays, which name no device."""
        groups = {"network": self.network.to_tensors()} | {f"past{age}": past for age, past in enumerate(self._pool)}
        for kind, optimizer in self.optimizers.items():
            for number, moments in optimizer.state_dict()["state"].items():
                groups[f"{kind}{number}"] = {name: tensor.numpy(force=True) for name, tensor in moments.items()}
        tensors = {f"{group}/{name}": tensor for group, members in groups.items() for name, tensor in members.items()}
        return asdict(self.counters), tensors

    def restore(self, counters: dict[str, Any], tensors: Tensors) -> None:
        groups: dict[str, Tensors] = {}
        for path, tensor in tensors.items():
            group, _, name = path.partition("/")
            groups.setdefault(group, {})[name] = tensor
        self.counters = Counters(**counters)
        self.network.load_tensors(groups["network"])
        self._pool = [groups[f"past{age}"] for age in range(POOL_SIZE) if f"past{age}" in groups]
        for kind, optimizer in self.optimizers.items():
            moments = {
                int(group.removeprefix(kind)): {name: torch.tensor(tensor) for name, tensor in members.items()}
                for group, members in groups.items()
                if group.startswith(kind)
            }
            optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})
