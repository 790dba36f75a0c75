"""What the rules objects of all families share."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import FrozenInstanceError, asdict, is_dataclass
from functools import cached_property
from typing import Any, ClassVar, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ohhell_env.core.cards import NO_SUIT, Deck, squeezed, suit_spellings
from ohhell_env.core.outcome import to_margins, to_win_shares
from ohhell_env.core.state import PER_SEAT, SEAT_SET, fill_struct
from ohhell_env.core.teams import checked_teams, is_listed
from ohhell_env.kernels.compile import Array
from ohhell_env.plumbing.checks import check_version, one_of, shown, switch, unknown, whole_number
from ohhell_env.plumbing.limits import MAX_CARDS, MAX_PLAYERS, MAX_TARGET_SCORE, reading_stored_rules
from ohhell_env.plumbing.refusals import BadTypeError, BadValueError
from ohhell_env.plumbing.settings import setting, typed

COMMON_FIELDS = [
    ("deck", np.int64),
    ("suit_cards", np.int64, (NO_SUIT + 1,)),  # empty for NO_SUIT
    ("num_players", np.int64),
    ("num_sides", np.int64),
    ("side_size", np.int64),
    ("num_cards", np.int64),
    ("num_suits", np.int64),
    ("num_ranks", np.int64),
    ("num_actions", np.int64),
    ("num_rounds", np.int64),
    ("target_score", np.int64),  # 0 for none
    ("side_of", SEAT_SET, PER_SEAT),  # the seat with its partners
    ("suit_of", np.int8, (MAX_CARDS,)),
    ("single_round", np.bool_),
]


PICKLE_VERSION = 2


class Option(NamedTuple):
    """A house rule. Switches and choices are checked here, and any other in the family's `_settle`."""

    values: str  # what it takes, in words
    kind: Literal["plain", "switch", "list", "number or list"] = "plain"  # how to read it from text
    changes_play: bool = True  # whether a player trained under another value meets a different round
    choices: tuple[str, ...] = ()
    reads_standing: bool = False  # whether, when it is on, the scores so far change a round's moves or points

    def checked(self, name: str, value: object) -> object:
        if self.kind == "switch":
            return switch(name, value)
        return one_of(name, "none" if value is None and "none" in self.choices else value, self.choices)


EPISODE = Option(
    "match, or round: one round, drawn at random from the match", changes_play=False, choices=("match", "round")
)
TEAMS = Option("a number of teams, whose seats take turns, or a list of each seat's team", "number or list")


class Rules(ABC):
    """A `preset` with its `options`, checked and frozen. Make one with `make_rules`. Each option is an attribute."""

    family: ClassVar[str]
    _OPTIONS: ClassVar[Mapping[str, Option]]
    _PRESETS: ClassVar[Mapping[str, Mapping[str, Any]]]

    preset: str
    num_players: int
    teams: tuple[int, ...] | None
    num_rounds: int
    target_score: int | None
    episode: str
    _deck: Deck
    _given: dict[str, Any]  # kept apart from the defaults, which follow when another option changes

    def __init__(self, preset: str, /, **options: Any) -> None:
        self.preset = one_of("preset", preset, self._PRESETS)
        for name in options:
            if name not in self._OPTIONS:
                with setting(name):
                    raise unknown(f"{self.preset} option", name, self._OPTIONS)
        values = {"episode": "match", **self._PRESETS[self.preset], **options}
        with setting("num_players"):
            fewest, most = values["player_range"]
            self.num_players = whole_number(f"num_players in {self.preset}", values["num_players"], fewest, most)
            whole_number("num_players", self.num_players, 2, MAX_PLAYERS)
        with setting("teams"):
            self.teams = checked_teams(values.get("teams"), self.num_players)
        for name, option in self._OPTIONS.items():
            if (option.choices or option.kind == "switch") and name in values:
                with setting(name):
                    setattr(self, name, option.checked(name, values[name]))
        with setting("target_score"):
            target = values.get("target_score")
            self.target_score = None if target is None else whole_number("target_score", target, 1, MAX_TARGET_SCORE)
        self._settle(values)
        given = {name: getattr(self, name) for name, value in options.items() if value is not None}
        if self.teams and not is_listed(options["teams"]):  # a number of teams suits other numbers of players too
            given["teams"] = max(self.teams) + 1
        self._given = given

    @abstractmethod
    def _settle(self, options: dict[str, Any]) -> None:
        """Checks the options that are neither switches nor choices, and sets an attribute for each."""

    @abstractmethod
    def _kernel_fields(self) -> tuple[np.dtype[Any], dict[str, Any]]:
        """The dtype of the rules as kernels see them, and the values of the family's own fields."""

    @property
    @abstractmethod
    def _other_moves(self) -> tuple[str, ...]:
        """The moves that are not cards."""

    @cached_property
    def moves(self) -> tuple[str, ...]:
        """The name of every absolute action id."""
        return self._deck.names + self._other_moves

    def replace(self, /, **options: Any) -> Self:
        """A copy of these rules with some `options` changed."""
        return type(self)(self.preset, **{**self._given, **options}) if options else self

    def to_dict(self) -> dict[str, Any]:
        """The preset and every option as JSON values. `make_rules` takes it back."""
        return {"preset": self.preset} | {name: _as_json(getattr(self, name)) for name in self._OPTIONS}

    def margins(self, points: ArrayLike) -> NDArray[np.float64]:
        """Each seat's points less the mean of its rivals' points.

        The last axis of `points` has one for each seat. In teams, each seat has its team's points.
        """
        return self._by_seat(to_margins, points)

    def win_shares(self, scores: ArrayLike) -> NDArray[np.float64]:
        """1 for each seat of a sole winner, equal parts for players or teams that tie for the top, and else 0.

        The last axis of `scores` has one for each seat.
        """
        return self._by_seat(to_win_shares, scores)

    def team_totals(self, numbers: ArrayLike) -> NDArray[Any]:
        """For each seat, the sum of `numbers` over its team, such as the team's bid. Without teams, it is its own.

        The last axis of `numbers` has one for each seat.
        """
        totals: NDArray[Any] = self._for_each_seat(numbers) @ self._same_side.astype(np.int64)
        return totals

    def _for_each_seat(self, numbers: ArrayLike) -> NDArray[Any]:
        array = np.asarray(numbers)
        if array.shape[-1:] != (self.num_players,):
            raise BadValueError(f"the last axis must have {self.num_players} seats, but the shape is {array.shape}")
        return array

    def _by_seat(self, convert: Callable[[Array, Array], None], numbers: ArrayLike) -> NDArray[np.float64]:
        converted = np.array(self._for_each_seat(numbers), np.float64, order="C")
        if self.teams and (converted != converted[..., self._same_side.argmax(axis=1)]).any():
            raise BadValueError("partners always have the same points, but these differ. `team_totals` adds them up")
        convert(self._struct, converted.reshape(-1, self.num_players))
        return converted

    @cached_property
    def _same_side(self) -> NDArray[np.bool_]:
        sides = np.array(self.teams or range(self.num_players))
        are_alike: NDArray[np.bool_] = sides[:, None] == sides
        return are_alike

    @cached_property
    def _struct(self) -> Array:
        """The rules as kernels take them: an array of one struct."""
        dtype, own_fields = self._kernel_fields()
        deck = self._deck
        fields = {
            "deck": 2**deck.size - 1,
            "suit_cards": [deck.cards_of_suit(suit) for suit in range(len(deck.suits))],
            "num_players": self.num_players,
            "num_sides": len(sides_of(self)),
            "side_size": len(sides_of(self)[0]),
            "side_of": (self._same_side @ (1 << np.arange(self.num_players))).tolist(),
            "num_cards": deck.size,
            "num_suits": len(deck.suits),
            "num_ranks": len(deck.ranks),
            "num_actions": len(self.moves),
            "num_rounds": self.num_rounds,
            "target_score": self.target_score or 0,
            "suit_of": deck.suit_ids,
            "single_round": self.episode == "round",
        }
        struct = np.zeros(1, dtype)
        fill_struct(struct, fields | own_fields)
        return struct

    @cached_property
    def _spellings(self) -> dict[str, int]:
        """Each move's name, and every way to type it, squeezed. A suit at its end may have any spelling."""
        spellings = self._deck.spellings | {move: action for action, move in enumerate(self.moves)}
        for action, move in enumerate(self.moves):
            verb, _, what = move.partition(" ")
            for ending in suit_spellings(what) if what in self._deck.suits else [what]:
                spellings[squeezed(verb + ending)] = action
        return spellings

    @cached_property
    def _identity(self) -> tuple[object, ...]:
        return (self.preset, *(getattr(self, name) for name in self._OPTIONS))

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Rules) and self._identity == other._identity)

    def __hash__(self) -> int:
        return hash(self._identity)

    def __repr__(self) -> str:
        options = "".join(f", {name}={value!r}" for name, value in self._given.items())
        return f"{type(self).__name__}({self.preset!r}{options})"

    def __setattr__(self, name: str, value: object) -> None:
        if "_given" in vars(self):
            raise FrozenInstanceError(f"rules are frozen; use rules.replace({name}=...) for a changed copy")
        super().__setattr__(name, value)

    def __delattr__(self, name: str) -> None:
        raise FrozenInstanceError("rules are frozen")

    def __getstate__(self) -> dict[str, Any]:
        given = {name: _as_json(value) for name, value in self._given.items()}
        return {"version": PICKLE_VERSION, "preset": self.preset, "options": given}

    def __setstate__(self, stored: Any) -> None:
        if isinstance(stored, tuple):
            stored = {"version": 1, "preset": stored[0], "options": stored[1]}
        check_version("these pickled rules", stored["version"], PICKLE_VERSION)
        with reading_stored_rules():
            Rules.__init__(self, stored["preset"], **stored["options"])

    def __deepcopy__(self, memo: object) -> Self:
        return self


def _as_json(value: Any) -> Any:
    if is_dataclass(value) and not isinstance(value, type):
        return asdict(value)
    return list(value) if isinstance(value, tuple) else value


# What the rest of the project needs of rules. These are functions, since an attribute would be public.


def deck_of(rules: Rules) -> Deck:
    return rules._deck


def struct_of(rules: Rules) -> Array:
    return rules._struct


def same_side_of(rules: Rules) -> NDArray[np.bool_]:
    """(seats, seats). A seat is on its own side."""
    return rules._same_side


def sides_of(rules: Rules) -> list[list[int]]:
    """The seats of each team in turn, or else each seat alone."""
    sides = rules.teams or range(rules.num_players)
    return [[seat for seat, own in enumerate(sides) if own == side] for side in range(max(sides) + 1)]


def options_of(rules: Rules | type[Rules]) -> Mapping[str, Option]:
    return rules._OPTIONS


def presets_of(rules: Rules | type[Rules]) -> Mapping[str, Mapping[str, Any]]:
    """The defaults of each preset of the family."""
    return rules._PRESETS


def given_options(rules: Rules) -> Mapping[str, Any]:
    """Those that were set, and do not follow from the preset."""
    return rules._given


def reads_standing(rules: Rules) -> list[str]:
    """The options that are on and read the scores so far. They never bind in single rounds, which start level."""
    return [name for name, option in rules._OPTIONS.items() if option.reads_standing and getattr(rules, name)]


def spellings_of(rules: Rules) -> Mapping[str, int]:
    return rules._spellings


def action_id(rules: Rules, move: object) -> int:
    if not isinstance(move, str):
        raise BadTypeError(f"a move's name must be text, such as {rules.moves[0]!r}, not {shown(move)}")
    spelt = move if move in rules._spellings else squeezed(move)
    if spelt not in rules._spellings:
        raise unknown("move", move, rules.moves)
    return rules._spellings[spelt]


def checked_seat(rules: Rules, seat: object) -> int:
    return whole_number("seat", seat, 0, rules.num_players - 1)


def options_from_text(rules: Rules | type[Rules], options: Mapping[str, Any]) -> dict[str, Any]:
    """Options as typed in a file or a flag, with the types that they stand for."""
    values = {}
    for name, value in options.items():
        kind = rules._OPTIONS[name].kind if name in rules._OPTIONS else "plain"
        is_list = kind == "list" or (kind == "number or list" and len(re.findall(r"\d+", str(value))) > 1)
        if is_list and isinstance(value, str | int):
            value = re.findall(r"""[^\s,;\[\]"']+""", str(value))
        value = typed(value)
        values[name] = bool(value) if kind == "switch" and value in (0, 1) else value
    return values
