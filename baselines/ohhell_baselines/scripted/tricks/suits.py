"""Judges one suit of a hand: the tricks that it can take when they are wanted, and must take when they are not."""

from typing import NamedTuple

from ohhell_baselines.scripted.tricks.counting import cards_out, chance_of_none, tricks_needed
from ohhell_baselines.scripted.tricks.points import Estimate, scaled, soft_step
from ohhell_env.kernels.bits import above
from ohhell_env.kernels.compile import Struct, kernel
from ohhell_env.kernels.intrinsics import count, highest, lowest


class Threats(NamedTuple):
    """What the other seats hold for the tricks that are being judged."""

    out: int  # the cards that they may have
    tricks: int  # the cards in each hand
    has_trump: float  # the chance for one seat


class Suit(NamedTuple):
    """How a suit lies in the other hands."""

    cards: int
    holders: int  # how many seats may still have it
    length: float  # how many of it one seat holds, on average
    is_void: float  # the chance that one seat has none
    first_round: float  # the chance that nobody ruffs it when it is next led
    next_round: float  # and the same for each round after that


class Holding(NamedTuple):
    """Some cards of a hand, judged."""

    length: int
    sure: int  # tricks that nothing can prevent
    fewest: Estimate
    most: Estimate
    shortness: float  # how soon the cards run out, which allows ruffs and discards


@kernel
def threats_over(rules: Struct, view: Struct, tricks: int) -> Threats:
    out = 0
    for seat in range(rules.num_players):
        if seat != view.viewer:
            out |= ~view.lacks[seat]
    out &= cards_out(rules, view)
    return Threats(out, tricks, 1 - chance_of_none(count(out & view.trumps), count(out), tricks))


@kernel
def read_suit(rules: Struct, view: Struct, coefs: Struct, threats: Threats, cards: int) -> Suit:
    rivals, pool = count(threats.out & cards), count(threats.out)
    length, is_void = rivals * threats.tricks / pool, chance_of_none(rivals, pool, threats.tricks)
    runs_out = coefs.runs_out / (1 + coefs.runs_out_long * length**2)
    holders, first_round, next_round = 0, 1.0, 1.0
    for seat in range(rules.num_players):
        if seat != view.viewer:
            possible = threats.out & ~view.lacks[seat]
            holders += possible & cards != 0
            if possible & view.trumps & ~cards:
                is_made = not view.bidding and tricks_needed(view, seat) == 0
                ruffs = threats.has_trump * (coefs.made_will_ruff if is_made else coefs.will_ruff)
                first_round *= 1 - min(ruffs * (is_void if possible & cards else 1.0), 1.0)
                next_round *= 1 - min(ruffs * runs_out, 1.0)
    return Suit(cards, holders, length, is_void, first_round, next_round)


@kernel
def judge_suit(view: Struct, coefs: Struct, threats: Threats, suit: Suit, hand: int, drawn: float) -> Holding:
    """Adds up the chances of the hand's cards. `drawn` is the share of the others about to play to this suit."""
    cards, is_trump = hand & suit.cards, suit.cards == view.trumps
    length = count(cards)
    first_round = safety = suit.first_round * (1 - drawn * (1 - suit.next_round))
    fewest = fewest_squares = most = most_squares = 0.0
    for guards in range(length):
        must, can = _judge_card(coefs, threats, suit, is_trump, lowest(cards), guards, length - 1 - guards, drawn)
        cards &= cards - 1
        # Losers are played from the bottom and winners from the top: each card waits a round for the one before.
        must, can = must * safety, can * first_round
        fewest, fewest_squares = fewest + must, fewest_squares + must**2
        most, most_squares = most * suit.next_round + can, most_squares * suit.next_round**2 + can**2
        if not is_trump:
            safety *= suit.next_round * (coefs.guard + coefs.high_guard * must)
    low, high = Estimate(fewest, fewest - fewest_squares), Estimate(most, most - most_squares)
    if is_trump:
        return Holding(length, count((hand & suit.cards) >> (highest(threats.out & suit.cards) + 1)), low, high, 0.0)
    # A side card that nobody else can lead to seldom wins.
    low, high = scaled(low, 1 - coefs.never_led * suit.is_void), scaled(high, 1 - suit.is_void)
    return Holding(length, 0, low, high, suit.length / (1 + coefs.long_suit * length**2))


@kernel
def _judge_card(
    coefs: Struct, threats: Threats, suit: Suit, is_trump: bool, card: int, guards: int, tops: int, drawn: float
) -> tuple[float, float]:
    """Its chances to win when it ducks and when it tries. Of our own cards, `guards` are lower and `tops` higher."""
    rivals, pool, held = threats.out & suit.cards, count(threats.out), threats.tricks * suit.holders
    higher = count(rivals & above(card))
    is_best = chance_of_none(higher, pool, held)
    outranked = higher * held / pool
    cannot_duck = suit.holders * (chance_of_none(count(rivals) - higher, pool, threats.tricks) - suit.is_void)
    if is_trump:
        must = coefs.trump_must + coefs.trump_must_guards * min(guards, 3) + coefs.trump_must_drawn * drawn
        must -= coefs.trump_must_outranked * outranked + coefs.trump_must_cannot_duck * cannot_duck
        can = coefs.trump_can + coefs.trump_can_tops * tops
        can -= coefs.trump_can_outranked * outranked + coefs.trump_can_cannot_duck * cannot_duck
    else:
        must = coefs.side_must + coefs.side_must_tops * tops + coefs.side_must_drawn * drawn
        must -= coefs.side_must_outranked * outranked + coefs.side_must_cannot_duck * cannot_duck
        can = coefs.side_can - coefs.side_can_outranked * outranked - coefs.side_can_cannot_duck * cannot_duck
    # A card that is outranked wins only when the better one is held back, and that needs cards to spare.
    slips_by = (1 - is_best) * (threats.tricks - 1) / (threats.tricks - 1 + coefs.cards_to_spare)
    return is_best + slips_by * soft_step(must), is_best + slips_by * soft_step(can)
