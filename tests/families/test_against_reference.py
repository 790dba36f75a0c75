"""The engine and the reference play the same matches, under every option, and agree on every turn."""

import random
from dataclasses import asdict

import pytest
from hypothesis import example, given, settings

from reference_views import assert_same_view
from setups import TABLE_SIZES, Setup, row_setups, seeds, trick_setups, wizard_setups
from walks import paired_positions


def trick_result(round):
    return {
        "hand_size": round.size,
        "trump": round.trump,
        "bids": round.bids,
        "tricks": round.taken,
        "is_tie_break": round.number >= len(round.match.hand_sizes),
    }


def row_result(round):
    return {"winner": round.hands.index([]), "cards_left": list(map(len, round.hands)), "passes": round.passes}


def assert_same_match(setup, seed):
    chance, rounds = random.Random(seed), 0
    for game, match in paired_positions(setup, seed):
        assert game.is_over == match.is_over
        assert game.current_player == (None if match.is_over else match.round.player)
        assert sorted(game.legal_moves()) == ([] if match.is_over else sorted(match.round.legal_moves()))
        assert_same_view(game, match, chance.choice(match.seats))
        if match.is_over or len(match.rounds) > rounds:
            rounds = len(match.rounds)
            assert game.scores == match.scores
            assert game.winners == (match.leaders if match.is_over else [])

    result = row_result if game.rules.family == "rows" else trick_result
    assert [asdict(line) for line in game.sheet] == [
        {"dealer": round.dealer, "points": [round.points(seat) for seat in match.seats], **result(round)}
        for round in match.rounds
    ]
    assert game.history == [move for round in match.rounds for move in round.history]


@pytest.mark.parametrize("preset", TABLE_SIZES)
def test_a_preset_with_no_options(preset):
    assert_same_match(Setup(preset, {}), seed=1)


@pytest.mark.parametrize("must_head", [False, True])
@pytest.mark.parametrize("must_trump", [False, True])
@pytest.mark.parametrize("head_after_ruff", [False, True])
def test_every_mix_of_the_duties(must_head, must_trump, head_after_ruff):
    duties = {"must_head": must_head, "must_trump": must_trump, "head_after_ruff": head_after_ruff}
    assert_same_match(Setup("pocha", {"num_players": 5, "hand_sizes": [8, 7, 8, 7], **duties}), seed=2)


@settings(max_examples=90)
@given(trick_setups(), seeds)
@example(Setup("oh_hell", {"hand_sizes": [1], "tie_break": "extra_rounds", "scoring": "penalty"}), 0)
def test_trick_games_under_any_options(setup, seed):
    assert_same_match(setup, seed)


@settings(max_examples=50)
@given(wizard_setups, seeds)
def test_wizard_under_any_options(setup, seed):
    assert_same_match(setup, seed)


@settings(max_examples=60)
@given(row_setups(), seeds)
@example(Setup("cinquillo", {"target_score": 40}), 0)
@example(Setup("fan_tan", {"target_score": 30, "num_players": 3}), 0)
def test_row_games_under_any_options(setup, seed):
    assert_same_match(setup, seed)
