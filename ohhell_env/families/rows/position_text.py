"""The row games in words."""

from ohhell_env.core.cards import SUIT_NAMES
from ohhell_env.core.descriptions import moves_in_words
from ohhell_env.core.position_text import hand_text, heading, seat_label, turn_line
from ohhell_env.core.rules import deck_of, struct_of
from ohhell_env.families.rows.options import RowRules, stock_size
from ohhell_env.families.rows.view import RowView
from ohhell_env.kernels.compile import Array
from ohhell_env.plumbing.printing import columns


def view_text(view: RowView) -> str:
    stock = f": {view.stock_left} cards in the stock" if stock_size(view.rules) else ""
    seats = [["", "Passes", "Score", "Cards"]]
    for seat, passes in enumerate(view.passes):
        seats.append([seat_label(view, seat), str(passes), str(view.scores[seat]), hand_text(view, seat)])
    rows = [[f"  {SUIT_NAMES[suit]}", " ".join(cards) or "not open"] for suit, cards in view.rows.items()]
    lines = [heading(view) + stock, *columns(seats), "Rows:", *columns(rows)]
    if latest := view.history[-view.rules.num_players :]:
        lines.append(f"Latest: {moves_in_words(latest)}")
    return "\n".join([*lines, turn_line(view)])


def why_illegal(rules: RowRules, states: Array, action: int) -> str:
    """The rule that stops the seat to move from making an illegal move."""
    state = states[0]
    is_pass = action == deck_of(rules).size
    if not is_pass and not int(state.hands[state.player]) >> action & 1:
        return "that card is not in the hand"
    if state.turns == 0 and state.legal == struct_of(rules)[0].opener:
        return f"the round must open with {rules.opening_card}"
    if is_pass and rules.free_pass and state.pass_streak < rules.num_players:
        return f"you have no free pass left (free_passes={rules.free_passes}), so you must play if you can"
    if is_pass:
        return ("everyone has passed, so " if rules.free_pass else "") + "you must play if you can"
    return f"a card must be a {rules.opening_card[:-1]}, or the next one up or down an open row"
