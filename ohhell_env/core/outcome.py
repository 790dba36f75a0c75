"""Who wins, and by how much. Every reward, result and evaluation takes both from here.

A side is a team, or a seat that has no partner. Partners always have the same points.
"""

from ohhell_env.kernels.bits import contains
from ohhell_env.kernels.compile import Array, Struct, kernel
from ohhell_env.kernels.intrinsics import count

REWARDS = ("score", "margin", "win")
SCORE, MARGIN, WIN = range(3)


@kernel
def margin(rules: Struct, own: float, total: float) -> float:
    """A side's points less the mean of its rivals'. `total` is the sum over all sides."""
    sides: int = rules.num_sides
    return (own * sides - total) / (sides - 1)


@kernel
def total_of(rules: Struct, points: Array) -> float:
    total = 0.0
    for seat in range(rules.num_players):
        total += points[seat]
    return float(total / rules.side_size)


@kernel
def top_score(rules: Struct, scores: Array) -> int:
    best: int = scores[0]
    for seat in range(1, rules.num_players):
        best = max(best, scores[seat])
    return best


@kernel
def leading_seats(rules: Struct, scores: Array) -> int:
    """The set of seats with the top score, who share the win if the match ends now."""
    best = top_score(rules, scores)
    seats = 0
    for seat in range(rules.num_players):
        seats |= (scores[seat] == best) << seat
    return seats


@kernel
def share_of_win(rules: Struct, leaders: int, seat: int) -> float:
    """That of the seat's side."""
    return float(contains(leaders, seat) * rules.side_size / count(leaders))


@kernel
def is_tied(rules: Struct, scores: Array) -> bool:
    """Whether several sides would share the win."""
    return bool(count(leading_seats(rules, scores)) > rules.side_size)


@kernel
def led_alone(rules: Struct, state: Struct, seat: int) -> bool:
    """Whether the seat's side was ahead of every other when this round began."""
    own, not_behind = state.scores[seat] - state.points[seat], 0
    for other in range(rules.num_players):
        not_behind += state.scores[other] - state.points[other] >= own
    return bool(not_behind == rules.side_size)


@kernel
def has_reached_target(rules: Struct, state: Struct) -> bool:
    return bool(rules.target_score > 0 and top_score(rules, state.scores) >= rules.target_score)


@kernel
def write_rewards(rules: Struct, state: Struct, reward: int, out: Array) -> None:
    """What each seat is paid for the round that has just ended."""
    winners = leading_seats(rules, state.scores) if reward == WIN and state.is_over else 0
    total = total_of(rules, state.points)
    for seat in range(rules.num_players):
        if reward == SCORE:
            out[seat] = state.points[seat]
        elif reward == MARGIN:
            out[seat] = margin(rules, state.points[seat], total)
        else:  # the margin in shares of the win: 1 for a sole winner
            out[seat] = margin(rules, share_of_win(rules, winners, seat), 1.0) if winners else 0


@kernel
def rewards_of(rules_array: Array, states: Array, index: Array, reward: int, out: Array) -> None:
    for row, game in enumerate(index):
        write_rewards(rules_array[0], states[game], reward, out[row])


@kernel
def to_margins(rules_array: Array, points: Array) -> None:
    """Turns each row of floats into its margins."""
    rules = rules_array[0]
    for row in range(len(points)):
        total = total_of(rules, points[row])
        for seat in range(rules.num_players):
            points[row, seat] = margin(rules, points[row, seat], total)


@kernel
def to_win_shares(rules_array: Array, scores: Array) -> None:
    """Turns each row of floats into its shares of the win."""
    rules = rules_array[0]
    for row in range(len(scores)):
        leaders = leading_seats(rules, scores[row])
        for seat in range(rules.num_players):
            scores[row, seat] = share_of_win(rules, leaders, seat)
