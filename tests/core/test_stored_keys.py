"""Solved tables store information keys, so a position's key never changes."""

import pytest

import ohhell_env as oh


@pytest.mark.parametrize(
    ("preset", "options", "key"),
    [
        ("oh_hell", {}, 8247601137601231354),
        ("pocha", {"hand_sizes": [10]}, -2941440853055814626),
        ("cinquillo", {"num_players": 2}, 2850067190410497324),
        ("fan_tan", {}, 8475361647778391628),
    ],
)
def test_a_key_is_the_one_that_was_stored(preset, options, key):
    game = oh.Game(preset, seed=0, **options)
    for _ in range(15):
        game.step(game.legal_moves()[0])
    assert game.information_key(game.current_player) == key
