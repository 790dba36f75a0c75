"""`make_view`: every real history gives the real view, and an impossible one says which move, and why."""

import random

import pytest
from hypothesis import given, settings

import ohhell_env as oh
from cross_checks import typed_by
from setups import any_setups, every_table, seeds
from walks import sampled_seats


def assert_typed_views_are_the_real_ones(setup, seed):
    for game, _, seat in sampled_seats(setup, seed, count=4):
        if game.round < game.rules.num_rounds:  # a standing cannot name a tie-break
            typed, real = oh.make_view(game.rules, **typed_by(game, seat)), game.view(seat)
            if game.rules.episode == "match":
                assert (typed, typed.describe()) == (real, real.describe())
            assert typed.legal_moves == real.legal_moves
            assert (typed.history, typed.known_hands) == (real.history, real.known_hands)


@every_table
def test_at_every_table(setup):
    assert_typed_views_are_the_real_ones(setup, seed=1)


@settings(max_examples=40)
@given(any_setups, seeds)
def test_under_any_options(setup, seed):
    assert_typed_views_are_the_real_ones(setup.shortened().but(episode="match"), seed)


TABLE = {"seat": 0, "dealer": 3, "hand": ["5S", "KS", "2H"], "turned": "2S"}
BIDS = ["bid 2", "bid 1", "bid 0", "bid 1"]


def test_without_a_standing_the_round_is_the_first_that_fits_and_an_agent_can_play():
    view = oh.make_view("oh_hell", **TABLE, moves=[(0, "Bid 2"), *BIDS[1:]])
    assert (view.round, view.bids, view.legal_moves) == (7, [2, 1, 0, 1], ["2H", "5S", "KS"])
    assert oh.load_agent("heuristic").choose(view) in view.legal_actions
    assert view.resample(seed=0).view(0) == view


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"moves": [*BIDS[:3], "bid 0"]}, "move 4 is impossible: seat 3 cannot play bid 0: the dealer is on the hook"),
        ({"moves": [*BIDS, "AS"]}, "move 5 is impossible: seat 0 cannot play AS: that card is not in the hand"),
        ({"moves": [*BIDS, "5S", "KS"]}, "move 6 is impossible: seat 1 cannot play KS: another seat holds it"),
        ({"moves": [*BIDS, "5S", "2S"]}, "move 6 .* it is the turned card"),
        ({"moves": [*BIDS, "5S", "3S", "3S"]}, "move 7 .* it was played at move 6"),
        (
            {"moves": [*BIDS, "KS", "3D", "3S", "4S", "5S", "AS"]},
            r"move 10 .* seat 1 cannot play AS: .* 3D at move 6 \(you must follow suit, and spades were led\)",
        ),
        ({"moves": [(1, "bid 0")]}, "move 1 is impossible: it is the turn of seat 0, not of seat 1"),
        ({"moves": ["bid 0", "ZZ"]}, "move 2: unknown move 'ZZ'"),
        ({"moves": ["bid 0", "bid ?"]}, "move 2 .* has seen this bid"),
        ({"hand": ["5S"], "moves": [*["bid 1"] * 4, "5S", "3S", "4S", "6S", "7S"]}, "move 9 .* already over"),
        ({"hand": ["5S", "5s"]}, "5S is dealt twice"),
        ({"turned": None}, "'turned' is missing"),
        ({"standing": {"round": 0}}, "this round has 10 cards each"),
        ({"known_hands": {1: ["AS"]}}, "leave known_hands out"),
        ({"drawn": ["AS"]}, "drawn has 1 more"),
    ],
)
def test_an_impossible_history_says_which_move_and_why(changes, message):
    with pytest.raises(ValueError, match=message):
        oh.make_view("oh_hell", **TABLE | changes)


def test_a_void_that_leaves_no_deal_is_found_by_counting():
    # Both rivals cannot lack clubs: of the three that we do not see, at most one is left over.
    rules = oh.make_rules(num_players=3, num_suits=2, ranks_per_suit=4, hand_sizes=[2])
    with pytest.raises(oh.IllegalMoveError, match=r"move 6 is impossible: .* no deal fits"):
        oh.make_view(rules, seat=0, dealer=2, hand=["AC", "AD"], turned="JC", moves=[*["bid 0"] * 3, "AC", "KD", "QD"])


def test_a_row_game_is_taken_to_have_reached_our_turn_and_a_pass_is_remembered():
    hand = ["1o", "2o", "3o", "1c", "2c", "3c", "5e", "1e", "2e", "1b"]
    view = oh.make_view("cinquillo", seat=0, dealer=0, hand=hand, moves=["5o", "pass"])
    assert (view.history, view.legal_moves) == ([(2, "5o"), (3, "pass")], ["5e"])
    with pytest.raises(oh.IllegalMoveError, match=r"move 6 .* seat 3 cannot play 6o: .* pass at move 2"):
        oh.make_view("cinquillo", seat=0, dealer=0, hand=hand, starter=2, moves=["5o", "pass", "5e", "4e", "6e", "6o"])


def test_in_wizard_the_named_trump_is_a_move_and_a_jester_shows_no_void():
    table = {"seat": 0, "dealer": 2, "hand": ["5C", "6C"], "turned": "W1", "num_players": 3, "bidding": "hidden"}
    assert oh.make_view("wizard", **table, moves=["trump H", "bid 1", "bid ?"]).bids == [1, None, None]
    moves = ["trump H", "bid 1", "bid 0", "bid 0", "5C", "J1", "2D", "6C", "7C"]
    assert oh.make_view("wizard", **table, moves=moves).table == ["6C", "7C"]
    with pytest.raises(oh.IllegalMoveError, match=r"move 10 .* seat 2 cannot play 8C: .* 2D at move 7"):
        oh.make_view("wizard", **table, moves=[*moves, "8C"])


@pytest.mark.parametrize(
    ("players", "moves", "drawn", "number"),
    [
        # Somebody holds the 6o, and all have passed on it twice.
        (4, "5o pass pass pass 5c pass pass pass 5e 6o", [], 8),
        # Of three cards that fitted at both its passes, the rival can have drawn only two.
        (2, "5o pass 5c pass 5e 6o pass 4o pass 5b", ["12b", "11b"], 10),
    ],
)
def test_a_card_may_show_too_many_passes_by_choice(players, moves, drawn, number):
    hand = ["5o", "5c", "5e", "1o", "2o", "1c", "2c", "1e", "2e", "1b"]
    table = {"seat": 0, "dealer": 1, "hand": hand, "moves": moves.split(), "drawn": drawn}
    table |= {"num_players": players, "free_pass": True}
    assert oh.make_view("cinquillo", **table, free_passes=2).history[-1][0] == 1
    with pytest.raises(oh.IllegalMoveError, match=f"move {number} is impossible: .* more often than free_passes=1"):
        oh.make_view("cinquillo", **table, free_passes=1)


@every_table
def test_a_garbled_history_is_refused_in_print_or_can_really_happen(setup):
    chance = random.Random(0)
    for game, _, seat in sampled_seats(setup, seed=2, count=3):
        typed = typed_by(game, seat)
        for name in ("moves", "moves", "hand", chance.choice(list(typed))):
            value = chance.choice([*game.rules.moves, None, -1, 1, "", "\x1b", [], [0, 0], {}, 10**30])
            if isinstance(typed[name], list) and typed[name]:
                place = chance.randrange(len(typed[name]))
                value = [*typed[name][:place], value, *typed[name][place + 1 :]]
            try:
                view = oh.make_view(game.rules, **typed | {name: value})
            except (ValueError, TypeError) as error:
                assert str(error).isprintable() and len(str(error)) < 1000
            else:
                assert view.current_player is None or view.resample(seed=0).view(view.seat) == view
