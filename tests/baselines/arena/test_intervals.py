"""Every kind of interval holds the true value about 95 times in 100, also with few seeds and with rare events."""

import numpy as np
import pytest
from scipy import stats

from ohhell_baselines import compare, evaluate, rank, tournament
from ohhell_baselines.arena.statistics import Ratio, weighted_sum

TRIALS, LEAST = 600, 0.92  # three standard errors below 95%
# What a seed gives, as a count of successes in some tries: (tries, chance).
SHARES = [(1, 0.02), (4, 0.02), (4, 0.25), (1, 0.5), (76, 0.6)]


def held(intervals, truth):
    return np.mean([low <= truth <= high for low, high in intervals])


def ratio_of(totals, counts):
    ratio = Ratio()
    for part in np.array_split(np.arange(len(totals)), 2):
        ratio.add(totals[part].astype(float), counts[part].astype(float))
    return ratio


@pytest.mark.parametrize("seeds", [2, 5, 20, 100])
@pytest.mark.parametrize(("tries", "chance"), SHARES)
@pytest.mark.parametrize("is_share_of_wins", [True, False])
def test_a_mean(seeds, tries, chance, is_share_of_wins):
    draws = np.random.default_rng(0).binomial(tries, chance, (TRIALS, seeds))
    ratios = (ratio_of(each, np.full(seeds, tries)) for each in draws)
    assert held((each.estimate((0, 1), is_share_of_wins=is_share_of_wins).interval for each in ratios), chance) > LEAST


@pytest.mark.parametrize("seeds", [3, 20, 100])
@pytest.mark.parametrize("chance", [0.02, 0.5])
def test_a_mean_over_matches_of_different_lengths(seeds, chance):
    generator = np.random.default_rng(0)
    counts = generator.integers(1, 6, (TRIALS, seeds))
    ratios = map(ratio_of, 11 * generator.binomial(counts, chance), counts)
    assert held((each.estimate((0, 11)).interval for each in ratios), 11 * chance) > LEAST


@pytest.mark.parametrize("seeds", [2, 5, 20, 100])
@pytest.mark.parametrize("chance", [0.02, 0.3])
@pytest.mark.parametrize("is_share_of_wins", [True, False])
def test_a_difference_between_agents_that_seldom_differ(seeds, chance, is_share_of_wins):
    generator, counts = np.random.default_rng(0), np.ones(seeds)
    second = generator.binomial(2, 0.5, (TRIALS, seeds)) / 4
    first = second + generator.binomial(1, chance, (TRIALS, seeds)) / 2
    sums = ([(1, a, counts), (-1, b, counts)] for a, b in zip(first, second, strict=True))
    intervals = (weighted_sum(parts, (-1, 1), is_share_of_wins=is_share_of_wins).interval for parts in sums)
    assert held(intervals, chance / 2) > LEAST


@pytest.mark.parametrize("wins", [0, 1, 7, 20])
def test_for_outcomes_of_0_or_1_it_is_the_exact_binomial_interval(wins):
    ratio = ratio_of(np.arange(20) < wins, np.ones(20))
    expected = stats.binomtest(wins, 20).proportion_ci(method="exact")
    assert ratio.estimate((0, 1), is_share_of_wins=True).interval == pytest.approx(expected)


def test_an_agent_that_won_every_match_may_still_lose_one():
    result = evaluate("heuristic", "random", matches=4, seed=0)
    assert (result.wins, result.wins_interval) == (1, pytest.approx((0.025 ** (1 / 4), 1)))


def test_no_interval_is_a_point_for_agents_that_have_not_yet_differed():
    twin, settings = "variation:of=greedy,random_cards=0.00001", {"hand_sizes": [2], "matches": 10}
    result, both = evaluate(twin, "greedy", **settings), compare(twin, "greedy", **settings)
    assert result.margin == both.difference == 0
    intervals = [result.margin_interval, result.wins_interval, result.margin_by_hand_size[2].interval]
    intervals += [both.difference_interval, both.wins_difference_interval]
    intervals += [each.margin_interval for each in rank(tournament([twin, "greedy"], **settings))]
    assert all(low < high for low, high in intervals)
