"""A network follows the table that it sits at, and refuses a scoring that it would misread."""

import io
import sys
import warnings
from dataclasses import replace

import numpy as np
import pytest

import ohhell_env as oh
from ohhell_baselines import NeuralAgent, evaluate
from ohhell_baselines.neural.choices import shipped_weights
from ohhell_cli import main
from positions import views_of_a_match

MISS_TO_WIN = oh.make_rules(scoring="10 if off else 0", hand_sizes=[3, 2])


@pytest.mark.parametrize("name", ["neural", "champion", "variation:of=neural"])
@pytest.mark.parametrize(("loaded_for", "plays"), [({}, {"game": "pocha"}), ({"hook": False}, {})])
def test_an_agent_loaded_for_another_table_plays_as_its_plain_name_does(name, loaded_for, plays):
    agent, settings = oh.load_agent(name, oh.make_rules(**loaded_for)), {"matches": 8, "hand_sizes": [4, 5, 3], **plays}
    assert evaluate(agent, **settings) == evaluate(name, **settings)


def test_a_run_warns_of_each_table_that_it_comes_to(sample_weights):
    with pytest.warns(UserWarning, match="not trained with hook=False"):
        oh.load_agent(sample_weights).act(views_of_a_match("oh_hell", {"hook": False, "hand_sizes": [2]}))


def test_a_network_refuses_a_scoring_that_pays_for_missing_wherever_it_meets_it(sample_weights):
    views = views_of_a_match(MISS_TO_WIN, {})
    for name in ("neural", "variation:of=neural", sample_weights):
        with pytest.raises(ValueError, match=r"missing a bid can pay as much.*Use search"):
            oh.load_agent(name, MISS_TO_WIN)
        for ask in (oh.load_agent(name).act, oh.load_agent(name).predict):
            with pytest.raises(ValueError, match="missing a bid can pay as much"):
                ask(views)
    with pytest.raises(ValueError, match="missing a bid can pay as much"):
        oh.load_agent("neural", oh.make_rules("wizard", scoring=oh.Scoring(made=0, missed=1)))


def test_a_network_plays_such_a_scoring_if_it_was_trained_on_it():
    weights = replace(shipped_weights(MISS_TO_WIN), trained_on=(MISS_TO_WIN.replace(hand_sizes=[1]),))
    with pytest.warns(UserWarning, match="not trained with scoring"):  # one card cannot show all of a formula
        NeuralAgent(MISS_TO_WIN.replace(scoring="exact"), weights=weights)
    assert evaluate(NeuralAgent(MISS_TO_WIN, weights=weights), "random", MISS_TO_WIN, matches=1).matches == 1
    oh.load_agent("neural", oh.make_rules(scoring="per_trick", hand_sizes=[12]))  # 12 tricks pay more than a made 0


def test_there_champion_plays_with_its_general_network_and_beats_heuristic():
    result = evaluate("champion", "heuristic", scoring="2 * off", matches=12)
    assert result.networks == {"champion": "champion_tricks"}
    assert result.margin_interval[0] > 0


def test_there_the_terminal_seats_search(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.StringIO("hint\n"))
    assert main(["play", "--rule", "scoring=10 if off else 0", "--rule", "hand_sizes=2"]) == 0
    assert "against search (seat 1)" in capsys.readouterr().out


def test_a_run_may_start_from_neural_there_and_then_plays_it(tmp_path):
    flags = ["--init=neural", "--rule=scoring=10 if off else 0", "--rule=hand_sizes=2", "--num-rounds=32"]
    assert main(["train", *flags, "--decisions=200", "--eval-matches=0", f"--out={tmp_path / 'run'}"]) == 0
    assert evaluate(tmp_path / "run", "random", MISS_TO_WIN, matches=1).matches == 1


@pytest.mark.parametrize(
    "scoring", ["10 + bid if tricks <= bid else 0", "bid if off == 0 else 0", "5 if off != 1 else 0"]
)
def test_neural_refuses_a_miss_that_pays_as_much_and_champion_plays_on(scoring):
    with pytest.raises(ValueError, match="missing a bid can pay as much"):
        oh.load_agent("neural", oh.make_rules(scoring=scoring))
    for table in ({}, {"num_players": 6, "teams": 2}):
        with warnings.catch_warnings(action="ignore"):
            assert evaluate("champion", scoring=scoring, hand_sizes=[3], matches=1, **table).networks


def test_a_loaded_network_refuses_the_views_of_a_table_where_it_does_not_play():
    from ohhell_training import load_network

    pocha = views_of_a_match("pocha", {"hand_sizes": [2]})
    with pytest.raises(ValueError, match="plays with its network tricks, and this one is oh_hell"):
        load_network("neural").inputs(pocha)
    with pytest.raises(ValueError, match="missing a bid can pay as much"):
        load_network("neural", "pocha").inputs(views_of_a_match(MISS_TO_WIN, {}))
    assert len(load_network("neural", "podrida").inputs(pocha)[0]) == len(pocha)


def test_champion_is_never_left_without_the_earlier_rounds():
    def rewards_with(history):
        batch = oh.Batch(num_games=40, seed=0, hand_sizes=[3, 3, 3], autoreset=False, history=history)
        batch.seat("greedy", 0, "champion")
        batch.reset()
        return batch.advance().rewards.tolist()

    assert rewards_with(False) == rewards_with(True)
    batch = oh.Batch(num_games=2, history=False)
    batch.reset()
    with pytest.raises(ValueError, match="needs history=True"):
        oh.load_agent("champion").act(batch.views())


def test_a_network_gives_no_value_for_a_seat_that_is_not_to_move():
    game = oh.Game(seed=0)
    values = oh.load_agent("neural").predict(oh.Views.of([game.view(seat) for seat in range(4)])).values
    assert np.flatnonzero(np.isfinite(values)).tolist() == [game.current_player]
