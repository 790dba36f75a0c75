"""The trick games at the browser table."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from ohhell_env.core.cards import JESTERS, SUIT_NAMES, WIZARDS
from ohhell_env.core.descriptions import in_a_list
from ohhell_env.core.page import HouseRule, Page
from ohhell_env.core.rules import deck_of
from ohhell_env.families.tricks.descriptions import house_rules
from ohhell_env.families.tricks.options import TrickRules, trump_cycle
from ohhell_env.families.tricks.points import TrickResult
from ohhell_env.families.tricks.scoring import SCORINGS
from ohhell_env.families.tricks.view import TrickView, has_bid
from ohhell_env.plumbing.checks import whole_number

SHORT_SHARE = 0.7  # of the largest hand, which makes the classic 10 cards the usual short game's 7


class TrickPage(Page):
    targets = (50, 100, 150, 200, 300, 500)

    def felt(self, view: TrickView) -> dict[str, Any]:
        trick = view.history[len(view.history) - len(view.table) :]
        return {
            "layout": "tricks",
            "hand_size": view.hand_size,
            "trump": view.trump,
            "turned": view.turned,
            "double_suit": view.rules.double_suit,
            "bids": view.bids,
            "has_bid": has_bid(view),
            "balance": _balance(view),
            "tricks": view.tricks,
            "team_bids": view.team_bids,
            "team_tricks": view.team_tricks,
            "trick": [{"seat": seat, "card": card} for seat, card in trick],
            "last_trick": [{"seat": seat, "card": card} for seat, card in view.last_trick],
            "leader": view.leader,
        }

    def offered_moves(self, view: TrickView) -> list[str]:
        bids = [f"bid {bid}" for bid in range(view.hand_size + 1)]
        return {"trump": view.legal_moves, "bidding": bids}.get(view.phase, view.hand)

    def team_numbers(self, rules: TrickRules, result: TrickResult) -> dict[str, list[int]]:
        bids, tricks = rules.team_totals([result.bids, result.tricks]).tolist()
        return {"team_bids": bids, "team_tricks": tricks}

    def notes(self, view: TrickView, names: Sequence[str]) -> Iterator[str]:
        yield from _tie_break_notes(view, names)
        yield from _trump_notes(view, names[view.dealer])

    def more_house_rules(self, rules: TrickRules) -> dict[str, HouseRule]:
        trump = house_rules(rules)["trump"]
        every_third = (["turned", "turned", "none"], "The turned card's suit, but none every third round")
        hooked = ((1, "In every round"), *((size, f"With {size} cards or more") for size in range(2, 6)))
        return {
            "trump": HouseRule(trump.label, (*trump.choices, every_third)),
            "hook_from": HouseRule("The dealer's bid is restricted", hooked),
            "high_three": HouseRule("The three ranks second, just under the ace"),
        }

    def options_in_effect(self, rules: TrickRules) -> dict[str, bool]:
        return {
            "hook": rules.bidding == "in_turn",
            "hook_from": rules.hook,
            "hook_leader_only": rules.bidding == "in_turn",
            "high_three": deck_of(rules).is_spanish,
        }

    def without_clashes(self, rules: TrickRules, options: dict[str, Any]) -> dict[str, Any]:
        switched = [(name, value) for name, value in options.items() if name in ("hook", "hook_leader_only")]
        if options.get("bidding", rules.bidding) != "in_turn" or switched[-1:] == [("hook", False)]:
            return options | {"hook": False, "hook_leader_only": False}
        return options | {"hook": True} if switched[-1:] == [("hook_leader_only", True)] else options

    def short_match(self, rules: TrickRules) -> dict[str, Any]:
        return {"max_hand": math.ceil(SHORT_SHARE * rules.max_hand)}

    def length(self, rules: TrickRules) -> str:
        rounds = "1 round" if rules.num_rounds == 1 else f"{rules.num_rounds} rounds"
        cards = f", up to {rules.max_hand} cards" if rules.max_hand > 1 else ""
        return rounds + cards + (f", or to {rules.target_score} points" if rules.target_score else "")

    def formula(self, rules: TrickRules) -> str:
        return rules.scoring if isinstance(rules.scoring, str) and rules.scoring not in SCORINGS else ""

    def advice_fields(self, rules: TrickRules) -> dict[str, bool]:
        return {
            "round": len(set(trump_cycle(rules))) > 1,
            "turned": "turned" in trump_cycle(rules),
            "foreheads": rules.forehead,
            "hidden_bids": rules.bidding != "in_turn",
        }

    def with_room_for(self, rules: TrickRules, hand: int) -> TrickRules:
        if hand <= rules.max_hand:
            return rules
        whole_number("the number of cards in your hand", hand, 1, deck_of(rules).size // rules.num_players)
        return rules.replace(max_hand=hand)


def _balance(view: TrickView) -> tuple[str, str]:
    """How the bids stand to the tricks: the sum, and the verdict."""
    made = [bid for bid in view.bids if bid is not None]
    if len(made) < sum(has_bid(view)):
        return "Bids", "Hidden"
    claimed, excess = f"{sum(made)} of {view.hand_size}", sum(made) - view.hand_size
    if view.phase in ("trump", "bidding"):
        return "Bid so far", claimed
    return f"{claimed} bid", f"{'Overbid' if excess > 0 else 'Underbid'} by {abs(excess)}" if excess else "Even"


def _tie_break_notes(view: TrickView, names: Sequence[str]) -> Iterator[str]:
    is_scored = view.current_player is None
    if view.phase == "over" or view.round + is_scored < view.rules.num_rounds:
        return
    leaders = [name for name, share in zip(names, view.rules.win_shares(view.scores), strict=True) if share]
    level = f"{in_a_list(leaders)} are level at the top"
    if is_scored:
        yield f"A tie-break round follows, since {level}."
    else:
        yield f"Tie-break: {level}. All play one card until somebody leads alone."


def _trump_notes(view: TrickView, dealer: str) -> Iterator[str]:
    rules, deck = view.rules, deck_of(view.rules)
    is_full_deal = view.hand_size * rules.num_players == deck.size
    if is_full_deal and view.turned:
        yield f"No card was left to turn, so {dealer} showed {deck.spoken(view.turned)} for trump, and kept it."
    elif is_full_deal and rules.trump == "turned":
        yield "No card was left to turn, so there is no trump."
    if view.turned in WIZARDS:
        naming = f"{dealer} named {SUIT_NAMES[view.trump]}" if view.trump else "the dealer names trump"
        yield f"A wizard was turned, so {naming}."
    if view.turned in JESTERS:
        yield "A jester was turned, so there is no trump."
    if view.trump and view.trump == rules.double_suit:
        yield f"{SUIT_NAMES[view.trump].capitalize()} are trump, so this round counts double, gains and losses alike."
