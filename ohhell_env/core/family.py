"""The contract of a family of games: all that the rest of the project knows of one.

A family fills in a `Family` and registers it. That gives it `Game`, `Batch`, the environments, records and the arena.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ohhell_env.core.layout import RELEASED_SEATS, Layout, SuitOrder
from ohhell_env.core.loops import EncodingLoops, MatchLoops
from ohhell_env.core.page import HouseRule, Page
from ohhell_env.core.rules import Rules
from ohhell_env.core.unseen import Unseen
from ohhell_env.kernels.compile import Array, Struct, kernel
from ohhell_env.plumbing.checks import one_of, plain_name, unknown
from ohhell_env.plumbing.refusals import BadValueError


@kernel
def deck_order(rules: Struct, state: Struct, seat: int) -> SuitOrder:
    return 0, 1, 2, 3


@kernel
def same_action(rules: Struct, state: Struct, order: SuitOrder, action: int) -> int:
    return action


def _one_kind(states: Array) -> dict[str, Array]:
    return {"play": np.ones(len(states), np.bool_)}


class Encoding(NamedTuple):
    """What a network sees, and how it names moves. A released one never changes: add a new version beside it."""

    name: str
    version: int
    layout: Callable[[Any], Layout]  # of these rules
    # Kernels. Each gets the `suit_order` of its seat, which takes long enough to be worth keeping between them.
    observe: Callable[[Struct, Struct, int, SuitOrder, Array, Array], int]  # fills it and the mask; gives its size
    suit_order: Callable[[Struct, Struct, int], SuitOrder] = deck_order
    to_absolute: Callable[[Struct, Struct, SuitOrder, int], int] = same_action  # NONE for an id that names no move
    from_absolute: Callable[[Struct, Struct, SuitOrder, int], int] = same_action
    num_cards: int | None = None  # the action ids that are cards, which come first; None for those of the deck
    most_seats: int = RELEASED_SEATS
    shows_teams: bool = False

    def lacks_for(self, rules: Rules) -> str | None:
        """Why it cannot describe this table."""
        if rules.num_players > self.most_seats:
            return f"has room for {self.most_seats} seats"
        return "does not show teams" if rules.teams and not self.shows_teams else None


def encoding_label(name: str, version: int) -> str:
    """A plain name stands for the oldest version that can describe the table, so no table's observations change."""
    return name if version == 1 else f"{name}-v{version}"


def plain_encoding(label: str) -> str:
    return label.partition("-v")[0]


class Preset(NamedTuple):
    title: str
    summary: str
    other_names: tuple[str, ...] = ()  # which users may type in its place


class Descriptions(NamedTuple):
    """The game for somebody who has not read the docs: a person at either table, or a language model."""

    presets: Mapping[str, Preset]
    house_rules: Callable[[Any], dict[str, HouseRule]]  # the common options, by name, as a form offers them
    how_to_play: Callable[[Any], list[str]]  # all the rules of a table, in sentences
    round_so_far: Callable[[Any], list[str]]  # all that a view knows of the round, but for the hands


class RealTable:
    """What `make_view` asks of a family, to replay a round from what one seat knows. The defaults suit a plain game."""

    def round_of(self, rules: Any, hand: int, named: int | None) -> int | None:
        """The round in which a seat is dealt this many cards. None in a game whose rounds are all alike."""
        return None

    def check_known(self, rules: Any, seat: int, known: Mapping[int, list[int]], due: int) -> None:
        """Checks the hands that the seat says it has seen, by seat. It is `due` that many cards itself."""
        if len(known) > 1:
            raise BadValueError("no other seat's cards show in this round, so leave known_hands out")
        if len(known[seat]) != due:
            raise BadValueError(f"seat {seat} is dealt {due} cards, but hand has {len(known[seat])}")

    def opening_card(self, rules: Any) -> int | None:
        """The card whose holder starts the round. Without one, the seat after the dealer starts."""
        return None

    def cards_drawn(self, state: Struct) -> int:
        return 0

    def without_limit(self, rules: Any) -> Any:
        """If the rules limit something that no single move shows to be past its limit: the rules without that."""
        return None

    def past_limit(self, rules: Any, views: Array) -> str | None:
        """Why no deal that gives this view, of a round played `without_limit`, keeps to the limit."""
        return None


@dataclass(frozen=True, kw_only=True)
class Family:
    """A kernel starts with the structs of the rules and of a state, and a plain function with the rules object."""

    rules: type[Rules]  # the presets and the options
    state: np.dtype[Any]  # made by `state_dtype`

    # The rules of the game.
    start_match: Callable[[Struct, Struct], None]
    next_round: Callable[[Struct, Struct], None]
    legal_moves: Callable[[Struct, Struct], int]  # of the seat to move, as `legal` holds them
    play: Callable[[Struct, Struct, int], None]  # makes a legal move, and then sets `legal` or scores the round

    # The way back through a round, from a later state of it.
    rewind: Callable[[Struct, Struct, Struct], None]  # fills in the state in which that round began
    move_made: Callable[[Struct, Struct, Struct], int]  # the move that followed an earlier state; NONE if none has yet

    # What a seat may know.
    fill_view: Callable[[Struct, Struct, int, Struct], None]  # copies a state without what the seat cannot see
    view: Callable[..., Any]  # the subclass of `View` that reads such a copy
    views: Callable[..., Any] | None = None  # the subclass of `Views` with the family's own arrays
    plan_samples: Callable[[Struct, Struct], Any]  # the slow half of sampling, done once for a view
    sample: Callable[[Struct, Struct, Any, int, Struct], None]  # from a view, its plan and a key, a whole state
    unseen: Unseen = field(default_factory=Unseen)

    # Names and words.
    fix_deal: Callable[[Any, Array, Mapping[str, Any]], None]  # re-deals a round that has not begun
    deal_of: Callable[[Any, Struct], dict[str, Any]]  # the reverse of fix_deal
    result_of: Callable[[Any, Struct], Any]  # a finished round's line of the score sheet
    why_illegal: Callable[[Any, Array, int], str]
    view_text: Callable[[Any], str]
    descriptions: Descriptions

    # What the adapters ask.
    most_moves: Callable[[Any], int]  # in a round; the bound need not be reached
    score_bounds: Callable[[Any], tuple[int, int]]  # of one seat's points in a round
    most_rounds: Callable[[Any], int] = lambda rules: int(rules.num_rounds)  # in a match, with any that break a tie
    result_fields: tuple[str, ...] = ()  # of the state, which `on_round_end` gets beside the common ones
    decision_kinds: Callable[[Array], dict[str, Array]] = _one_kind  # by name, which of some states are of each kind
    opens_alike: bool = False  # whether nothing at the start of a round depends on the hands, as `from_hands` needs
    real_table: RealTable = field(default_factory=RealTable)
    picture: str | None = None  # the module with its `seat_note` and `draw_table`, by name since it needs Pillow
    page: Page | None = None  # without one, the browser table does not offer its games

    encodings: dict[str, tuple[Encoding, EncodingLoops]] = field(default_factory=dict, init=False)  # by label

    @cached_property
    def loops(self) -> MatchLoops:
        rules = self.start_match, self.next_round, self.legal_moves, self.play
        return MatchLoops(*rules, self.fill_view, self.plan_samples, self.sample, self.rewind, self.move_made)

    @property
    def labels(self) -> list[str]:
        """All that may be typed for an encoding."""
        return [*self.encodings, *(f"{label}-v1" for label in self.encodings if label == plain_encoding(label))]

    def add_encoding(self, encoding: Encoding) -> None:
        label = encoding_label(encoding.name, encoding.version)
        if label in self.encodings:
            raise BadValueError(f"the {self.rules.family} family has the encoding {label} already")
        kernels = encoding.observe, encoding.suit_order, encoding.to_absolute, encoding.from_absolute
        self.encodings[label] = encoding, EncodingLoops(self.start_match, self.next_round, self.play, *kernels)


_FAMILIES: dict[str, Family] = {}
_PRESETS: dict[str, tuple[str, str, Family]] = {}  # by its letters: a name, the preset that it names, and its family


def register(family: Family, *encodings: Encoding) -> None:
    _FAMILIES[family.rules.family] = family
    for preset, described in family.descriptions.presets.items():
        _PRESETS.update({_letters(name): (name, preset, family) for name in (preset, *described.other_names)})
    for encoding in encodings:
        family.add_encoding(encoding)


def _letters(name: str) -> str:
    return plain_name(name).replace("_", "").rstrip("!")


def is_preset(name: object) -> bool:
    return isinstance(name, str) and _letters(name) in _PRESETS


def preset_named(name: object) -> tuple[str, type[Rules]]:
    """The preset that goes by this name, however it is spelt, and the class of its rules."""
    if not is_preset(name):
        raise unknown("preset", name, [known for known, _, _ in _PRESETS.values()])
    _, preset, family = _PRESETS[_letters(str(name))]
    return preset, family.rules


def family_of(rules: Rules) -> Family:
    return _FAMILIES[rules.family]


def checked_encoding(label: object) -> str:
    """An encoding that some family has, for when the rules are not known yet."""
    return one_of("encoding", label, [each for family in _FAMILIES.values() for each in family.labels])
