"""Deals by name: fixing one, and reading one back."""

from collections.abc import Mapping
from typing import Any

from ohhell_env.core.deals import DealReader
from ohhell_env.core.rules import deck_of, struct_of
from ohhell_env.families.rows.options import RowRules, stock_size
from ohhell_env.families.rows.play import begin_round
from ohhell_env.families.rows.points import cards_dealt
from ohhell_env.kernels.compile import Array, Struct, kernel
from ohhell_env.plumbing.refusals import BadValueError


def fix_deal(rules: RowRules, states: Array, deal: Mapping[str, Any]) -> None:
    reader = DealReader(rules, deal, ("stock",))
    if states[0]["round"] >= rules.num_rounds:
        raise BadValueError(f"a match has {rules.num_rounds} rounds at most")
    dealer, hands = reader.dealer(states[0]), reader.hands()
    sizes = [hand.bit_count() for hand in hands]
    due = [_cards_dealt(struct_of(rules), dealer, seat) for seat in range(rules.num_players)]
    if sizes != due:
        raise BadValueError(f"when seat {dealer} deals, the hands hold {due} cards, not {sizes}")
    stock = reader.cards("stock", deal.get("stock", []))
    if len(stock) != stock_size(rules):
        raise BadValueError(
            f"with {rules.num_players} players the stock has {stock_size(rules)} cards, not {len(stock)}"
        )
    states["dealer"] = dealer
    states["hands"][0, : len(hands)] = hands
    states["stock"][0, : len(stock)] = stock
    _begin_round(struct_of(rules), states)


@kernel
def _cards_dealt(rules_array: Array, dealer: int, seat: int) -> int:
    return cards_dealt(rules_array[0], dealer, seat)


@kernel
def _begin_round(rules_array: Array, states: Array) -> None:
    begin_round(rules_array[0], states[0])


def deal_of(rules: RowRules, state: Struct) -> dict[str, Any]:
    stock = state.stock[: stock_size(rules)].tolist()
    hands = (state.hands | state.played_by)[: rules.num_players] & ~sum(1 << card for card in stock)
    deal = {"dealer": int(state.dealer), "hands": [deck_of(rules).names_of(hand) for hand in hands]}
    if stock:
        deal["stock"] = [rules.moves[card] for card in stock]
    return deal
