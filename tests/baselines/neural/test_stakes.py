"""What a network is told of the points that each number of tricks would pay."""

import pytest

import ohhell_env as oh
from ohhell_baselines.neural.scales import reward_scale
from ohhell_baselines.neural.stakes import stakes_features
from positions import random_positions
from reference import stakes as reference

SCORINGS = {
    "penalty": lambda bid, tricks: -abs(bid - tricks) or 10 + bid,
    "7 * (off == 1) - tricks ** 2 + bid": lambda bid, tricks: 7 * (abs(bid - tricks) == 1) - tricks**2 + bid,
}
TABLES = [
    ("oh_hell", {"hand_sizes": [17, 1], "num_players": 2}),
    ("oh_hell", {"hand_sizes": [5, 2], "num_players": 10, "bidding": "hidden"}),
    ("oh_hell", {"hand_sizes": [3, 6], "num_players": 6, "teams": 2, "bidding": "secret"}),
    ("pocha", {"hand_sizes": [10, 2], "teams": 2}),
    ("wizard", {"hand_sizes": [1, 2] * 4, "num_players": 3, "ranks_per_suit": 1}),
]


@pytest.mark.parametrize("scoring", SCORINGS)
@pytest.mark.parametrize(("preset", "options"), TABLES)
def test_stakes_are_those_of_the_reference(preset, options, scoring):
    for game in random_positions(preset, options | {"scoring": scoring}):
        for seat in (game.current_player, 0):
            expected = reference.features(view := game.view(seat), SCORINGS[scoring], reward_scale(game.rules))
            assert stakes_features(oh.Views.of([view]))[0] == pytest.approx(expected, abs=1e-5)
