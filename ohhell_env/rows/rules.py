"""The presets and options of the row games."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ohhell_env._cards import FRENCH_SUITS, SPANISH_SUITS, Deck
from ohhell_env._checks import one_of, switch, whole_number
from ohhell_env._limits import MAX_ROUNDS, MAX_TARGET_SCORE
from ohhell_env._rules import EPISODE, Option, Rules
from ohhell_env.rows.state import RULES, SCORINGS, TWO_PLAYER_HAND

if TYPE_CHECKING:
    from ohhell_env._family import Family

MAX_ROUNDS_TO_TARGET = 200

_CINQUILLO = {
    "deck": Deck(SPANISH_SUITS, ("1", "2", "3", "4", "5", "6", "7", "10", "11", "12")),
    "opener": "5o",
    "tables": (2, 6),
    "num_players": 4,
    "opening": "card",
    "free_pass": False,
    "ace_high": False,
    "scoring": "points",
}
_SEVENS = _CINQUILLO | {"deck": Deck(FRENCH_SUITS, tuple("A23456789TJQK")), "opener": "7D", "tables": (2, 7)}


class RowRules(Rules):
    """The rules of a row game. Each option is an attribute, with its default filled in."""

    family = "rows"
    _PRESETS = {  # noqa: RUF012
        "cinquillo": _CINQUILLO,
        "sevens": _SEVENS,
        "fan_tan": _SEVENS | {"scoring": "chips", "opening": "any"},
    }
    _OPTIONS = {  # noqa: RUF012
        "num_players": Option("2 to 7; cinquillo 2 to 6"),
        "num_rounds": Option("the length of a match; with target_score, its longest", changes_play=False),
        "target_score": Option("the match ends once a score reaches this", changes_play=False),
        "episode": EPISODE,
        "opening": Option("card: whoever holds 5o or 7D opens with it; any: the seat after the dealer starts"),
        "free_pass": Option("whether you may pass while able to play", "switch"),
        "ace_high": Option("whether the ace lies above the king", "switch"),
        "scoring": Option(", ".join(SCORINGS)),
    }

    target_score: int | None
    opening: str
    free_pass: bool
    ace_high: bool
    scoring: str
    _opener: str

    def _settle(self, options: dict[str, Any]) -> None:
        self.num_players = whole_number(f"num_players in {self.preset}", options["num_players"], *options["tables"])
        target, rounds = options.get("target_score"), options.get("num_rounds")
        if target is None:
            self.target_score = None
            self.num_rounds = whole_number("num_rounds", self.num_players if rounds is None else rounds, 1, MAX_ROUNDS)
        else:
            most = MAX_ROUNDS_TO_TARGET
            self.target_score = whole_number("target_score", target, 1, MAX_TARGET_SCORE)
            self.num_rounds = whole_number("num_rounds with target_score", most if rounds is None else rounds, 1, most)
        self.opening = one_of("opening", options["opening"], ("card", "any"))
        self.free_pass = switch("free_pass", options["free_pass"])
        self.ace_high = switch("ace_high", options["ace_high"])
        self.scoring = one_of("scoring", options["scoring"], SCORINGS)
        deck = options["deck"]
        self._deck = Deck(deck.suits, deck.ranks[1:] + deck.ranks[:1]) if self.ace_high else deck
        self._opener = options["opener"]

    @property
    def _other_moves(self) -> tuple[str, ...]:
        return ("pass",)

    @property
    def _stock_size(self) -> int:
        return self._deck.size - 2 * TWO_PLAYER_HAND if self.num_players == 2 else 0

    @cached_property
    def _family(self) -> Family:
        from ohhell_env.rows.batch import FAMILY

        return FAMILY

    def _kernel_fields(self) -> tuple[np.dtype[Any], dict[str, Any]]:
        deck, middle = self._deck, self._opener[:-1]
        return RULES, {
            "free_pass": self.free_pass,
            "scoring": SCORINGS.index(self.scoring),
            "middle_rank": deck.ranks.index(middle),
            "stock_size": self._stock_size,
            "middles": sum(1 << deck.card_id(middle + suit) for suit in deck.suits),
            "opener": 1 << deck.card_id(self._opener) if self.opening == "card" else 0,
            "target_score": self.target_score or 0,
        }
