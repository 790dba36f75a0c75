"""A match that starts from a given round and scores."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ohhell_env.core.family import family_of
from ohhell_env.core.rules import Rules, struct_of
from ohhell_env.kernels.compile import Array, Index
from ohhell_env.plumbing.checks import shown, unknown, whole_number
from ohhell_env.plumbing.refusals import BadTypeError, BadValueError

MAX_SCORE = 10**8  # leaves room in 32 bits for any rounds to come


class Standing(NamedTuple):
    rounds: Index  # (games,)
    scores: Index  # (games, seats)

    def take(self, index: Index) -> "Standing":
        return Standing(self.rounds[index], self.scores[index])


def checked_standing(rules: Rules, standing: object, num_games: int) -> Standing:
    """`round` and `scores` are for all the games, or have a row for each."""
    if not isinstance(standing, Mapping):
        raise BadTypeError(f'standing must be like {{"round": 2, "scores": [...]}}, not {shown(standing)}')
    for key in standing:
        if key not in ("round", "scores"):
            raise unknown("key of standing", key, ("round", "scores"))
    seats = rules.num_players
    rounds = _numbers("round", standing.get("round", 0), (num_games,), 0, rules.num_rounds - 1)
    scores = _numbers("scores", standing.get("scores", [0] * seats), (num_games, seats), -MAX_SCORE, MAX_SCORE)
    if rules.episode == "round" and rounds.any():
        raise BadValueError("episode='round' has no later rounds, so the standing's round must be 0")
    if (target := rules.target_score) and scores.max() >= target:
        raise BadValueError(f"the standing has a score of {scores.max()}, so a match to {target} is already over")
    return Standing(rounds, scores)


def _numbers(name: str, value: Any, shape: tuple[int, ...], least: int, most: int) -> Index:
    try:
        numbers = np.asarray(value)
    except (TypeError, ValueError, RuntimeError):  # ragged, or a tensor on a GPU
        numbers = np.asarray(None)
    if numbers.dtype.kind not in "iu":
        raise BadTypeError(f"the standing's {name} must be in whole numbers, not {shown(value)}")
    if numbers.shape not in (shape, shape[1:]):
        one = f"one for each of the {shape[1]} seats" if shape[1:] else "one number"
        raise BadValueError(f"the standing's {name} must be {one}, or that for each game, not {shown(value)}")
    for extreme in (numbers.min(), numbers.max()):
        whole_number(f"the standing's {name}", extreme, least, most)
    return np.broadcast_to(numbers, shape).astype(np.int64)


def start_from(rules: Rules, states: Array, index: Index, standing: Standing) -> None:
    """Moves matches that have just been dealt on to the standing. The round has the deal that the seed gives it."""
    states["scores"][index, : rules.num_players] = standing.scores
    later, skipped = index[standing.rounds > 0], standing.rounds[standing.rounds > 0] - 1
    states["round"][later] = skipped
    states["dealer"][later] = (states["dealer"][later] + skipped) % rules.num_players
    states["round_is_over"][later] = True
    family_of(rules).loops.deal(struct_of(rules), states, later)
