"""Measures one agent against a table of another."""

import contextlib
import json
import os
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from multiprocessing.pool import ThreadPool
from typing import Any

from ohhell_baselines.arena.matches import Figure, Matches
from ohhell_baselines.arena.statistics import Estimate, Ratio
from ohhell_env import Record, Rules, load_agent, make_rules, write_records
from ohhell_env.agents.agent import is_thread_safe
from ohhell_env.agents.loading import AgentLike
from ohhell_env.agents.seating import Seating
from ohhell_env.engine.presets import RulesLike
from ohhell_env.engine.threads import checked_threads
from ohhell_env.plumbing.checks import seed_or_fresh, shown, whole_number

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

    def to_dict(self) -> dict[str, Any]:
        """The same as JSON values."""
        values = {field.name: getattr(self, field.name) for field in fields(self)} | {"rules": self.rules.to_dict()}
        for name in ("margin_by_hand_size", "margin_by_position"):
            values[name] = {
                part: {"margin": mean, "margin_interval": interval} for part, (mean, interval) in values[name].items()
            }
        plain: dict[str, Any] = json.loads(json.dumps(values))
        return plain


def name_of(agent: AgentLike) -> str:
    if isinstance(agent, str | os.PathLike):
        return os.fspath(agent)
    return str(getattr(agent, "__name__", type(agent).__name__))


def evaluate(
    agent: AgentLike,
    against: AgentLike = "heuristic",
    game: RulesLike = "oh_hell",
    *,
    matches: int = 200,
    seed: int = 0,
    num_threads: int = 1,
    record: str | os.PathLike[str] | None = None,
    on_progress: Callable[[int], object] | None = None,
    **options: Any,
) -> Evaluation:
    """Seats `agent` among copies of `against`, and plays each of `matches` seeds from every seat.

    Both are anything that `load_agent` takes. `record` names a new file for the matches.
    `on_progress` is called with each number of seeds finished. Other keywords are the game's options.
    """
    rules, seed = make_rules(game, **options), seed_or_fresh(seed)
    matches, num_threads = whole_number("matches", matches, 1, MAX_MATCHES), checked_threads(num_threads)
    players = load_agent(agent, rules, seed), load_agent(against, rules, seed ^ 1)
    names = name_of(agent), name_of(against)
    seating = Seating(players, [f"the agent {shown(names[0])}", f"the opponent {shown(names[1])}"])
    stop = threading.Event()

    def play(slots: range) -> Matches:
        played = Matches(rules, seed, slots, keeps_games=record is not None)
        played.play(seating, stop)
        return played

    figures: dict[Figure, Ratio] = defaultdict(Ratio)

    def recorded(run: Callable[..., Iterator[Matches]]) -> Iterator[Record]:
        """Tallies every run of seeds, and gives the matches that were kept."""
        for played in run(play, _runs_of_seeds(matches, rules, is_recorded=record is not None)):
            for figure, (totals, counts) in played.tally.items():
                figures[figure].add(totals, counts)
            for seat, match in played.finished_games():
                yield Record(match, [names[other != seat] for other in range(rules.num_players)])
            if on_progress:
                on_progress(played.tally["wins"].shape[1])

    with contextlib.ExitStack() as stack:
        # A user's agent may keep state, so it is asked from one thread and in one order.
        in_threads = num_threads > 1 and all(map(is_thread_safe, players))
        records = recorded(stack.enter_context(ThreadPool(num_threads)).imap if in_threads else map)
        stack.callback(stop.set)
        if record is None:
            list(records)
        else:
            write_records(record, records)
    return _summarise(names, rules, seed, matches, figures)


def _runs_of_seeds(matches: int, rules: Rules, *, is_recorded: bool) -> Iterator[range]:
    """The split ignores the number of threads, since a network's last digits depend on its batch."""
    length = min(max(-(-matches // 4), 32), 1024)
    if is_recorded:  # every round of a run is held until the run is written
        length = min(length, max(2048 // rules.num_rounds, 1))
    return (range(first, min(first + length, matches)) for first in range(0, matches, length))


def _summarise(
    names: tuple[str, str], rules: Rules, seed: int, matches: int, figures: dict[Figure, Ratio]
) -> Evaluation:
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
    )
