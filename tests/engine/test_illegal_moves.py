"""An illegal move is explained and changes nothing, or is replaced and counted."""

import warnings

import numpy as np
import pytest

import ohhell_env as oh
from setups import both_encodings, every_table
from walks import finished, positions, random_actions

POCHA = oh.make_rules("pocha", num_players=3, hand_sizes=[3, 5])
DEAL = {"dealer": 2, "hands": [["7c", "4e", "5e"], ["1c", "4c", "6e"], ["4o", "7e", "4b"]], "turned": "5o"}
BIDS = ["bid 1", "bid 1", "bid 0"]


@pytest.mark.parametrize(
    ("moves", "message"),
    [
        (
            ["7c"],
            "seat 0 cannot play 7c: no card is played until all have bid. Legal moves: bid 0, bid 1, bid 2, bid 3$",
        ),
        (["bid 4"], "seat 0 cannot play bid 4: a bid cannot be above the hand size, which is 3"),
        (["bid 1"] * 3, "seat 2 cannot play bid 1: the dealer is on the hook.* Legal moves: bid 0, bid 2, bid 3$"),
        ([*BIDS, "bid 0"], "seat 0 cannot play bid 0: the bidding is over"),
        ([*BIDS, "1c"], "seat 0 cannot play 1c: that card is not in the hand"),
        ([*BIDS, "7c", "6e"], "seat 1 cannot play 6e: you must follow suit, and cups were led"),
        ([*BIDS, "7c", "4c"], "seat 1 cannot play 4c: you must head the trick.* Legal moves: 1c$"),
        ([*BIDS, "7c", "1c", "4b"], "seat 2 cannot play 4b: .* you must play a trump.* Legal moves: 4o$"),
        ([-1], "seat 0 cannot play action -1: action ids run from 0 to 41"),
        ([10**30], "action ids run from 0 to 41"),
    ],
)
def test_the_error_names_the_seat_the_move_the_rule_and_the_legal_moves(moves, message):
    game = oh.Game(POCHA, deals=[DEAL])
    for move in moves[:-1]:
        game.step(move)
    with pytest.raises(oh.IllegalMoveError, match=message):
        game.step(moves[-1])


@pytest.mark.parametrize(
    ("free_pass", "moves", "message"),
    [
        (False, ["5c"], "the round must open with 5o"),
        (True, ["pass"], "the round must open with 5o"),
        (False, ["5o", "5c"], "that card is not in the hand"),
        (False, ["5o", "pass"], "cannot play pass: you must play if you can"),
        (False, ["5o", "1e"], "a card must be a 5, or the next one up or down an open row"),
        (True, ["5o", *["pass"] * 5], "everyone has passed, so you must play if you can"),
    ],
)
def test_the_rule_is_named_in_a_row_game(free_pass, moves, message):
    cards = oh.make_rules("cinquillo").moves
    hands = [cards[0:5] + cards[10:15], cards[20:30], cards[30:40], cards[5:10] + cards[15:20]]
    game = oh.Game("cinquillo", free_pass=free_pass, deals=[{"hands": hands}])
    for move in moves[:-1]:
        game.step(move)
    with pytest.raises(oh.IllegalMoveError, match=message):
        game.step(moves[-1])


@every_table
def test_a_game_refuses_every_other_id_and_stays_as_it_was(setup):
    for turn, game in enumerate(positions(oh.Game(setup.rules, seed=2))):
        if turn in (0, 20) or game.is_over:
            for action in set(range(-2, 128)) - set(game.legal_actions()):
                with pytest.raises(oh.IllegalMoveError):
                    game.step(action)
    assert game.history == finished(oh.Game(setup.rules, seed=2)).history


@every_table
@both_encodings
def test_a_batch_names_the_game_and_moves_none(setup, encoding):
    batch, generator = oh.Batch(setup.rules, 3, seed=0, encoding=encoding), np.random.default_rng(0)
    step = batch.reset()
    for turn in range(12):
        actions = random_actions(step.action_mask, generator)
        if turn in (0, 11):
            views = list(batch.views())
            for action in (-1, 2**40, *np.flatnonzero(~step.action_mask[2])):
                with pytest.raises(oh.IllegalMoveError, match=f"game 2: seat {step.player[2]} cannot play"):
                    batch.step([*actions[:2], action])
            assert list(batch.views()) == views
        step = batch.step(actions)


def test_a_game_replaces_with_the_first_legal_move_and_warns_once():
    game = oh.Game(POCHA, deals=[DEAL], on_illegal="replace")
    with pytest.warns(UserWarning, match="seat 0 cannot play 7c") as caught:
        game.step("7c")
        game.step("bid 5")
        game.step("bid 1")
    assert len(caught) == 1
    assert (game.view(0).bids, game.illegal_moves) == ([0, 0, 1], 2)


@both_encodings
def test_a_batch_and_an_environment_replace_and_count_alike(encoding):
    batch = oh.Batch(POCHA, 2, seed=0, encoding=encoding, on_illegal="replace")
    env = oh.env(POCHA, encoding=encoding, on_illegal="replace")
    step, illegal = batch.reset(), np.zeros(2, int)
    env.reset(seed=0)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for action in range(25):
            illegal += ~step.action_mask[:, action]
            step = batch.step([action, action])
            env.step(action)
            assert np.array_equal(step.observation[0], env.last()[0]["observation"])
    assert (len(caught), batch.illegal_moves, env.illegal_moves) == (2, illegal.sum(), illegal[0])


def test_replacing_never_hides_an_id_outside_the_space_or_a_move_after_the_end():
    game = oh.Game(POCHA, seed=0, on_illegal="replace")
    with pytest.raises(oh.IllegalMoveError, match="action ids run from"):
        game.step(42)
    with pytest.raises(oh.IllegalMoveError, match="the match is over"):
        finished(game).step(0)
