"""Decks, and the names of cards."""

import re
from dataclasses import dataclass
from functools import cached_property

from ohhell_env.kernels.bits import members_of
from ohhell_env.plumbing.checks import unknown

SUIT_NAMES = {
    "C": "clubs",
    "D": "diamonds",
    "H": "hearts",
    "S": "spades",
    "o": "coins",
    "c": "cups",
    "e": "swords",
    "b": "clubs",
}
_SUIT_SYMBOLS = {"C": "♣♧", "D": "♦♢", "H": "♥♡❤", "S": "♠♤", "o": "🪙", "c": "🏆🍷", "e": "⚔🗡", "b": "🪵"}
FRENCH_SUITS = ("C", "D", "H", "S")
SPANISH_SUITS = ("o", "c", "e", "b")
NO_SUIT = 4  # the suit id of a card that has none
JESTERS = ("J1", "J2", "J3", "J4")
WIZARDS = ("W1", "W2", "W3", "W4")
KIND_OF = dict.fromkeys(JESTERS, "jester") | dict.fromkeys(WIZARDS, "wizard")  # of each card without a suit
_FRENCH_RANKS = {"T": "10", "J": "jack", "Q": "queen", "K": "king", "A": "ace"}
_SPANISH_RANKS = {"1": "ace", "10": "jack", "11": "knight", "12": "king"}


def squeezed(text: str) -> str:
    """Typed text without case, spaces, or the invisible selectors that follow an emoji."""
    return re.sub(r"[\s\ufe0e\ufe0f\u200b\ufeff]", "", text).casefold()


def suit_spellings(suit: str) -> tuple[str, ...]:
    """Every way to type a suit, squeezed."""
    return suit.lower(), SUIT_NAMES[suit], *_SUIT_SYMBOLS[suit]


@dataclass(frozen=True)
class Deck:
    """A card's id is `suit * len(ranks) + rank`. Ranks ascend: by strength, or along a row."""

    suits: tuple[str, ...]
    ranks: tuple[str, ...]
    suitless: tuple[str, ...] = ()  # the names of the cards that come after the suits

    @property
    def size(self) -> int:
        return len(self.suits) * len(self.ranks) + len(self.suitless)

    @property
    def is_spanish(self) -> bool:
        return self.suits[0] in SPANISH_SUITS

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(rank + suit for suit in self.suits for rank in self.ranks) + self.suitless

    @cached_property
    def suit_ids(self) -> list[int]:
        """By card."""
        return [suit for suit in range(len(self.suits)) for _ in self.ranks] + [NO_SUIT] * len(self.suitless)

    @cached_property
    def spellings(self) -> dict[str, int]:
        """Each card's name, and every way to type it, squeezed, with its id."""
        return {name: card for card, name in enumerate(self.names)} | {
            squeezed(rank + suit): card
            for card, name in enumerate(self.names)
            for rank in (name[:-1], name[:-1].replace("T", "10"))
            for suit in name[-1] + _SUIT_SYMBOLS.get(name[-1], "")
        }

    def card_id(self, name: object, what: str = "card") -> int:
        spelt = isinstance(name, str) and (name if name in self.spellings else squeezed(name))
        if spelt not in self.spellings:
            raise unknown(what, name, self.names)
        return self.spellings[str(spelt)]

    def suit_letter(self, option: str, typed: object) -> str:
        """The suit meant by a letter, a symbol or a name."""
        for suit in self.suits:
            if isinstance(typed, str) and squeezed(typed) in suit_spellings(suit):
                return suit
        raise unknown(f"{option} suit", typed, self.suits)

    def spoken_rank(self, card: str) -> str:
        return (_SPANISH_RANKS if self.is_spanish else _FRENCH_RANKS).get(card[:-1], card[:-1])

    def spoken(self, card: str) -> str:
        """Such as "the 5 of coins", or "a wizard"."""
        return f"a {KIND_OF[card]}" if card in KIND_OF else f"the {self.spoken_rank(card)} of {SUIT_NAMES[card[-1]]}"

    def names_of(self, cards: int) -> list[str]:
        names = self.names
        return [names[card] for card in members_of(cards)]

    def cards_of_suit(self, suit: int) -> int:
        return ((1 << len(self.ranks)) - 1) << suit * len(self.ranks)
