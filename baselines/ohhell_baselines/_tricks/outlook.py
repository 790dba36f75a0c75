"""The tricks that a hand is worth: the most that it can take, and the fewest that it can get away with."""

from typing import NamedTuple

from ohhell_baselines._tricks.counting import cards_out, chance_of_none
from ohhell_baselines._tricks.points import Estimate, soft_step
from ohhell_env._kernels.bits import above
from ohhell_env._kernels.compile import Record, kernel
from ohhell_env._kernels.intrinsics import count, lowest


class Threats(NamedTuple):
    """What the others hold for the tricks that are being judged."""

    out: int  # the cards that they may have
    tricks: int  # the cards in each hand
    held: int  # and in all their hands together
    has_trump: float  # the chance for one of them


class Holding(NamedTuple):
    """Some cards of a hand, judged."""

    most: Estimate
    fewest: Estimate
    shortness: float  # how soon they run out, which allows ruffs and discards


@kernel
def threats_over(rules: Record, view: Record, tricks: int) -> Threats:
    out = cards_out(rules, view)
    has_trump = 1 - chance_of_none(count(out & view.trumps), count(out), tricks)
    return Threats(out, tricks, tricks * (rules.num_players - 1), has_trump)


@kernel
def judge_suit(rules: Record, view: Record, weights: Record, threats: Threats, suit: int, hand: int) -> Holding:
    """Adds up each card's chance to win when it is meant to, and when it is not. `suit` is a set of cards."""
    cards, rivals, pool = hand & suit, threats.out & suit, count(threats.out)
    length, is_trump = count(cards), suit == view.trumps
    is_void = chance_of_none(count(rivals), pool, threats.tricks)
    rival_length = count(rivals) * threats.tricks / pool
    first_round, next_round = 1.0, 1.0
    if cards and not is_trump:
        first_round, next_round = _escapes_ruffs(rules, view, weights, threats, rivals, is_void, rival_length)

    most = most_squares = fewest = fewest_squares = 0.0
    safety = first_round
    for guards in range(length):  # from the lowest card up
        higher = count(rivals & above(lowest(cards)))
        cards &= cards - 1
        is_best = chance_of_none(higher, pool, threats.held)
        higher_held = higher * threats.held / pool
        cannot_duck = (chance_of_none(count(rivals) - higher, pool, threats.tricks) - is_void) * (rules.num_players - 1)
        cover, tops = min(guards, 3), length - 1 - guards
        if is_trump:
            can = weights.trump_can + weights.trump_can_guard * cover + weights.trump_can_top * tops
            can -= weights.trump_can_higher * higher_held + weights.trump_can_unducked * cannot_duck
            can += weights.trump_can_length * rival_length
            must = weights.trump_must + weights.trump_must_guard * cover + weights.trump_must_top * tops
            must -= weights.trump_must_higher * higher_held + weights.trump_must_unducked * cannot_duck
            must += weights.trump_must_length * rival_length
        else:
            can = weights.side_can + weights.side_can_guard * cover + weights.side_can_top * tops
            can -= weights.side_can_higher * higher_held + weights.side_can_unducked * cannot_duck
            can += weights.side_can_length * rival_length
            must = weights.side_must + weights.side_must_guard * cover + weights.side_must_top * tops
            must -= weights.side_must_higher * higher_held + weights.side_must_unducked * cannot_duck
            must += weights.side_must_length * rival_length
        can_win = is_best + (1 - is_best) * soft_step(can)
        must_win = is_best + (1 - is_best) * soft_step(must)
        # Winners are cashed from the top, and losers played from the bottom: each waits a round for the one before.
        most = most * next_round + can_win * first_round
        most_squares = most_squares * next_round**2 + (can_win * first_round) ** 2
        must_win *= safety
        if not is_trump:
            safety *= next_round * (weights.guard_shelter + weights.high_guard_shelter * must_win)
        fewest += must_win
        fewest_squares += must_win**2
    shortness = (
        0.0 if is_trump else rival_length / (1 + length * (weights.short_by_length + length * weights.short_by_square))
    )
    return Holding(Estimate(most, most - most_squares), Estimate(fewest, fewest - fewest_squares), shortness)


@kernel
def _escapes_ruffs(
    rules: Record, view: Record, weights: Record, threats: Threats, rivals: int, is_void: float, rival_length: float
) -> tuple[float, float]:
    """The chance that nobody ruffs the first round of a side suit, and then each later round."""
    first_round = next_round = 1.0
    runs_out = weights.ruffs_later / (1 + weights.ruffs_later_length * rival_length**2)
    for seat in range(rules.num_players):
        possible = threats.out & ~view.lacks[seat]
        if seat != view.viewer and possible & view.trumps:
            is_made = not view.bidding and view.bids[seat] == view.tricks[seat]
            ruffs = threats.has_trump * (weights.made_ruffs if is_made else weights.ruffs)
            first_round *= 1 - min(ruffs * (is_void if possible & rivals else 1.0), 1.0)
            next_round *= 1 - min(ruffs * runs_out, 1.0)
    return first_round, next_round


@kernel
def combined(holding: Holding, other: Holding, sign: int) -> Holding:
    """The first holding with the other added, or with a sign of -1 taken away."""
    return Holding(
        Estimate(holding.most.mean + sign * other.most.mean, holding.most.variance + sign * other.most.variance),
        Estimate(
            holding.fewest.mean + sign * other.fewest.mean, holding.fewest.variance + sign * other.fewest.variance
        ),
        holding.shortness + sign * other.shortness,
    )


@kernel
def judge_hand(rules: Record, view: Record, weights: Record, threats: Threats) -> tuple[Holding, Holding]:
    """The viewer's trumps, and its side suits."""
    trumps = sides = Holding(Estimate(0.0, 0.0), Estimate(0.0, 0.0), 0.0)
    for suit in range(rules.num_suits):
        holding = judge_suit(rules, view, weights, threats, rules.suit_cards[suit], view.hands[view.viewer])
        if suit == view.trump:
            trumps = holding
        else:
            sides = combined(sides, holding, 1)
    return trumps, sides


@kernel
def trick_range(
    weights: Record, tricks: int, trumps: Holding, num_trumps: int, sides: Holding, on_lead: bool
) -> tuple[Estimate, Estimate]:
    """The fewest and the most tricks for the whole hand."""
    shortness = sides.shortness / (sides.shortness + weights.short_scale)
    # A side card wins only if its suit is led, which is less likely the fewer tricks are left.
    cashed = weights.cashed * tricks / (tricks + weights.cashed_late)
    stuck = weights.stuck * tricks / (tricks + weights.stuck_late) * (1 - weights.short_discards * shortness)
    if on_lead:
        cashed += (1 - cashed) / (1 + weights.lead_cashes * (tricks - 1))
        stuck += (1 - stuck) / (1 + weights.lead_sticks * (tricks - 1))
    ruffs = shortness * (
        weights.short_ruffs * (num_trumps - trumps.most.mean) + weights.short_ruffs_doubt * trumps.most.variance
    )
    forced_ruffs = shortness * weights.short_must_ruff * (num_trumps - trumps.fewest.mean)
    if not on_lead:
        ruffs += weights.late_ruffs * (num_trumps - trumps.most.mean) / tricks
        forced_ruffs += weights.late_must_ruff * (num_trumps - trumps.fewest.mean) / tricks
    return _total(trumps.fewest, forced_ruffs, sides.fewest, stuck), _total(trumps.most, ruffs, sides.most, cashed)


@kernel
def _total(trumps: Estimate, ruffs: float, sides: Estimate, share: float) -> Estimate:
    side_variance = share * (share * sides.variance + (1 - share) * sides.mean)
    return Estimate(trumps.mean + ruffs + share * sides.mean, max(trumps.variance + side_variance, 0.0))
