"""`rate`, and the rating that it gives."""

import collections
import contextlib
import functools
import hashlib
import itertools
import json
import math
import os
import statistics
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

from ohhell_baselines.arena.entrants import label_of
from ohhell_baselines.arena.evaluation import Evaluation, surest_margin
from ohhell_baselines.arena.recording import Recording, recording
from ohhell_baselines.rating.files import claim_folder, rounds_file, write_summary
from ohhell_baselines.rating.rounds import Rounds
from ohhell_baselines.rating.suites import SIZES, SUITE_SEED, Suite, suite_named
from ohhell_env import __version__
from ohhell_env.agents.loading import AgentLike
from ohhell_env.plumbing.checks import one_of, seed_or_fresh

Figure = tuple[float, tuple[float, float]]


@dataclass(frozen=True)
class Rating:
    """An agent's score on a suite, as `rate` returns it. On its scale, `random` has 0 and `neural` has 100.

    Attributes:
        agent: The name of the agent.
        suite: The name of the suite.
        suite_version: Its version.
        size: "small" or "full". Both have the same expected score.
        seed: The seed that dealt the cards.
        score: The mean of the rows' scores.
        score_interval: The 95% interval of `score`.
        row_scores: Each row's score and its interval, by name.
        rows: An `Evaluation` for each row, by name. Its adjusted margin counts if it has one.
        moves_digest: A hash of every move, which ties a published score to its record.
        decisions: How often the agent was asked for a move.
        illegal_moves: How many of its answers were replaced by a random legal move.
        reused: The decisions that were taken from the record of an earlier try.
    """

    agent: str
    suite: str
    suite_version: int
    size: str
    seed: int
    score: float
    score_interval: tuple[float, float]
    row_scores: dict[str, Figure]
    rows: dict[str, Evaluation]
    moves_digest: str
    decisions: int
    illegal_moves: int
    reused: int = field(default=0, compare=False)

    def to_dict(self) -> dict[str, Any]:
        """Returns the figures, with each row's score among that row's, as values that `json.dumps` takes."""
        rows = {
            name: {"score": score, "score_interval": list(interval), **self.rows[name].to_dict()}
            for name, (score, interval) in self.row_scores.items()
        }
        figures = {name: value for name, value in vars(self).items() if name != "row_scores"}
        return figures | {"score_interval": list(self.score_interval), "rows": rows, "package_version": __version__}


def rate(
    agent: AgentLike,
    suite: str = "oh_hell",
    size: str = "small",
    *,
    seed: int | None = None,
    record: str | os.PathLike[str] | None = None,
    on_start: Callable[[int, int], object] | None = None,
    on_progress: Callable[[int], object] | None = None,
) -> Rating:
    """Gives an agent one score, from single rounds at a fixed list of tables and against frozen opponents.

    Args:
        agent: Anything that `load_agent` takes.
        suite: "oh_hell" for the classic game, or "family", which adds other games, tables and house rules.
        size: "small" asks few decisions, and takes the luck out by computing. "full" gives the score to 1 either way.
        seed: Gives other deals than the suite's own, with the same expected score.
        record: A folder for the rounds and the score, which `check_rating` checks. The same call again resumes.
        on_start: Called before any move, with the number of rounds and the most decisions that can be asked for.
        on_progress: Called with each further number of rounds that are finished.
    """
    chosen, size = suite_named(suite), one_of("size", size, SIZES)
    with contextlib.ExitStack() as stack:
        files: list[Recording | None] = [None] * len(chosen.rows)
        if record is not None:
            claim_folder(Path(record), chosen)
            paths = [rounds_file(Path(record), row) for row in chosen.rows]
            files = [stack.enter_context(recording(path, overwrite=False, resume=True)) for path in paths]
        stored = files[0].journal.about if files[0] and files[0].journal else {}
        seed = seed_or_fresh(stored.get("seed", SUITE_SEED) if seed is None else seed)
        tables = [Rounds(row, place, size, seed, agent) for place, row in enumerate(chosen.rows)]
        for rounds, file in zip(tables, files, strict=True):
            if file:
                about = {"agent": label_of(agent), "suite": chosen.name, "suite_version": chosen.version}
                file.resume(about | {"size": size, "seed": seed}, rounds.entrants)
        announce(tables, on_start)
        for rounds, file in zip(tables, files, strict=True):
            played = rounds.played(file.journal if file else None, on_progress)
            if file:
                file.write(itertools.chain.from_iterable(each.records() for each in played))
            else:
                collections.deque(played, 0)
        rating = rating_of(chosen, size, tables)
        if record is not None:
            write_summary(Path(record), rating.to_dict())
    return rating


def announce(tables: list[Rounds], on_start: Callable[[int, int], object] | None) -> None:
    if on_start:
        on_start(sum(each.count for each in tables), sum(each.most_decisions for each in tables))


def rating_of(suite: Suite, size: str, tables: list[Rounds]) -> Rating:
    """The rows are independent, so each side of the score's interval is the root of the sum of their squares."""
    scores: dict[str, Figure] = {}
    results = [each.evaluation() for each in tables]
    for row, result in zip(suite.rows, results, strict=True):
        margin, interval = cast(Figure, surest_margin(result))  # every row has many rounds, and so an interval
        scores[row.name] = row.score(margin), (row.score(interval[0]), row.score(interval[1]))
    score = statistics.fmean(mean for mean, _ in scores.values())
    below, above = (math.hypot(*(ends[side] - mean for mean, ends in scores.values())) / len(scores) for side in (0, 1))
    counts = [sum(getattr(each, name) for each in results) for name in ("decisions", "illegal_moves", "reused")]
    about = results[0].agent, suite.name, suite.version, size, results[0].seed
    rows = dict(zip(scores, results, strict=True))
    digest = hashlib.sha256(b"".join(each.moves_digest.digest() for each in tables)).hexdigest()
    return Rating(*about, score, (score - below, score + above), scores, rows, digest, *counts)


@functools.cache
def built_in_ratings(suite: str) -> dict[str, Any]:
    """By agent: the `size`, and each score with its interval, as benchmarks/ratings.py measured them."""
    ratings: dict[str, Any] = json.loads(Path(__file__).with_name("built_in.json").read_text("utf-8"))[suite]
    return ratings
