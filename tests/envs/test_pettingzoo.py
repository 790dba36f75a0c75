"""The PettingZoo environment, against the faults that card environments are known for."""

import copy
import pickle
import random

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test
from pettingzoo.utils.conversions import turn_based_aec_to_parallel
from pettingzoo.utils.wrappers import TerminateIllegalWrapper

import ohhell_env as oh
from setups import both_encodings, every_table
from walks import env_turns, finished


def started(game, seed=0, **options):
    env = oh.env(game, **options)
    env.reset(seed=seed)
    return env


def snapshot(env):
    observation, *rest = env.last()
    return env.agent_selection, [array.tobytes() for array in observation.values()], rest, dict(env.rewards)


def rest_of_episode(env):
    return [snapshot(env) for _ in env_turns(env)]


@every_table
@both_encodings
@pytest.mark.filterwarnings("ignore:Observation (is not|space for each)", "ignore:Action mask numpy array is all zeros")
def test_pettingzoos_own_tests_pass(setup, encoding):
    api_test(oh.env(setup.rules, encoding=encoding), num_cycles=30)
    seed_test(lambda: oh.env(setup.rules, encoding=encoding), num_cycles=10)


@every_table
@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_plays_on_alike_and_leaves_the_original_alone(setup, duplicate):
    env = started(setup.rules)
    expected = rest_of_episode(started(setup.rules))
    moves = len(finished(oh.Game(setup.rules, seed=0)).history)
    for turn, _ in enumerate(env_turns(env)):
        assert snapshot(env) == expected[turn]
        if turn in (1, moves // 3, len(expected) - 1):
            twin, other = duplicate(env), duplicate(env)
            assert snapshot(twin) == expected[turn]
            assert rest_of_episode(twin) == rest_of_episode(other)
            assert twin.game.deals[:2] == finished(oh.Game(setup.rules, seed=0)).deals[:2]
    twin.reset()
    env.reset()
    assert snapshot(twin) == snapshot(env)


@every_table
def test_global_generators_are_neither_read_nor_moved(setup):
    expected = [rest_of_episode(started(setup.rules, seed)) for seed in (1, 2)]
    envs = [started(setup.rules, seed) for seed in (1, 2)]
    for turn, _ in enumerate(zip(*map(env_turns, envs), strict=False)):
        assert [snapshot(env) for env in envs] == [episode[turn] for episode in expected]
        random.seed(turn)
        np.random.seed(turn)
    before = pickle.dumps((random.getstate(), np.random.get_state()))
    rest_of_episode(started(setup.rules, seed=None))
    assert pickle.dumps((random.getstate(), np.random.get_state())) == before


@every_table
def test_a_plain_reset_keeps_the_options_and_deals_the_next_episode(setup):
    def first_deals(seed):
        env, deals = started(setup.rules, seed), []
        for _ in range(3):
            deals.append(str(env.game.deals))
            env.reset()
            assert env.game.rules == setup.rules
        return deals

    assert first_deals(7) == first_deals(7)
    assert len({*first_deals(7), *first_deals(8), *first_deals(None), *first_deals(None)}) == 12


def test_fixed_deals_last_one_episode_and_an_unknown_option_warns():
    deals, env = oh.Game("pocha", seed=5).deals, oh.env("pocha")
    with pytest.warns(UserWarning, match="unknown option 'standings'. Did you mean 'standing'"):
        env.reset(seed=0, options={"deals": deals, "standings": 1})
    assert env.game.deals == deals
    env.reset()
    assert env.game.deals == oh.Game("pocha", seed=0, episode_number=1).deals


@every_table
@both_encodings
def test_returned_arrays_are_the_callers_own(setup, encoding):
    kept, scribbled = started(setup.rules, encoding=encoding), started(setup.rules, encoding=encoding)
    arrays, copies = [], []
    for _ in zip(env_turns(kept), env_turns(scribbled), strict=True):
        for array in scribbled.last()[0].values():
            array.fill(1)
        assert snapshot(scribbled) == snapshot(kept)
        arrays += kept.last()[0].values()
        copies += [array.tobytes() for array in arrays[-2:]]
    assert [array.tobytes() for array in arrays] == copies


@every_table
@both_encodings
def test_every_seat_can_observe_and_only_the_mover_has_a_mask(setup, encoding):
    env = started(setup.rules, encoding=encoding)
    for _ in env_turns(env):
        masks = [env.observe(agent)["action_mask"] for agent in env.possible_agents]
        assert [mask.any() for mask in masks] == [seat == env.game.current_player for seat in range(len(masks))]
    for agent in env.possible_agents:
        assert env.observation_space(agent).contains(env.observe(agent))


@every_table
def test_rewards_and_last_both_add_up_to_the_score_sheet(setup):
    env = started(setup.rules)
    from_last, from_rewards = dict.fromkeys(env.agents, 0), dict.fromkeys(env.agents, 0)
    for agent in env_turns(env):
        from_last[agent] += env.last()[1]
        for each, reward in env.rewards.items():
            from_rewards[each] += reward
    totals = np.sum([line.points for line in env.game.sheet], axis=0).tolist()
    assert list(from_last.values()) == list(from_rewards.values()) == totals == env.game.scores


@every_table
@both_encodings
def test_an_id_is_accepted_exactly_when_it_is_masked_in(setup, encoding):
    env = started(setup.rules, encoding=encoding)
    for turn, _ in enumerate(env_turns(env)):
        if turn not in (0, len(env.agents) - 1, 15, 22):
            continue
        before, mask = snapshot(env), env.last()[0]["action_mask"]
        for action in (-1, len(mask), 2**70, *np.flatnonzero(mask == 0)):
            with pytest.raises(oh.IllegalMoveError):
                env.step(action)
        legal = np.flatnonzero(mask)
        for action in (None, float(legal[0]), str(legal[0]), True):
            with pytest.raises(TypeError):
                env.step(action)
        assert snapshot(env) == before
        for action in legal:
            twin = copy.deepcopy(env)
            twin.step(action)
            assert twin.game.history[-1][1] == env.game.move_name(env.to_absolute(action))


@pytest.mark.parametrize("kind", [int, np.int8, np.uint64, np.array])
def test_an_action_may_be_any_kind_of_integer(kind):
    env = started("oh_hell")
    env.step(kind(env.game.action_id("bid 2")))
    assert env.game.history[-1][1] == "bid 2"


def test_the_state_is_every_seats_observation():
    env = started("pocha", encoding="relative")
    assert env.state_space.contains(env.state())
    assert np.array_equal(env.state().reshape(4, -1), [env.game.observe(seat) for seat in range(4)])


def test_the_parallel_conversion_conserves_reward():
    parallel = turn_based_aec_to_parallel(oh.env("oh_hell", hand_sizes=[2, 1, 3], scoring="pocha"))
    observations, _ = parallel.reset(seed=0)
    totals = np.zeros(4)
    while parallel.agents:
        observations, rewards, *_ = parallel.step({a: seen["action_mask"].argmax() for a, seen in observations.items()})
        totals += [rewards.get(agent, 0) for agent in parallel.possible_agents]
    assert totals.tolist() == parallel.unwrapped.game.scores


@pytest.mark.parametrize(
    "call", [lambda env: env.step(0), lambda env: env.last(), lambda env: env.observe("player_0"), oh.CardEnv.state]
)
def test_nothing_works_before_a_reset(call):
    with pytest.raises(ValueError, match=r"call reset\(\) first"):
        call(oh.env())


def test_after_the_end_the_only_action_is_none_and_then_there_is_none():
    env = started("cinquillo", episode="round")
    for _ in env_turns(env):
        if env.game.is_over:
            with pytest.raises(oh.IllegalMoveError, match="the only action"):
                env.step(0)
    with pytest.raises(ValueError, match="the match is over"):
        env.step(None)


def test_text_shows_the_movers_cards_unless_told_otherwise(capsys):
    game = oh.Game("oh_hell", seed=0)
    assert started("oh_hell", render_mode="ansi").render() == str(game.view(game.current_player))
    assert started("oh_hell", render_mode="ansi", render_seat="all").render() == str(game)
    started("oh_hell", render_mode="human", render_seat=2)
    assert capsys.readouterr().out.strip() == str(game.view(2))


def test_text_tells_how_a_round_ended_and_who_won():
    env = started("oh_hell", render_mode="ansi", hand_sizes=[1, 1])
    texts = [env.render() for _ in env_turns(env)]
    assert texts[8].startswith("Round 1 ended with")
    assert f"Points by seat: {str(env.game.sheet[0].points)[1:-1]}" in texts[8]
    assert f"Won by seat {env.game.winners[0]}" in texts[-1]


@pytest.mark.parametrize("stopped", [slice(None), slice(1, 2)])
@pytest.mark.parametrize("flags", ["truncations", "terminations"])
def test_a_wrapper_may_end_the_match_early_for_any_of_the_seats(flags, stopped):
    env, endings = started("oh_hell"), {}
    for turn, agent in enumerate(env.agent_iter(100)):
        if turn == 6:
            getattr(env, flags).update(dict.fromkeys(env.agents[stopped], True))
        observation, _, terminated, truncated, _ = env.last()
        if terminated or truncated:
            endings[agent] = "terminations" if terminated else "truncations"
        env.step(None if terminated or truncated else observation["action_mask"].argmax())
    assert (env.agents, len(endings), endings["player_1"]) == ([], 4, flags)


def test_a_reward_that_a_wrapper_writes_lasts_one_step():
    env = started("oh_hell")
    env.rewards["player_0"] = 5
    env.step(env.game.legal_actions()[0])
    assert not any(env.rewards.values())


def test_pettingzoos_wrapper_for_illegal_moves_ends_the_match():
    env = TerminateIllegalWrapper(oh.env(), illegal_reward=-1)
    env.reset(seed=0)
    mover, paid = env.agent_selection, {}
    for agent in env.agent_iter():
        _, paid[agent], terminated, truncated, _ = env.last()
        env.step(None if terminated or truncated else 0)
    assert paid == dict.fromkeys(env.possible_agents, 0) | {mover: -1}
