"""All that the page draws, as JSON values. With a person at the table, it is made from that seat's view alone."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from ohhell_cli.table.names import Player
from ohhell_cli.table.notes import notes_on
from ohhell_cli.table.position import Position
from ohhell_cli.table.wording import for_a_player
from ohhell_env import RowRules, RowView, TrickRules, TrickView, View
from ohhell_env.core.family import family_of
from ohhell_env.core.rules import action_id, deck_of, struct_of
from ohhell_env.core.text import heading
from ohhell_env.core.view import states_of
from ohhell_env.core.words import preset_in_words, rules_in_words
from ohhell_env.games.game import match_of
from ohhell_env.rows.options import stock_size
from ohhell_env.rows.scoring import is_dealt_short
from ohhell_env.tricks.view import has_bid
from ohhell_env.wizard.options import JESTERS, WIZARDS

_SUIT_ORDER = "SHCDoceb"  # neighbours differ in colour


def scene_of(position: Position, players: Sequence[Player], you: int | None) -> dict[str, Any]:
    """`you` is the person's seat. Without one, all hands are shown."""
    game = position.shown
    view = match_of(game).open_view() if you is None else game.view(you)
    return scene_from_view(view, players, you) | {
        "turn": position.turn,
        "sheet": [asdict(result) for result in game.sheet],
        "winners": game.winners,
    }


def scene_from_view(view: View, players: Sequence[Player], you: int | None) -> dict[str, Any]:
    """The table in one round, without the match around it."""
    rules, scores = view.rules, view.scores
    seats = [
        {
            "name": players[seat].name,
            "player": players[seat].label,
            "score": scores[seat],
            "place": 1 + sum(score > scores[seat] for score in scores),
            "cards": _sorted(view, known),
            "unseen": view.cards_left[seat] - len(known),
        }
        for seat, known in enumerate(view.known_hands)
    ]
    scene = {
        "title": preset_in_words(rules).title,
        "about": [for_a_player(rules, sentence) for sentence in rules_in_words(rules)],
        "notes": notes_on(view, [player.name for player in players]),
        "family": "tricks" if isinstance(view, TrickView) else "rows",
        "clockwise": not deck_of(rules).is_spanish,
        "heading": heading(view),
        "phase": "scored" if view.current_player is None and view.phase != "over" else view.phase,
        "you": you,
        "dealer": view.dealer,
        "to_move": view.current_player,
        "seats": seats,
        "moves": _moves(view) if you is not None and view.current_player == you else [],
    }
    if isinstance(view, TrickView):
        return scene | _trick_table(view)
    assert isinstance(view, RowView)
    return scene | _row_table(view)


def _sorted(view: View, cards: list[str]) -> list[str]:
    """Wizards, then trump, and jesters last. Within a suit the engine's order stands: by strength, or along the row."""
    first = _SUIT_ORDER.index(view.trump) if isinstance(view, TrickView) and view.trump else 0

    def place(card: str) -> int:
        if card in WIZARDS + JESTERS:
            return -1 if card in WIZARDS else len(_SUIT_ORDER)
        return (_SUIT_ORDER.index(card[-1]) - first) % len(_SUIT_ORDER)

    return sorted(cards, key=place)


def _moves(view: View) -> list[dict[str, Any]]:
    """Each move that the page offers, with the rule that forbids it, if one does."""
    rules, legal = view.rules, view.legal_moves
    other_moves = rules.moves[deck_of(rules).size :]
    if isinstance(view, TrickView):
        offered = {"trump": legal, "bidding": list(other_moves[: view.hand_size + 1])}.get(view.phase, view.hand)
    else:
        offered = [*view.hand, *other_moves]

    def why_not(move: str) -> str | None:
        if move in legal:
            return None
        return for_a_player(rules, family_of(rules).why_illegal(rules, states_of(view), action_id(rules, move)))

    return [{"move": move, "why_not": why_not(move)} for move in offered]


def _trick_table(view: TrickView) -> dict[str, Any]:
    def plays(pairs: list[tuple[int, str]]) -> list[dict[str, Any]]:
        return [{"seat": seat, "card": card} for seat, card in pairs]

    assert isinstance(view.rules, TrickRules)
    return {
        "hand_size": view.hand_size,
        "trump": view.trump,
        "turned": view.turned,
        "double_suit": view.rules.double_suit,
        "bids": view.bids,
        "has_bid": has_bid(view),
        "balance": _balance(view),
        "tricks": view.tricks,
        "trick": plays(view.history[len(view.history) - len(view.table) :]),
        "last_trick": plays(view.last_trick),
        "leader": view.leader,
    }


def _balance(view: TrickView) -> tuple[str, str]:
    """How the bids stand to the tricks: the sum, and the verdict."""
    made = [bid for bid in view.bids if bid is not None]
    if len(made) < sum(has_bid(view)):
        return "Bids", "Hidden"
    claimed, excess = f"{sum(made)} of {view.hand_size}", sum(made) - view.hand_size
    if view.phase in ("trump", "bidding"):
        return "Bid so far", claimed
    return f"{claimed} bid", f"{'Overbid' if excess > 0 else 'Underbid'} by {abs(excess)}" if excess else "Even"


def _row_table(view: RowView) -> dict[str, Any]:
    rules, laid, playable = view.rules, view.table, view.playable
    latest = dict(view.history)

    def place(card: str) -> str:
        """A card's name only once it is laid, so that no response names a card that somebody may hold."""
        return card if card in laid else "open" if card in playable else "empty"

    return {
        "ranks": deck_of(rules).ranks,
        "rows": {suit: [place(rank + suit) for rank in deck_of(rules).ranks] for suit in deck_of(rules).suits},
        "last_move": view.history[-1][1] if view.history else None,
        "passes": view.passes,
        "just_passed": [latest.get(seat) == "pass" for seat in range(rules.num_players)],
        "stock": view.stock_left if stock_size(rules) else None,
        "paid": _paid(view) if isinstance(rules, RowRules) and rules.scoring == "chips" else None,
    }


def _paid(view: RowView) -> list[int]:
    """What each seat has put in the pot: its ante, its passes, and once somebody is out its cards."""
    rules, is_over = struct_of(view.rules)[0], view.current_player is None
    return [
        1 + is_dealt_short(rules, view.dealer, seat) + passes + cards * is_over
        for seat, (passes, cards) in enumerate(zip(view.passes, view.cards_left, strict=True))
    ]
