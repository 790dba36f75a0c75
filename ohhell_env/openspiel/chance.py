"""A deal as a row of chance nodes: the round, the dealer, each hand, and then the turned card or the stock.

A hand is dealt from its lowest card up, by the odds that make all hands equally likely. So each deal is reached once,
and not once for each order of its cards.
"""

import itertools
import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from ohhell_env.api.dealt import DealShape, deal_shapes
from ohhell_env.core.rules import Rules
from ohhell_env.plumbing.refusals import BadValueError

ROUND, DEALER = range(2)  # the first two nodes


class Dealing(NamedTuple):
    rules: Rules
    drawn: tuple[int, ...] = ()

    @classmethod
    def of(cls, rules: Rules, deal: Mapping[str, Any]) -> "Dealing":
        """The reverse of `deal`."""
        first = deal["dealer"] + 1
        hands = [sorted(map(rules.moves.index, hand)) for hand in deal["hands"][first:] + deal["hands"][:first]]
        rest = [deal["turned"]] if "turned" in deal else deal.get("stock", [])
        return cls(
            rules, (deal.get("round", 0), deal["dealer"], *itertools.chain(*hands), *map(rules.moves.index, rest))
        )

    def __deepcopy__(self, memo: object) -> "Dealing":
        return self

    @property
    def shape(self) -> DealShape:
        return deal_shapes(self.rules)[self.drawn[ROUND]]

    @property
    def is_complete(self) -> bool:
        return bool(self.drawn) and len(self.drawn) == nodes_in(self.shape)

    def after(self, outcome: int) -> "Dealing":
        if outcome not in dict(self.outcomes()):
            raise BadValueError(f"chance cannot draw {outcome} here, only one of {list(dict(self.outcomes()))}")
        return Dealing(self.rules, (*self.drawn, outcome))

    def outcomes(self) -> list[tuple[int, float]]:
        if len(self.drawn) <= DEALER:
            return _evenly(list(range(self.rules.num_players if self.drawn else len(deal_shapes(self.rules)))))
        shape, cards = self.shape, self.drawn[DEALER + 1 :]
        undealt = sorted(set(range(shape.num_cards)) - set(cards))
        for size, stop in zip(shape.hand_sizes, itertools.accumulate(shape.hand_sizes), strict=True):
            if (due := stop - len(cards)) > 0:
                higher = [card for card in undealt if due == size or card > cards[-1]]
                ways = {card: math.comb(len(higher) - place - 1, due - 1) for place, card in enumerate(higher)}
                return [(card, count / math.comb(len(higher), due)) for card, count in ways.items() if count]
        return _evenly(undealt or list(cards[-shape.hand_sizes[-1] :]))

    def name_of(self, outcome: int) -> str:
        if len(self.drawn) <= DEALER:
            return f"{'dealer' if self.drawn else 'round'} {outcome}"
        return f"deal {self.rules.moves[outcome]}"

    def deal(self) -> dict[str, Any]:
        """As `Game` takes it."""
        shape, dealer = self.shape, self.drawn[DEALER]
        cards = (self.rules.moves[card] for card in self.drawn[DEALER + 1 :])
        hands = [list(itertools.islice(cards, size)) for size in shape.hand_sizes]
        deal: dict[str, Any] = {"dealer": dealer, "hands": hands[-dealer - 1 :] + hands[: -dealer - 1]}
        if shape.round is None:
            return deal | {"stock": list(cards)}
        return deal | {"round": shape.round, "turned": next(cards, None)}


def nodes_in(shape: DealShape) -> int:
    return DEALER + 1 + sum(shape.hand_sizes) + shape.turns_a_card + shape.stock_size


def _evenly(outcomes: list[int]) -> list[tuple[int, float]]:
    return [(outcome, 1 / len(outcomes)) for outcome in outcomes]
