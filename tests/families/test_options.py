"""Rules objects: their defaults, and what they refuse."""

import copy
import json
import pickle
from dataclasses import FrozenInstanceError

import pytest
from hypothesis import given, settings

import ohhell_env as oh
from setups import TABLE_SIZES, any_setups


@pytest.mark.parametrize(
    ("preset", "players", "rounds", "largest", "cards"),
    [
        ("oh_hell", 2, 19, 10, 52),
        ("oh_hell", 5, 19, 10, 52),
        ("oh_hell", 6, 15, 8, 52),
        ("oh_hell", 7, 13, 7, 52),
        ("oh_hell_short", 4, 13, 7, 52),
        ("pocha", 3, 25, 12, 36),
        ("pocha", 4, 22, 10, 40),
        ("pocha", 5, 19, 8, 40),
        ("pocha", 6, 16, 6, 36),
        ("podrida", 3, 35, 17, 52),
        ("podrida", 7, 19, 7, 52),
        ("wizard", 3, 20, 20, 60),
        ("wizard", 4, 15, 15, 60),
        ("wizard", 5, 12, 12, 60),
        ("wizard", 6, 10, 10, 60),
    ],
)
def test_the_schedule_and_the_deck_follow_the_table(preset, players, rounds, largest, cards):
    for rules in (oh.make_rules(preset, num_players=players), oh.make_rules(preset).replace(num_players=players)):
        assert (rules.num_rounds, rules.max_hand, rules.moves.index("bid 0")) == (rounds, largest, cards)


@pytest.mark.parametrize("preset", TABLE_SIZES)
def test_a_table_too_small_or_too_large_is_refused(preset):
    fewest, most = TABLE_SIZES[preset]
    for players in (fewest - 1, most + 1):
        with pytest.raises(ValueError, match=f"num_players in {preset} must be from {fewest} to {most}, not {players}"):
            oh.make_rules(preset, num_players=players)


@pytest.mark.parametrize(
    ("preset", "options", "message"),
    [
        ("oh_hel", {}, "unknown preset 'oh_hel'. Did you mean 'oh_hell'"),
        ("oh_hell", {"num_player": 3}, "unknown oh_hell option 'num_player'. Did you mean 'num_players'"),
        ("sevens", {"hook": True}, "unknown sevens option 'hook'"),
        ("oh_hell", {"scoring": "exakt"}, "unknown scoring 'exakt'. Did you mean 'exact'"),
        ("cinquillo", {"scoring": "exact"}, "Known: points, points_penalty, chips, wins, pips"),
        ("oh_hell", {"scoring": {"maid": 3}}, "unknown scoring coefficient 'maid'. Did you mean 'made'"),
        ("oh_hell", {"scoring": {"made": 1001}}, "made must be from -1,000 to 1,000"),
        ("oh_hell", {"max_hand": 14}, "max_hand asks for 14 .* num_players=4 .* 13 each at most"),
        ("oh_hell", {"num_players": 2, "max_hand": 18}, "max_hand must be from 1 to 17"),
        ("pocha", {"num_players": 3, "hand_sizes": [13]}, "hand_sizes asks for 13 .* the deck has 36"),
        ("oh_hell", {"hand_sizes": []}, "the length of hand_sizes must be from 1"),
        ("oh_hell", {"hand_sizes": [1] * 1001}, "the length of hand_sizes must be from 1 to 1,000"),
        ("oh_hell", {"hand_sizes": range(1, 10**12)}, "the length of hand_sizes must be from 1 to 1,000"),
        ("oh_hell", {"hand_sizes": [3, 0]}, "hand_sizes must be from 1"),
        ("oh_hell", {"num_suits": 1, "ranks_per_suit": 3}, "num_suits=1 and ranks_per_suit=3 .* num_players=4"),
        ("oh_hell", {"num_suits": 2, "trump": ["S"]}, "unknown trump suit 'S'.*num_suits=2"),
        ("pocha", {"double_suit": "S"}, "unknown double_suit suit 'S'.*Known: o, c, e, b"),
        ("oh_hell", {"bidding": "hidden", "hook": True}, "hook=True clashes with bidding='hidden'"),
        ("oh_hell", {"hook_from": 0}, "hook_from must be from 1 to 17"),
        ("oh_hell", {"trump": ["turned", "turnd"]}, "unknown trump suit 'turnd'.*a list of 'turned', 'none'"),
        ("pocha", {"target_score": -5}, "target_score must be from 1"),
        ("wizard", {"must_head": True}, "must_head has no clear meaning in wizard, where a wizard or a jester"),
        ("wizard", {"must_trump": True}, "must_trump has no clear meaning in wizard"),
        ("wizard", {"max_hand": 16}, "max_hand asks for 16 .* the deck has 60 .* 15 each at most"),
        ("wizard", {"bidding": "hidden", "hook": True}, "hook=True clashes with bidding='hidden'"),
        ("cinquillo", {"opening_card": "7H"}, "unknown opening_card '7H'"),
        ("sevens", {"free_passes": -1}, "free_passes must be from 0 to 1,000"),
        ("cinquillo", {"target_score": 0}, "target_score must be from 1"),
        ("cinquillo", {"target_score": 50, "num_rounds": 201}, "num_rounds with target_score must be from 1 to 200"),
    ],
)
def test_what_cannot_be_played_is_refused_with_the_reason(preset, options, message):
    with pytest.raises(ValueError, match=message):
        oh.make_rules(preset, **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"hook": "false"}, "hook must be true or false"),
        ({"num_players": 4.0}, "num_players in oh_hell must be a whole number"),
        ({"max_hand": True}, "max_hand must be a whole number"),
        ({"hand_sizes": 3}, "hand_sizes must be a list"),
    ],
)
def test_a_value_of_the_wrong_type_is_refused(options, message):
    with pytest.raises(TypeError, match=message):
        oh.make_rules(**options)


@pytest.mark.parametrize(
    ("name", "preset"),
    [
        *((name, "oh_hell") for name in ("Blackout", "OH PSHAW", "oh well", "Up and Down the River", "Elevator")),
        *((name, "oh_hell") for name in ("Nomination Whist", "contract-whist", "Oh Hell!")),
        ("Juego de las Bazas", "pocha"),
        ("parliament", "sevens"),
        ("Cinquet", "cinquillo"),
        ("Fan Tan", "fan_tan"),
    ],
)
def test_the_names_that_people_use_lead_to_the_preset(name, preset):
    assert oh.make_rules(name) == oh.make_rules(preset)


@settings(max_examples=30)
@given(any_setups)
def test_rules_survive_json_pickle_and_copy(setup):
    rules = setup.rules
    twins = [
        oh.make_rules(json.loads(json.dumps(rules.to_dict()))),
        pickle.loads(pickle.dumps(rules)),
        copy.copy(rules),
    ]
    assert {rules, *twins} == {rules}
    assert rules != rules.replace(episode="round" if rules.episode == "match" else "match")


def test_rules_are_frozen_and_keep_no_list_of_the_callers():
    sizes = [3, 2]
    rules = oh.make_rules(hand_sizes=sizes)
    sizes.append(1)
    assert rules.hand_sizes == rules.replace(hook=False).hand_sizes == (3, 2)
    with pytest.raises(FrozenInstanceError, match="replace"):
        rules.hook = False


def test_a_new_schedule_replaces_an_old_list_of_hand_sizes():
    assert oh.make_rules(hand_sizes=[9]).replace(schedule="up", max_hand=3).hand_sizes == (1, 2, 3)


def test_coefficients_that_have_a_name_equal_that_name():
    assert oh.make_rules(scoring=oh.Scoring(missed_per_trick=1)) == oh.make_rules(scoring="per_trick")
