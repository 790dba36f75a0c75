"""Checks that fixed deals share in all families."""

from collections.abc import Mapping
from typing import Any

from ohhell_env.core.rules import Rules, deck_of
from ohhell_env.kernels.compile import Struct
from ohhell_env.plumbing.checks import as_list, shown, unknown, whole_number
from ohhell_env.plumbing.refusals import BadTypeError, BadValueError


class DealReader:
    """Reads the parts of one deal, and refuses a card that it meets twice."""

    def __init__(self, rules: Rules, deal: Mapping[str, Any], own_keys: tuple[str, ...]) -> None:
        if not isinstance(deal, Mapping) or "hands" not in deal:
            raise BadTypeError(f"a deal must be a mapping with 'hands', not {shown(deal)}")
        keys = ("dealer", "hands", *own_keys)
        for key in deal:
            if key not in keys:
                raise unknown("key", key, keys)
        self._rules, self._deal = rules, deal
        self._seen: set[int] = set()

    def cards(self, name: str, names: object) -> list[int]:
        cards = [deck_of(self._rules).card_id(card) for card in as_list(name, names)]
        for card in cards:
            if card in self._seen:
                raise BadValueError(f"{self._rules.moves[card]} is dealt twice")
            self._seen.add(card)
        return cards

    def hands(self) -> list[int]:
        """A set of cards for each seat."""
        hands = as_list("hands", self._deal["hands"])
        if len(hands) != self._rules.num_players:
            raise BadValueError(f"there are {len(hands)} hands for {self._rules.num_players} players")
        return [sum(1 << card for card in self.cards("a hand", hand)) for hand in hands]

    def dealer(self, state: Struct) -> int:
        """Any seat may deal first. After that the deal passes on."""
        dealer = whole_number("dealer", self._deal.get("dealer", state.dealer), 0, self._rules.num_players - 1)
        if state["round"] and dealer != state.dealer:
            raise BadValueError(f"the deal passes to seat {state.dealer}, so the dealer cannot be seat {dealer}")
        return dealer
