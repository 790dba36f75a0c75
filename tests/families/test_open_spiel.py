"""OpenSpiel's `oh_hell` plays random rounds, and the engine agrees on every mover, legal set and score."""

import random

import pyspiel
import pytest

import ohhell_env as oh

CARDS = [rank + suit for rank in "23456789TJQKA" for suit in "CDSH"]
MOVES = CARDS + [f"bid {bid}" for bid in range(18)]
SCORINGS = {
    "per_trick": {},
    "penalty": {"off_bid_penalty": True},
    "pocha": {"off_bid_penalty": True, "points_per_trick": 5},
}
ROUNDS_PER_TABLE = 150


def assert_same_round(state, rules, chance):
    players, size = rules.num_players, rules.max_hand
    dealer, cards = chance.randrange(players), chance.sample(range(52), size * players + 1)
    for action in (size, dealer, *cards):
        state.apply_action(action)
    *dealt, turned = (CARDS[card] for card in cards)
    hands = [dealt[seat::players] for seat in range(players)]
    game = oh.Game(rules, seed=0, deals=[{"dealer": dealer, "hands": hands, "turned": turned}])
    while not state.is_terminal():
        legal = state.legal_actions()
        assert game.current_player == state.current_player()
        assert set(game.legal_moves()) == {MOVES[action] for action in legal}
        action = chance.choice(legal)
        state.apply_action(action)
        game.step(MOVES[action])
    assert game.is_over
    assert game.scores == state.returns()


@pytest.mark.parametrize("players", range(3, 8))
@pytest.mark.parametrize("scoring", SCORINGS)
def test_random_rounds_of_every_size(scoring, players):
    theirs = pyspiel.load_game("oh_hell", {"players": players, **SCORINGS[scoring]})
    ours = [
        oh.make_rules("oh_hell", num_players=players, hand_sizes=[size], scoring=scoring)
        for size in range(1, 51 // players + 1)
    ]
    chance = random.Random(f"{scoring} {players}")
    for number in range(ROUNDS_PER_TABLE):
        assert_same_round(theirs.new_initial_state(), ours[number % len(ours)], chance)
