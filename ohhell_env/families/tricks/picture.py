"""What a picture of a trick game has of its own: bids, trump and tricks."""

from ohhell_env.core.cards import SUIT_NAMES
from ohhell_env.core.rules import struct_of
from ohhell_env.drawing.canvas import LEFT_CORNER, MIDDLE, PALE, RIGHT_CORNER, WHITE, Canvas, trick_place
from ohhell_env.drawing.shapes import panel
from ohhell_env.drawing.suits import suit_sign
from ohhell_env.families.tricks.view import TrickView, has_bid


def seat_note(view: TrickView, seat: int) -> str:
    bid = view.bids[seat]
    if view.phase in ("trump", "bidding"):
        return f"bid {bid}" if bid is not None else "bid hidden" if has_bid(view)[seat] else "yet to bid"
    own, team_bid = f"bid {'?' if bid is None else bid}", view.team_bids[seat]
    if view.rules.teams:
        return f"{own} · together {view.team_tricks[seat]} of {'?' if team_bid is None else team_bid}"
    return f"{own} · won {view.tricks[seat]}"


def draw_table(canvas: Canvas, view: TrickView, last_round: TrickView | None) -> None:
    _draw_trump(canvas, view)
    if view.phase == "trump":
        canvas.write("The dealer names trump", *MIDDLE, 26)
    elif view.phase == "bidding":
        canvas.write("Bidding", MIDDLE[0], MIDDLE[1] - 16, 26)
        if not struct_of(view.rules)[0].hidden_bids:
            total = sum(bid or 0 for bid in view.bids)
            canvas.write(f"Tricks bid: {total} of {view.hand_size}", MIDDLE[0], MIDDLE[1] + 18, 17, PALE)
    elif view.table:
        _draw_trick(canvas, view, view.history[-len(view.table) :], None)
    else:  # a finished trick stays until the next is led
        _draw_trick(canvas, view, view.last_trick, view.leader)

    latest = view if view.last_trick else last_round
    if latest is not None:
        title = "Last trick" if latest is view else "Last round's last trick"
        cards = dict(latest.last_trick)
        canvas.corner(RIGHT_CORNER, title, list(cards.values()), marked=cards[latest.leader])


def _draw_trump(canvas: Canvas, view: TrickView) -> None:
    title = "No trump" if view.trump is None else f"Trump: {SUIT_NAMES[view.trump]}"
    if view.phase == "trump":
        title = "Trump: to be named"
    canvas.corner(LEFT_CORNER, title, [view.turned] if view.turned else [])
    if view.trump and not view.turned:
        canvas.put(panel(64, 64, 32, WHITE), *LEFT_CORNER)
        canvas.put(suit_sign(view.trump, 40), *LEFT_CORNER)


def _draw_trick(canvas: Canvas, view: TrickView, plays: list[tuple[int, str]], winner: int | None) -> None:
    for seat, card in plays:
        canvas.card(card, *trick_place(view.rules, seat), marked=seat == winner)
