"""Checks a published rating from its files alone."""

import dataclasses
import itertools
import math
import os
from collections.abc import Callable, Iterable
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
# By name, so that a figure which a later release adds does not fail the ratings that are published.
_MEANS = ("score", "margin", "adjusted_margin", "adjusted_by_kind", "points", "bids_made", "wins")
_CHECKED_IN_ROWS = (
    *(key for mean in _MEANS for key in (mean, f"{mean}_interval")),
    *("margin_by_hand_size", "margin_by_position", "against", "partner", "matches", "deals", "rounds", "decisions"),
)
_TAKEN_ON_TRUST = ("illegal_moves", "calls", "retries")  # the rounds do not show these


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
        give_name(replay := _Replay(rounds_file(folder, row)), summary["agent"])
        tables.append(Rounds(row, place, size, seed, replay))
    announce(tables, on_start)
    for rounds in tables:
        rounds.entrants.player.check(rounds, on_progress)
    rating, rows = rating_of(suite, size, tables), {}
    found, path = rating.to_dict(), folder / SUMMARY_NAME
    _check_figures(path, summary, found, _CHECKED, "its rounds")
    for name, result in rating.rows.items():
        published = summary["rows"].get(name)
        _check_figures(path, published, found["rows"][name], _CHECKED_IN_ROWS, f"its row {name}")
        counts: dict[str, Any] = {key: integer(key, published.get(key)) for key in _TAKEN_ON_TRUST}
        rows[name] = dataclasses.replace(result, **counts)
    replaced = sum(row.illegal_moves for row in rows.values())
    _check_figures(path, summary, {"illegal_moves": replaced}, ["illegal_moves"], "its rows")
    return dataclasses.replace(rating, rows=rows, illegal_moves=replaced)


def _check_figures(path: Path, published: Any, found: dict[str, Any], keys: Iterable[str], whose: str) -> None:
    for key in keys:
        if not _agree(published, {key: found[key]}):
            raise BadValueError(f"{path} does not give the {key} of {whose}, {shown(found[key])}")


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
