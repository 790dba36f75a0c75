"""Deals are uniform, unrelated to their neighbours, and independent of the moves."""

import numpy as np
import pytest
from scipy.stats import chi2, chisquare

import ohhell_env as oh
from walks import finished

SIGNIFICANCE = 1e-4


def assert_cards_fall_evenly(counts):
    """`counts` is (cards, places). Cards are dealt without replacement, which the factor allows for."""
    cards, places = counts.shape
    expected = counts.mean(axis=0)
    statistic = ((counts - expected) ** 2 / expected).sum() * (cards - 1) / cards
    assert SIGNIFICANCE < chi2.sf(statistic, (cards - 1) * (places - 1)) < 1 - SIGNIFICANCE


@pytest.mark.parametrize(
    ("preset", "options"),
    [
        ("oh_hell", {}),
        ("pocha", {"hand_sizes": [10]}),
        ("cinquillo", {"num_players": 3}),
        ("sevens", {"num_players": 2}),
    ],
)
def test_every_card_is_as_likely_in_every_seat(preset, options):
    rules = oh.make_rules(preset, **options)
    counts = np.zeros((52 if preset in ("oh_hell", "sevens") else 40, rules.num_players + 1))
    dealers, turned = np.zeros(rules.num_players), np.zeros(len(counts))
    for seed in range(2000):
        deal = oh.Game(rules, seed=seed).deals[0]
        dealers[deal["dealer"]] += 1
        for place in range(rules.num_players):
            hand = deal["hands"][(deal["dealer"] + place) % rules.num_players]
            counts[[rules.moves.index(card) for card in hand], place] += 1
        turned[rules.moves.index(deal.get("turned") or deal.get("stock", rules.moves)[0])] += 1
    counts[:, -1] = 2000 - counts.sum(axis=1)
    assert_cards_fall_evenly(counts[:, counts.any(axis=0)])
    assert chisquare(dealers).pvalue > SIGNIFICANCE
    if "turned" in deal or "stock" in deal:
        assert chisquare(turned).pvalue > SIGNIFICANCE


def first_hands(seed, episodes=1):
    """The first bidder's 13 cards in each of 4,000 games."""
    batch = oh.Batch("oh_hell", 4000, seed=seed, hand_sizes=[13])
    for _ in range(episodes):
        step = batch.reset()
    return batch.layout.split(step.observation)["hand"]


def hands_of_consecutive_seeds():
    games = [oh.Game("oh_hell", seed=seed, hand_sizes=[13]) for seed in range(2000)]
    hands = np.array([game.observe(game.current_player)[:52] for game in games])
    return hands[1:], hands[:-1]


@pytest.mark.parametrize(
    "pairs",
    [
        pytest.param(hands_of_consecutive_seeds, id="the next seed of a game"),
        pytest.param(lambda: (first_hands(0), first_hands(1)), id="the next seed of a batch"),
        pytest.param(lambda: (first_hands(0)[1:], first_hands(0)[:-1]), id="the next slot"),
        pytest.param(lambda: (first_hands(0)[1:], first_hands(1)[:-1]), id="the next slot against the next seed"),
        pytest.param(lambda: (first_hands(0), first_hands(0, episodes=2)), id="the next episode"),
        pytest.param(lambda: (first_hands(1), first_hands(0, episodes=2)), id="the next episode against the next seed"),
        pytest.param(lambda: (first_hands(0), first_hands(2**63)), id="the top bit of the seed"),
    ],
)
def test_neighbouring_deals_are_unrelated(pairs):
    """Holding any card in one deal says nothing about holding any card in the other."""
    ours, theirs = pairs()
    correlations = np.corrcoef(ours.T, theirs.T)[:52, 52:]
    assert abs(correlations).max() * np.sqrt(len(ours)) < 5


@pytest.mark.parametrize("preset", ["oh_hell_short", "sevens"])
def test_deals_differ_by_round_and_do_not_depend_on_the_moves(preset):
    one, other = (finished(oh.Game(preset, seed=3), seed=moves) for moves in (0, 1))
    assert one.history != other.history
    assert one.deals == other.deals
    assert len({frozenset(hand) for deal in one.deals for hand in deal["hands"]}) == 4 * len(one.deals)


def test_a_one_round_episode_draws_evenly_from_the_schedule():
    rules = oh.make_rules("oh_hell", episode="round")
    rounds = [oh.Game(rules, seed=seed).deals[0]["round"] for seed in range(1000)]
    assert chisquare(np.bincount(rounds, minlength=19)).pvalue > SIGNIFICANCE
