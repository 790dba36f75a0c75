"""`Game`: moves by name, fixed deals and copies."""

import copy
import pickle

import pytest

import ohhell_env as oh
from ohhell_env.api.game import match_of
from setups import every_table
from walks import finished, positions

DEAL = {"dealer": 2, "hands": [["AS", "2C"], ["KH", "3C"], ["9D", "4C"]], "turned": "7H"}
SMALL = oh.make_rules("oh_hell", num_players=3, hand_sizes=[2, 2])


@pytest.mark.parametrize(
    ("preset", "typed", "name"),
    [
        ("oh_hell", " as ", "AS"),
        ("oh_hell", "10H", "TH"),
        ("oh_hell", "A♠", "AS"),
        ("oh_hell", "q ♥️", "QH"),
        ("oh_hell", "BID3", "bid 3"),
        ("pocha", "12E", "12e"),
        ("pocha", "10c", "10c"),
        ("cinquillo", "5🪙", "5o"),
        ("cinquillo", "Pass\n", "pass"),
    ],
)
def test_a_move_may_be_named_as_people_type_it(preset, typed, name):
    game = oh.Game(preset)
    assert game.move_name(game.action_id(typed)) == name


@pytest.mark.parametrize(("preset", "typed"), [("oh_hell", "1S"), ("oh_hell", "pass"), ("pocha", "8o"), ("sevens", "")])
def test_an_unknown_move_is_named(preset, typed):
    with pytest.raises(ValueError, match=f"unknown move '{typed}'"):
        oh.Game(preset).step(typed)


def test_a_fixed_deal_is_played_and_the_seed_deals_the_rest():
    game = oh.Game(SMALL, seed=0, deals=[DEAL])
    assert (game.current_player, game.hand(0), game.view(1).trump) == (0, ["2C", "AS"], "H")
    for move in ("bid 1", "bid 1", "bid 1", "AS", "KH", "9D", "3C", "4C", "2C"):
        game.step(move)
    assert game.sheet == [oh.TrickResult(2, 2, "H", [1, 1, 1], [0, 1, 1], [0, 11, 11], is_tie_break=False)]
    assert (game.round, game.phase, game.view(0).dealer) == (1, "bidding", 0)
    assert game.deals[1] == finished(oh.Game(SMALL, seed=0, deals=[DEAL])).deals[1]
    assert game.deals[1] != finished(oh.Game(SMALL, seed=1, deals=[DEAL])).deals[1]


def test_a_game_keeps_its_own_copy_of_the_deals():
    deals = finished(oh.Game(SMALL, seed=0)).deals
    game, expected = oh.Game(SMALL, deals=deals), copy.deepcopy(deals)
    deals[1]["hands"].reverse()
    assert finished(game).deals == expected


def test_a_lone_round_is_the_one_that_the_deal_fits_or_names():
    rules = oh.make_rules("oh_hell", num_players=3, hand_sizes=[1, 2, 2], trump=["S", "H", "D"], episode="round")
    deal = {"hands": DEAL["hands"]}
    assert [oh.Game(rules, deals=[each]).view(0).trump for each in (deal, deal | {"round": 2})] == ["H", "D"]


POCHA = oh.make_rules("pocha", hand_sizes=[10])
FOR_TWO = oh.make_rules("cinquillo", num_players=2)
FOR_THREE = oh.make_rules("cinquillo", num_players=3, num_rounds=1)


def changed_deal(rules, change):
    deal = oh.Game(rules, seed=0).deals[0]
    return [deal | change(deal)]


@pytest.mark.parametrize(
    ("rules", "deals", "message"),
    [
        (SMALL, lambda: DEAL, "deals must be a list"),
        (SMALL, lambda: [{"dealer": 0}], r"deals\[0\]: a deal must be a mapping with 'hands'"),
        (SMALL, lambda: [DEAL | {"turnd": "2S"}], "unknown key 'turnd'. Did you mean 'turned'"),
        (SMALL, lambda: [DEAL | {"dealer": 3}], "dealer must be from 0 to 2"),
        (SMALL, lambda: [DEAL | {"turned": "AS"}], "AS is dealt twice"),
        (SMALL, lambda: [DEAL | {"turned": "1S"}], "unknown card '1S'. Did you mean"),
        (SMALL, lambda: [DEAL | {"turned": None}], "'turned' is missing"),
        (SMALL, lambda: [DEAL | {"hands": DEAL["hands"][:2]}], "2 hands for 3 players"),
        (SMALL, lambda: [DEAL | {"hands": [["AS"], ["KS"], ["QS", "JS"]]}], r"2 cards each, .* hold \[1, 1, 2\]"),
        (SMALL, lambda: [DEAL | {"hands": ["AS", "KS", "QS"]}], "a hand must be a list"),
        (SMALL, lambda: [DEAL, DEAL], r"deals\[1\]: the deal passes to seat 0"),
        (SMALL, lambda: [DEAL | {"dealer": seat} for seat in range(3)], "a match has 2 rounds at most"),
        (SMALL.replace(trump=["S"]), lambda: [DEAL], "no card is turned"),
        (SMALL.replace(episode="round"), lambda: [DEAL, DEAL], "one deal only"),
        (SMALL.replace(episode="round", hand_sizes=[3]), lambda: [DEAL], "no round has 2 cards each"),
        (POCHA, lambda: changed_deal(POCHA, lambda deal: {"dealer": 3 - deal["dealer"]}), "one of the dealer's cards"),
        (FOR_TWO, lambda: changed_deal(FOR_TWO, lambda deal: {"stock": deal["stock"][1:]}), "has 20 cards, not 19"),
        (
            FOR_THREE,
            lambda: changed_deal(FOR_THREE, lambda deal: {"hands": deal["hands"][1:] + deal["hands"][:1]}),
            "the hands hold",
        ),
    ],
)
def test_an_impossible_deal_says_why(rules, deals, message):
    with pytest.raises((ValueError, TypeError), match=message):
        oh.Game(rules, deals=deals())


@every_table
@pytest.mark.parametrize(
    "duplicate", [oh.Game.clone, copy.copy, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))]
)
def test_a_copy_plays_on_alike_and_leaves_the_original_alone(setup, duplicate):
    ending = finished(oh.Game(setup.rules, seed=0))
    moves = [move for _, move in ending.history]
    for turn, game in enumerate(positions(oh.Game(setup.rules, seed=1, deals=ending.deals))):
        if turn in (0, 2, len(moves) // 3, len(moves)):
            twin = duplicate(game)
            for move in moves[turn:]:
                twin.step(move)
            assert (twin.sheet, twin.deals, twin.winners) == (ending.sheet, ending.deals, ending.winners)
            assert game.history == ending.history[:turn]


def test_a_view_stays_as_it_was_when_the_game_moves_on():
    game = oh.Game(SMALL, deals=[DEAL])
    view = game.view(0)
    text = str(view)
    finished(game)
    assert str(view) == text


@pytest.mark.parametrize("preset", ["oh_hell", "cinquillo"])
def test_a_games_state_is_under_a_kilobyte(preset):
    assert match_of(oh.Game(preset)).states.nbytes < 1024
