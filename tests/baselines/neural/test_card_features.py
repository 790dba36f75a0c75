"""What the network is told about each card in its hand."""

import numpy as np
import pytest

from ohhell_baselines.neural.cards import card_features_for, cards_in
from ohhell_env.core.codec import Codec
from ohhell_env.core.state import FIRST
from ohhell_env.core.view import states_of
from positions import HOUSE_RULES, row_view, trick_view, views_of_a_match


def features_of(view, card):
    codec = Codec(view.rules, "relative")
    cards = cards_in(card_features_for(Codec(view.rules, "relative")), *codec.observe(states_of(view), FIRST))
    (action,) = codec.encode(states_of(view), FIRST, np.array([view.rules.moves.index(card)]))
    return cards.features[cards.actions.tolist().index(action)].tolist()


def checksum_of_a_match(preset):
    views = views_of_a_match(preset, {})
    features = cards_in(card_features_for(Codec(views.rules, "relative")), *views.observe("relative")).features.ravel()
    return features @ np.sin(np.arange(len(features)))


def test_a_card_in_a_trick_matches_a_case_worked_on_paper():
    # The last seat holds KH 2H 2D over 9H 4H, and needs one trick. Of the 46 unseen cards, the others hold 4.
    # The nine unseen hearts are the ace, and eight between the two and the king.
    view = trick_view("9H 2C 3C | 4H 4C 5C | KH 2H 2D", "7S", "1 0 1 9H 4H")
    dealt = 4 / 46
    elsewhere = 1 - dealt / 2
    switches = [1, 1, 0, 0, 1, 0, 1, 0, 1]
    card = [8.5 / 10, 1 / 4, 8 / 11, 0, 1 / 3, 1 / 3, 8 / 10, 1 - dealt, elsewhere**8, 1]
    suit = [0, 1, 0, 2 / 5, 9 / 13, 0.5 / 10, 8.5 / 10, elsewhere**9, 0, 0, 0, 0]
    whole_round = [0, 0, 1, 0, 0, 0, 0, 1, 1, 1 / 4, 2 * -1 / 4, dealt, 3 / 7, 0, 0, 0, 0]
    assert features_of(view, "KH") == pytest.approx(switches + card + suit + whole_round, abs=1e-6)
    assert features_of(view, "2H")[:9] == [1, 0, 0, 1, 0, 1, 0, 1, 0]
    assert features_of(view, "2D")[0] == 0


def test_a_card_in_a_row_matches_a_case_worked_on_paper():
    # The row of coins holds the five. Behind our four lie their three, our two and their ace.
    view = row_view("5o 4o 2o 1c 2c 3c 1e 2e 3e 1b", "5o 6o")
    switches = [1, 1, 0, 0, 0, 0, 0, 0, 1]
    assert features_of(view, "4o")[:20] == pytest.approx(
        [*switches, 1 / 3, 2 / 4, 1 / 3, 1 / 4, 1 / 4, 0, 1, 0, 0, 2 / 6, 6 / 8], abs=1e-6
    )


@pytest.mark.parametrize(("preset", "options"), HOUSE_RULES)
def test_every_feature_of_every_card_is_written_and_small(preset, options):
    views = views_of_a_match(preset, options)
    observations, masks = views.observe("relative")
    cards = cards_in(card_features_for(Codec(views.rules, "relative")), observations, masks)
    assert np.bincount(cards.rows, minlength=len(views)).tolist() == [len(view.hand) for view in views]

    # Kernels check no bounds, so a spare row and column show a write that runs over.
    fenced = np.full(np.add(cards.features.shape, 1), np.nan, np.float32)
    card_features_for(Codec(views.rules, "relative")).describe(observations, masks, cards.rows, fenced)
    assert np.isnan(fenced[-1]).all() and np.isnan(fenced[:, -1]).all()
    assert (np.abs(fenced[:-1, :-1]) <= 4).all()
    assert np.array_equal(fenced[:-1, :-1], cards.features)
    assert np.array_equal(cards.features[:, 0], masks[cards.rows, cards.actions])


@pytest.mark.parametrize(("preset", "options"), [("oh_hell", {"forehead": True, "max_hand": 3}), ("sevens", {})])
def test_threads_read_the_same_cards_as_one(preset, options):
    views = views_of_a_match(preset, options)
    drawn = np.random.default_rng(0).integers(len(views), size=7000)  # enough for three threads
    observations, masks = (each[drawn] for each in views.observe("relative"))
    alone, shared = (
        cards_in(card_features_for(Codec(views.rules, "relative")), observations, masks, threads) for threads in (1, 3)
    )
    assert alone.sizes.tolist() == [len(views[number].hand) for number in drawn]
    assert all(map(np.array_equal, alone, shared))


@pytest.mark.parametrize(("preset", "pinned"), [("oh_hell", 73.0312), ("pocha", 49.1570), ("fan_tan", 45.8818)])
def test_the_features_that_stored_weights_rely_on_stay_the_same(preset, pinned):
    assert checksum_of_a_match(preset) == pytest.approx(pinned, abs=1e-3)
