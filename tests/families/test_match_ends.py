"""Every match ends, whatever the players do."""

import pytest
from hypothesis import given, settings

import ohhell_env as oh
from setups import row_setups, seeds
from walks import finished


def played_with_most_passes(game, most_moves):
    for _ in range(most_moves):
        if game.is_over:
            break
        game.step(game.legal_actions()[-1])
    return game


@settings(max_examples=40)
@given(row_setups(), seeds)
def test_a_round_ends_when_everyone_passes_whenever_they_may(setup, seed):
    game = oh.Game(setup.but(free_pass=True, free_passes=None, episode="round").rules, seed=seed)
    assert played_with_most_passes(game, most_moves=730).is_over
    assert sum(game.sheet[0].passes) > 30
    assert abs(game.observe(0)).max() <= 1


def test_a_target_that_nobody_reaches_ends_after_two_hundred_rounds():
    assert len(finished(oh.Game("cinquillo", seed=0, scoring="wins", target_score=1000)).sheet) == 200


@pytest.mark.parametrize(("tie_break", "rounds"), [("shared", 2), ("extra_rounds", 22)])
def test_a_tie_that_never_breaks_is_shared_after_twenty_one_card_rounds(tie_break, rounds):
    no_points = oh.Scoring(made=0, made_per_bid=0)
    game = finished(oh.Game("pocha", seed=0, hand_sizes=[3, 2], scoring=no_points, tie_break=tie_break))
    assert [line.hand_size for line in game.sheet] == [3, 2] + [1] * (rounds - 2)
    assert game.winners == [0, 1, 2, 3]


@pytest.mark.parametrize("preset", ["oh_hell", "pocha", "wizard"])
def test_a_trick_game_ends_with_the_round_in_which_somebody_reaches_the_target(preset):
    game = finished(oh.Game(preset, seed=0, scoring="per_trick", target_score=30))
    before = [score - points for score, points in zip(game.scores, game.sheet[-1].points, strict=True)]
    assert max(before) < 30 <= max(game.scores)
    assert len(game.sheet) < game.rules.num_rounds


def test_a_trick_game_ends_with_its_schedule_if_nobody_reaches_the_target():
    assert len(finished(oh.Game("oh_hell", seed=0, hand_sizes=[2, 1], target_score=1000)).sheet) == 2


def test_a_tie_at_the_target_is_shared():
    game = finished(oh.Game("pocha", seed=0, scoring="hand_size", target_score=3))
    assert (len(game.sheet), game.winners) == (2, [0, 1, 2, 3])
