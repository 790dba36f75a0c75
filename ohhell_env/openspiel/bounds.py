"""What OpenSpiel asks to know of a game in advance. The bounds hold, and need not be reached."""

from ohhell_env.core.rules import Rules, deck_of, struct_of
from ohhell_env.games.game import Game, present_state
from ohhell_env.kernels.compile import Array, kernel
from ohhell_env.tricks.options import TrickRules
from ohhell_env.tricks.scoring import points_for


def most_moves(rules: Rules) -> int:
    """In a round. A trick game may begin by naming trump, and a row game may pass twice round before each card."""
    if isinstance(rules, TrickRules):
        return rules.num_players * (rules.max_hand + 1) + 1
    return (2 * rules.num_players + 1) * deck_of(rules).size


def score_bounds(rules: Rules) -> tuple[int, int]:
    """Of one seat's points in a round."""
    if not isinstance(rules, TrickRules):
        deck = deck_of(rules)
        most = most_moves(rules) + deck.size * len(deck.ranks)  # a chip for each pass, and each card at a top value
        return -most, most
    states, points = present_state(Game(rules, seed=0)), [0]
    states["trump"] = struct_of(rules)["double_suit"]
    for size in set(rules.hand_sizes):
        states["hand_size"], counts = size, range(size + 1)
        points += [_points(struct_of(rules), states, bid, tricks) for bid in counts for tricks in counts]
    return min(points), max(points)


@kernel
def _points(settings: Array, states: Array, bid: int, tricks: int) -> int:
    return points_for(settings[0], states[0], bid, tricks)
