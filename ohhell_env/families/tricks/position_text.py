"""The trick games in words."""

from ohhell_env.core.cards import SUIT_NAMES
from ohhell_env.core.descriptions import moves_in_words
from ohhell_env.core.position_text import hand_text, heading, seat_label, turn_line
from ohhell_env.core.rules import deck_of
from ohhell_env.families.tricks.descriptions import team_lines
from ohhell_env.families.tricks.options import TrickRules
from ohhell_env.families.tricks.view import TrickView, has_bid
from ohhell_env.kernels.compile import Array
from ohhell_env.plumbing.printing import columns


def view_text(view: TrickView) -> str:
    trump = "no trump" if view.trump is None else f"{SUIT_NAMES[view.trump]} are trump"
    if view.phase == "trump":
        trump = "the dealer names trump"
    if view.turned:
        is_full = view.hand_size * view.rules.num_players == deck_of(view.rules).size
        trump += f" (the dealer showed {view.turned})" if is_full else f" ({view.turned} turned)"
    cards = "1 card" if view.hand_size == 1 else f"{view.hand_size} cards"
    rows = [["", "Bid", "Tricks", "Score", "Cards"]]
    for seat, bid in enumerate(view.bids):
        no_bid = "?" if has_bid(view)[seat] else "-"
        numbers = [no_bid if bid is None else bid, view.tricks[seat], view.scores[seat]]
        rows.append([seat_label(view, seat), *map(str, numbers), hand_text(view, seat)])
    lines = [f"{heading(view)}: {cards} each, {trump}", *columns(rows), *team_lines(view)]
    if view.last_trick:
        lines.append(f"Last trick: {moves_in_words(view.last_trick)}; won by seat {view.leader}")
    if view.table:
        lines.append(f"On the table: {moves_in_words(view.history[-len(view.table) :])}")
    return "\n".join([*lines, turn_line(view)])


def why_illegal(rules: TrickRules, states: Array, action: int) -> str:
    """The rule that stops the seat to move from making an illegal move."""
    state, deck = states[0], deck_of(rules)
    if state.bidding:
        if action < deck.size:
            return "no card is played until all have bid"
        if action - deck.size > state.hand_size:
            return f"a bid cannot be above the hand size, which is {state.hand_size}"
        return f"the dealer is on the hook, so the bids may not add up to {state.hand_size}"
    if action >= deck.size:
        return "the bidding is over"
    hand = int(state.hands[state.player])
    if not hand >> action & 1:
        return "that card is not in the hand"
    following = int(state.led)
    if not hand & following:
        return "without the suit led, you must play a trump that beats the table"
    led = SUIT_NAMES[deck.names_of(following)[0][-1]]
    if not following >> action & 1:
        return f"you must follow suit, and {led} were led"
    return f"you must head the trick, by beating the best of the {led} on the table"
