"""Checks a published rating from its files alone."""

import dataclasses
import itertools
import math
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ohhell_baselines.arena.matches import Matches
from ohhell_baselines.rating.files import SUMMARY_NAME, read_summary, rounds_file
from ohhell_baselines.rating.rounds import Rounds
from ohhell_baselines.rating.scores import Rating, announce, rating_of
from ohhell_baselines.rating.suites import SIZES, suite_named
from ohhell_env import Agent, Game, View, read_records
from ohhell_env.agents.agent import give_name
from ohhell_env.api.batch import games_of
from ohhell_env.plumbing.checks import integer, one_of, seed_or_fresh, shown
from ohhell_env.plumbing.refusals import BadValueError

_CHECKED = ("suite_version", "score", "score_interval", "decisions", "moves_digest")


class _Replay(Agent):
    """Makes the recorded moves in the agent's place. The opponents play for themselves, and so are checked too."""

    def __init__(self, path: Path) -> None:
        self._path, self._records = path, read_records(path)

    def check(self, rounds: Rounds, on_progress: Callable[[int], object] | None) -> None:
        number = 0
        for played in rounds.played(None, on_progress, self._prepare):
            for found, recorded in itertools.zip_longest(played.records(), self._recorded):
                number += 1
                if recorded is None or _facts(recorded) != _facts(found.game):
                    raise BadValueError(f"{self._path}: round {number} is not as the suite deals and plays it")
        if next(self._records, None):
            raise BadValueError(f"{self._path} has more than the suite's {number} rounds")

    def _prepare(self, played: Matches) -> None:
        self._games = games_of(played.batch)
        self._recorded = [record.game for record in itertools.islice(self._records, len(self._games.states))]
        self._rows = {match: row for row, match in enumerate(self._games.match_ids(self._games.everyone).tolist())}

    def choose(self, view: View) -> int:
        """Where play has left the record, any move will do, since the rounds are compared afterwards."""
        row = self._rows[view.id ^ view.seat]
        moves = self._recorded[row].history[self._games.moves_made[row] :] if row < len(self._recorded) else []
        return (
            view.rules.moves.index(moves[0][1]) if moves and moves[0][1] in view.legal_moves else view.legal_actions[0]
        )


def check_rating(
    record: str | os.PathLike[str],
    *,
    on_start: Callable[[int, int], object] | None = None,
    on_progress: Callable[[int], object] | None = None,
) -> Rating:
    """Works a rating out again without its agent, and raises `ValueError` unless the files bear it out.

    The deals must be the suite's, and every other seat must have moved as its agent does. No file can show who chose
    the rated moves, or how many of them were replaced.

    Args:
        record: The folder that `rate` wrote.
        on_start: As for `rate`.
        on_progress: Called with each further number of rounds that are checked.
    """
    folder = Path(record)
    summary = read_summary(folder)
    suite, size = suite_named(summary.get("suite")), one_of("size", summary.get("size"), SIZES)
    seed, tables = seed_or_fresh(integer("seed", summary.get("seed"))), []
    for place, row in enumerate(suite.rows):
        give_name(replay := _Replay(rounds_file(folder, row)), str(summary.get("agent")))
        tables.append(Rounds(row, place, size, seed, replay))
    announce(tables, on_start)
    for rounds in tables:
        rounds.entrants.player.check(rounds, on_progress)
    replaced = integer("illegal_moves", summary.get("illegal_moves"))
    rating = dataclasses.replace(rating_of(suite, size, tables), illegal_moves=replaced)
    found = rating.to_dict()
    row_scores = {name: {"score": row["score"]} for name, row in found["rows"].items()}
    for key, figure in ({key: found[key] for key in _CHECKED} | {"rows": row_scores}).items():
        if not _agree(summary.get(key), figure):
            raise BadValueError(f"{folder / SUMMARY_NAME} does not give the {key} of its rounds, {shown(figure)}")
    return rating


def _facts(game: Game) -> tuple[Any, ...]:
    return game.rules, game.deals, game.history


def _agree(published: Any, found: Any) -> bool:
    if isinstance(found, dict):
        return isinstance(published, dict) and all(_agree(published.get(key), found[key]) for key in found)
    if isinstance(found, list):
        return isinstance(published, list) and len(published) == len(found) and all(map(_agree, published, found))
    if isinstance(found, float):
        return isinstance(published, float | int) and math.isclose(published, found, abs_tol=0.01)
    return bool(published == found)
