"""What a picture of a row game has of its own: passes, rows and the stock."""

from ohhell_env.core.rules import deck_of
from ohhell_env.drawing.canvas import FELT, LEFT_CORNER, MIDDLE, RIGHT_CORNER, Canvas
from ohhell_env.drawing.shapes import CARD_HEIGHT, CARD_WIDTH, panel
from ohhell_env.drawing.suits import suit_sign
from ohhell_env.families.rows.view import RowView

_ROW_WIDTH, _ROW_SPACING = 404, CARD_HEIGHT + 5


def seat_note(view: RowView, seat: int) -> str:
    if (seat, "pass") in view.history[-view.rules.num_players :]:
        return f"passed ({view.passes[seat]} in all)"
    return f"cards {view.cards_left[seat]} · passes {view.passes[seat]}"


def draw_table(canvas: Canvas, view: RowView, last_round: RowView | None) -> None:
    """Every card has its own place in its row, so that the rows show how far they have to go."""
    ranks, newest = deck_of(view.rules).ranks, view.table[-1:]
    step = (_ROW_WIDTH - CARD_WIDTH) // (len(ranks) - 1)
    for row, (suit, cards) in enumerate(view.rows.items()):
        y = MIDDLE[1] + (row - 1.5) * _ROW_SPACING
        canvas.put(panel(_ROW_WIDTH, CARD_HEIGHT, 8, FELT), MIDDLE[0], y)
        if not cards:
            canvas.put(panel(44, 44, 22, "#8fb8a2"), MIDDLE[0], y)
            canvas.put(suit_sign(suit, 28), MIDDLE[0], y)
        for card in cards:
            x = MIDDLE[0] + step * (ranks.index(card[:-1]) - (len(ranks) - 1) / 2)
            canvas.card(card, x, y, marked=card in newest)

    if view.stock_left:
        canvas.corner(LEFT_CORNER, f"Stock: {view.stock_left}", [None])
    if last_round is not None:
        canvas.corner(RIGHT_CORNER, "Last round's last card", last_round.table[-1:])
