"""A network that reads the move that `heuristic` would make."""

import numpy as np
import pytest

import ohhell_env as oh
from ohhell_baselines import registry
from ohhell_baselines.neural.advice import advice_features
from ohhell_env.core.codec import Codec
from ohhell_training import train
from positions import random_positions, views_of_a_match
from runs import learner_for

TABLES = [
    ("oh_hell", {"hand_sizes": [6, 1], "scoring": "2 * off", "bidding": "secret"}),
    ("wizard", {"hand_sizes": [1, 2, 3] * 3, "num_players": 3, "ranks_per_suit": 2}),  # trump is often named
    ("sevens", {"num_rounds": 1}),
]


@pytest.mark.parametrize(("preset", "options"), TABLES)
@pytest.mark.parametrize("encoding", ["relative", "absolute"])
def test_the_advice_is_heuristics_move_and_only_for_the_mover(preset, options, encoding):
    heuristic = oh.load_agent("heuristic", preset)
    for game in random_positions(preset, options):
        mover, codec = game.current_player, Codec(game.rules, encoding)
        own, other = advice_features(codec, oh.Views.of([game.view(mover), game.view((mover + 1) % 3)]))
        move = oh.Batch.from_games([game], encoding=encoding).from_absolute([heuristic.choose(game.view(mover))])[0]
        assert np.array_equal(own, np.eye(codec.num_actions)[move])
        assert not other.any()


@pytest.mark.parametrize("game", ["oh_hell", "sevens"])
def test_advice_changes_nothing_at_first_and_full_trust_makes_it_heuristic(tiny, game):
    run = train(tiny(game=game, decisions=1))
    learner = learner_for(tiny("later", game=game, init=str(run), advice=True))
    views = views_of_a_match(game, {})
    before, heuristic = oh.load_agent(run, game).predict(views), oh.load_agent("heuristic", game).act(views)
    assert learner.agent(views.rules).predict(views).probabilities == pytest.approx(before.probabilities, abs=1e-5)
    assert not np.array_equal(learner.agent(views.rules).act(views), heuristic)
    learner.network.state_dict()["trust.bias"].fill_(100)
    assert np.array_equal(learner.agent(views.rules).act(views), heuristic)


def test_advice_is_refused_where_there_is_no_heuristic(tiny, monkeypatch):
    monkeypatch.delitem(registry._PLAYERS, "rows")
    with pytest.raises(ValueError, match="advice comes from heuristic, which cannot play sevens"):
        tiny(game="sevens", advice=True)
