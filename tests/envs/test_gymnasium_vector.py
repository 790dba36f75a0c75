"""The native vector environment, held against Gymnasium's own vectors of single environments."""

import copy
import multiprocessing
import pickle
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode

import ohhell_env as oh
from seats import Failing, every_preset, legal_action, make_vec

POOL = {"random": 2, "heuristic": 1}
both_modes = pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])


def same(first, second):
    return data_equivalence(first, second, exact=True)


def singles(preset, num_envs, mode, **options):
    return make_vec(preset, num_envs, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode}, **options)


def play(envs, observation, count):
    steps = []
    for _ in range(count):
        steps.append(envs.step(legal_action(observation)))
        observation = steps[-1][0]
    return steps


def run(envs, count, seed=0):
    start = envs.reset(seed=seed)
    return [start, *play(envs, start[0], count)]


@every_preset
@both_modes
@pytest.mark.parametrize(
    "options",
    [
        {"opponents": POOL, "reward": "margin"},
        {"opponents": ["random", POOL], "num_players": 3, "seat": 2, "encoding": "relative", "episode": "round"},
    ],
)
def test_it_equals_single_environments_step_for_step(preset, mode, options):
    envs, others = make_vec(preset, 4, autoreset_mode=mode, **options), singles(preset, 4, mode, **options)
    assert isinstance(envs, oh.SeatVectorEnv)
    assert envs.metadata["autoreset_mode"] is mode
    assert (envs.observation_space, envs.action_space) == (others.observation_space, others.action_space)
    steps = run(envs, 40, seed=3)
    assert same(steps, run(others, 40, seed=3))
    assert np.any([step[2] for step in steps[1:]], axis=0).all()
    assert envs.seats.tolist() == list(others.get_attr("seat"))
    assert same(envs.action_masks(), np.stack(others.call("action_masks")))
    assert list(envs.views()) == [env.game.view(env.seat) for env in others.envs]
    assert same(run(envs, 2, seed=[9, None, 2**64 - 1, 0]), run(others, 2, seed=[9, None, 2**64 - 1, 0]))


@every_preset
@pytest.mark.parametrize("mode", AutoresetMode)
def test_a_reset_mask_leaves_the_other_games_as_they_were(preset, mode):
    envs, others = make_vec(preset, 4, autoreset_mode=mode), singles(preset, 4, mode)
    generator = np.random.default_rng(0)
    observation = run(envs, 0)[0][0]
    run(others, 0)
    for turn in range(40):
        step = envs.step(legal_action(observation))
        assert same(step, others.step(legal_action(observation)))
        observation, mask = step[0], generator.random(4) < 0.04
        mask |= step[2] & (mode is AutoresetMode.DISABLED)
        if mask.any():
            seed = turn if turn % 2 else None
            start = envs.reset(seed=seed, options={"reset_mask": mask})
            assert same(start, others.reset(seed=seed, options={"reset_mask": mask}))
            assert same(start[0]["observation"][~mask], observation["observation"][~mask])
            observation = start[0]


@every_preset
def test_rewards_add_up_to_the_score_in_every_episode(preset):
    totals, episodes = np.zeros(32), 0
    for _, rewards, ends, _, info in run(make_vec(preset, 32, autoreset_mode="SameStep"), 60)[1:]:
        totals += rewards
        if ends.any():
            assert totals[ends].tolist() == info["final_info"]["score"][ends].tolist()
        totals[ends] = 0
        episodes += ends.sum()
        assert totals.tolist() == info["score"].tolist()
    assert episodes >= 32


def test_the_action_on_a_reset_step_is_ignored():
    envs = make_vec("oh_hell", 3, hand_sizes=[1], on_illegal="raise")
    assert run(envs, 2)[-1][2].all()
    observation, rewards, ends, _, _ = envs.step([-1, 0, 999])
    assert observation["action_mask"].any(axis=1).all()
    assert not rewards.any()
    assert not ends.any()


@pytest.mark.parametrize("preset", ["pocha", "sevens"])
def test_threads_change_nothing(preset):
    one, two = (make_vec(preset, 9000, opponents=POOL, encoding="relative", num_threads=count) for count in (1, 2))
    assert same(run(one, 3), run(two, 3))


@every_preset
@both_modes
def test_returned_arrays_are_the_callers_own(preset, mode):
    expected, envs = run(make_vec(preset, 3, autoreset_mode=mode), 35), make_vec(preset, 3, autoreset_mode=mode)
    step = envs.reset(seed=0)
    for kept in expected:
        assert same(step, kept)
        for array in (*step[0].values(), *step[1:-1], step[-1]["score"], envs.seats, envs.action_masks()):
            array.fill(1)
        assert same(envs.action_masks(), kept[0]["action_mask"].astype(bool))
        step = envs.step(legal_action(kept[0]))


@every_preset
def test_a_copy_plays_on_alike_and_leaves_the_original(preset):
    envs = make_vec(preset, 3, opponents=POOL)
    expected = run(envs, 35)
    observation = run(envs, 2)[-1][0]
    for twin in (copy.deepcopy(envs), pickle.loads(pickle.dumps(envs)), envs):
        assert same(play(twin, observation, 33), expected[3:])


@every_preset
def test_an_agent_can_play_the_learners_seat_in_the_relative_encoding(preset):
    relative = make_vec(preset, 8, encoding="relative", on_illegal="raise")
    absolute, agent = make_vec(preset, 8, on_illegal="raise"), oh.load_agent("random", preset, seed=0)
    relative.reset(seed=0)
    absolute.reset(seed=0)
    for _ in range(35):
        actions = agent.act(relative.views())
        assert same(relative.to_absolute(relative.from_absolute(actions)), actions)
        assert same(relative.step(relative.from_absolute(actions))[1:], absolute.step(actions)[1:])
    assert list(relative.views()) == list(absolute.views())


@pytest.mark.parametrize("preset", ["oh_hell", "cinquillo"])
@pytest.mark.parametrize("encoding", ["absolute", "relative"])
def test_wild_actions_move_all_games_or_none(preset, encoding):
    generator = np.random.default_rng(0)
    envs = make_vec(preset, 4, encoding=encoding, on_illegal="raise", autoreset_mode="SameStep")
    expected = run(envs, 30)
    observation, _ = envs.reset(seed=0)
    for kept in expected[1:]:
        legal, game = legal_action(observation), generator.integers(4)
        masked_out = generator.choice(np.flatnonzero(observation["action_mask"][game] == 0))
        for action in (masked_out, -1, envs.single_action_space.n, 2**63 - 1, -(2**63)):
            with pytest.raises(oh.IllegalMoveError, match=f"game {game}: seat {envs.seats[game]} cannot"):
                envs.step(np.where(np.arange(4) == game, action, legal))
        for actions in (legal[:3], legal[None], legal.astype(float), legal > 0, None, [None] * 4, "abcd"):
            with pytest.raises((ValueError, TypeError), match="actions must"):
                envs.step(actions)
        step = envs.step(legal.astype(np.uint8))
        assert same(step, kept)
        observation = step[0]


@every_preset
@pytest.mark.filterwarnings("ignore:.*The first was played instead")
def test_unmasked_actions_are_replaced_as_in_single_environments(preset):
    envs = make_vec(preset, 3, on_illegal="replace")
    others = singles(preset, 3, AutoresetMode.NEXT_STEP, on_illegal="replace")
    assert same(envs.reset(seed=0), others.reset(seed=0))
    envs.action_space.seed(0)
    for _ in range(30):
        actions = envs.action_space.sample()
        assert same(envs.step(actions), others.step(actions))
    assert envs.illegal_moves == sum(others.get_attr("illegal_moves")) > 0


@both_modes
@pytest.mark.parametrize("fault", Failing.FAULTS)
def test_an_opponent_that_fails_changes_nothing(mode, fault):
    opponent = Failing()
    envs = make_vec("oh_hell", 8, opponents=opponent, autoreset_mode=mode, episode="round")
    expected = run(envs, 12)
    observation, _ = envs.reset(seed=0)
    for kept in expected[1:]:
        for call, argument in ((envs.step, {"actions": legal_action(observation)}), (envs.reset, {"seed": 5})):
            opponent.fail(fault, after=1)
            with pytest.raises((ValueError, TypeError, ZeroDivisionError)):
                call(**argument)
        opponent.mend()
        step = envs.step(legal_action(observation))
        assert same(step, kept)
        observation = step[0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"seed": -1}, "seed must be from 0"),
        ({"seed": 2**64 - 1}, "seed must be from 0"),
        ({"seed": [1, 2]}, "each of the 3 games"),
        ({"seed": [1, 2, "3"]}, "whole number"),
        ({"options": 3}, "must be a mapping"),
        ({"options": {"reset_mask": [1, 0, 1]}}, "must be booleans"),
        ({"options": {"reset_mask": [True]}}, "must have shape"),
        ({"options": {"deals": []}}, "need single environments"),
    ],
)
def test_a_bad_reset_changes_nothing(arguments, message):
    envs = make_vec("oh_hell", 3)
    expected = run(envs, 12)
    observation, _ = envs.reset(seed=0)
    with pytest.raises((ValueError, TypeError), match=message):
        envs.reset(**arguments)
    assert same(play(envs, observation, 12), expected[1:])


@pytest.mark.parametrize(
    "options", [{"num_envs": 0}, {"num_envs": 10**9}, {"num_threads": 0}, {"autoreset_mode": "later"}, {"seat": 9}]
)
def test_bad_keywords_are_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        oh.SeatVectorEnv(opponents="random", **options)


def test_calls_out_of_order_are_refused():
    envs = make_vec("oh_hell", 2, hand_sizes=[1], autoreset_mode=AutoresetMode.DISABLED)
    for call in (lambda: envs.step([0, 0]), envs.action_masks, envs.views, envs.render, lambda: envs.seats):
        with pytest.raises(ValueError, match="call reset"):
            call()
    with pytest.raises(ValueError, match="the first reset must deal every game"):
        envs.reset(options={"reset_mask": np.array([True, False])})
    run(envs, 2)
    with pytest.raises(oh.IllegalMoveError, match="game 0 is over"):
        envs.step([0, 0])


@pytest.mark.parametrize("preset", ["oh_hell", "cinquillo"])
def test_each_game_is_rendered_from_the_learners_seat(preset):
    envs = make_vec(preset, 2, render_mode="ansi", episode="round")
    observation, _ = envs.reset(seed=0)
    for _ in range(16):
        observation, *_ = envs.step(legal_action(observation))
        assert all(str(view) in text for view, text in zip(envs.views(), envs.render(), strict=True))


def test_gymnasiums_episode_statistics_work():
    envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(make_vec("pocha", 4, tie_break="shared"))
    *_, info = run(envs, 9)[-1]
    assert info["episode"]["r"].tolist() == info["score"].tolist()


@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_subprocesses_play_the_same_games_after_the_parent_has_used_threads(method):
    if method not in multiprocessing.get_all_start_methods():
        pytest.skip(f"no {method} on {sys.platform}")
    run(make_vec("pocha", 4096, encoding="relative", num_threads=2), 1)
    expected = run(make_vec("pocha", 2), 12)
    workers = make_vec("pocha", 2, vectorization_mode="async", vector_kwargs={"context": method})
    try:
        assert same(run(workers, 12), expected)
        assert same(np.stack(workers.call("action_masks")), expected[-1][0]["action_mask"].astype(bool))
    finally:
        workers.close(terminate=True)


@both_modes
@pytest.mark.parametrize("limit", [1, 5, 9])
def test_a_time_limit_truncates_as_gymnasiums_own_does(mode, limit):
    envs = make_vec("oh_hell", 3, autoreset_mode=mode, max_episode_steps=limit)
    steps = run(envs, 25)
    assert same(steps, run(singles("oh_hell", 3, mode, max_episode_steps=limit), 25))
    assert steps[limit][3].all()
