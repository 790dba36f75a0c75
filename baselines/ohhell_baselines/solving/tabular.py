"""A solved policy, listed by information key: its file, and the agent that plays it."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ohhell_baselines.neural.tensors import read_tensors, write_tensors
from ohhell_baselines.scripted.agents import HeuristicAgent
from ohhell_baselines.scripted.policy import SeededAgent
from ohhell_baselines.solving.subgame import Subgame
from ohhell_baselines.solving.values import Floats
from ohhell_env import Opinion, Prediction, Rules, View, Views, make_rules
from ohhell_env.agents.agent import checked_view, checked_views
from ohhell_env.agents.asking import with_short_cuts
from ohhell_env.agents.loading import register_format
from ohhell_env.core.keys import information_keys
from ohhell_env.core.view import alone, states_of
from ohhell_env.engine.presets import RulesLike
from ohhell_env.kernels.compile import Index
from ohhell_env.plumbing.limits import reading_stored_rules
from ohhell_env.plumbing.refusals import BadValueError

KIND, FORMAT_VERSION = "table", 1
_DTYPES = {"keys": "int64", "counts": "uint8", "probabilities": "float32"}
# These change no round. `hand_sizes` stands for the schedule, and the moves for the preset's deck.
_BETWEEN_ROUNDS = ("preset", "schedule", "max_hand", "episode", "tie_break", "target_score")


@dataclass(frozen=True, eq=False)
class TabularPolicy:
    rules: Rules
    keys: Index  # of the information states with a choice, rising
    counts: NDArray[np.uint8]  # how many legal moves each has
    probabilities: NDArray[np.float32]  # of those moves, by rising id, for one state after another
    source: str = "the table"

    @classmethod
    def of(cls, rules: Rules, policies: Iterable[tuple[Subgame, Floats]]) -> Self:
        """Rounds of the schedule that are alike have the same keys, and the first of them is kept."""
        keys, counts, probabilities = [], [], []
        for game, policy in policies:
            for shift in range(rules.num_players):
                keys += [batch.information_keys() for _, batch in game.positions(shift)]
                counts.append(np.diff(game.first).astype(np.uint8))
                probabilities.append(policy[1:].astype(np.float32))
        rising, kept = np.unique(np.concatenate(keys), return_index=True)
        lengths = np.concatenate(counts)
        moves = _spans(_starts(lengths)[kept], lengths[kept])
        return cls(rules, rising, lengths[kept], np.concatenate(probabilities)[moves])

    def save(self, path: Path, about: dict[str, Any]) -> None:
        tensors = {name: getattr(self, name) for name in _DTYPES}
        write_tensors(path, KIND, FORMAT_VERSION, {"rules": self.rules.to_dict(), **about}, tensors)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        description, tensors = read_tensors(Path(path), KIND, FORMAT_VERSION)
        kinds = {name: (tensor.dtype.name, tensor.ndim) for name, tensor in tensors.items()}
        has_rules = isinstance(description, dict) and isinstance(description.get("rules"), dict)
        if not has_rules or kinds != {name: (dtype, 1) for name, dtype in _DTYPES.items()}:
            raise BadValueError(f"{path} is damaged: it lacks the rules or the tensors of a table")
        keys, counts, probabilities = (tensors[name] for name in _DTYPES)
        fits = len(keys) == len(counts) > 0 and counts.min() > 1 and counts.sum() == len(probabilities)
        if not fits or (keys[1:] <= keys[:-1]).any():
            raise BadValueError(f"{path} is damaged: its keys, counts and probabilities do not fit each other")
        if (probabilities < 0).any() or not np.allclose(np.add.reduceat(probabilities, _starts(counts)), 1):
            raise BadValueError(f"{path} is damaged: its probabilities do not add up to 1")
        with reading_stored_rules():
            rules = make_rules(description["rules"])
        return cls(rules, keys, counts, probabilities, os.fspath(path))

    def check_fits(self, rules: Rules) -> None:
        solved, asked = self.rules.to_dict(), rules.to_dict()
        names = [name for name in solved if name not in _BETWEEN_ROUNDS and solved[name] != asked.get(name)]
        if rules.family != self.rules.family or (not names and rules.moves != self.rules.moves):
            names = ["preset"]
        if names:
            was, now = (", ".join(f"{name}={each[name]}" for name in names) for each in (solved, asked))
            raise BadValueError(f"{self.source} was solved for {was}, and cannot play with {now}")


def _starts(counts: NDArray[np.uint8]) -> Index:
    starts: Index = counts.cumsum(dtype=np.int64) - counts
    return starts


def _spans(starts: Index, counts: NDArray[np.uint8]) -> Index:
    """The ranges with these starts and lengths, end to end."""
    return np.repeat(starts - _starts(counts), counts) + np.arange(counts.sum(dtype=np.int64))


@with_short_cuts
class TabularAgent(SeededAgent):
    """Draws its moves from a solved table. Tie-break rounds are no part of what was solved: `heuristic` plays them."""

    draws_from_predict = True

    def __init__(self, rules: RulesLike, seed: int | None, weights: str | os.PathLike[str] | TabularPolicy) -> None:
        super().__init__(rules, seed)
        self._policy = weights if isinstance(weights, TabularPolicy) else TabularPolicy.load(weights)
        self._policy.check_fits(self._rules)
        self._first, self._stand_in = _starts(self._policy.counts), HeuristicAgent(self._rules, seed)

    def predict(self, views: Views) -> Prediction:
        legal, policy = checked_views(views).legal_actions, self._policy
        if views.rules != self._rules:
            policy.check_fits(views.rules)
        probabilities, counts, states = legal.astype(np.float32), legal.sum(axis=1), states_of(views)
        is_tie_break = states["round"] >= views.rules.num_rounds
        if is_tie_break.any():
            probabilities[is_tie_break] = self._stand_in.predict(views[is_tie_break]).probabilities
        is_listed = (counts > 1) & ~is_tie_break
        keys = information_keys(states)[is_listed]
        rows = np.searchsorted(policy.keys, keys) % len(policy.keys)
        if (policy.keys[rows] != keys).any() or (policy.counts[rows] != counts[is_listed]).any():
            raise BadValueError(f"{policy.source} is damaged: it lacks a position of its own game")
        probabilities[legal & is_listed[:, None]] = policy.probabilities[_spans(self._first[rows], policy.counts[rows])]
        return Prediction(probabilities, None)

    def opinion(self, view: View) -> Opinion:
        chances = self.predict(alone(checked_view(view))).probabilities[0]
        return Opinion(self.choose(view), "probability", {each: float(chances[each]) for each in view.legal_actions})

    def _choose_each(self, views: Views, keys: Index) -> Index:
        so_far = self.predict(views).probabilities.cumsum(axis=1, dtype=np.float64)
        drawn = (keys % 2**40) / 2**40 * so_far[:, -1]
        actions: Index = (so_far > drawn[:, None]).argmax(axis=1)
        return actions


register_format(f"ohhell-{KIND}", TabularAgent)
