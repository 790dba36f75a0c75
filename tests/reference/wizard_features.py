"""Every field of Wizard's two encodings, worked out from a reference match."""

from reference import trick_features
from reference.features import padded, seats_from
from reference.trick_features import living_cards, played_by, suit_slots
from reference.wizard import JESTERS, WIZARDS


def absolute(match, seat):
    return trick_features.absolute(match, seat) | {"naming": [match.round.is_naming]}


def relative_moves(match, seat):
    """The move that each relative action id stands for, or None."""
    hand, moves = match.round.cards_known_to(seat, seat), trick_features.relative_moves(match, seat)[:52]
    for kind in (JESTERS, WIZARDS):
        living = sorted((card for card in kind if card in living_cards(match.round)), key=lambda card: card not in hand)
        moves += living + [None] * (4 - len(living))
    moves += [f"bid {bid}" if bid <= max(match.hand_sizes) else None for bid in range(21)]
    return moves + [letter and f"trump {letter}" for letter in suit_slots(match, seat)]


def numbers_of(cards):
    """Of jesters and of wizards."""
    return [sum(card in kind for card in cards) for kind in (JESTERS, WIZARDS)]


def relative(match, seat):
    round, seats = match.round, seats_from(match, seat)
    table = [card for _, card in round.table]
    hand, *shown = (round.cards_known_to(seat, other) for other in seats)
    seen = table + hand + [card for cards in shown for card in cards]
    unseen = [card for card in living_cards(round) if card not in seen]
    return trick_features.relative(match, seat) | {
        "hand_size": [round.size / 20],
        "suitless": [[number > place for place in range(4)] for number in numbers_of(hand)],
        "unseen_suitless": [[number > place for place in range(4)] for number in numbers_of(unseen)],
        "more_tricks_left": [round.size - len(round.past_tricks) > count for count in range(10, 20)],
        "only_jesters": [bool(table) and set(table) <= set(JESTERS)],
        "wizard_played": [any(card in WIZARDS for card in table)],
        "naming": [round.is_naming],
        "turned_wizard": [round.turned in WIZARDS],
        "played_suitless": padded([numbers_of(played_by(round, other)) for other in seats]) / 4,
        "shown_suitless": padded([numbers_of(cards) for cards in [[], *shown]]),
    }
