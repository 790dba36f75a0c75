"""The three rewards, worked out from the score sheet."""

import numpy as np
import pytest
from hypothesis import example, given, settings

import ohhell_env as oh
from setups import Setup, any_setups, seeds
from walks import env_turns

ALL_TIED = Setup("oh_hell", {"hand_sizes": [1], "scoring": {"made": 0, "made_per_bid": 0}})


def margin(values, sides):
    by_side = dict(zip(sides, values, strict=True))
    return [own - (sum(by_side.values()) - own) / (len(by_side) - 1) for own in values]


def due(game, reward):
    """What each round should pay."""
    points, sides = [line.points for line in game.sheet], game.rules.teams or range(game.rules.num_players)
    if reward == "win":
        winners = {sides[seat] for seat in game.winners}
        shares = [(side in winners) / len(winners) for side in sides]
        return [[0] * len(shares)] * (len(points) - 1) + [margin(shares, sides)]
    return points if reward == "score" else [margin(each, sides) for each in points]


@pytest.mark.parametrize("reward", ["score", "margin", "win"])
@settings(max_examples=25)
@given(any_setups, seeds)
@example(ALL_TIED, 0)
def test_a_round_pays_every_seat_when_it_ends_and_nothing_else_does(reward, setup, seed):
    env = oh.env(setup.shortened().rules, reward=reward)
    env.reset(seed=seed)
    paid = []
    for _ in env_turns(env, seed):
        if len(env.game.sheet) > len(paid):
            paid.append(list(env.rewards.values()))
        else:
            assert not any(env.rewards.values())
    np.testing.assert_allclose(paid, due(env.game, reward), atol=1e-9)
    if reward != "score":
        assert np.sum(paid) == pytest.approx(0, abs=1e-6)
