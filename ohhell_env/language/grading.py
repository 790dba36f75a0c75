"""The reward for a reply to one position, from that position's row alone."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any

from ohhell_env.core.errors import NoMoveError
from ohhell_env.core.replies import actions_named
from ohhell_env.core.rules import Rules
from ohhell_env.engine.presets import PRESETS, make_rules
from ohhell_env.plumbing.checks import shown
from ohhell_env.plumbing.refusals import BadTypeError, BadValueError

Reply = str | Sequence[Mapping[str, Any]]
_PRICE_OF_NO_MOVE = 1  # beyond what the worst move gives up


def grade(reply: Reply, row: Mapping[str, Any]) -> float:
    """The margin that a reply's move gives up, as a number of 0 or less. No legal move gets 1 less than the worst one.

    Args:
        reply: Text, which is read as `View.read_move` reads it, or chat messages, of which the last is read.
        row: One of `positions`. Only its `moves` and `values` are needed.
    """
    try:
        values = {move: float(value) for move, value in zip(row["moves"], row["values"], strict=True)}
        best, worst = max(values.values()), min(values.values())
    except (LookupError, TypeError, ValueError):
        raise BadValueError(f"a row needs moves, and as many numbers as its values, but it is {shown(row)}") from None
    rules = _table_with(frozenset(values))
    try:
        named = [rules.moves[action] for action in sorted(actions_named(rules, _text_in(reply)))]
    except NoMoveError:
        named = []
    return next((values[move] for move in named if move in values), worst - _PRICE_OF_NO_MOVE) - best


def trl_reward(
    completions: Sequence[Reply], moves: Sequence[Sequence[str]], values: Sequence[Sequence[float]], **columns: Any
) -> list[float]:
    """`grade` as a reward function for TRL's trainers, on a data set of `positions`.

    Args:
        completions: The model's replies.
        moves: For each reply, that column of its row.
        values: For each reply, that column of its row.
        columns: All else that a trainer passes, which is not needed.
    """
    rows = zip(completions, moves, values, strict=True)
    return [grade(reply, {"moves": names, "values": numbers}) for reply, names, numbers in rows]


def _text_in(reply: Reply) -> object:
    if isinstance(reply, str):
        return reply
    if not (isinstance(reply, Sequence) and reply and isinstance(reply[-1], Mapping)):
        raise BadTypeError(f"a reply must be text or a list of chat messages, not {shown(reply)}")
    return reply[-1].get("content") or ""  # a model that stops in its thinking has none


@functools.cache
def _tables() -> list[Rules]:
    return [*map(make_rules, PRESETS), make_rules("wizard", num_players=3)]  # the last has the highest bids


@functools.lru_cache(maxsize=4096)
def _table_with(moves: frozenset[str]) -> Rules:
    """A move is spelt in the same ways at every table that has it, so any of those can read a reply."""
    for rules in _tables():
        if moves.issubset(rules.moves):
            return rules
    raise BadValueError(f"a row's moves must be the names of one game's moves, not {shown(sorted(map(str, moves)))}")
