"""How long a round of a row game can be, and what it can score."""

from ohhell_env.core.rules import Rules, deck_of


def most_moves(rules: Rules) -> int:
    """The seats may pass twice round before each card."""
    return (2 * rules.num_players + 1) * deck_of(rules).size


def score_bounds(rules: Rules) -> tuple[int, int]:
    deck = deck_of(rules)
    most = most_moves(rules) + deck.size * len(deck.ranks)  # a chip for each pass, and each card at a top value
    return -most, most
