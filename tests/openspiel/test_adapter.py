import collections
import pickle
import random

import numpy as np
import pyspiel
import pytest
from open_spiel.python import policy, rl_environment
from open_spiel.python.algorithms import cfr, exploitability, external_sampling_mccfr, ismcts, mcts

import ohhell_baselines
import ohhell_env as oh
from ohhell_env.api.dealt import deal_shapes
from ohhell_env.openspiel import AgentPolicy, OpenSpielAgent, load_game
from small_games import Quirky, small

TINY = small(suits=1, ranks=4)


def dealt(state, chance=1.0):
    """Every state at which the deal is complete, with its chance."""
    if not state.is_chance_node():
        yield state, chance
    for action, each in state.chance_outcomes():
        yield from dealt(state.child(action), chance * each)


def random_line(game, seed):
    state, chance = game.new_initial_state(), random.Random(seed)
    while not state.is_terminal():
        yield state
        state = state.child(chance.choice(state.legal_actions()))


@pytest.mark.parametrize(
    "rules", [*map(oh.make_rules, oh.PRESETS), oh.make_rules("cinquillo", num_players=2, free_pass=True)], ids=repr
)
def test_open_spiels_simulation_test(rules):
    pyspiel.random_sim_test(load_game(rules), num_sims=2, serialize=True, verbose=False)


def test_scores_stay_within_their_bounds_and_survive_a_pickle():
    game = pickle.loads(pickle.dumps(load_game(small(3, hand=2, game="pocha", double_suit="o"), points="score")))
    assert (game.min_utility(), game.max_utility()) == (-20, 40)
    pyspiel.random_sim_test(game, num_sims=10, serialize=True, verbose=False)
    *_, state = random_line(game, 0)
    last = state.legal_actions()[0]
    assert pickle.loads(pickle.dumps(state)).child(last).returns() == state.child(last).returns()


@pytest.mark.parametrize(
    ("rules", "points"),
    [
        (small(ranks=2, hand=2, full_deal_trump="dealer_card"), "margin"),
        (small(suits=1, ranks=4, hand=2, must_head=True), "margin"),
        (small(suits=1, hand=[1, 1], scoring="penalty"), "score"),
        (small(3, suits=1, bidding="hidden", forehead=True), "margin"),
    ],
    ids=repr,
)
def test_open_spiel_finds_the_same_gains_against_a_policy_that_is_not_uniform(rules, points):
    game = load_game(rules, points=points)
    table = policy.tabular_policy_from_callable(game, AgentPolicy(game, Quirky()))
    theirs = exploitability.nash_conv(game, table, return_only_nash_conv=False, use_cpp_br=True)
    ours = ohhell_baselines.exploitability(Quirky(), rules, points=points, predict=True)
    assert ours.gains == pytest.approx(theirs.player_improvements.tolist(), abs=1e-5)
    assert len(set(np.round(ours.gains, 3))) > 1


@pytest.mark.parametrize("rules", [small(hand=2), small(hand=3, full_deal_trump="dealer_card")], ids=repr)
def test_every_deal_is_reached_once_and_all_are_equally_likely(rules):
    states, chances = zip(*dealt(load_game(rules).new_initial_state()), strict=True)
    deals = {tuple(state.information_state_string(seat) for seat in range(2)) for state in states}
    assert len(deals) == len(states) == 2 * deal_shapes(rules)[0].num_deals
    assert chances == pytest.approx([1 / len(states)] * len(states))


def test_tensors_tell_apart_what_strings_do():
    game, seen = load_game(small(hand=[2, 1, 2], bidding="hidden")), set()
    for state in (state for seed in range(150) for state in random_line(game, seed)):
        seen |= {(state.information_state_string(n), tuple(state.information_state_tensor(n))) for n in range(2)}
    strings, tensors = zip(*seen, strict=True)
    assert len(set(strings)) == len(set(tensors)) == len(seen)


@pytest.mark.parametrize("rules", [*map(oh.make_rules, oh.PRESETS), oh.make_rules("sevens", num_players=2)], ids=repr)
def test_a_sample_hides_the_rest_and_keeps_what_the_seat_knows(rules):
    line = [state for state in random_line(load_game(rules), 3) if not state.is_chance_node()]
    state, sampler = line[len(line) // 3], pyspiel.UniformProbabilitySampler(0, 0.0, 1.0)
    samples = [state.resample_from_infostate(1, sampler) for _ in range(3)]
    assert {each.information_state_string(1) for each in samples} == {state.information_state_string(1)}
    assert len({each.history_str() for each in samples}) > 1


def test_the_policy_of_their_cfr_is_an_agent_with_the_same_nash_conv():
    game = load_game(TINY)
    for solver in (cfr.CFRPlusSolver(game), pyspiel.CFRSolver(game)):
        for _ in range(5):
            solver.evaluate_and_update_policy()
        average = solver.average_policy()
        ours = ohhell_baselines.exploitability(OpenSpielAgent(average), TINY).nash_conv
        assert ours == pytest.approx(exploitability.nash_conv(game, average), abs=1e-5)
        assert 0 < ours < 2
    assert ohhell_baselines.evaluate(OpenSpielAgent(average, seed=0), "random", TINY, matches=100).margin > 0


def test_an_agent_draws_by_the_policy_in_every_round_of_a_match():
    rules = small(hand=[1, 2])
    agent, game = OpenSpielAgent(policy.UniformRandomPolicy(load_game(rules)), seed=0), oh.Game(rules, seed=0)
    while not game.round:
        game.step(game.legal_moves()[0])
    counts = collections.Counter(agent.choose(game.view(game.current_player)) for _ in range(90))
    assert sorted(counts) == game.legal_actions()
    assert min(counts.values()) > 15
    other = oh.Game(TINY, seed=0)
    with pytest.raises(ValueError, match=r"this policy is for .*ranks_per_suit=3"):
        agent.choose(other.view(other.current_player))


def test_their_mccfr_learns():
    np.random.seed(0)
    solver = external_sampling_mccfr.ExternalSamplingSolver(load_game(TINY))
    for _ in range(100):
        solver.iteration()
    learnt = ohhell_baselines.exploitability(OpenSpielAgent(solver.average_policy()), TINY)
    assert learnt.nash_conv < ohhell_baselines.exploitability("random", TINY).nash_conv / 3


def test_their_ismcts_bids_the_top_trump():
    game, generator = load_game(TINY), np.random.RandomState(0)
    bot = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, generator), 8.0, 30, random_state=generator)
    state = game.new_initial_state()
    for action in (0, 1, *map(TINY.moves.index, ("AC", "QC", "KC"))):
        state.apply_action(action)
    assert state.action_to_string(bot.step(state)) == "bid 1"


def test_their_nfsp_trains():
    nfsp = pytest.importorskip("open_spiel.python.pytorch.nfsp", reason="it needs dm-tree")
    env = rl_environment.Environment(load_game(TINY))
    sizes = env.observation_spec()["info_state"][0], env.action_spec()["num_actions"]
    settings = {"batch_size": 4, "min_buffer_size_to_learn": 4, "learn_every": 4, "replay_buffer_capacity": 100}
    agents = [nfsp.NFSP(seat, *sizes, [8], 100, 0.5, **settings) for seat in range(2)]
    for _ in range(15):
        step = env.reset()
        while not step.last():
            step = env.step([agents[step.observations["current_player"]].step(step).action])
        for agent in agents:
            agent.step(step)
    assert all(np.isfinite(float(loss)) for agent in agents for loss in agent.loss)


def test_mistakes_are_named():
    with pytest.raises(ValueError, match="chance cannot draw 3"):
        load_game(TINY).new_initial_state().apply_action(3)
    with pytest.raises(TypeError, match="has action_probabilities"):
        OpenSpielAgent("uniform")
    with pytest.raises(TypeError, match="must come from"):
        AgentPolicy(pyspiel.load_game("kuhn_poker"), "random")


def test_an_observer_that_the_game_lacks_is_none_and_a_playthrough_is_generated():
    from open_spiel.python.algorithms.generate_playthrough import playthrough

    game = load_game("oh_hell", hand_sizes=[1], num_players=2)
    public = pyspiel.IIGObservationType(perfect_recall=False, private_info=pyspiel.PrivateInfoType.NONE)
    assert game.make_py_observer(public) is None
    assert "IsTerminal() = True" in playthrough(str(game), None, seed=0)
