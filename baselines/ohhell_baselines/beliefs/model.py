"""An agent as a model of the other seats: it judges deals, and plays them out."""

import functools
import warnings
from collections.abc import Callable, Iterator
from multiprocessing.pool import ThreadPool
from typing import Any, TypeVar

import numpy as np

from ohhell_baselines.beliefs.answers import ANSWERED, Answers, ask_compiled, look_up, make_room, no_answers
from ohhell_baselines.beliefs.chains import RunChains, make_run_chains
from ohhell_baselines.beliefs.reading import Floats, PolicyReader, UnknownPolicyError
from ohhell_baselines.beliefs.rollouts import PlayOn, make_play_on
from ohhell_baselines.registry import Policy, part_for
from ohhell_baselines.scripted.agents import GreedyAgent, HeuristicAgent
from ohhell_env import Agent, LanguageAgent, Rules, Views
from ohhell_env.agents.asking import has_short_cuts
from ohhell_env.core.family import family_of
from ohhell_env.core.keys import information_keys
from ohhell_env.core.rules import struct_of
from ohhell_env.core.structs import as_bytes
from ohhell_env.core.view import views_of
from ohhell_env.kernels.compile import Array, Index

_Result = TypeVar("_Result")

DEALS_AT_ONCE = 8192  # in one piece of work. With the answers that it keeps, a piece takes up to 60 MB
_COMPILED: dict[type[Agent], str] = {GreedyAgent: "greedy", HeuristicAgent: "heuristic"}  # but no subclass of them
_ANSWERS_TO_CHECK = 1024
_KERNELS: dict[tuple[str, Policy | None], tuple[RunChains, PlayOn]] = {}


class Model:
    """Unless it `must_be_steady`, an agent that draws at random is taken at one answer for each view."""

    def __init__(self, agent: Agent, rules: Rules, *, must_be_steady: bool = True) -> None:
        self.rules, self.reader = rules, PolicyReader(agent)
        if isinstance(agent, LanguageAgent):
            raise UnknownPolicyError(
                f"{self.reader.who} is too costly to ask about thousands of positions for each move"
            )
        policy = part_for(rules, _COMPILED[type(agent)]) if type(agent) in _COMPILED and has_short_cuts(agent) else None
        if (rules.family, policy) not in _KERNELS:
            family, ask = family_of(rules), ask_compiled(policy) if policy else look_up
            _KERNELS[rules.family, policy] = make_run_chains(family, ask), make_play_on(family, ask)
        self.kernels, self.is_compiled = _KERNELS[rules.family, policy], policy is not None
        self._must_be_steady = must_be_steady
        self._unchecked = _ANSWERS_TO_CHECK * (must_be_steady and not self.is_compiled)

    def chances(self, views: Array) -> Floats:
        """(views, actions), for structs. The agent is shown no earlier rounds."""
        if not len(views):
            return np.zeros((0, len(self.rules.moves)))
        shown = self.as_shown(views)
        if self._unchecked > 0:
            self._unchecked -= len(views)
            return self.reader.steady_chances(shown)
        return self.reader.chances(shown, None if self._must_be_steady else information_keys(views))

    def as_shown(self, views: Array) -> Views:
        return views_of(self.rules, views, None, np.full(len(views), b"", object))

    def usable_threads(self, num_threads: int) -> int:
        if num_threads == 1 or self.reader.asking.is_thread_safe:
            return num_threads
        warnings.warn(
            f"num_threads has no effect: {self.reader.who} may keep state, so one thread asks it", stacklevel=3
        )
        return 1

    def in_pieces(
        self, work: Callable[["Workspace", slice], _Result], length: int, samples: int, num_threads: int = 1
    ) -> Iterator[tuple[slice, _Result]]:
        """For `length` positions. The split ignores the threads, since a network's last digits depend on its batch."""
        size = max(DEALS_AT_ONCE // samples, 1)
        pieces = (slice(first, min(first + size, length)) for first in range(0, length, size))

        def do(rows: slice) -> tuple[slice, _Result]:
            return rows, work(Workspace(self), rows)

        if num_threads == 1:
            yield from map(do, pieces)
        else:
            with ThreadPool(num_threads) as pool:
                yield from pool.imap(do, pieces)


class Workspace:
    """One piece of work, with the answers that it has had so far."""

    def __init__(self, model: Model) -> None:
        self.model, self.rules = model, model.rules
        self._run_chains, self._play_on = model.kernels
        self._answers = no_answers(len(self.rules.moves), family_of(self.rules).state, is_compiled=model.is_compiled)

    def run_chains(self, chains: Array, deals: Array, length: int) -> Array:
        """(chains, length) samples, of which each chain fills the first `kept`. It changes `chains` and `deals`."""
        samples = np.empty((len(chains), length), deals.dtype)
        moves = np.empty(family_of(self.rules).most_moves(self.rules), np.int64)
        self._until_done(functools.partial(self._run_chains, struct_of(self.rules), chains, deals, samples, moves))
        return samples

    def margins(self, deals: Array, index: Index, moves: Index, keys: Index, own: "Workspace | None" = None) -> Floats:
        """The mover's margin in each deal of `index`, if it makes that move and the policy plays all the rest.

        With `own`, that policy plays the mover's seat.
        """
        margins, rules = np.empty(len(index)), self.rules
        for first in range(0, len(index), DEALS_AT_ONCE):
            rows = slice(first, first + DEALS_AT_ONCE)
            states = as_bytes(deals)[index[rows]].view(deals.dtype)
            movers, arrays = states["player"].astype(np.int64), (states, moves[rows].copy(), keys[rows].copy())
            players = [(self, ~(1 << movers)), (own, 1 << movers)] if own else [(self, np.full(len(movers), -1))]
            while not states["round_is_over"].all():
                for player, seats in players:
                    player._until_done(functools.partial(player._play_on, struct_of(rules), *arrays, seats))
            margins[rows] = rules.margins(states["points"][:, : rules.num_players])[np.arange(len(movers)), movers]
        return margins

    def _until_done(self, work: Callable[[Answers], Any]) -> None:
        answers = self._answers
        while work(answers):
            answered, asked = answers.counts
            answers.chances[answered:asked] = self.model.chances(answers.questions[: asked - answered].copy())
            answers.counts[ANSWERED] = asked
            make_room(answers)
