"""Plays the rounds of one row: each from one seat, spread evenly over the schedule and the positions."""

import functools
import hashlib
import threading
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ohhell_baselines.arena.adjustment import Adjustment
from ohhell_baselines.arena.entrants import Entrants, label_of
from ohhell_baselines.arena.evaluation import Evaluation
from ohhell_baselines.arena.matches import Matches
from ohhell_baselines.arena.totals import Totals
from ohhell_baselines.rating.suites import Row
from ohhell_env import Batch
from ohhell_env.agents.journal import Journal
from ohhell_env.api.batch import games_of
from ohhell_env.kernels.compile import Index
from ohhell_env.plumbing.seeds import agent_seed
from ohhell_env.records.arrays import moves_of

_LAPS_AT_ONCE = 200


class Rounds:
    """`place` is the row's in its suite. No two rows share a deal, so their luck is independent."""

    def __init__(self, row: Row, place: int, size: str, seed: int, agent: Any) -> None:
        self.row, self.rules, self._place, self._seed = row, row.rules, place, seed
        self._laps = row.small if size == "small" else row.full
        self.entrants = Entrants(agent, row.against, self.rules, seed, row.partner)
        self._adjustment = Adjustment(self.rules, self.entrants, row.samples) if size == "small" else None
        self._totals, self.moves_digest = Totals(is_self_play=False), hashlib.sha256()
        self._names: dict[str, Any] = {"agent": label_of(agent), "against": row.against, "partner": row.partner}
        self._networks = self.entrants.networks()

    @functools.cached_property
    def deals(self) -> list[tuple[Batch, Index]]:
        """Some laps at a time: their games, and the agent's seat in each."""
        return [self._dealt(first) for first in range(0, self._laps, _LAPS_AT_ONCE)]

    @property
    def count(self) -> int:
        return sum(len(seats) for _, seats in self.deals)

    @property
    def most_decisions(self) -> int:
        """A round's last card is forced, which leaves room for the bid."""
        held = sum(int(batch.hands()[np.arange(len(seats)), seats].sum()) for batch, seats in self.deals)
        return held + self.row.other_choices * self.count

    def played(
        self,
        journal: Journal | None = None,
        on_progress: Callable[[int], object] | None = None,
        before_play: Callable[[Matches], object] | None = None,
    ) -> Iterator[Matches]:
        for batch, seats in self.deals:
            played = Matches(batch, seats[:, None], self.entrants)
            if before_play:
                before_play(played)
            played.play(0, journal, threading.Event(), on_progress, self._adjustment.of if self._adjustment else None)
            self._totals.add(played)
            self.moves_digest.update(moves_of(self.rules, games_of(batch).states).astype(np.uint8).tobytes())
            yield played

    def evaluation(self) -> Evaluation:
        """Once all are played."""
        figures = self._totals.figures(1) | self._names
        return Evaluation(rules=self.rules, seed=self._seed, matches=self.count, networks=self._networks, **figures)

    def _dealt(self, first_lap: int) -> tuple[Batch, Index]:
        """A single round's place in the schedule is drawn by lot, so more are dealt than are kept."""
        rules, laps = self.rules, min(_LAPS_AT_ONCE, self._laps - first_lap)
        settings: dict[str, Any] = {"seed": self._seed, "autoreset": False, "copy": False, "on_illegal": "replace"}
        first_slot = (self._place + 1) << 48 | first_lap << 24
        many = Batch(rules, (2 * laps + 64) * rules.num_rounds, first_slot=first_slot, **settings)
        many.reset()
        states = games_of(many).states
        stages = states["stage"] if "stage" in states.dtype.names else np.zeros(len(states), np.int64)
        slots = np.stack([np.flatnonzero(stages == stage)[:laps] for stage in range(stages.max() + 1)], axis=1)
        turn = agent_seed(self._seed, self._place) % rules.num_players  # so that the odd laps favour no position
        positions = np.add.outer(first_lap + np.arange(laps), np.arange(slots.shape[1])).ravel() + turn
        return many.take(slots.ravel()), (states["dealer"][slots.ravel()] + positions) % rules.num_players
