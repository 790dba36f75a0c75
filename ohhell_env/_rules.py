"""What the rules objects of both families share."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import FrozenInstanceError, asdict, is_dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, Self

import numpy as np

from ohhell_env._cards import Deck, squeezed
from ohhell_env._checks import one_of, shown, unknown, whole_number
from ohhell_env._kernels.compile import Array
from ohhell_env._settings import typed

if TYPE_CHECKING:
    from ohhell_env._family import Family

COMMON_FIELDS = [
    ("deck", np.int64),
    ("suit_cards", np.int64, (4,)),
    ("num_players", np.int64),
    ("num_cards", np.int64),
    ("num_suits", np.int64),
    ("num_ranks", np.int64),
    ("num_actions", np.int64),
    ("num_rounds", np.int64),
    ("suit_of", np.int8, (52,)),
    ("single_round", np.bool_),
]


class Option(NamedTuple):
    values: str  # what it takes, in words
    kind: Literal["plain", "switch", "list"] = "plain"  # how to read it from text
    changes_play: bool = True  # whether a player trained under another value meets a different round


EPISODE = Option("match, or round: one round, drawn at random from the match", changes_play=False)


class Rules(ABC):
    """A preset with its options, validated and frozen. Make one with `make_rules`."""

    family: ClassVar[str]
    _OPTIONS: ClassVar[Mapping[str, Option]]
    _PRESETS: ClassVar[Mapping[str, Mapping[str, Any]]]

    preset: str
    num_players: int
    num_rounds: int
    episode: str
    _deck: Deck
    _given: dict[str, Any]  # kept apart from the defaults, which follow when another option changes

    def __init__(self, preset: str, /, **options: Any) -> None:
        self.preset = one_of("preset", preset, self._PRESETS)
        for name in options:
            if name not in self._OPTIONS:
                raise unknown(f"{self.preset} option", name, self._OPTIONS)
        self.episode = one_of("episode", options.get("episode", "match"), ("match", "round"))
        self._settle({**self._PRESETS[self.preset], **options})
        self._given = {name: getattr(self, name) for name, value in options.items() if value is not None}

    @abstractmethod
    def _settle(self, options: dict[str, Any]) -> None:
        """Checks the options, and sets an attribute for each."""

    @abstractmethod
    def _kernel_fields(self) -> tuple[np.dtype[Any], dict[str, Any]]:
        """The dtype of the rules as kernels see them, and the values of the family's own fields."""

    @property
    @abstractmethod
    def _other_moves(self) -> tuple[str, ...]:
        """The moves that are not cards."""

    @property
    @abstractmethod
    def _family(self) -> Family: ...

    @cached_property
    def moves(self) -> tuple[str, ...]:
        """The name of every absolute action id."""
        return self._deck.names + self._other_moves

    def replace(self, /, **options: Any) -> Self:
        """These rules with some options changed."""
        return type(self)(self.preset, **{**self._given, **options}) if options else self

    def to_dict(self) -> dict[str, Any]:
        """The preset and every option as JSON values. `make_rules` takes it back."""
        return {"preset": self.preset} | {name: _as_json(getattr(self, name)) for name in self._OPTIONS}

    @cached_property
    def _record(self) -> Array:
        """The rules as kernels take them: an array of one record."""
        dtype, own_fields = self._kernel_fields()
        deck = self._deck
        fields = {
            "deck": 2**deck.size - 1,
            "suit_cards": [deck.cards_of_suit(suit) for suit in range(len(deck.suits))],
            "num_players": self.num_players,
            "num_cards": deck.size,
            "num_suits": len(deck.suits),
            "num_ranks": len(deck.ranks),
            "num_actions": len(self.moves),
            "num_rounds": self.num_rounds,
            "suit_of": [card // len(deck.ranks) for card in range(deck.size)],
            "single_round": self.episode == "round",
        }
        record = np.zeros(1, dtype)
        for name, value in (fields | own_fields).items():
            if isinstance(value, list):
                record[name][0, : len(value)] = value
            else:
                record[name] = value
        return record

    @cached_property
    def _spellings(self) -> dict[str, int]:
        return self._deck.spellings | {squeezed(move): action for action, move in enumerate(self.moves)}

    def _action_id(self, move: object) -> int:
        if not isinstance(move, str):
            raise TypeError(f"a move's name must be text, such as {self.moves[0]!r}, not {shown(move)}")
        if squeezed(move) not in self._spellings:
            raise unknown("move", move, self.moves)
        return self._spellings[squeezed(move)]

    def _seat(self, seat: object) -> int:
        return whole_number("seat", seat, 0, self.num_players - 1)

    @classmethod
    def _from_text(cls, options: Mapping[str, Any]) -> dict[str, Any]:
        """Options as typed in a file or a flag, with the types that they stand for."""
        values = {}
        for name, value in options.items():
            kind = cls._OPTIONS[name].kind if name in cls._OPTIONS else "plain"
            if kind == "list" and isinstance(value, str | int):
                value = re.findall(r"""[^\s,;\[\]"']+""", str(value))
            value = typed(value)
            values[name] = bool(value) if kind == "switch" and value in (0, 1) else value
        return values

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

    def __getstate__(self) -> tuple[str, dict[str, Any]]:
        return self.preset, self._given

    def __setstate__(self, state: tuple[str, dict[str, Any]]) -> None:
        Rules.__init__(self, state[0], **state[1])

    def __deepcopy__(self, memo: object) -> Self:
        return self


def _as_json(value: Any) -> Any:
    if is_dataclass(value) and not isinstance(value, type):
        return asdict(value)
    return list(value) if isinstance(value, tuple) else value
