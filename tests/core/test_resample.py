"""`resample` draws evenly from exactly the worlds that a seat cannot tell apart."""

import functools
import math
from collections import Counter
from itertools import combinations, islice, product

import pytest
from scipy.stats import chi2

import ohhell_env as oh
from setups import Setup, every_table
from walks import finished, paired_positions, positions, sampled_seats

SMALL = {"num_players": 3, "num_suits": 3, "ranks_per_suit": 4, "hand_sizes": [3], "episode": "round"}
FOUR_SUITS = SMALL | {"num_suits": 4, "hand_sizes": [4]}
# Positions small enough to list, where the play has ruled something out: the seed, and the moves made.
LISTABLE = {
    "voids": (Setup("oh_hell", SMALL), [(4, 9), (19, 6)]),
    "duties": (Setup("pocha", SMALL | {"num_suits": 2, "ranks_per_suit": 6}), [(13, 7), (19, 7)]),
    "duties without head_after_ruff": (Setup("pocha", SMALL | {"head_after_ruff": False}), [(0, 8), (8, 8)]),
    "shown card": (Setup("pocha", SMALL | {"num_players": 4}), [(4, 10), (8, 6), (11, 6)]),
    "two seats with different voids": (Setup("oh_hell", FOUR_SUITS), [(21, 9), (29, 9)]),
    "two seats with different duties": (Setup("pocha", FOUR_SUITS), [(12, 9), (21, 8)]),
    "forced passes": (Setup("cinquillo", {"episode": "round"}), [(1, 35), (53, 37), (86, 36)]),
    "uneven hands": (Setup("fan_tan", {"num_players": 5, "episode": "round"}), [(1, 51), (13, 56), (20, 55)]),
    "free passes": (Setup("cinquillo", {"free_pass": True, "episode": "round"}), [(7, 129), (11, 119), (15, 62)]),
    "a limit on free passes": (
        Setup("cinquillo", {"free_pass": True, "free_passes": 2, "episode": "round"}),
        [(2, 41), (5, 49), (6, 45), (9, 45)],
    ),
    "wizards and jesters, which show no void": (
        Setup("wizard", SMALL | {"num_suits": 2, "ranks_per_suit": 3, "hand_sizes": [4]}),
        [(1, 9), (17, 9), (31, 10), (37, 9)],
    ),
}
SAMPLES_PER_WORLD = 25


def assert_fits(pairs, freedom):
    """A chi-squared test over (seen, expected) counts."""
    statistic = sum((seen - expected) ** 2 / expected for seen, expected in pairs)
    assert chi2.sf(statistic, freedom) > 1e-4


def ways_to_share(cards, sizes):
    """Every way to give each seat its number of the cards. Some may be left over."""
    if not sizes:
        yield ()
        return
    for first in combinations(cards, sizes[0]):
        for others in ways_to_share([card for card in cards if card not in first], sizes[1:]):
            yield (first, *others)


def candidate_worlds(round, seat):
    """Every (hands as dealt, moves) that agrees with the cards and bids that the seat has seen, legal or not."""
    match = round.match
    seen = [
        {*round.cards_known_to(seat, other), *(move for mover, move in round.history if mover == other)}
        & set(match.deck)
        for other in match.seats
    ]
    unseen = [card for card in match.deck if card not in set.union({getattr(round, "turned", None)}, *seen)]
    sizes = [len(set(round.hands[other]) - seen[other]) for other in match.seats]
    shown = round.history_known_to(seat)
    moves = [[turn[1]] if turn in shown else [f"bid {bid}" for bid in range(round.size + 1)] for turn in round.history]
    for shares in ways_to_share(unseen, sizes):
        hands = tuple(frozenset({*cards, *share}) for cards, share in zip(seen, shares, strict=True))
        yield from ((hands, history) for history in product(*moves))


def is_possible(setup, deal, world, seat, knowledge):
    hands, moves = world
    match = setup.reference(deal | {"hands": hands})
    for move in moves:
        if move not in match.round.legal_moves():
            return False
        match.play(move)
    return match.round.knowledge_of(seat) == knowledge


def listed_and_sampled(setup, seed, moves):
    """For the seat to move: how often each possible world was drawn, and the number of candidates."""
    game, match = next(islice(paired_positions(setup, seed), moves, None))
    seat, deal = game.current_player, game.deals[0]
    candidates, knowledge = list(candidate_worlds(match.round, seat)), match.round.knowledge_of(seat)
    worlds = {world for world in candidates if is_possible(setup, deal, world, seat, knowledge)}
    samples = (game.resample(seat, number) for number in range(SAMPLES_PER_WORLD * len(worlds)))
    counts = Counter(
        (tuple(map(frozenset, each.deals[0]["hands"])), tuple(move for _, move in each.history)) for each in samples
    )
    assert set(counts) == worlds
    return list(counts.values()), len(candidates)


@pytest.mark.parametrize("case", LISTABLE)
def test_samples_match_the_listed_worlds_once_the_play_has_shown_something(case):
    setup, places = LISTABLE[case]
    pairs = []
    for seed, moves in places:
        counts, candidates = listed_and_sampled(setup, seed, moves)
        assert 1 < len(counts) < candidates
        pairs += [(count, SAMPLES_PER_WORLD) for count in counts]
    assert_fits(pairs, len(pairs) - len(places))


@pytest.mark.parametrize(
    ("options", "worlds"),
    [({"bidding": "hidden"}, 4 * 3 * 2 * 2), ({"forehead": True}, 3), ({"forehead": True, "bidding": "hidden"}, 3 * 4)],
)
def test_samples_match_the_listed_worlds_for_the_last_bidder(options, worlds):
    setup = Setup("oh_hell", SMALL | {"num_suits": 2, "ranks_per_suit": 3, "hand_sizes": [1]} | options)
    counts, _ = listed_and_sampled(setup, seed=0, moves=2)
    assert len(counts) == worlds
    assert_fits([(count, SAMPLES_PER_WORLD) for count in counts], worlds - 1)


def places_in_a_two_player_deal(deal, rival_draws):
    """Where each card lay: in the rival's hand, at one of the rival's draws, or lower in the stock."""
    places = dict.fromkeys([card for hand in deal["hands"] for card in hand], "dealt")
    return places | {card: index if index in rival_draws else "undrawn" for index, card in enumerate(deal["stock"])}


def allowed_places(setup, deal, history, seat):
    """For each card that the seat has not held, the places that the rival's moves leave open for it."""
    match = setup.reference(deal)
    round, taken, ruled_out = match.round, ["dealt"], set()
    laid_from = {}
    if match.opening == "card":
        rival_starts = round.player != seat
        if rival_starts and (round.player == round.dealer or (history and history[0][1] == match.opener)):
            laid_from[match.opener] = ["dealt"]
        elif history or not rival_starts:
            ruled_out.add((match.opener, "dealt"))
    for mover, move in history:
        if mover != seat and move != "pass":
            laid_from.setdefault(move, list(taken))
        elif mover != seat:
            if not round.may_pass_freely:
                ruled_out |= set(product(match.fitting(round.table), taken))
            if round.stock:
                taken.append(len(deal["stock"]) - len(round.stock))
        match.play(move)
    room = {"dealt": 10, **dict.fromkeys(taken[1:], 1), "undrawn": len(round.stock)}
    hidden = [card for card in match.deck if card not in round.dealt[seat] + round.drawn[seat]]
    return room, {card: [at for at in laid_from.get(card, room) if (card, at) not in ruled_out] for card in hidden}


def count_deals(room, allowed):
    """The ways to put every card in one of its places, counting the slots of a place as different."""
    places = list(room)
    restricted = [options for options in allowed.values() if len(options) < len(places)]

    @functools.cache
    def ways(placed, free):
        if placed == len(restricted):
            return math.factorial(sum(free))
        indexes = [places.index(at) for at in restricted[placed]]
        return sum(free[i] * ways(placed + 1, (*free[:i], free[i] - 1, *free[i + 1 :])) for i in indexes if free[i])

    return ways(0, tuple(room.values()))


@pytest.mark.parametrize(
    ("options", "seed", "turns", "seat"),
    [
        ({}, 0, 0, 0),
        ({}, 0, 0, 1),
        ({}, 1, 1, 0),
        ({}, 2, 9, 1),
        ({}, 3, 16, 0),
        ({"opening": "any"}, 4, 14, 1),
        ({"free_pass": True}, 5, 14, 0),
    ],
)
def test_with_a_stock_each_card_lies_in_each_place_as_often_as_it_should(options, seed, turns, seat):
    setup = Setup("cinquillo", {"num_players": 2, "episode": "round"} | options)
    game = next(islice(positions(oh.Game(setup.rules, seed=seed), seed), turns, None))
    room, allowed = allowed_places(setup, game.deals[0], game.history, seat)
    samples = [places_in_a_two_player_deal(game.resample(seat, number).deals[0], room) for number in range(1500)]
    total = count_deals(room, allowed)
    for card, places in allowed.items():
        seen = Counter(sample[card] for sample in samples)
        expected = {at: len(samples) * count_deals(room, allowed | {card: [at]}) / total for at in places}
        expected = {at: count for at, count in expected.items() if count}
        assert set(seen) == set(expected), card
        if len(expected) > 1:
            assert_fits([(seen[at], count) for at, count in expected.items()], len(expected) - 1)


def keeps_the_rules(setup, game):
    match = setup.reference(game.deals[0])
    for _, move in game.history:
        if move not in match.round.legal_moves():
            return False
        match.play(move)
    return True


@pytest.mark.parametrize(
    ("options", "seed", "seat"),
    [
        ({"free_passes": 1}, 14, 0),
        ({"free_passes": 3, "opening_card": "11c"}, 3, 1),
        ({"free_passes": 3, "opening_card": "11c"}, 6, 0),
    ],
)
def test_with_a_stock_and_a_limit_on_free_passes_samples_are_the_unlimited_ones_that_keep_to_it(options, seed, seat):
    setup = Setup("cinquillo", {"num_players": 2, "episode": "round", "free_pass": True} | options)
    game = next(islice(positions(oh.Game(setup.rules, seed=seed), seed), 18, None))
    unlimited = oh.Game(setup.but(free_passes=None).rules, deals=game.deals)
    for _, move in game.history:
        unlimited.step(move)
    drawn = [unlimited.resample(seat, number) for number in range(2000)]
    kept = [sample for sample in drawn if keeps_the_rules(setup, sample)]
    assert 250 < len(kept) < 1000
    samples = [game.resample(seat, 2000 + number) for number in range(len(kept))]
    assert all(keeps_the_rules(setup, sample) for sample in samples)

    places = [[places_in_a_two_player_deal(each.deals[0], range(12)) for each in group] for group in (kept, samples)]
    for card in places[0][0]:
        theirs, ours = (Counter(deal[card] for deal in group) for group in places)
        if len(both := theirs + ours) > 1:
            assert_fits([(seen[at], both[at] / 2) for seen in (theirs, ours) for at in both], len(both) - 1)


def test_whoever_is_first_to_move_is_known_to_hold_the_opening_card():
    game = oh.Game("sevens", seed=0)
    starter = game.current_player
    assert all("7D" in game.resample((starter + 1) % 4, seed).hand(starter) for seed in range(50))


@every_table
def test_a_sample_does_not_depend_on_the_true_hidden_cards(setup):
    for game, _, seat in sampled_seats(setup, seed=5, count=5):
        sample = game.resample(seat, seed=1)
        assert game.resample(seat, seed=2).resample(seat, seed=1).deals == sample.deals
        assert game.view(seat).resample(seed=1).deals[-1] == sample.deals[-1]
        assert (sample.scores, sample.sheet, sample.round) == (game.scores, game.sheet, game.round)


@pytest.mark.parametrize("preset", ["oh_hell_short", "cinquillo"])
def test_later_rounds_are_dealt_anew_even_if_they_were_fixed(preset):
    true_deals = finished(oh.Game(preset, seed=0)).deals
    game = oh.Game(preset, seed=0, deals=true_deals)
    second_deals = [finished(game.resample(0, seed)).deals[1]["hands"] for seed in (0, 1)]
    assert true_deals[1]["hands"] not in second_deals
    assert second_deals[0] != second_deals[1]
