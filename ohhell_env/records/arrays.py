"""Records as arrays, for offline learning."""

import os
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ohhell_env.api.game import Game, match_of
from ohhell_env.api.replay import positions
from ohhell_env.core.codec import Codec
from ohhell_env.core.family import checked_encoding
from ohhell_env.core.outcome import REWARDS, rewards_of
from ohhell_env.core.rules import Rules, struct_of
from ohhell_env.core.state import FIRST
from ohhell_env.plumbing.checks import one_of
from ohhell_env.records.files import read_records
from ohhell_env.records.record import Record, as_record


class RecordArrays(NamedTuple):
    """Moves as arrays. Rows go by match and then by seat, so that one seat's episode is a run of rows.

    Attributes:
        observation: (moves, features), what the seat saw before it moved.
        action_mask: (moves, actions), true for each legal move.
        action: The move that it made, in the same encoding.
        reward: All that the seat was paid from this move until its next.
        terminated: Whether it is the seat's last move in a finished match.
        truncated: Whether it is the seat's last move in an unfinished one.
        seat: The seat that moved.
        match: The record's place among those given, from 0.
    """

    observation: NDArray[np.float32]
    action_mask: NDArray[np.bool_]
    action: NDArray[np.int64]
    reward: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    seat: NDArray[np.int64]
    match: NDArray[np.int64]


def records_to_arrays(
    records: str | os.PathLike[str] | Iterable[Game | Record], *, encoding: str = "absolute", reward: str = "score"
) -> RecordArrays:
    """Turns every move of some matches into a row of arrays, for offline learning.

    Args:
        records: The path of a records file, or some games or records.
        encoding: The form of the observations and the action ids, as in the environments.
        reward: What a round pays: "score", "margin" or "win".
    """
    encoding, reward = checked_encoding(encoding), one_of("reward", reward, REWARDS)
    if isinstance(records, str | os.PathLike):
        records = read_records(records)
    if not isinstance(records, Iterable):
        raise TypeError("records must be a path, or a list of games or records; for one, write [game]")
    parts: list[RecordArrays] = []
    first_rules = None
    for match, record in enumerate(map(as_record, records)):
        first_rules = first_rules or record.game.rules
        _check_same_meaning(first_rules, record.game.rules, encoding, match)
        if record.game.history:
            parts.append(_arrays_of(record.game, match, encoding, reward))
    if not parts:
        raise ValueError("the records hold no moves")
    return RecordArrays._make(map(np.concatenate, zip(*parts, strict=True)))


def _check_same_meaning(first: Rules, rules: Rules, encoding: str, match: int) -> None:
    """Arrays of the same shape are not enough: an absolute id is another card under other rules."""
    if rules.family != first.family:
        raise ValueError(f"match {match} is {rules.preset} and match 0 is {first.preset}, which share no encoding")
    if encoding == "absolute" and rules != first:
        ours, theirs = rules.to_dict(), first.to_dict()
        names = ", ".join(name for name in ours if ours[name] != theirs[name])
        raise ValueError(f"match {match} differs from match 0 in {names}; only encoding='relative' can mix rules")


def _arrays_of(game: Game, match: int, encoding: str, reward: str) -> RecordArrays:
    before, absolute = zip(
        *((match_of(position).states.copy(), game.action_id(move)) for position, _, move in positions(game)),
        strict=True,
    )
    states = np.frombuffer(bytearray().join(each.data for each in before), match_of(game).states.dtype)
    order = np.argsort(states["player"], kind="stable")
    seats, rounds = states["player"][order].astype(np.int64), states["round"][order]
    ends_episode = np.append(seats[1:] != seats[:-1], True)
    ends_round = ends_episode | np.append(rounds[1:] != rounds[:-1], True)

    # Every seat moves in every finished round, so each payment has a move to go to.
    paid = np.zeros((game.round + 1, game.rules.num_players))
    for number, ending in enumerate(match_of(game).finished):
        rewards_of(struct_of(game.rules), ending, FIRST, REWARDS.index(reward), paid[number : number + 1])

    codec = Codec(game.rules, encoding)
    observation, action_mask = codec.observe(states, order)
    return RecordArrays(
        observation=observation,
        action_mask=action_mask,
        action=codec.encode(states, order, np.array(absolute)[order]),
        reward=np.where(ends_round, paid[rounds, seats], 0).astype(np.float32),
        terminated=ends_episode & game.is_over,
        truncated=ends_episode & (not game.is_over),
        seat=seats,
        match=np.full(len(order), match),
    )
