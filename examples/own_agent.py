"""An Oh Hell agent from scratch, measured in the arena. Needs no extra.

From this folder, the command line can use it too: `ohhell evaluate own_agent:CardCounter`.
"""

import tyro

import ohhell_env as oh
from ohhell_baselines import evaluate

RANKS = "23456789TJQKA"


def power(card: str, view: oh.TrickView) -> int:
    """Trumps beat the suit led, which beats the rest. A card's name is its rank, then its suit."""
    rank, suit = card
    led = view.table[0][1] if view.table else suit
    return RANKS.index(rank) + (200 if suit == view.trump else 100 if suit == led else 0)


class CardCounter(oh.Agent):
    """Bids its aces and high trumps, then tries to win tricks until it has its bid, and to lose the rest."""

    def choose(self, view: oh.TrickView) -> int:
        move = self.bid(view) if view.phase == "bidding" else self.play(view)
        return view.rules.moves.index(move)

    def bid(self, view: oh.TrickView) -> str:
        sure = sum(rank == "A" or (suit == view.trump and rank in "789TJQK") for rank, suit in view.hand)
        # The hook may forbid that very bid.
        return min(view.legal_moves, key=lambda move: abs(int(move.removeprefix("bid ")) - sure))

    def play(self, view: oh.TrickView) -> str:
        cards = sorted(view.legal_moves, key=lambda card: power(card, view))
        to_beat = max((power(card, view) for card in view.table), default=0)
        losers = [card for card in cards if power(card, view) < to_beat]
        if view.tricks[view.seat] < view.bids[view.seat]:
            return cards[0] if losers == cards else cards[-1]
        return losers[-1] if losers else cards[0]


def main(matches: int = 200, seed: int = 0) -> None:
    for opponent in ("random", "heuristic"):
        result = evaluate(CardCounter(), opponent, matches=matches, seed=1000 + seed)
        low, high = result.margin_interval
        print(f"margin against {opponent}: {result.margin:+.2f} ({low:+.2f} to {high:+.2f}) over {result.deals} deals")


if __name__ == "__main__":
    tyro.cli(main)
