"""The agent that reads its opponents."""

import pickle
import runpy

import gymnasium
import numpy as np
import pytest

import ohhell_env as oh
from ohhell_baselines import NeuralAgent, compare, evaluate
from ohhell_baselines.neural.champion import champion_weights
from pages import ROOT
from positions import views_of_a_match
from seats import legal_action
from walks import replayed


@pytest.mark.parametrize(
    ("game", "tables", "network"),
    [
        ("oh_hell", [{}, {"hand_sizes": [3]}, {"target_score": 50}], "champion_oh_hell"),
        ("oh_hell_short", [{}], "champion_oh_hell"),
        ("oh_hell", [{"num_players": seats} for seats in (2, 3, 5, 8, 10)], "champion_tricks"),
        ("oh_hell", [{"hook": False}, {"scoring": "-off"}, {"num_players": 6, "teams": 3}], "champion_tricks"),
        ("oh_hell", [{"bidding": "secret", "episode": "round"}], "champion_tricks"),
        ("pocha", [{"num_players": seats} for seats in range(3, 9)], "champion_tricks"),
        ("podrida", [{"num_players": seats} for seats in range(3, 11)], "champion_tricks"),
        ("oh_hell", [{"teams": 2}], "champion_teams"),
        ("pocha", [{"teams": 2}], "champion_teams"),
        ("oh_hell", [{"scoring": "2 * off"}, {"scoring": "2 * off", "num_players": 6, "teams": 2}], "champion_tricks"),
        ("oh_hell", [{"scoring": "7 if tricks <= bid else -off", "num_players": 6, "teams": 2}], "champion_tricks"),
        ("oh_hell", [{"scoring": "-tricks"}, {"scoring": "2 * off", "episode": "round"}], "champion_tricks"),
        ("oh_hell", [{"scoring": "7 + bid if tricks <= bid else -off"}], "champion_tricks"),
        (
            "oh_hell",
            [{"bidding": "secret", "teams": 2}, {"bidding": "secret", "scoring": "2 * off"}],
            "champion_tricks",
        ),
        ("wizard", [{"num_players": seats} for seats in range(3, 7)], "champion_wizard"),
        ("wizard", [{"hook": True}, {"bidding": "hidden"}, {"forehead": True}], "champion_wizard"),
        ("wizard", [{"teams": 2}, {"bidding": "secret"}, {"scoring": "per_trick"}], "champion_wizard_rules"),
        ("wizard", [{"scoring": "-off"}, {"scoring": "bid - 5 * tricks"}], "champion_wizard_rules"),
        ("wizard", [{"scoring": "-tricks", "teams": 2}], "champion_wizard_rules"),
        ("wizard", [{"scoring": "exact", "teams": 2, "bidding": "secret"}], "champion_wizard_rules"),
    ],
)
def test_every_table_of_the_trick_games_has_its_network(game, tables, network):
    for options in tables:
        weights = champion_weights(oh.make_rules(game, **options))
        assert weights.source.endswith(f"{network}.safetensors")
        assert {"tells", "profiles"} <= set(weights.extras)


@pytest.mark.parametrize(
    ("game", "options", "other"),
    [
        ("sevens", {"num_rounds": 1}, "neural"),
        ("sevens", {"num_rounds": 1, "opening_card": "9H", "free_pass": True}, "neural"),
        ("sevens", {"num_rounds": 1, "opening_card": "9H"}, "heuristic"),
        ("cinquillo", {"num_rounds": 1, "opening_card": "12o"}, "heuristic"),
        ("wizard", {"hand_sizes": [5], "scoring": "(3 if off == 0 else 0) - 3 * tricks"}, "heuristic"),
        ("wizard", {"hand_sizes": [5], "scoring": "tricks >= bid", "teams": 2, "bidding": "secret"}, "heuristic"),
        (
            "oh_hell",
            {"hand_sizes": [5], "scoring": "2 * tricks - 3 * off", "teams": 2, "bidding": "secret"},
            "heuristic",
        ),
        ("wizard", {"hand_sizes": [5], "teams": 2, "bidding": "secret"}, "heuristic"),
        ("pocha", {"hand_sizes": [1, 5], "scoring": "6 if off else 0", "teams": 2}, "heuristic"),
        ("oh_hell", {"hand_sizes": [5, 2], "scoring": "3 * min(off, 3) + bid"}, "heuristic"),
        ("oh_hell", {"hand_sizes": [5], "num_players": 6, "teams": 2}, "neural"),
        ("oh_hell", {"hand_sizes": [10], "episode": "round"}, "neural"),
        ("pocha", {"hand_sizes": [8], "episode": "round", "num_players": 5}, "neural"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*not trained with")
def test_elsewhere_it_plays_as_the_stronger_agent_does(game, options, other):
    views = views_of_a_match(game, options)
    champion, same = (oh.load_agent(name, views.rules) for name in ("champion", other))
    assert np.array_equal(champion.act(views), same.act(views))
    assert np.array_equal(champion.predict(views).probabilities, same.predict(views).probabilities)
    assert champion.opinion(views[0]) == same.opinion(views[0])


def test_a_result_says_when_it_plays_as_heuristic_which_has_no_temperature():
    rules = oh.make_rules("sevens", opening_card="KH", num_rounds=1)
    assert evaluate("champion", "random", rules, matches=1).networks == {
        "champion": "none, since it plays as heuristic"
    }
    with pytest.raises(ValueError, match="plays as heuristic, which has no temperature"):
        oh.load_agent("champion:temperature=1", rules)


@pytest.mark.parametrize(("game", "count"), [("pocha", 185), ("wizard", 110)])
def test_the_general_networks_trained_on_the_drawn_tables_and_on_none_that_are_kept_out(game, count):
    drawing = runpy.run_path(str(ROOT / "benchmarks" / "house_rules.py"))
    known = champion_weights(oh.make_rules(game, scoring="-off")).trained_on
    assert set(map(drawing["rules_in"], drawing["random_tables"](count, 0, wizard=game == "wizard"))) < set(known)
    assert not any(rules.num_suits < 4 or rules.hook_leader_only or rules.hook_from > 1 for rules in known)


def test_it_gains_on_neural_against_weak_players_once_it_has_met_them():
    result = compare("champion", "neural", against="greedy", matches=60, seed=5)
    assert result.difference_interval[0] > 0.2


def after_a_match_with(opponent):
    """Views of the ninth round's first bid, without their scores."""
    batch = oh.Batch(num_games=100, seed=3, history=True, autoreset=False, hand_sizes=[6] * 10)
    agent = oh.load_agent(opponent, batch.rules, seed=0)
    batch.reset()
    for _ in range(8 * 28):
        batch.step(agent.act(batch.views()))
    views = batch.views()
    oh.core.view.states_of(views)["scores"] = 0
    return views


def test_the_earlier_rounds_alone_change_its_moves():
    met = [after_a_match_with(name) for name in ("random", "heuristic")]
    assert np.array_equal(*(views.observe("match")[0] for views in met))
    assert not np.array_equal(*(oh.load_agent("champion").act(views) for views in met))


@pytest.mark.parametrize(
    ("opponent", "share"),
    [
        ("neural", 1),
        ("heuristic", 0),
        ("greedy", 0),
        ("random", 0),
        ("variation:of=neural,bids=random", 0),
        ("variation:of=random,bids=heuristic", 0),
    ],
)
def test_it_leans_on_neural_only_where_opponents_are_skilled_and_hard_to_predict(opponent, share):
    views = after_a_match_with(opponent)
    agents = NeuralAgent(weights=champion_weights(views.rules)), NeuralAgent(), oh.load_agent("champion")
    own, neural, blended = (agent.predict(views).probabilities for agent in agents)
    expected = own ** (1 - share) * neural**share
    as_expected = np.isclose(blended, expected / expected.sum(axis=1, keepdims=True), atol=1e-4).all(axis=1)
    assert as_expected.mean() > 0.8  # random cards look skilled now and then


@pytest.mark.parametrize("opponent", ["neural", "greedy", "variation:of=neural,random_cards=0.4"])
def test_one_move_has_the_probabilities_of_many_although_it_may_skip_a_network(opponent):
    views, champion = after_a_match_with(opponent), oh.load_agent("champion")
    for view, expected in zip(views, champion.predict(views).probabilities, strict=True):
        opinion = champion.opinion(view)
        assert list(opinion.numbers.values()) == pytest.approx(expected[list(opinion.numbers)], abs=1e-4)
        assert opinion.action == expected.argmax()


@pytest.mark.parametrize("game", ["oh_hell", "wizard"])
@pytest.mark.parametrize(
    ("scoring", "leans"),
    [("2 * off", True), ("2 * tricks - off", True), ("tricks >= bid", False), ("-off ** 2", False)],
)
def test_it_leans_on_heuristic_only_where_a_miss_can_pay(game, scoring, leans):
    views = views_of_a_match(game, {"scoring": scoring, "hand_sizes": [6, 4]})
    agents = NeuralAgent(game, weights=champion_weights(views.rules)), oh.load_agent("heuristic", game)
    own, advised = (agent.predict(views).probabilities for agent in agents)
    is_card = np.arange(own.shape[1]) < (60 if game == "wizard" else 52)
    expected = own * np.exp(leans * advised * np.where(is_card, 2.5, 5))
    found = oh.load_agent("champion", game).predict(views).probabilities
    assert found == pytest.approx(expected / expected.sum(axis=1, keepdims=True), abs=1e-4)


def test_it_is_a_function_of_its_view():
    game, agent, moves = oh.Game(seed=4, hand_sizes=[4, 3, 5]), oh.load_agent("champion"), []
    while not game.is_over:
        seat = game.current_player
        fresh = pickle.loads(pickle.dumps(agent)).opinion(replayed(game, seed=1).view(seat))
        assert agent.opinion(game.view(seat)) == fresh
        moves.append(fresh.action if seat else game.legal_actions()[0])
        game.step(moves[-1])


def test_it_gets_its_history_in_both_environments():
    settings = {"opponents": "champion", "hand_sizes": [5] * 6}
    lone, vector = gymnasium.make("OhHell-v0", **settings), gymnasium.make_vec("OhHell-v0", 1, **settings)
    (seen, _), (all_seen, _), is_over = lone.reset(seed=0), vector.reset(seed=0), False
    while not is_over:
        assert np.array_equal(seen["observation"], all_seen["observation"][0])
        (seen, _, is_over, *_), (all_seen, *_) = lone.step(legal_action(seen)), vector.step(legal_action(all_seen))
