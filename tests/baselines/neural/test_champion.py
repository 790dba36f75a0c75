"""The agent that reads its opponents and the standing."""

import pickle

import gymnasium
import numpy as np
import pytest

import ohhell_env as oh
from ohhell_baselines import NeuralAgent, compare
from ohhell_baselines.neural.champion import champion_weights
from positions import move_of, views_of_a_match
from seats import legal_action
from walks import replayed


@pytest.mark.parametrize(
    ("game", "players", "network"),
    [
        ("oh_hell", [4], "champion_oh_hell"),
        ("oh_hell_short", [4], "champion_oh_hell"),
        ("oh_hell", [2, 3, 5, 6, 7], "champion_tricks"),
        ("pocha", range(3, 7), "champion_tricks"),
        ("podrida", range(3, 8), "champion_tricks"),
    ],
)
def test_every_table_of_the_trick_presets_has_its_network(game, players, network):
    for count in players:
        weights = champion_weights(oh.make_rules(game, num_players=count))
        assert (weights.source.endswith(f"{network}.safetensors"), weights.profiles) == (True, True)


@pytest.mark.parametrize(
    ("game", "options"),
    [("sevens", {"num_rounds": 1}), ("wizard", {"hand_sizes": [5]}), ("oh_hell", {"hand_sizes": [6], "hook": False})],
)
def test_elsewhere_it_plays_as_neural_does(game, options):
    views = views_of_a_match(game, options)
    assert np.array_equal(*(oh.load_agent(name, views.rules).act(views) for name in ("champion", "neural")))


def test_it_leads_the_king_of_two_trumps_after_bidding_both():
    bids = ["bid 2", "bid 1", "bid 0", "bid 0"]
    view = oh.make_view("oh_hell", seat=0, dealer=3, hand=["5S", "KS"], turned="2S", moves=bids, hand_sizes=[2] * 19)
    assert (move_of("champion", view), move_of("neural", view)) == ("KS", "5S")


@pytest.mark.parametrize(
    ("game", "round", "behind", "first_bid", "bids"),
    [
        ("oh_hell", 2, 12, 0, {2}),  # 10 + 2 draws level with a leader who misses
        ("oh_hell", 2, 11, 0, {1, 2}),
        ("oh_hell", 2, 13, 0, {0, 1, 2}),  # nothing can win
        ("oh_hell", 1, 12, 0, {0, 1, 2}),  # there is another round
        ("pocha", 2, 25, 0, {1, 2}),  # the leader may lose 10
        ("pocha", 2, 25, 1, {2}),  # and after that bid only 5
    ],
)
def test_in_a_last_round_it_makes_a_bid_that_can_still_win(game, round, behind, first_bid, bids):
    hand, turned = (["2C", "3D"], "2S") if game == "oh_hell" else (["2o", "4c"], "2b")
    standing, moves = {"round": round, "scores": [50 + behind, 50, 0, 0]}, [f"bid {first_bid}"]
    view = oh.make_view(
        game, seat=1, dealer=3, hand=hand, turned=turned, moves=moves, standing=standing, hand_sizes=[2] * 3
    )
    opinion = oh.load_agent("champion", view.rules).opinion(view)
    assert {view.rules.moves[each] for each, chance in opinion.numbers.items() if chance} == {f"bid {b}" for b in bids}
    assert opinion.numbers[opinion.action] > 0


@pytest.mark.parametrize(("behind", "bid"), [(13, "bid 3"), (14, "bid 0"), (16, "bid 6"), (17, "bid 0")])
def test_in_a_last_round_it_bids_far_beyond_its_hand_only_if_no_other_bid_can_win(behind, bid):
    hand, standing = ["2C", "3C", "2D", "3D", "2H", "3H"], {"round": 2, "scores": [50 + behind, 50, 45, 45]}
    view = oh.make_view(
        "oh_hell", seat=1, dealer=3, hand=hand, turned="2S", moves=["bid 3"], standing=standing, hand_sizes=[6] * 3
    )
    assert move_of("champion", view) == bid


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
    [("heuristic", 0.5), ("random", 0), ("variation:bids=random", 0), ("variation:of=random,bids=heuristic", 0)],
)
def test_it_leans_on_neural_only_where_both_bids_and_cards_look_skilled(opponent, share):
    views = after_a_match_with(opponent)
    agents = NeuralAgent(weights=champion_weights(views.rules)), NeuralAgent(), oh.load_agent("champion")
    own, neural, blended = (agent.predict(views).probabilities for agent in agents)
    expected = own ** (1 - share) * neural**share
    as_expected = np.isclose(blended, expected / expected.sum(axis=1, keepdims=True), atol=1e-4).all(axis=1)
    assert as_expected.mean() > 0.9  # random cards look skilled now and then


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
