"""Matches as arrays, for offline learning.

A round's last state holds all of the round, so a kernel plays it again, and each row is written once, where it stays.
"""

import itertools
import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ohhell_env.agents.features import Features, FeaturesLike, features_for, layout_of
from ohhell_env.api.game import Game, match_of
from ohhell_env.api.rewards import Reward, RewardLike
from ohhell_env.core.codec import Codec
from ohhell_env.core.family import checked_encoding, family_of
from ohhell_env.core.rules import Rules, struct_of
from ohhell_env.core.structs import joined
from ohhell_env.core.view import Views, views_of
from ohhell_env.engine.history import as_seen, fresh_ids
from ohhell_env.kernels.compile import Array, Index
from ohhell_env.plumbing.refusals import BadTypeError, BadValueError
from ohhell_env.records.files import read_records
from ohhell_env.records.record import Record, as_record

_ROWS_AT_ONCE = 2048  # their states then stay in the cache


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
        match: The match's place among those given, from 0.
        hands: (moves, seats, cards), the true hands. Seats count from the mover, and cards go by the encoding's ids.
        returns: The reward to go, which is all that the seat was paid from this move to the end of the match.
        player: The name of whoever moved. It is empty if the record has no names.
        round: The round of the match, from 0.
        round_over: Whether it is the seat's last move in a finished round.
    """

    observation: NDArray[np.float32]
    action_mask: NDArray[np.bool_]
    action: NDArray[np.int64]
    reward: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    seat: NDArray[np.int64]
    match: NDArray[np.int64]
    hands: NDArray[np.bool_]
    returns: NDArray[np.float32]
    player: NDArray[np.str_]
    round: NDArray[np.int64]
    round_over: NDArray[np.bool_]

    def to_dict(self) -> dict[str, NDArray[Any]]:
        """The arrays by name, for `np.savez`, Arrow or a `DataLoader`."""
        return self._asdict()


class Played(NamedTuple):
    """Some matches under the same rules."""

    rules: Rules
    rounds: Array  # the last state of each round, match after match
    players: NDArray[np.str_]  # (matches, seats)


def records_to_arrays(
    records: str | os.PathLike[str] | Iterable[Game | Record],
    *,
    encoding: str = "absolute",
    reward: RewardLike = "score",
    features: FeaturesLike = None,
) -> RecordArrays:
    """Turns every move of some matches into a row of arrays, for offline learning.

    Args:
        records: The path of a records file, or some games or records.
        encoding: The form of the observations and the action ids, as in the environments. A plain name means the
            oldest version that describes every record's table.
        reward: What a round pays: "score", "margin", "win", or a function of its results.
        features: A function of views, whose numbers are appended to the observations.
    """
    encoding, pay = checked_encoding(encoding), Reward(reward)
    if isinstance(records, str | os.PathLike):
        records = read_records(records)
    if not isinstance(records, Iterable):
        raise BadTypeError("records must be a path, or a list of games or records; for one, write [game]")
    groups: list[Played] = []
    for rules, alike in itertools.groupby(map(as_record, records), lambda record: record.game.rules):
        _check_same_meaning(groups, rules, encoding)
        rounds, players = [], []
        for record in alike:
            rounds += [states.tobytes() for states in match_of(record.game).rounds]
            players.append(record.players or [""] * rules.num_players)
        groups.append(Played(rules, joined(rounds, family_of(rules).state), np.array(players)))
    return arrays_of(groups, encoding, pay, features_for(features, groups[0].rules) if groups else None)


def _check_same_meaning(earlier: Sequence[Played], rules: Rules, encoding: str) -> None:
    """Arrays of the same shape are not enough: an absolute id is another card under other rules."""
    first = earlier[0].rules if earlier else rules
    if rules.family != first.family:
        problem = f"is {rules.preset} and match 0 is {first.preset}, which share no encoding"
    elif Codec(rules, encoding).encoding.name == "absolute" and rules != first:
        ours, theirs = rules.to_dict(), first.to_dict()
        names = ", ".join(name for name in ours if ours[name] != theirs[name])
        problem = f"differs from match 0 in {names}; only encoding='relative' can mix rules"
    else:
        return
    raise BadValueError(f"match {sum(len(group.players) for group in earlier)} {problem}")


def arrays_of(groups: Sequence[Played], encoding: str, reward: Reward, features: Features | None) -> RecordArrays:
    lengths = [_replayed(group.rules, group.rounds, 0)[0] for group in groups]
    if not (total := sum(int(each.sum()) for each in lengths)):
        raise BadValueError("the records hold no moves")
    codec = Codec.for_all([group.rules for group in groups], encoding)
    kinds: dict[str, Any] = {
        "observation": (np.float32, (layout_of(codec, features).size,)),
        "action_mask": (np.bool_, (codec.num_actions,)),
        "hands": (np.bool_, (max(group.rules.num_players for group in groups), codec.num_cards)),
        "player": np.result_type(*{group.players.dtype for group in groups}),
        **dict.fromkeys(("action", "seat", "match", "round"), np.int64),
        **dict.fromkeys(("reward", "returns"), np.float32),
        **dict.fromkeys(("terminated", "truncated", "round_over"), np.bool_),
    }
    data, row, match = RecordArrays(**{name: np.zeros(total, kind) for name, kind in kinds.items()}), 0, 0
    for group, counts in zip(groups, lengths, strict=True):
        for part, moves in _in_parts(group, counts):
            rows = RecordArrays._make(array[row : row + moves] for array in data)
            if moves:
                _fill(rows, part, Codec(part.rules, codec.name), reward, features)
            rows.match[:] += match
            row, match = row + moves, match + len(part.players)
    return data


def arrays_in_parts(
    groups: Iterable[Played], encoding: str, reward: Reward, features: Features | None
) -> Iterator[RecordArrays]:
    """The rows of `arrays_of`, a few matches at a time, for groups under the same rules."""
    first_match = 0
    for group in groups:
        for part, _ in _in_parts(group, _replayed(group.rules, group.rounds, 0)[0]):
            rows = arrays_of([part], encoding, reward, features)
            rows.match[:] += first_match
            first_match += len(part.players)
            yield rows


def moves_of(rules: Rules, rounds: Array) -> Index:
    """The absolute id of every move, round after round."""
    return _replayed(rules, rounds, int(_replayed(rules, rounds, 0)[0].sum()))[2]


def _replayed(rules: Rules, rounds: Array, room: int) -> tuple[Index, Array, Index]:
    """The number of moves in each round. With room for them, also the state before each move, and the moves."""
    lengths, positions, actions = (
        np.empty(len(rounds), np.int64),
        np.empty(room, rounds.dtype),
        np.empty(room, np.int64),
    )
    family_of(rules).loops.replay(struct_of(rules), rounds, lengths, positions, actions)
    return lengths, positions, actions


def _in_parts(group: Played, lengths: Index) -> Iterator[tuple[Played, int]]:
    """A few whole matches at a time, with the number of their moves."""
    starts = np.append(np.flatnonzero(group.rounds["round"] == 0), len(lengths))
    at_once = max(_ROWS_AT_ONCE * len(group.players) // max(int(lengths.sum()), 1), 1)
    for first in range(0, len(group.players), at_once):
        stop = min(first + at_once, len(group.players))
        rounds = slice(starts[first], starts[stop])
        yield Played(group.rules, group.rounds[rounds], group.players[first:stop]), int(lengths[rounds].sum())


def _fill(out: RecordArrays, played: Played, codec: Codec, reward: Reward, features: Features | None) -> None:
    rules, rounds, players = played
    lengths, positions, absolute = _replayed(rules, rounds, len(out.seat))
    match_of_round, owners = (rounds["round"] == 0).cumsum() - 1, np.arange(len(rounds)).repeat(lengths)
    episodes = match_of_round[owners] * rules.num_players + positions["player"]
    order = np.argsort(episodes.astype(np.min_scalar_type(players.size)), kind="stable")
    owners, episodes = owners[order], episodes[order]
    out.match[:], out.seat[:] = np.divmod(episodes, rules.num_players)
    out.round[:], out.player[:] = rounds["round"][owners], players.take(episodes)

    codec.observe_into(positions, order, None, out.observation, out.action_mask)
    codec.hands(positions, order, out.hands)
    out.action[:] = codec.encode(positions, order, absolute[order])
    if features:
        out.observation[:, codec.size :] = features(_views_in(played, positions, order, owners, out))

    is_last = np.append(episodes[1:] != episodes[:-1], True)
    is_finished = np.bincount(match_of_round, rounds["is_over"])[out.match] > 0
    out.terminated[:], out.truncated[:] = is_last & is_finished, is_last & ~is_finished
    out.round_over[:] = (is_last | np.append(owners[1:] != owners[:-1], True)) & rounds["round_is_over"][owners]
    # Every seat moves in every finished round, so each payment has a move to go to.
    paid, ended = np.zeros((len(rounds), rules.num_players)), np.flatnonzero(rounds["round_is_over"])
    paid[ended] = reward.paid(rules, rounds, ended)
    out.reward[:] = np.where(out.round_over, paid[owners, out.seat], 0)
    so_far = out.reward.cumsum(dtype=np.float64)
    out.returns[:] = so_far[is_last][is_last.cumsum() - is_last] - so_far + out.reward


def _views_in(played: Played, positions: Array, order: Index, owners: Index, rows: RecordArrays) -> Views:
    """The mover's view for each row, with its earlier rounds."""
    rules, rounds, players = played
    everyone, size = np.arange(len(rounds)), rounds.itemsize
    earlier = np.empty((len(rounds), rules.num_players), object)
    for seat in range(rules.num_players):
        seen = as_seen(rules, rounds, everyone, np.full(len(rounds), seat)).view(np.uint8)
        for place, number in enumerate(rounds["round"].tolist()):
            earlier[place, seat] = seen[(place - number) * size : place * size]
    ids = fresh_ids(len(players))[rows.match] | rows.seat
    return views_of(rules, as_seen(rules, positions, order, rows.seat), ids, earlier[owners, rows.seat])
