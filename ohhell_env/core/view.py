"""All that one seat may know, and nothing else: one position, or many at once."""

from __future__ import annotations

import contextlib
import functools
import itertools
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator
from typing import Any, Self, SupportsIndex, TypeAlias, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ohhell_env.core.codec import Codec
from ohhell_env.core.descriptions import prompt_for
from ohhell_env.core.family import family_of
from ohhell_env.core.replies import read_move
from ohhell_env.core.rules import Rules, deck_of, same_side_of, struct_of
from ohhell_env.core.single import signed, single_loops
from ohhell_env.core.state import NONE
from ohhell_env.core.structs import copied, joined, scratch
from ohhell_env.core.view_arrays import ViewArrays
from ohhell_env.kernels.bits import members_of
from ohhell_env.kernels.compile import Array, Index, Struct
from ohhell_env.plumbing.checks import seed_or_fresh, shown, whole_number
from ohhell_env.plumbing.indexes import picked_row, picked_rows
from ohhell_env.plumbing.limits import MAX_GAMES
from ohhell_env.plumbing.refusals import BadTypeError, BadValueError

NOT_KEPT = "the earlier rounds were not kept: the Batch, or the vector environment, needs history=True"

# The bytes of a seat's view of each finished round, which never change and so are shared. None if they were not kept.
Earlier: TypeAlias = bytes | NDArray[np.uint8] | None


class View(ABC):
    """One seat's knowledge at one moment. It holds no hidden card and no seed, and never changes."""

    def __init__(
        self, rules: Rules, states: Array, id: int = 0, earlier: Earlier = None, *, shows_all: bool = False
    ) -> None:
        self._rules = rules
        self._states = states  # an array of one struct
        self._id = id
        self._earlier = earlier
        self._shows_all = shows_all  # a spectator's view, for rendering

    @property
    def _state(self) -> Struct:
        """A copy whose fields are plain attributes. NumPy takes microseconds to read one."""
        return single_loops(self._rules).read(self._states)

    def _by_seat(self, field: str) -> list[int]:
        values: list[int] = getattr(self._state, field)[: self._rules.num_players]
        return values

    def _plays(self) -> dict[int, tuple[int, str]]:
        """The cards played in this round, in order, as (seat, card) by turn."""
        state, names = self._state, self._rules.moves
        turn_of, by_seat = state.turn_of, enumerate(state.played_by[: self._rules.num_players])
        plays = {turn_of[card]: (seat, names[card]) for seat, cards in by_seat if cards for card in members_of(cards)}
        return {turn: plays[turn] for turn in sorted(plays)}

    @property
    def rules(self) -> Rules:
        """The preset and its options."""
        return self._rules

    @property
    def seat(self) -> int:
        """The seat whose view this is."""
        return int(self._state.viewer)

    @property
    def partners(self) -> list[int]:
        """The other seats of this seat's team. It is empty without teams."""
        return [seat for seat in np.flatnonzero(same_side_of(self._rules)[self.seat]).tolist() if seat != self.seat]

    @property
    def dealer(self) -> int:
        """The seat that dealt this round."""
        return int(self._state.dealer)

    @property
    def round(self) -> int:
        """The round being played, from 0."""
        return int(self._state.round)

    @property
    def phase(self) -> str:
        """One of "bidding", "playing" and "over", or "trump" while Wizard's dealer names it."""
        return "over" if self._state.is_over else "playing"

    @property
    def current_player(self) -> int | None:
        """The seat to move, or None once the round is over."""
        return None if self._state.player == NONE else int(self._state.player)

    @property
    def scores(self) -> list[int]:
        """Each seat's points from the finished rounds."""
        return self._by_seat("scores")

    @property
    def hand(self) -> list[str]:
        """The names of this seat's cards. It is empty while the seat's only card is on its forehead."""
        state = self._state
        return deck_of(self._rules).names_of(state.hands[state.viewer])

    @property
    def known_hands(self) -> list[list[str]]:
        """The cards that this seat has seen in each hand."""
        return [deck_of(self.rules).names_of(hand) for hand in self._by_seat("hands")]

    @property
    def legal_actions(self) -> list[int]:
        """The absolute ids of the legal moves. It is empty unless this seat is to move."""
        return single_loops(self._rules).legal(self._states)

    @property
    def legal_moves(self) -> list[str]:
        """The names of the moves in `legal_actions`."""
        names = self._rules.moves
        return [names[action] for action in self.legal_actions]

    @property
    def id(self) -> int:
        """The same through this seat's match, and different for any other. It is drawn without the seed."""
        return self._id

    @property
    def earlier_rounds(self) -> list[Self]:
        """A view of each finished round, as this seat saw it end."""
        rounds = self._kept_rounds()
        before, size = rounds.view(np.uint8), rounds.itemsize
        return [type(self)(self._rules, rounds[n : n + 1], self._id, before[: n * size]) for n in range(len(rounds))]

    @property
    def sheet(self) -> list[Any]:
        """A `TrickResult` or a `RowResult` for each of `earlier_rounds`."""
        return [family_of(self._rules).result_of(self._rules, ending) for ending in self._kept_rounds()]

    def _kept_rounds(self) -> Array:
        if self._earlier is None:
            raise BadValueError(NOT_KEPT)
        return joined([self._earlier], self._states.dtype)

    @property
    @abstractmethod
    def cards_left(self) -> list[int]:
        """How many cards each seat holds."""

    @property
    @abstractmethod
    def table(self) -> list[str]:
        """The cards that lie face up in play, in the order in which they were played."""

    @property
    @abstractmethod
    def history(self) -> list[tuple[int, str]]:
        """The moves of this round that the seat has seen, as (seat, move)."""

    @abstractmethod
    def _deal_facts(self) -> tuple[Hashable, ...]:
        """What the seat knows of the deal, beyond the dealer and the hands."""

    def observe(self, encoding: str = "absolute") -> NDArray[np.float32]:
        """This view as the numbers that a network reads in this `encoding`."""
        return Codec(self.rules, encoding).observe_one(self._states, self.seat)[0]

    def information_state(self) -> Hashable:
        """Equal exactly when the seat cannot tell two histories of a round apart."""
        hands = tuple(map(tuple, self.known_hands))
        return self.seat, self.dealer, self.current_player, self._deal_facts(), hands, tuple(self.history)

    def information_key(self) -> int:
        """`information_state` as a 64-bit hash, as `Batch.information_keys` gives it."""
        single = single_loops(self._rules)
        return single.key(struct_of(self._rules), self._states, self.seat, single.salts)

    def describe(self, rules: bool = True) -> str:
        """A prompt for a language model: the `rules`, the position and how to reply. If False, the position alone."""
        return prompt_for(self, rules)

    def read_move(self, reply: str) -> str:
        """The legal move in a `reply` that is a bare move or marks its answer. Else `IllegalMoveError` says why not."""
        return read_move(self._rules, self._states, reply)

    def resample(self, seed: int | None = None) -> Any:
        """A `Game` drawn evenly, by `seed`, from all that would give this view. Its sheet starts at this round."""
        check_in_play(self._states)
        single = single_loops(self._rules)
        states = scratch(single.struct)
        single.resample(struct_of(self._rules), self._states, self.seat, signed(seed_or_fresh(seed)), states)
        return game_behind(self, states)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, View) and (self.rules, self._facts()) == (other.rules, other._facts())

    def __hash__(self) -> int:
        return hash(self._facts())

    def _facts(self) -> Hashable:
        return self.round, tuple(self.scores), self.information_state()

    def __str__(self) -> str:
        return family_of(self.rules).view_text(self)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of seat {self.seat} in {self.rules.preset}, round {self.round}>"


class Views(ViewArrays):
    """A view for each of several games under the same rules.

    Index it for a `View`. A slice, a mask or a list of indexes gives `Views`. The numbers and the sets of cards of a
    `View` are arrays here, under the same names, with -1 for what is unknown.
    """

    def __init__(self, rules: Rules, states: Array, ids: Index | None = None, earlier: Array | None = None) -> None:
        self._rules = rules
        self._states = states
        self._ids = np.zeros(len(states), np.int64) if ids is None else ids
        self._given_earlier = earlier

    @property
    def _earlier(self) -> Array | None:
        """An array of objects, with an `Earlier` for each view. It may be given as a function that makes it."""
        if callable(self._given_earlier):
            self._given_earlier = self._given_earlier()
        return self._given_earlier

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_given_earlier": self._earlier}

    @classmethod
    def of(cls, views: Iterable[View]) -> Views:
        """Joins single `views` under the same rules into one batch."""
        if isinstance(views, Views):
            return views
        members = members_under_same_rules("views", views, View)
        states = joined([view._states.tobytes() for view in members], members[0]._states.dtype)
        ids, earlier = np.array([view._id for view in members], np.int64), [view._earlier for view in members]
        return views_of(members[0].rules, states, ids, np.fromiter(earlier, object))

    @property
    def rules(self) -> Rules:
        """The preset and its options."""
        return self._rules

    @property
    def ids(self) -> NDArray[np.int64]:
        """Each view's `id`."""
        return self._ids.copy()

    def observe(self, encoding: str = "absolute") -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        """The observations and the action masks in this `encoding`, with a row for each view."""
        return Codec(self._rules, encoding).observe_views(self._states)

    def __len__(self) -> int:
        return len(self._states)

    @overload
    def __getitem__(self, index: SupportsIndex) -> View: ...

    @overload
    def __getitem__(self, index: slice | ArrayLike) -> Views: ...

    def __getitem__(self, index: Any) -> View | Views:
        if isinstance(index, slice | list | range) or getattr(index, "ndim", None):
            rows = np.arange(len(self))[index] if isinstance(index, slice) else picked_rows(index, len(self))
            return some_of(self, rows)
        row = picked_row(index, len(self))
        rounds = None if self._earlier is None else self._earlier[row]
        return view_of(self._rules, copied(self._states[row : row + 1]), int(self._ids[row]), rounds)

    def __iter__(self) -> Iterator[View]:
        return (self[index] for index in range(len(self)))


def members_under_same_rules(name: str, members: Any, kind: type[Any]) -> list[Any]:
    """Some views or games, checked, to make a batch of."""
    if not np.iterable(members):
        raise BadTypeError(f"{name} must be a list, not {shown(members)}; for one, write [{name[:-1]}]")
    listed = list(itertools.islice(members, MAX_GAMES + 1))
    whole_number(f"the number of {name}", len(listed), 1, MAX_GAMES)
    for place, member in enumerate(listed):
        if not isinstance(member, kind):
            raise BadTypeError(f"{name}[{place}] must be a {kind.__name__}, not {shown(member)}")
        if member.rules != listed[0].rules:
            raise BadValueError(f"{name}[{place}] has different rules from {name}[0]: {shown(member.rules)}")
    return listed


def check_in_play(views: Array) -> None:
    if (views["round_is_over"] & ~views["is_over"]).any():
        raise BadValueError("a view of an earlier round cannot be sampled, since its match has gone on")


@functools.singledispatch
def game_behind(view: View, states: Array) -> Any:
    """The `Game` in a state that fits the view. `api/game.py` supplies this, since games stand on views."""
    raise NotImplementedError


def view_of(rules: Rules, states: Array, id: int = 0, earlier: Earlier = None, *, shows_all: bool = False) -> View:
    view: View = family_of(rules).view(rules, states, id, earlier, shows_all=shows_all)
    return view


def views_of(rules: Rules, states: Array, ids: Index | None = None, earlier: Array | None = None) -> Views:
    views: Views = (family_of(rules).views or Views)(rules, states, ids, earlier)
    return views


def alone(view: View) -> Views:
    """`Views.of([view])`, without its checks and copies."""
    return views_of(view.rules, view._states, np.array([view._id]), np.fromiter([view._earlier], object))


def some_of(views: Views, rows: Index) -> Views:
    """`views[rows]`, without its checks."""
    earlier = None if views._earlier is None else views._earlier[rows]
    return views_of(views._rules, views._states.take(rows), views._ids[rows], earlier)


def kept_rounds_of(views: Views) -> Array | None:
    return views._earlier


def earlier_rounds_of(views: Views) -> tuple[Array, Index]:
    """The earlier rounds of all the views end to end, and how many each view has: NONE where they were not kept."""
    kind = views._states.dtype
    parts: list[Any] = [None] * len(views) if views._earlier is None else views._earlier.tolist()
    with contextlib.suppress(TypeError):  # nearly always all are there
        return joined(parts, kind), np.fromiter(map(len, parts), np.int64) // kind.itemsize
    counts = np.array([NONE if part is None else len(part) // kind.itemsize for part in parts], np.int64)
    return joined([part for part in parts if part is not None], kind), counts


def states_of(views: View | Views) -> Array:
    """The structs, for kernels."""
    return views._states


def shows_all(view: View) -> bool:
    return view._shows_all
