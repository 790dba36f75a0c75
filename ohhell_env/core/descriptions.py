"""The sentences that the families share, and a whole position as a prompt."""

import functools
from collections.abc import Iterable, Sequence
from typing import Any

from ohhell_env.core.cards import SUIT_NAMES
from ohhell_env.core.family import Preset, family_of
from ohhell_env.core.rules import Rules, deck_of, sides_of
from ohhell_env.plumbing.checks import switch

HOW_TO_REPLY = 'End your reply with a line that has "Move:", one of your legal moves, and nothing else.'


def deck_sentence(rules: Rules) -> str:
    deck = deck_of(rules)
    parts = (
        f"{counted(len(deck.ranks), 'rank')} in {'each of ' * (len(deck.suits) > 1)}{counted(len(deck.suits), 'suit')}"
    )
    parts += f", and {len(deck.suitless)} without a suit" * bool(deck.suitless)
    suits = ", ".join(f"{suit} for {SUIT_NAMES[suit]}" for suit in deck.suits)
    ten = " T is the ten." * ("T" in deck.ranks)
    return f"The deck has {deck.size} cards: {parts}. A card's name is its rank and then its suit: {suits}.{ten}"


def dealing_sentence(rules: Rules, what: str) -> str:
    if rules.episode == "round":
        return f"Only one round is played. One player, the dealer, shuffles and deals {what}."
    return f"In each round one player, the dealer, shuffles and deals {what}. The next player deals the next round."


def winning_sentences(rules: Rules, tie_break: str = "") -> list[str]:
    """`tie_break` is what follows a tie after the last round, if it is not shared."""
    if rules.episode == "round":
        return ["The most points win, and a tie is shared."]
    lines = [f"Points add up over the rounds, and the highest total wins the match. {tie_break or 'A tie is shared.'}"]
    if rules.target_score:
        tie = ", and a tie is then shared, with no extra round" * bool(tie_break)
        lines.append(f"The match ends after any round that leaves a total of {rules.target_score} or more{tie}.")
    return lines


def counted(number: int, thing: str) -> str:
    return f"{number} {thing}{'s' * (abs(number) != 1)}"


def in_a_list(things: Sequence[object], joint: str = "and") -> str:
    *others, last = map(str, things)
    return f"{', '.join(others)} {joint} {last}" if others else last


def moves_in_words(moves: Sequence[tuple[int, str]]) -> str:
    return ", ".join(f"{move} (seat {seat})" for seat, move in moves)


@functools.cache
def _names(num_players: int, viewer: int) -> tuple[str, ...]:
    return tuple("you" if seat == viewer else f"seat {seat}" for seat in range(num_players))


def names_for(view: Any) -> tuple[str, ...]:
    """What a prompt calls each seat."""
    return _names(view.rules.num_players, view.seat)


def moves_by_name(names: Sequence[str], moves: Iterable[tuple[int, str]]) -> str:
    return ", ".join([f"{names[seat]} {move}" for seat, move in moves])


def numbers_by_name(names: Sequence[str], numbers: Iterable[int]) -> str:
    return ", ".join([f"{number} for {name}" for name, number in zip(names, numbers, strict=True)])


def preset_in_words(rules: Rules) -> Preset:
    return family_of(rules).descriptions.presets[rules.preset]


def rules_in_words(rules: Rules) -> list[str]:
    """All the rules of a table, for a reader who has never played cards. The terminal and the browser show them too."""
    sides = f"in {len(sides_of(rules))} teams" if rules.teams else "each for themselves"
    is_plain = rules == type(rules)(rules.preset)  # a house rule could make the summary untrue
    return [
        *[preset_in_words(rules).summary] * is_plain,
        f"{rules.num_players} players sit in a circle and take turns, {sides}.",
        *["Partners share their team's points and its win, and do not see each other's cards."] * bool(rules.teams),
        *family_of(rules).descriptions.how_to_play(rules),
    ]


@functools.lru_cache(maxsize=256)
def rules_text(rules: Rules) -> str:
    return "\n".join([f"# The rules of {preset_in_words(rules).title}", *rules_in_words(rules)])


@functools.lru_cache(maxsize=256)
def seating_text(rules: Rules, seat: int) -> str:
    teams = enumerate(sides_of(rules) if rules.teams else ())
    return " ".join(
        [
            f"You are seat {seat}. Turns go from seat 0 up to seat {rules.num_players - 1}, and round again.",
            *(f"Team {team} is seats {in_a_list(members)}." for team, members in teams),
        ]
    )


def opening_lines(view: Any) -> list[str]:
    """What holds through a round."""
    names = names_for(view)
    dealt = f"{names[view.dealer].capitalize()} dealt."
    if view.rules.episode == "round":
        return [dealt]
    return [f"Round {view.round + 1}. {dealt}", totals_line(view)]


def totals_line(view: Any) -> str:
    return f"Totals: {numbers_by_name(names_for(view), view.scores)}."


def round_lines(view: Any) -> list[str]:
    """All else that a view knows, but for its own cards. No two are alike, so the news is the lines that are new."""
    lines, names, seat = family_of(view.rules).descriptions.round_so_far(view), names_for(view), view.seat
    for other, known in enumerate(view.known_hands):
        if known and other != seat:
            lines.append(f"You can see that {names[other]} holds {' '.join(known)}.")
    if view.current_player is None:
        lines.append(f"The round is over. Its points: {numbers_by_name(names, view._by_seat('points'))}.")
    return lines


def turn_lines(view: Any) -> list[str]:
    hand, legal = view.hand, view.legal_moves
    cards = " ".join(hand) if hand else "one that you cannot see" if view.cards_left[view.seat] else "none"
    if legal:
        return [f"Your cards: {cards}.", f"Your legal moves: {', '.join(legal)}."]
    return [f"Your cards: {cards}.", *[f"Seat {view.current_player} is to move."] * (view.current_player is not None)]


def prompt_for(view: Any, with_rules: bool) -> str:
    """`View.describe`."""
    lines = [seating_text(view.rules, view.seat), *opening_lines(view), *round_lines(view), *turn_lines(view)]
    position = "\n".join(lines)
    if not switch("rules", with_rules):
        return position
    return f"{rules_text(view.rules)}\n\n# The position\n{position}" + f"\n\n{HOW_TO_REPLY}" * bool(view.legal_actions)
