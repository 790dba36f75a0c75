"""Clues, the table of tells, and the hunches that a network gets from them."""

import numpy as np
import pytest

import ohhell_env as oh
from baselines.positions import HOUSE_RULES, random_positions, together, trick_view, views_of_a_match
from ohhell_baselines._cards import cards_in
from ohhell_baselines._hunches import NUM_HUNCHES, TELLS_SHAPE, hunches_in, tally
from ohhell_baselines._tricks import hunches, tells

TRICK_RULES = [(preset, options) for preset, options in HOUSE_RULES if oh.make_rules(preset).family == "tricks"]
NO_TELLS = np.zeros(TELLS_SHAPE, np.float32)
ANY_TELLS = np.sin(np.arange(NO_TELLS.size)).astype(np.float32).reshape(TELLS_SHAPE)
PLAYS = np.arange(NO_TELLS.size).reshape(TELLS_SHAPE)[320:].reshape(5, 4, 3, 2, 2, 6, 13)
LEAD, DUCK, BEAT, DISCARD, RUFF = range(5)
OVER, CONTENT, WANTS_SOME, WANTS_MOST = range(4)
PLAIN, TRUMP, LOWER, LOWER_WINNER, HIGHER, HIGHER_WINNER = range(6)


def cells_of_plays(view, seat, card):
    """Where the seat's plays put this unseen card in the table. Its first two clues are about its bid."""
    notes = np.zeros(1, tells.NOTES)
    hunches.describe(view.rules._record, view._states, NO_TELLS.ravel(), notes, np.empty((17, NUM_HUNCHES), np.float32))
    return notes["cells"][0, seat, 2 : notes["num_clues"][0, seat], view.rules.moves.index(card)].tolist()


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


def test_without_tells_a_hunch_is_a_plain_count():
    # We lead the queen of hearts. Of the 50 unseen cards, 2 hearts are higher, 10 are lower, and 12 are trumps.
    view = trick_view("QH | 4H | 2D", "7S", "0 1 1")
    chances = [38 / 50, 2 / 50, 2 / 50, 12 / 50, 12 / 50, 14 / 50]
    whole = [(36 / 50) ** 2] * 4 + [(48 / 50) ** 2]
    expected = [1, 0, 1, *chances] * 2 + [0] * 9 + whole
    assert hunches_in(together(view), NO_TELLS)[0].tolist() == pytest.approx(expected, abs=1e-6)


def test_a_tell_moves_the_chance_of_the_cards_that_it_is_about():
    view = trick_view("AH 2C | 5H 4C | 3H 2D", "7S", "1 0 0 AH 5H 3H")
    table = NO_TELLS.copy()
    table.ravel()[PLAYS[DUCK, CONTENT, 2, 0, 0, TRUMP]] = np.log(3)
    has_trump = [hunches_in(together(view), each)[0, [6, 15]].tolist() for each in (NO_TELLS, table)]
    assert has_trump == [pytest.approx([12 / 47, 12 / 47]), pytest.approx([36 / 71, 12 / 47])]


@pytest.mark.parametrize(("preset", "options"), TRICK_RULES)
@pytest.mark.parametrize("scale", [1, 1e38])
def test_every_hunch_is_written_and_is_a_chance(preset, options, scale):
    views, table = views_of_a_match(preset, options), ANY_TELLS * scale
    features = hunches_in(views, table)
    fenced = np.full(np.add(features.shape, 1), np.nan, np.float32)
    hunches.describe(views.rules._record, views._states, table.ravel(), np.zeros(1, tells.NOTES), fenced)
    assert np.isnan(fenced[-1]).all() and np.isnan(fenced[:, -1]).all()
    assert np.array_equal(fenced[:-1, :-1], features)
    assert (np.abs(features - 0.5) <= 0.5 + 1e-5).all()


def test_hunches_come_in_the_order_of_the_other_features():
    views = together(*(view for view in views_of_a_match("oh_hell", {}) if view.phase == "bidding"))
    nothing_higher = cards_in("tricks", *views.observe("relative")).features[:, 2] == 1
    assert 0 < nothing_higher.mean() < 1
    assert np.array_equal(hunches_in(views, NO_TELLS)[:, 4] == 0, nothing_higher)


@pytest.mark.parametrize(("preset", "options"), TRICK_RULES)
def test_the_table_expects_as_many_cards_as_are_held(preset, options):
    states = [game._states.copy() for game in random_positions(preset, options)]
    held, expected = tally(views_of_a_match(preset, options), np.concatenate(states)["hands"], ANY_TELLS)
    np.testing.assert_allclose(expected.sum(axis=(1, 2)), held.sum(axis=(1, 2)), atol=1e-3)


@pytest.mark.parametrize(("preset", "pinned"), [("oh_hell", 30.1166), ("pocha", 13.4531)])
def test_the_hunches_that_stored_weights_rely_on_stay_the_same(preset, pinned):
    features = hunches_in(views_of_a_match(preset, {}), ANY_TELLS).ravel()
    assert features @ np.sin(np.arange(len(features))) == pytest.approx(pinned, abs=1e-3)
