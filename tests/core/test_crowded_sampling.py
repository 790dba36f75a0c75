"""The sampler of large tables draws evenly from the deals that fit, as listing them all shows."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from scipy.stats import chi2

import ohhell_env as oh
from ohhell_env.core.crowded_sampling import deal_crowded, plan_crowded
from ohhell_env.core.sampling import deal_unseen, plan_deals
from ohhell_env.core.view import states_of
from ohhell_env.kernels.compile import allocating_kernel
from walks import positions


@allocating_kernel
def draw_both_ways(unseen, needs, lacks, crowded, counted):
    plan, twin = plan_crowded(unseen, needs, lacks), plan_deals(unseen, needs, lacks)
    for key in range(len(crowded)):
        deal_crowded(plan, key, crowded[key])
        deal_unseen(twin, key, counted[key])
    return plan.loose


def drawn(unseen, needs, lacks, samples):
    crowded, counted = np.zeros((2, samples, len(needs)), np.int64)
    return draw_both_ways(unseen, needs, lacks, crowded, counted), crowded, counted


def all_deals(cards, needs, lacks):
    if not len(needs):
        yield ()
        return
    for hand in map(sum, combinations([card for card in cards if not card & lacks[0]], needs[0])):
        for others in all_deals([card for card in cards if not card & hand], needs[1:], lacks[1:]):
            yield hand, *others


def test_every_deal_that_fits_is_equally_likely():
    generator, statistic, freedom, with_loose_cards = np.random.default_rng(0), 0, 0, 0
    for _ in range(60):
        needs = generator.integers(0, 3, 5)
        size = needs.sum() + generator.integers(3)
        lacks = (generator.random((5, size)) < 0.4) @ (1 << np.arange(size))
        deals = set(all_deals([1 << card for card in range(size)], needs, lacks))
        if 1 < len(deals) < 1500:
            loose, samples, _ = drawn(2**size - 1, needs, lacks, 30 * len(deals))
            counts = Counter(map(tuple, samples.tolist()))
            assert counts.keys() == deals
            statistic += sum((count - 30) ** 2 / 30 for count in counts.values())
            freedom, with_loose_cards = freedom + len(deals) - 1, with_loose_cards + (loose != 0)
    assert with_loose_cards > 20
    assert 1e-4 < chi2.sf(statistic, freedom) < 1 - 1e-4


@pytest.mark.parametrize("moves", [25, 33, 42])
def test_at_ten_seats_each_card_lies_with_each_seat_as_often_as_when_the_ways_are_counted(moves):
    game = oh.Game("podrida", seed=moves, num_players=10, hand_sizes=[5])
    view = next(game.view(0) for number, _ in enumerate(positions(game)) if number == moves)
    state, needs = states_of(view)[0], np.array([0, *view.cards_left[1:]])
    unseen = 2**52 - 1 & ~(state.gone | state.table | state.hands[0])
    loose, *samples = drawn(int(unseen), needs, state.lacks.copy(), 10_000)
    crowded, counted = ((each[..., None] >> np.arange(52) & 1).mean(axis=0) for each in samples)
    assert loose
    assert abs(crowded - counted).max() < 0.03
