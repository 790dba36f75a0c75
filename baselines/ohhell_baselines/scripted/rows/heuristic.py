"""Opens the rows that it needs, and holds back the cards that only the others are waiting for."""

import math

from ohhell_baselines.scripted.rows.greedy import cards_behind
from ohhell_env.core.teams import same_side
from ohhell_env.families.rows.play import playable_after
from ohhell_env.families.rows.state import CHIPS
from ohhell_env.kernels.bits import above, below, contains
from ohhell_env.kernels.compile import Struct, kernel
from ohhell_env.kernels.intrinsics import count, highest, lowest

# A card's worth, in units of one card that the others must lay before we can finish the row. Fitted by self-play.
OWN_CARD = 0.75  # each of ours that waits behind it
UNBLOCKS = -0.75  # each of theirs that it lets out, beyond our last
GIVES_A_MOVE = -1.3  # each of theirs that fits at once
OPENS_A_ROW = 1.4  # a five or a seven gives two moves, but is no worse for it than a card that gives one


@kernel
def choose(rules: Struct, view: Struct, key: int) -> int:
    cards = view.legal & rules.deck
    # A free pass wastes a turn, which pays only if those who are blocked must draw a card or put in a chip.
    may_block = contains(view.legal, rules.num_cards) and (view.drawn < rules.stock_size or rules.scoring == CHIPS)
    best, best_worth = rules.num_cards, 0.0 if may_block else -math.inf
    while cards:
        card, cards = lowest(cards), cards & (cards - 1)
        worth = _worth(rules, view, card)
        if worth >= best_worth:
            best, best_worth = card, worth
    return int(best)


@kernel
def _worth(rules: Struct, view: Struct, card: int) -> float:
    hand = view.hands[view.viewer]
    down, up = cards_behind(rules, card)
    ours, theirs = (down | up) & hand, (down | up) & ~hand
    needed = theirs & above(lowest(ours | 1 << card)) & below(highest(ours | 1 << card))
    rivalry = _rivalry(rules, view) if rules.side_size > 1 else 1.0
    return float(
        count(needed)
        + OWN_CARD * count(ours)
        + rivalry * UNBLOCKS * count(theirs & ~needed)
        + rivalry * GIVES_A_MOVE * count(theirs & playable_after(rules, view.laid, view.playable, card))
        + rivalry * OPENS_A_ROW * contains(rules.middles, card)
    )


@kernel
def _rivalry(rules: Struct, view: Struct) -> float:
    """The rivals' share in what a card opens for the others. A seat near to going out counts for more."""
    rivals = total = 0.0
    for seat in range(rules.num_players):
        if seat != view.viewer:
            nearness = 1 / view.cards_left[seat] ** 2
            rivals += 0.0 if same_side(rules, view.viewer, seat) else nearness
            total += nearness
    return rivals / total
