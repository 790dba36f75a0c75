"""Deals by name: fixing one, and reading one back."""

from collections.abc import Mapping
from typing import Any

from ohhell_env._deals import DealReader
from ohhell_env._kernels.compile import Array, Record, kernel
from ohhell_env.rows.play import begin_round
from ohhell_env.rows.rules import RowRules
from ohhell_env.rows.scoring import cards_dealt


def fix_deal(rules: RowRules, states: Array, deal: Mapping[str, Any]) -> None:
    reader = DealReader(rules, deal, ("stock",))
    if states[0]["round"] >= rules.num_rounds:
        raise ValueError(f"a match has {rules.num_rounds} rounds at most")
    dealer, hands = reader.dealer(states[0]), reader.hands()
    sizes = [hand.bit_count() for hand in hands]
    due = [_cards_dealt(rules._record, dealer, seat) for seat in range(rules.num_players)]
    if sizes != due:
        raise ValueError(f"when seat {dealer} deals, the hands hold {due} cards, not {sizes}")
    stock = reader.cards("stock", deal.get("stock", []))
    if len(stock) != rules._stock_size:
        raise ValueError(f"with {rules.num_players} players the stock has {rules._stock_size} cards, not {len(stock)}")
    states["dealer"] = dealer
    states["hands"][0, : len(hands)] = hands
    states["stock"][0, : len(stock)] = stock
    _begin_round(rules._record, states)


@kernel
def _cards_dealt(settings: Array, dealer: int, seat: int) -> int:
    return cards_dealt(settings[0], dealer, seat)


@kernel
def _begin_round(settings: Array, states: Array) -> None:
    begin_round(settings[0], states[0])


def deal_of(rules: RowRules, state: Record) -> dict[str, Any]:
    stock = state.stock[: rules._stock_size].tolist()
    hands = (state.hands | state.played_by)[: rules.num_players] & ~sum(1 << card for card in stock)
    deal = {"dealer": int(state.dealer), "hands": [rules._deck.names_of(hand) for hand in hands]}
    if stock:
        deal["stock"] = [rules.moves[card] for card in stock]
    return deal
