"""Measures one agent against a table of others."""

import contextlib
import dataclasses
import functools
import itertools
import json
import os
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, fields
from multiprocessing.pool import ThreadPool
from typing import Any

from numpy.typing import NDArray

from ohhell_baselines.arena.adjustment import Adjustment
from ohhell_baselines.arena.entrants import Entrants, about_table, house_rules_of, label_of
from ohhell_baselines.arena.matches import Matches, places_for
from ohhell_baselines.arena.recording import Recording, recording
from ohhell_baselines.arena.statistics import Estimate, Interval
from ohhell_baselines.arena.totals import Totals
from ohhell_env import Record, Rules, make_rules
from ohhell_env.agents.asking import MOST_PATIENT, asking_of
from ohhell_env.agents.loading import AgentLike
from ohhell_env.agents.opponents import Opponents, Pool
from ohhell_env.core.rules import reads_standing
from ohhell_env.engine.presets import RulesLike
from ohhell_env.engine.referee import Referee
from ohhell_env.plumbing.checks import seed_or_fresh, share, switch, whole_number
from ohhell_env.plumbing.limits import MAX_THREADS
from ohhell_env.plumbing.refusals import BadValueError

MAX_MATCHES = 10**8
# No other default and no training run deals these cards, and nobody would type it. JSON's numbers hold it exactly.
EVALUATION_SEED = 5_318_947_206_113
_LARGE_RUN = 256  # seeds in play at once, for an agent whose every call is dear
_TRIAL_SEEDS = 8  # played from every seat, to see whether an agent that fills the table is deterministic


@dataclass(frozen=True)
class Evaluation:
    """How one agent did against a table of others, as `evaluate` returns it.

    Each interval is taken over seeds, and is None after a single seed. Tie-break rounds count toward `wins` only.

    Attributes:
        agent: The name of the agent that was measured.
        against: The name of its opponent, or of the list or pool of them.
        rules: The rules of the table. `house_rules` has those that differ from the preset.
        seed: The seed that dealt the cards.
        matches: The number of seeds. Each is played from every seat, or as every team, unless `is_self_play`.
        deals: The number of different rounds dealt.
        rounds: The number of rounds played.
        margin: The agent's points a round, less the mean of its opponents'.
        margin_interval: The 95% interval of `margin`.
        points: Its points a round.
        points_interval: The 95% interval of `points`.
        bids_made: The share of its bids that it made, or None in a game without bids.
        bids_made_interval: The 95% interval of `bids_made`.
        wins: The share of matches that it won. A shared win counts in part.
        wins_interval: The 95% interval of `wins`.
        margin_by_hand_size: The margin and its interval for each size of hand.
        margin_by_position: The same for each position. Position 1 is the seat after the dealer, which bids first.
        illegal_moves: The agent's moves that were replaced.
        opponents_illegal_moves: The moves of all the others that were replaced.
        by_seed: Each seed's margin, points, bids_made, wins and rounds, as arrays.
        networks: For each name that played with a network, the name of a shipped one or the path of a run.
        is_self_play: Whether one deterministic agent filled every seat. Each seed is then played once and scored from
            every seat, so the margin and the share of wins are exact.
        points_range: The fewest and the most points that any seat scored in a round.
        partner: The name of its partner, or of the pool of them. It is None if it had none, or filled its own team.
        decisions: How often the agent was asked for a move. A forced move is made without asking.
        calls: The calls that every `LanguageAgent` at the table made, those before a resume included.
        retries: The calls that followed an error or a refused reply.
        reused: The decisions that a resume took from its file. It is no figure of play, so `==` leaves it out.
        adjusted_margin: With `adjust`, a figure with the same expectation as `margin` and less luck. Otherwise it is
            None, as the next three are. `by_seed` then has it too.
        adjusted_margin_interval: The 95% interval of `adjusted_margin`.
        adjusted_by_kind: The parts of `adjusted_margin` by kind of decision, such as "bid", "lead" and "follow". Each
            is what those moves gain on the opponents' own way of making them.
        adjusted_by_kind_interval: The 95% interval of each part.
    """

    agent: str
    against: str
    rules: Rules
    seed: int
    matches: int
    deals: int
    rounds: int
    margin: float
    margin_interval: Interval
    points: float
    points_interval: Interval
    bids_made: float | None
    bids_made_interval: Interval
    wins: float
    wins_interval: Interval
    margin_by_hand_size: dict[int, Estimate]
    margin_by_position: dict[int, Estimate]
    illegal_moves: int = 0
    opponents_illegal_moves: int = 0
    by_seed: dict[str, NDArray[Any]] = dataclasses.field(default_factory=dict, compare=False, repr=False)
    networks: dict[str, str] = dataclasses.field(default_factory=dict)
    is_self_play: bool = False
    points_range: tuple[int, int] = (0, 0)
    partner: str | None = None
    decisions: int = 0
    calls: int = 0
    retries: int = 0
    reused: int = dataclasses.field(default=0, compare=False)
    adjusted_margin: float | None = None
    adjusted_margin_interval: Interval = None
    adjusted_by_kind: dict[str, float] | None = None
    adjusted_by_kind_interval: dict[str, Interval] | None = None

    @property
    def house_rules(self) -> dict[str, Any]:
        """Returns the options of the table that differ from its preset, by name."""
        return house_rules_of(self.rules)

    def to_dict(self) -> dict[str, Any]:
        """Returns the house rules, `package_version` and every field but `by_seed`, as values for `json.dumps`."""
        values = {field.name: getattr(self, field.name) for field in fields(self) if field.name != "by_seed"}
        values |= about_table(self.rules)
        for name in ("margin_by_hand_size", "margin_by_position"):
            values[name] = {
                part: {"margin": mean, "margin_interval": interval} for part, (mean, interval) in values[name].items()
            }
        plain: dict[str, Any] = json.loads(json.dumps(values))
        return plain


def surest_margin(result: Evaluation) -> tuple[float, Interval]:
    """The adjusted margin if there is one, or else the plain one."""
    if result.adjusted_margin is None:
        return result.margin, result.margin_interval
    return result.adjusted_margin, result.adjusted_margin_interval


def evaluation_seed(seed: object) -> int:
    return seed_or_fresh(EVALUATION_SEED if seed is None else seed)


def evaluate(
    agent: AgentLike | Pool,
    against: Opponents = "heuristic",
    game: RulesLike = "oh_hell",
    *,
    partner: AgentLike | Pool | None = None,
    alike: float = 0,
    matches: int = 200,
    seed: int | None = None,
    num_threads: int = 1,
    record: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    resume: bool = False,
    on_progress: Callable[[int], object] | None = None,
    on_illegal: str = "raise",
    adjust: bool = False,
    **options: Any,
) -> Evaluation:
    """Measures an agent: seats it among its opponents, and plays each of `matches` seeds from every seat.

    Args:
        agent: Anything that `load_agent` takes, such as a name, a run's folder or a function of a view. From a pool
            of agents and their weights, one is drawn for each match.
        against: The agent in every other seat, a list with one for each seat, or a pool of agents and their weights.
        game: A preset, a rules file or a rules object.
        partner: In teams, the agent or the pool for its partners. Without it, the agent fills each team in turn.
        alike: The share of matches in which one draw from a pool fills all the opponents' seats.
        matches: How many seeds to play. Each is one sample for the intervals.
        seed: Fixes the deals and the agents' draws. The agents get seeds of their own, which do not give it away. The
            default is one that nothing trains on, or for a resume that of its file.
        num_threads: Threads for the built-in agents. The result is the same for any number.
        record: A file to write the matches to.
        overwrite: Whether `record` may replace a file that exists.
        resume: Keeps every decision beside `record` as it is made, and does not ask again for those that are there.
        on_progress: Called with each further number of seeds' worth of play.
        on_illegal: "raise" stops at an illegal answer. "replace" counts it, and makes a random legal move.
        adjust: Also gives `adjusted_margin`, which takes some milliseconds a decision and asks the agent nothing more.
            It needs one opponent whose chances are known, and refuses at once where it could be biased.
        **options: The game's options, such as `num_players=5`.
    """
    rules = make_rules(game, **options)
    matches = whole_number("matches", matches, 1, MAX_MATCHES)
    num_threads = whole_number("num_threads", num_threads, 1, MAX_THREADS)
    alike, on_illegal = share("alike", alike), Referee(on_illegal).on_illegal
    if rules.episode == "round" and (idle := reads_standing(rules)):
        raise BadValueError(
            f"{idle[0]} never binds in single rounds, which start from equal scores: play whole matches"
        )
    names: dict[str, Any] = {"agent": label_of(agent), "against": label_of(against)}
    names["partner"] = None if partner is None else label_of(partner)
    with recording(record, overwrite=overwrite, resume=resume) as files:
        journal = files.journal if files else None
        seed = evaluation_seed(journal.about.get("seed") if journal and seed is None else seed)
        entrants = Entrants(agent, against, rules, seed, partner)
        adjustment = Adjustment(rules, entrants) if switch("adjust", adjust) else None
        if files and journal:
            about = {**names, "preset": rules.preset, "house_rules": house_rules_of(rules), "seed": seed}
            files.resume(about | {"alike": alike, "on_illegal": on_illegal}, entrants)
        settings = {"rules": rules, "entrants": entrants, "seed": seed, "on_illegal": on_illegal}
        networks = entrants.networks()
        totals = _played(settings, matches, alike, num_threads, files, on_progress, adjustment)
    figures = totals.figures(len(places_for(rules, entrants)))
    return Evaluation(**names, rules=rules, seed=seed, matches=matches, networks=networks, **figures)


def _played(
    settings: dict[str, Any],
    matches: int,
    alike: float,
    num_threads: int,
    files: Recording | None,
    on_progress: Callable[[int], object] | None,
    adjustment: Adjustment | None,
) -> Totals:
    rules, entrants, stop = settings["rules"], settings["entrants"], threading.Event()
    askings = [asking_of(each) for each in entrants.everyone]
    history = files is not None or any(asking.reads_history for asking in askings)
    most_rounds = 2048 if files else 20_000 if history else None
    fewest = _LARGE_RUN if any(asking.patience == MOST_PATIENT for asking in askings) else 32
    trial_seeds, all_threads = range(min(matches, _TRIAL_SEEDS) * entrants.are_all_alike), num_threads
    runs = list(_runs_of_seeds(range(len(trial_seeds), matches), rules, fewest, most_rounds))
    if num_threads > 1 and (alone := [asking.who() for asking in askings if not asking.is_thread_safe]):
        if not (adjustment and adjustment.is_thread_safe):
            warnings.warn(
                f"num_threads has no effect: {alone[0]} runs code of yours, which may keep state", stacklevel=3
            )
        num_threads = 1
    num_threads = max(min(num_threads, len(runs)), 1)  # those that no run can use go to the adjustment
    adjust = functools.partial(adjustment.of, num_threads=all_threads // num_threads) if adjustment else None

    def play(slots: range, *, history: bool = history, once: bool = False) -> Matches:
        played = Matches.from_every_place(slots=slots, history=history, once=once, **settings)
        played.play(alike, files.journal if files else None, stop, on_progress if num_threads == 1 else None, adjust)
        return played

    trials = [play(trial_seeds, history=True)] if trial_seeds else []
    totals = Totals(is_self_play=any(trial.drop_copies() for trial in trials))

    def tallied(runs: Iterable[Matches]) -> Iterator[Record]:
        """Gives the matches too, if they are to be recorded."""
        for played in runs:
            totals.add(played)
            yield from played.records() if files else ()
            if on_progress and played.seeds_untold:
                on_progress(played.seeds_untold)
            del played  # or it would stay in memory beside the next

    with contextlib.ExitStack() as stack:
        run = stack.enter_context(ThreadPool(num_threads)).imap if num_threads > 1 else map
        stack.callback(stop.set)
        records = tallied(itertools.chain(trials, run(functools.partial(play, once=totals.is_self_play), runs)))
        if files:
            files.write(records)
        else:
            list(records)
    return totals


def _runs_of_seeds(seeds: range, rules: Rules, fewest: int, most_rounds: int | None) -> Iterator[range]:
    """The split ignores the threads. Where the finished rounds are kept, `most_rounds` bounds those of a run."""
    length = min(max(-(-len(seeds) // 4), fewest), 1024)
    if most_rounds:
        length = min(length, max(most_rounds // rules.num_rounds, 1))
    return (seeds[first : first + length] for first in range(0, len(seeds), length))
