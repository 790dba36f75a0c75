"""The presets and options of the row games."""

from typing import Any

import numpy as np

from ohhell_env.core.cards import FRENCH_SUITS, SPANISH_SUITS, Deck
from ohhell_env.core.rules import EPISODE, TEAMS, Option, Rules, deck_of
from ohhell_env.families.rows.state import RULES, SCORINGS, TWO_PLAYER_HAND
from ohhell_env.plumbing.checks import whole_number
from ohhell_env.plumbing.limits import MAX_FREE_PASSES, MAX_ROUNDS, MAX_ROUNDS_TO_TARGET
from ohhell_env.plumbing.settings import setting

_CINQUILLO = {
    "deck": Deck(SPANISH_SUITS, ("1", "2", "3", "4", "5", "6", "7", "10", "11", "12")),
    "opening_card": "5o",
    "player_range": (2, 6),
    "num_players": 4,
    "opening": "card",
    "free_pass": False,
    "free_passes": None,
    "ace_high": False,
    "scoring": "points",
}
_SEVENS = _CINQUILLO | {
    "deck": Deck(FRENCH_SUITS, tuple("A23456789TJQK")),
    "opening_card": "7D",
    "player_range": (2, 7),
}


class RowRules(Rules):
    """The rules of a row game: a `preset` with its `options`. Each option is an attribute, even at its default."""

    family = "rows"
    _PRESETS = {  # noqa: RUF012
        "cinquillo": _CINQUILLO,
        "sevens": _SEVENS,
        "fan_tan": _SEVENS | {"scoring": "chips", "opening": "any"},
    }
    _OPTIONS = {  # noqa: RUF012
        "num_players": Option("2 to 7; cinquillo 2 to 6"),
        "teams": TEAMS,
        "num_rounds": Option("the length of a match; with target_score, its longest", changes_play=False),
        "target_score": Option("the match ends once a score reaches this", changes_play=False),
        "episode": EPISODE,
        "opening": Option(
            "card: whoever holds opening_card opens with it; any: the seat after the dealer starts",
            choices=("card", "any"),
        ),
        "opening_card": Option("a card; its rank starts every row"),
        "free_pass": Option("whether you may pass while able to play", "switch"),
        "free_passes": Option("with free_pass, how often each may pass by choice in a round"),
        "ace_high": Option("whether the ace lies above the king", "switch"),
        "scoring": Option(", ".join(SCORINGS), choices=SCORINGS),
    }

    opening: str
    opening_card: str
    free_pass: bool
    free_passes: int | None
    ace_high: bool
    scoring: str

    def _settle(self, options: dict[str, Any]) -> None:
        rounds = options.get("num_rounds")
        name, usual, most = "num_rounds", self.num_players, MAX_ROUNDS
        if self.target_score:
            name, usual, most = "num_rounds with target_score", MAX_ROUNDS_TO_TARGET, MAX_ROUNDS_TO_TARGET
        with setting("num_rounds"):
            self.num_rounds = whole_number(name, usual if rounds is None else rounds, 1, most)
        deck = options["deck"]
        self._deck = Deck(deck.suits, deck.ranks[1:] + deck.ranks[:1]) if self.ace_high else deck
        with setting("opening_card"):
            self.opening_card = self._deck.names[self._deck.card_id(options["opening_card"], "opening_card")]
        with setting("free_passes"):
            passes = options["free_passes"]
            self.free_passes = None if passes is None else whole_number("free_passes", passes, 0, MAX_FREE_PASSES)

    @property
    def _other_moves(self) -> tuple[str, ...]:
        return ("pass",)

    def _kernel_fields(self) -> tuple[np.dtype[Any], dict[str, Any]]:
        deck, middle = self._deck, self.opening_card[:-1]
        return RULES, {
            "free_pass": self.free_pass and self.free_passes != 0,
            "free_passes": (self.free_passes or 0) if self.free_pass else 0,
            "scoring": SCORINGS.index(self.scoring),
            "middle_rank": deck.ranks.index(middle),
            "stock_size": stock_size(self),
            "middles": sum(1 << deck.card_id(middle + suit) for suit in deck.suits),
            "opener": 1 << deck.card_id(self.opening_card) if self.opening == "card" else 0,
        }


def stock_size(rules: Rules) -> int:
    return deck_of(rules).size - 2 * TWO_PLAYER_HAND if rules.num_players == 2 else 0
