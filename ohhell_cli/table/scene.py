"""All that the page draws, as JSON values. With a person at the table, it is made from that seat's view alone."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from ohhell_cli.table.names import YOU, Player
from ohhell_cli.table.position import Position
from ohhell_cli.table.wording import for_a_player, page_of
from ohhell_env import Rules, View
from ohhell_env.api.game import match_of
from ohhell_env.core.cards import JESTERS, WIZARDS
from ohhell_env.core.descriptions import in_a_list, preset_in_words, rules_in_words
from ohhell_env.core.family import family_of
from ohhell_env.core.position_text import heading
from ohhell_env.core.rules import action_id, deck_of, sides_of
from ohhell_env.core.view import states_of

_SUIT_ORDER = "SHCDoceb"  # neighbours differ in colour


def scene_of(position: Position, players: Sequence[Player], you: int | None) -> dict[str, Any]:
    """`you` is the person's seat. Without one, all hands are shown."""
    game = position.game
    view = match_of(game).open_view() if you is None else game.view(you)
    return scene_from_view(view, players, you) | {
        "turn": position.turn,
        "sheet": [asdict(result) | page_of(game.rules).team_numbers(game.rules, result) for result in game.sheet],
        "winners": game.winners,
    }


def scene_from_view(view: View, players: Sequence[Player], you: int | None) -> dict[str, Any]:
    """The table in one round, without the match around it."""
    rules, scores, page = view.rules, view.scores, page_of(view.rules)
    felt = page.felt(view)
    names = ["you" if player.name == YOU else player.name for player in players]  # no note starts with one
    seats = [
        {
            "name": players[seat].name,
            "player": players[seat].label,
            "score": scores[seat],
            "team": rules.teams[seat] if rules.teams else None,
            "cards": _sorted(known, felt.get("trump")),
            "unseen": view.cards_left[seat] - len(known),
        }
        for seat, known in enumerate(view.known_hands)
    ]
    return felt | {
        "title": preset_in_words(rules).title,
        "about": [for_a_player(rules, sentence) for sentence in rules_in_words(rules)],
        "notes": list(page.notes(view, names)),
        "clockwise": not deck_of(rules).is_spanish,
        "heading": heading(view),
        "phase": "scored" if view.current_player is None and view.phase != "over" else view.phase,
        "you": you,
        "dealer": view.dealer,
        "to_move": view.current_player,
        "seats": seats,
        "sides": sides_in(rules, players, scores),
        "moves": _moves(view) if you is not None and view.current_player == you else [],
    }


def sides_in(rules: Rules, players: Sequence[Player], scores: Sequence[int]) -> list[dict[str, Any]]:
    """The teams, or else each seat alone."""
    sides = sides_of(rules)
    return [
        {
            "seats": seats,
            "name": in_a_list([players[seat].name for seat in seats]),
            "score": scores[seats[0]],
            "place": 1 + sum(scores[rivals[0]] > scores[seats[0]] for rivals in sides),
        }
        for seats in sides
    ]


def _sorted(cards: list[str], trump: str | None) -> list[str]:
    """Wizards, then trump, and jesters last. Within a suit the engine's order stands: by strength, or along the row."""
    first = _SUIT_ORDER.index(trump) if trump else 0

    def place(card: str) -> int:
        if card in WIZARDS + JESTERS:
            return -1 if card in WIZARDS else len(_SUIT_ORDER)
        return (_SUIT_ORDER.index(card[-1]) - first) % len(_SUIT_ORDER)

    return sorted(cards, key=place)


def _moves(view: View) -> list[dict[str, Any]]:
    """Each move that the page offers, with the rule that forbids it, if one does."""
    rules, legal = view.rules, view.legal_moves

    def why_not(move: str) -> str | None:
        if move in legal:
            return None
        return for_a_player(rules, family_of(rules).why_illegal(rules, states_of(view), action_id(rules, move)))

    return [{"move": move, "why_not": why_not(move)} for move in page_of(rules).offered_moves(view)]
