"""Plays a run of match seeds, each from every place at the table, and tallies how one agent did."""

import math
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ohhell_baselines.arena.entrants import Entrants
from ohhell_baselines.beliefs.adjusting import Adjusted
from ohhell_env import Batch, Record, Rules
from ohhell_env.agents.journal import Journal
from ohhell_env.api.batch import games_of, seating_of
from ohhell_env.core.rules import sides_of

Figure = str | tuple[str, Any]  # a name; for part of the margin, a breakdown's name and the part
Tally = dict[Figure, NDArray[np.float64]]  # shape (2, seeds): each seed's total, and its count
Numbers = NDArray[np.int64]
Adjust = Callable[[Any, Numbers], Adjusted]  # from the last states of some rounds, and the agent's seat in each


def is_adjusted(figure: Figure) -> bool:
    return figure == "adjusted_margin" or figure[0] == "kind"


def places_for(rules: Rules, entrants: Entrants) -> list[list[int]]:
    """The seats that the agent takes in turn: a whole team at a time, or one seat."""
    return sides_of(rules) if entrants.fills_team else [[seat] for seat in range(rules.num_players)]


class Matches:
    """Each seed has a row for each place: row `i` has seed `i // places`, with the agent in place `i % places`.

    A row is a game of its own, unless a deterministic agent fills every seat: with `once`, a seed's rows share one.
    """

    def __init__(self, batch: Batch, own_seats: Numbers, entrants: Entrants, places: int = 1) -> None:
        """`own_seats` is (rows, the agent's seats). With one place, each game is played from its own seat alone."""
        self.batch, self._rules, self._entrants, self._places = batch, batch.rules, entrants, places
        self._own_seats, self._seat = own_seats, own_seats[:, 0]
        self._rows_a_game, seeds = len(own_seats) // batch.num_games, len(own_seats) // places
        self._kept = np.arange(batch.num_games)  # the games that count as played
        self._scores = np.zeros((len(own_seats), batch.rules.num_players), np.int64)
        self.tally: Tally = defaultdict(lambda: np.zeros((2, seeds)))
        self.points_seen: list[int] = []  # each round's lowest and highest, of any seat
        self.seeds_untold = seeds  # to `on_progress`

    @classmethod
    def from_every_place(
        cls, rules: Rules, entrants: Entrants, seed: int, slots: range, *, history: bool, on_illegal: str, once: bool
    ) -> Self:
        settings: dict[str, Any] = {"autoreset": False, "copy": False, "history": history, "on_illegal": on_illegal}
        places = places_for(rules, entrants)
        deals = Batch(rules, len(slots), seed=seed, first_slot=slots.start, **settings)
        deals.reset()
        batch = deals.take(np.arange(len(slots)).repeat(1 if once else len(places)))
        return cls(batch, np.tile(places, (len(slots), 1)), entrants, len(places))

    def play(
        self,
        alike: float,
        journal: Journal | None,
        stop: threading.Event,
        on_progress: Callable[[int], object] | None,
        adjust: Adjust | None,
    ) -> None:
        rounds_a_seed = self._places * (1 if self._rules.episode == "round" else self._rules.num_rounds)

        def on_round_end(games: Numbers, results: dict[str, Numbers]) -> None:
            if stop.is_set():
                raise InterruptedError
            if (copies := self._rows_a_game) > 1:
                games = (games[:, None] * copies + np.arange(copies)).ravel()
                results = {name: values.repeat(copies, axis=0) for name, values in results.items()}
            self._tally_round(games, results, adjust)
            rounds = self.tally["margin"][1]
            if on_progress and (more := int(rounds.sum()) // rounds_a_seed - len(rounds) + self.seeds_untold) > 0:
                self.seeds_untold -= more
                on_progress(more)

        entrants, seats = self._entrants, self._seat[:: self._rows_a_game]
        self.batch.seat(entrants.opponents, seats, entrants.player, partner=entrants.partner, alike=alike)
        seating_of(self.batch).journal = journal
        self.batch.advance(on_round_end)
        games, whole = np.arange(len(self._seat)), math.lcm(*range(1, self._rules.num_players + 1))
        self._add("wins", games, self._rules.win_shares(self._scores)[games, self._seat])
        # All are in parts of `whole`, so that an agent among equals has exactly 0.
        for figure, (totals, _) in self.tally.items():
            if not is_adjusted(figure):
                totals[:] = (totals * whole).round() / whole + 0.0

    def drop_copies(self) -> bool:
        """If every seed gave the same match from every place, keeps one of each and returns True."""
        histories = [self.batch.game(index).history for index in self._kept.tolist()]
        are_copies = all(each == histories[index - index % self._places] for index, each in enumerate(histories))
        if are_copies:
            self._kept = self._kept[:: self._places]
        return are_copies

    def counts(self) -> Counter[str]:
        """Under the names that an `Evaluation` gives them."""
        replaced = self.batch.seating().illegal_moves[self._kept]
        own = int(np.take_along_axis(replaced, self._own_seats[:: self._rows_a_game][self._kept], axis=1).sum())
        return seating_of(self.batch).counts + Counter(
            illegal_moves=own, opponents_illegal_moves=int(replaced.sum()) - own
        )

    def records(self) -> Iterator[Record]:
        for index, agents in zip(self._kept.tolist(), self.batch.seating().agents[self._kept].tolist(), strict=True):
            yield Record(self.batch.game(index), [self._entrants.labels[id(agent)] for agent in agents])

    def _add(self, figure: Figure, games: Numbers, values: NDArray[Any]) -> None:
        tally, seeds = self.tally[figure], games // self._places
        tally[0] += np.bincount(seeds, values, tally.shape[1])
        tally[1] += np.bincount(seeds, None, tally.shape[1])

    def _tally_round(self, games: Numbers, results: dict[str, Numbers], adjust: Adjust | None) -> None:
        rules = self._rules
        self._scores[games] = results["scores"]
        self.points_seen += [int(results["points"].min()), int(results["points"].max())]
        counted = np.flatnonzero(results["round"] < rules.num_rounds)  # tie-breaks count toward the win only
        games, seat = games[counted], self._seat[games[counted]]
        margin = rules.margins(results["points"])[counted, seat]
        self._add("margin", games, margin)
        self._add("points", games, results["points"][counted, seat])
        if adjust:
            adjusted = adjust(games_of(self.batch).states.take(games // self._rows_a_game), seat)
            self._add("adjusted_margin", games, adjusted.margins)
            for kind, gains in adjusted.by_kind.items():
                self._add(("kind", kind), games, gains)
        breakdowns = {"position": (seat - results["dealer"][counted] - 1) % rules.num_players + 1}
        if "bids" in results:
            self._add("bids_made", games, rules.team_totals(results["bids"] - results["tricks"])[counted, seat] == 0)
            breakdowns["hand_size"] = results["hand_size"][counted]
        for name, parts in breakdowns.items():
            for part in np.flatnonzero(np.bincount(parts)).tolist():
                self._add((name, part), games[parts == part], margin[parts == part])
