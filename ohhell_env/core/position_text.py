"""The parts of a position's text that all families share."""

from itertools import groupby

from ohhell_env.core.rules import deck_of
from ohhell_env.core.view import View, shows_all


def heading(view: View) -> str:
    rules, number = view.rules, view.round + 1
    if rules.episode == "round":
        return "One round"
    if number > rules.num_rounds:
        return f"Tie-break round {number - rules.num_rounds}"
    if rules.target_score:
        return f"Round {number}, playing to {rules.target_score}"
    return f"Round {number} of {rules.num_rounds}"


def seat_label(view: View, seat: int) -> str:
    notes = ["you"] * (seat == view.seat and not shows_all(view)) + ["dealer"] * (seat == view.dealer)
    notes += [f"team {teams[seat]}"] if (teams := view.rules.teams) else []
    return f"{'>' if seat == view.current_player else ' '} Seat {seat}" + (f" ({', '.join(notes)})" if notes else "")


def hand_text(view: View, seat: int) -> str:
    known, deck = view.known_hands[seat], deck_of(view.rules)
    parts = [" ".join(cards) for _, cards in groupby(known, key=lambda card: deck.suit_ids[deck.card_id(card)])]
    if hidden := view.cards_left[seat] - len(known):
        parts.append(f"({hidden} hidden)")
    return "  ".join(parts)


def task_of(view: View) -> str:
    """What the seat to move is to do."""
    return {"trump": "name trump", "bidding": "bid"}.get(view.phase, "play")


def turn_line(view: View) -> str:
    if view.current_player is None:
        return "The match is over." if view.phase == "over" else "The round is over."
    moves = f": {', '.join(view.legal_moves)}" if view.legal_moves else ""
    return f"Seat {view.current_player} to {task_of(view)}{moves}"
