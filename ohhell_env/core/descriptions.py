"""The sentences that the families share, and a whole position as a prompt."""

from collections.abc import Sequence
from typing import Any

from ohhell_env.core.cards import SUIT_NAMES
from ohhell_env.core.family import Preset, family_of
from ohhell_env.core.rules import Rules, deck_of, sides_of


def deck_sentence(rules: Rules) -> str:
    deck = deck_of(rules)
    suits = ", ".join(f"{suit} for {SUIT_NAMES[suit]}" for suit in deck.suits)
    ten = " T is the ten." * ("T" in deck.ranks)
    return f"The deck has {deck.size} cards. A card's name is its rank and then its suit: {suits}.{ten}"


def in_a_list(things: Sequence[object]) -> str:
    *others, last = map(str, things)
    return f"{', '.join(others)} and {last}" if others else last


def moves_in_words(moves: Sequence[tuple[int, str]]) -> str:
    return ", ".join(f"{move} (seat {seat})" for seat, move in moves)


def preset_in_words(rules: Rules) -> Preset:
    return family_of(rules).descriptions.presets[rules.preset]


def rules_in_words(rules: Rules) -> list[str]:
    """All the rules of a table. Prompts, the terminal and the browser show these same sentences."""
    sides = f"in {len(sides_of(rules))} teams" if rules.teams else "each for themselves"
    seats = f"{rules.num_players} players play in turn, {sides}. The deal passes on after each round."
    shared = ["Partners share their team's points and its win, and do not see each other's cards."] * bool(rules.teams)
    return [preset_in_words(rules).summary, seats, *shared, *family_of(rules).descriptions.how_to_play(rules)]


def prompt_for(view: Any) -> str:
    """`View.describe`."""
    rules, seats = view.rules, range(view.rules.num_players)
    scores = ", ".join(f"seat {seat} has {view.scores[seat]}" for seat in seats)
    hands = []
    for seat, known, left in zip(seats, view.known_hands, view.cards_left, strict=True):
        unseen = [f"{left - len(known)} that you cannot see"] * (left > len(known))
        cards = ", and ".join([" ".join(known)] * bool(known) + unseen) or "none"
        hands.append(f"{'Your cards' if seat == view.seat else f'The cards of seat {seat}'}: {cards}.")
    if view.legal_moves:
        turn = [
            f"Your legal moves: {', '.join(view.legal_moves)}.",
            'End your reply with a line that has "Move:", one of these moves, and nothing else.',
        ]
    else:
        turn = ["The round is over." if view.current_player is None else f"Seat {view.current_player} is to move."]
    sections = {
        f"The rules of {preset_in_words(rules).title}": rules_in_words(rules),
        "The standing": [
            f"You are seat {view.seat}. Play goes from seat 0 to seat {seats[-1]}, and round again.",
            *(
                f"Team {team} is seats {in_a_list(members)}."
                for team, members in enumerate(sides_of(rules) if rules.teams else ())
            ),
            f"{'This is the only round' if rules.episode == 'round' else f'This is round {view.round + 1}'}, "
            f"and seat {view.dealer} dealt.",
            f"Points so far: {scores}.",
        ],
        "This round": [*family_of(rules).descriptions.round_so_far(view), *hands],
        "The next move": turn,
    }
    return "\n\n".join("\n".join([f"# {title}", *lines]) for title, lines in sections.items())
