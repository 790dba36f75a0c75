"""Measures one agent against a table of others."""

import contextlib
import dataclasses
import itertools
import json
import os
import threading
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ohhell_baselines.arena.entrants import Field, label_of, needs_history
from ohhell_baselines.arena.matches import Figure, Matches
from ohhell_baselines.arena.statistics import Estimate, Ratio
from ohhell_baselines.hints import AgentLike, Opponents, RulesLike
from ohhell_baselines.scripted.policy import is_built_in
from ohhell_env import Record, Rules, load_agent, make_rules, write_records
from ohhell_env.plumbing.checks import seed_or_fresh, whole_number
from ohhell_env.plumbing.files import check_is_new
from ohhell_env.plumbing.limits import MAX_THREADS

MAX_MATCHES = 10**8
Interval = tuple[float, float] | None


@dataclass(frozen=True)
class Evaluation:
    """Each interval is 95%, over seeds, and None after a single one. Tie-break rounds count toward `wins` only."""

    agent: str
    against: str
    rules: Rules
    seed: int
    matches: int  # seeds, each played from every seat
    deals: int  # different rounds dealt
    rounds: int  # rounds played
    margin: float  # the agent's points a round, less the mean of its opponents'
    margin_interval: Interval
    points: float
    points_interval: Interval
    bids_made: float | None  # None in a game without bids
    bids_made_interval: Interval
    wins: float  # a shared win counts in part
    wins_interval: Interval
    margin_by_hand_size: dict[int, Estimate]
    margin_by_position: dict[int, Estimate]  # 1 is the seat after the dealer, which bids first
    illegal_moves: int = 0  # the agent's that were replaced
    opponents_illegal_moves: int = 0
    # An array for each of margin, points, bids_made and wins, and for the rounds that each seed played.
    by_seed: dict[str, NDArray[Any]] = dataclasses.field(default_factory=dict, compare=False, repr=False)

    def to_dict(self) -> dict[str, Any]:
        """The same as JSON values, but for `by_seed`."""
        values = {field.name: getattr(self, field.name) for field in fields(self) if field.compare} | {
            "rules": self.rules.to_dict()
        }
        for name in ("margin_by_hand_size", "margin_by_position"):
            values[name] = {
                part: {"margin": mean, "margin_interval": interval} for part, (mean, interval) in values[name].items()
            }
        plain: dict[str, Any] = json.loads(json.dumps(values))
        return plain


def evaluate(
    agent: AgentLike,
    against: Opponents = "heuristic",
    game: RulesLike = "oh_hell",
    *,
    matches: int = 200,
    seed: int = 0,
    num_threads: int = 1,
    record: str | os.PathLike[str] | None = None,
    on_progress: Callable[[int], object] | None = None,
    on_illegal: str = "raise",
    **options: Any,
) -> Evaluation:
    """Seats `agent` among its opponents, and plays each of `matches` seeds from every seat.

    An agent is anything that `load_agent` takes, and `against` may be a list or a pool of them, as in `SeatEnv`.
    `record` names a new file for the matches. `on_progress` is called with each number of seeds finished. With
    `on_illegal="replace"`, an illegal answer is counted and the first legal move is made. Other keywords are the
    game's options.
    """
    rules, seed = make_rules(game, **options), seed_or_fresh(seed)
    matches = whole_number("matches", matches, 1, MAX_MATCHES)
    num_threads = whole_number("num_threads", num_threads, 1, MAX_THREADS)
    player, field = load_agent(agent, rules, seed), Field(against, rules, seed)
    everyone, names = [player, *field.agents], (label_of(agent), label_of(against))
    history, stop = record is not None or any(map(needs_history, everyone)), threading.Event()
    if num_threads > 1 and not all(map(is_built_in, everyone)):
        warnings.warn(
            "num_threads has no effect: an agent of your own may keep state, so one thread asks it", stacklevel=2
        )
        num_threads = 1

    def play(slots: range) -> Matches:
        played = Matches(rules, seed, slots, history=history, on_illegal=on_illegal)
        played.play(player, field.opponents, stop)
        return played

    totals = _Totals()

    def tallied(runs: Iterator[Matches]) -> Iterator[Record]:
        """Gives the matches too, if they are to be recorded."""
        for played in runs:
            totals.add(played)
            for match, own_seat, table in played.finished_games() if record is not None else ():
                yield Record(
                    match, [names[0] if seat == own_seat else field.labels[id(each)] for seat, each in enumerate(table)]
                )
            if on_progress:
                on_progress(played.tally["wins"].shape[1])

    with contextlib.ExitStack() as stack:
        run = stack.enter_context(ThreadPool(num_threads)).imap if num_threads > 1 else map
        stack.callback(stop.set)
        runs = _runs_of_seeds(matches, rules, 2048 if record is not None else 20_000 if history else None)
        records = tallied(run(play, runs))
        if record is None:
            list(records)
        else:
            _write_or_set_aside(Path(record), records)
    return _summarise(names, rules, seed, matches, totals)


def _runs_of_seeds(matches: int, rules: Rules, most_rounds: int | None) -> Iterator[range]:
    """The split ignores the number of threads, since a network's last digits depend on its batch.

    Where the finished rounds are kept, `most_rounds` bounds those of a run.
    """
    length = min(max(-(-matches // 4), 32), 1024)
    if most_rounds:
        length = min(length, max(most_rounds // rules.num_rounds, 1))
    return (range(first, min(first + length, matches)) for first in range(0, matches, length))


def _write_or_set_aside(path: Path, records: Iterator[Record]) -> None:
    """After a failure, the matches that were finished move out of the way of the next try."""
    check_is_new(path)
    try:
        write_records(path, records)
    except Exception as error:
        if path.is_file() and not isinstance(error, FileExistsError):
            names = (path.with_suffix(f".unfinished-{number}{path.suffix}") for number in itertools.count(1))
            kept = path.rename(next(name for name in names if not name.exists()))
            error.add_note(f"The matches that were finished are in {kept}")
        raise


class _Totals:
    def __init__(self) -> None:
        self.figures: dict[Figure, Ratio] = defaultdict(Ratio)
        self.by_seed: dict[str, list[NDArray[Any]]] = defaultdict(list)
        self.illegal_moves = np.zeros(2, np.int64)

    def add(self, played: Matches) -> None:
        for figure, (totals, counts) in played.tally.items():
            self.figures[figure].add(totals, counts)
            if isinstance(figure, str):
                self.by_seed[figure].append(totals / counts)
        self.by_seed["rounds"].append(played.tally["margin"][1].astype(np.int64))
        self.illegal_moves += played.illegal_moves()


def _summarise(names: tuple[str, str], rules: Rules, seed: int, matches: int, totals: _Totals) -> Evaluation:
    figures = totals.figures

    def breakdown(name: str) -> dict[int, Estimate]:
        parts = sorted(figure[1] for figure in figures if figure[0] == name and isinstance(figure, tuple))
        return {part: figures[name, part].estimate() for part in parts}

    rounds = figures["margin"].count
    bids_made, bids_made_interval = figures["bids_made"].estimate(0, 1) if "bids_made" in figures else (None, None)
    return Evaluation(
        *names,
        rules,
        seed,
        matches,
        rounds // rules.num_players,
        rounds,
        *figures["margin"].estimate(),
        *figures["points"].estimate(),
        bids_made,
        bids_made_interval,
        *figures["wins"].estimate(0, 1),
        breakdown("hand_size"),
        breakdown("position"),
        int(totals.illegal_moves[0]),
        int(totals.illegal_moves[1]),
        {name: np.concatenate(runs) for name, runs in totals.by_seed.items()},
    )
