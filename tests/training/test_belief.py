"""Training a network that has a belief table."""

from dataclasses import replace

import numpy as np
import pytest

import ohhell_env as oh
from ohhell_baselines.neural.belief.tells import BELIEF_WEIGHTS, belief_features
from ohhell_baselines.neural.choices import shipped_weights
from ohhell_baselines.neural.weights import Weights
from ohhell_env.core.view import states_of
from ohhell_training import read_config, train


def views_of_a_round():
    batch = oh.Batch("oh_hell", 32, seed=0, hand_sizes=[5])
    step = batch.reset()
    for _ in range(20):
        yield batch.views()
        step = batch.step(step.action_mask.argmax(axis=1))


def test_adding_tells_changes_no_move_at_first(tiny):
    first = train(tiny("first"))
    second = train(tiny(init=str(first), tells=True, learning_rate=1e-12, decisions=1))
    before, after = (Weights.load(run, oh.make_rules()) for run in (first, second))
    assert (before.extras, after.extras) == ((), ("tells",))
    for views in views_of_a_round():
        np.testing.assert_allclose(after.logits(views), before.logits(views), atol=1e-4)


def test_a_run_learns_that_a_bid_of_one_shows_a_trump(tiny, tmp_path):
    rules = oh.make_rules(num_players=3, hand_sizes=[1])
    shipped = shipped_weights(rules)
    forgotten = {name: tensor * (name != BELIEF_WEIGHTS) for name, tensor in shipped.tensors.items()}
    replace(shipped, tensors=forgotten).save(tmp_path / "start")  # it bids well, and has to learn its table anew
    settings = {"rule": ("num_players=3", "hand_sizes=1"), "num_rounds": 2048, "learning_rate": 1e-9}
    weights = Weights.load(train(tiny(**settings, init=str(tmp_path / "start"), tells=True, decisions=120_000)), rules)

    def chance_of_a_trump(bid):
        game = oh.Game(rules, seed=0)
        game.step(bid)
        views = oh.Views(rules, states_of(game.view(game.current_player)))
        return belief_features(views, weights.tensors[BELIEF_WEIGHTS])[0, 15]  # the seat before ours

    assert chance_of_a_trump("bid 0") < 0.15 < 0.3 < chance_of_a_trump("bid 1")  # without tells, both are 0.24


def test_the_network_comes_to_use_its_belief_features(tiny):
    run = train(tiny(init=str(train(tiny("first", decisions=1))), tells=True))
    assert np.abs(Weights.load(run, oh.make_rules()).tensors["card.first.weight"][:, 48:]).mean() > 1e-3


def test_a_run_keeps_the_tells_that_it_starts_from(tiny):
    first = train(tiny("first", tells=True))
    second = train(tiny(init=str(first), decisions=1))
    before, after = (Weights.load(run, oh.make_rules()).tensors[BELIEF_WEIGHTS] for run in (first, second))
    assert read_config(second / "config.toml").tells
    assert np.corrcoef(before.ravel(), after.ravel())[0, 1] > 0.8


def test_tells_cannot_be_added_to_a_run_that_is_resumed(tiny):
    train(tiny(decisions=1))
    with pytest.raises(ValueError, match="tells was False, not True"):
        train(tiny(tells=True, resume=True))
