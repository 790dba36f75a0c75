"""Events, the belief table, and the features that a network gets from them."""

import numpy as np
import pytest

import ohhell_env as oh
from ohhell_baselines.neural.belief import model
from ohhell_baselines.neural.belief.tells import BELIEF_SHAPE, belief_features, tally
from ohhell_baselines.neural.cards import card_features_for, cards_in
from ohhell_baselines.registry import players_of
from ohhell_env.api.game import match_of
from ohhell_env.core.codec import Codec
from ohhell_env.core.rules import struct_of
from ohhell_env.core.view import states_of
from positions import HOUSE_RULES, random_positions, together, trick_view, views_of_a_match

TRICK_RULES = [(preset, options) for preset, options in HOUSE_RULES if oh.make_rules(preset).family != "rows"]
EMPTY_TABLE = np.zeros(BELIEF_SHAPE, np.float32)
ANY_TABLE = np.sin(np.arange(EMPTY_TABLE.size)).astype(np.float32).reshape(BELIEF_SHAPE)
PLAYS = np.arange(EMPTY_TABLE.size).reshape(BELIEF_SHAPE)[320:].reshape(5, 4, 3, 2, 2, 6, 13)
LEAD, DUCK, BEAT, DISCARD, RUFF = range(5)
OVER, CONTENT, WANTS_SOME, WANTS_MOST = range(4)
PLAIN, TRUMP, LOWER, LOWER_WINNER, HIGHER, HIGHER_WINNER = range(6)


def describe(views, table, notes, out):
    players_of(views.rules.family).tells.describe(struct_of(views.rules), states_of(views), table.ravel(), notes, out)


def cells_of_plays(view, seat, card):
    """Where the seat's plays put this unseen card in the table. Its first two events are about its bid."""
    notes = np.zeros(1, model.NOTES)
    describe(together(view), EMPTY_TABLE, notes, np.empty((20, 64), np.float32))
    return notes["cells"][0, seat, 2 : notes["num_events"][0, seat], view.rules.moves.index(card)].tolist()


def test_a_play_is_read_as_things_stood_when_it_was_made():
    # Seat 0 takes the first trick, and so has its bid when it leads again. Seat 1 ruffs, and goes over.
    hands = "AH 3C 9D 4D | 5H 2S 3S 8H | KH QC 7D 6D"
    view = trick_view(hands, "7S", "1 0 2 AH 5H KH 3C 2S QC 3S")
    assert cells_of_plays(view, 0, "QH") == [
        PLAYS[LEAD, WANTS_SOME, 0, 0, 0, LOWER, 2],
        PLAYS[LEAD, CONTENT, 2, 0, 0, PLAIN, 0],
    ]
    assert cells_of_plays(view, 1, "4S") == [
        PLAYS[DUCK, CONTENT, 2, 0, 0, TRUMP, 9],
        PLAYS[RUFF, CONTENT, 2, 1, 0, HIGHER_WINNER, 9],
        PLAYS[LEAD, OVER, 2, 1, 0, HIGHER, 9],
    ]


def test_the_last_seat_is_read_against_the_card_that_was_winning():
    view = trick_view("5H 2C 3C | 9H 4C 5C | JH 2D 3D", "7S", "0 0 2 5H 9H JH 2D")
    row = PLAYS[BEAT, WANTS_MOST, 1, 0, 1]
    cells = [cells_of_plays(view, 2, card)[0] for card in ("7H", "TH", "AH")]
    assert cells == [row[LOWER, 7], row[LOWER_WINNER, 4], row[HIGHER_WINNER, 0]]


def test_wizards_and_jesters_have_rows_and_cells_of_their_own():
    # After a jester the next card leads. The second wizard of a trick is thrown away.
    hands = "J1 W2 3C | 9H W3 4C | W1 5H 6D | 2H 2C 2D"
    view = trick_view(hands, "7S", "1 1 1 0 J1 9H W1 2H 5H 2D W2 W3 3C 4C 6D", "wizard")
    assert cells_of_plays(view, 0, "J2")[0] == PLAYS[RUFF, WANTS_SOME, 2, 0, 0, LOWER, 0]
    assert cells_of_plays(view, 1, "W4")[:2] == [
        PLAYS[LEAD, WANTS_SOME, 1, 0, 0, LOWER_WINNER, 0],
        PLAYS[RUFF, WANTS_SOME, 1, 0, 1, LOWER_WINNER, 0],
    ]
    assert cells_of_plays(view, 2, "AH")[0] == PLAYS[RUFF, WANTS_SOME, 0, 0, 0, HIGHER_WINNER, 0]


def test_in_wizard_every_card_is_told_who_may_hold_one_without_a_suit():
    # Of the 58 unseen cards, 3 are wizards and 4 are jesters. Only the next seat wants a trick.
    view = trick_view("W1 | 4H | 2D", "7S", "1 1 0", "wizard")
    expected = [0] * 32 + [3 / 58, 4 / 58] * 2 + [0, 0, (55 / 58) ** 2, 55 / 58]
    assert belief_features(together(view), EMPTY_TABLE)[0].tolist() == pytest.approx(expected, abs=1e-6)


def test_with_an_empty_table_a_feature_is_a_plain_count():
    # We lead the queen of hearts. Of the 50 unseen cards, 2 hearts are higher, 10 are lower, and 12 are trumps.
    view = trick_view("QH | 4H | 2D", "7S", "0 1 1")
    chances = [38 / 50, 2 / 50, 2 / 50, 12 / 50, 12 / 50, 14 / 50]
    whole = [(36 / 50) ** 2] * 4 + [(48 / 50) ** 2]
    expected = [1, 0, 1, *chances] * 2 + [0] * 9 + whole
    assert belief_features(together(view), EMPTY_TABLE)[0].tolist() == pytest.approx(expected, abs=1e-6)


def test_a_cell_moves_the_chance_of_the_cards_that_it_is_about():
    view = trick_view("AH 2C | 5H 4C | 3H 2D", "7S", "1 0 0 AH 5H 3H")
    table = EMPTY_TABLE.copy()
    table.ravel()[PLAYS[DUCK, CONTENT, 2, 0, 0, TRUMP]] = np.log(3)
    has_trump = [belief_features(together(view), each)[0, [6, 15]].tolist() for each in (EMPTY_TABLE, table)]
    assert has_trump == [pytest.approx([12 / 47, 12 / 47]), pytest.approx([36 / 71, 12 / 47])]


@pytest.mark.parametrize(("preset", "options"), TRICK_RULES)
@pytest.mark.parametrize("scale", [1, 1e38])
def test_every_feature_is_written_and_is_a_chance(preset, options, scale):
    views, table = views_of_a_match(preset, options), ANY_TABLE * scale
    features = belief_features(views, table)
    fenced = np.full(np.add(features.shape, 1), np.nan, np.float32)
    describe(views, table, np.zeros(1, model.NOTES), fenced)
    assert np.isnan(fenced[-1]).all() and np.isnan(fenced[:, -1]).all()
    assert np.array_equal(fenced[:-1, :-1], features)
    assert (np.abs(features - 0.5) <= 0.5 + 1e-5).all()


@pytest.mark.parametrize("preset", ["oh_hell", "wizard"])
def test_belief_features_come_in_the_order_of_the_other_features(preset):
    views = together(*(view for view in views_of_a_match(preset, {}) if view.phase == "bidding"))
    cards = cards_in(card_features_for(Codec(views.rules, "relative")), *views.observe("relative"))
    nothing_higher = (cards.features[:, 2] == 1) | (cards.actions >= 52)
    assert 0 < nothing_higher.mean() < 1
    assert np.array_equal(belief_features(views, EMPTY_TABLE)[:, 4] == 0, nothing_higher)


@pytest.mark.parametrize(("preset", "options"), TRICK_RULES)
def test_the_table_expects_as_many_cards_as_are_held(preset, options):
    states = [match_of(game).states.copy() for game in random_positions(preset, options)]
    held, expected = tally(views_of_a_match(preset, options), np.concatenate(states)["hands"], ANY_TABLE)
    np.testing.assert_allclose(expected.sum(axis=(1, 2)), held.sum(axis=(1, 2)), atol=1e-3)


@pytest.mark.parametrize(("preset", "pinned"), [("oh_hell", 30.1166), ("pocha", 13.4531)])
def test_the_features_that_stored_weights_rely_on_stay_the_same(preset, pinned):
    features = belief_features(views_of_a_match(preset, {}), ANY_TABLE).ravel()
    assert features @ np.sin(np.arange(len(features))) == pytest.approx(pinned, abs=1e-3)
