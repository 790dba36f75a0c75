"""The row games at the browser table."""

from typing import Any

from ohhell_env.core.page import HouseRule, Page
from ohhell_env.core.rules import deck_of, same_side_of, struct_of
from ohhell_env.core.view import states_of
from ohhell_env.families.rows.options import RowRules, stock_size
from ohhell_env.families.rows.points import RowResult, chips_paid
from ohhell_env.families.rows.view import RowView


class RowPage(Page):
    targets = (5, 10, 25, 50, 100)

    def felt(self, view: RowView) -> dict[str, Any]:
        rules, deck, laid, playable = view.rules, deck_of(view.rules), view.table, view.playable
        latest, seats = dict(view.history), range(rules.num_players)
        passers = [seat for seat, move in view.history if move == "pass"]
        late_passers = passers[stock_size(rules) :]  # for whom no card was left
        just_drew = [latest.get(seat) == "pass" and seat not in late_passers for seat in seats]

        def place(card: str) -> str:
            """A card's name only once it is laid, so that no response names a card that somebody may hold."""
            return card if card in laid else "open" if card in playable else "empty"

        return {
            "layout": "rows",
            "ranks": deck.ranks,
            "rows": {suit: [place(rank + suit) for rank in deck.ranks] for suit in deck.suits},
            "last_move": view.history[-1][1] if view.history else None,
            "passes": view.passes,
            "just_passed": [latest.get(seat) == "pass" for seat in seats],
            "stock": view.stock_left if stock_size(rules) else None,
            "just_drew": just_drew,
            "your_draw": view.drawn[-1] if just_drew[view.seat] else None,
            "paid": _chips_in_pot(view) if rules.scoring == "chips" else None,
        }

    def offered_moves(self, view: RowView) -> list[str]:
        return [*view.hand, "pass"]

    def team_numbers(self, rules: RowRules, result: RowResult) -> dict[str, list[int]]:
        return {"team_cards_left": rules.team_totals(result.cards_left).tolist()}

    def more_house_rules(self, rules: RowRules) -> dict[str, HouseRule]:
        cards = tuple((card, deck_of(rules).spoken(card).capitalize()) for card in deck_of(rules).names)
        times = ((None, "Any number"), *((number, f"{number} a round") for number in (1, 2, 3, 5)))
        return {
            "opening_card": HouseRule("Opening card, whose rank starts every row", cards),
            "free_passes": HouseRule("Passes while able to play", times),
        }

    def options_in_effect(self, rules: RowRules) -> dict[str, bool]:
        return {"free_passes": rules.free_pass}

    def short_match(self, rules: RowRules) -> dict[str, Any]:
        return {"num_rounds": 1, "target_score": None}

    def length(self, rules: RowRules) -> str:
        rounds = "1 round" if rules.num_rounds == 1 else f"{rules.num_rounds} rounds"
        return f"to {rules.target_score} points" if rules.target_score else rounds

    def advice_fields(self, rules: RowRules) -> dict[str, bool]:
        return {"drawn": stock_size(rules) > 0, "starter": rules.opening == "card"}


def _chips_in_pot(view: RowView) -> list[int]:
    rules, left = view.rules, view.cards_left
    losers = ~same_side_of(rules)[left.index(0)] if 0 in left else [False] * len(left)
    return [chips_paid(struct_of(rules)[0], states_of(view)[0], seat, bool(lost)) for seat, lost in enumerate(losers)]
