"""Stable-Baselines3's checker, vectors and evaluation."""

import gymnasium.utils.env_checker
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from sb3_contrib.common.maskable.utils import get_action_masks
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import DummyVecEnv, SubprocVecEnv, VecMonitor

import ohhell_env as oh
from ohhell_env.sb3 import SeatVecEnv
from seats import IDS, every_preset, legal_action, make, short


@every_preset
@pytest.mark.parametrize("encoding", ["absolute", "relative"])
@pytest.mark.filterwarnings("error::UserWarning")
def test_both_checkers_pass(preset, encoding):
    check_env(gymnasium.make(IDS[preset], encoding=encoding, render_mode="rgb_array"), skip_render_check=False)
    gymnasium.utils.env_checker.check_env(gymnasium.make(IDS[preset], encoding=encoding))


@every_preset
def test_the_vec_env_equals_single_environments_step_for_step(preset):
    envs = SeatVecEnv(preset, 3, opponents="random", reward="margin", **short(preset))
    others = DummyVecEnv([lambda: make(preset, reward="margin")] * 3)
    for seed in (4, None):
        if seed is not None:
            assert envs.seed(seed) == others.seed(seed)
        observation, episodes = envs.reset(), 0
        assert data_equivalence(observation, dict(others.reset()), exact=True)
        assert envs.reset_infos == others.reset_infos
        for _ in range(40):
            assert np.array_equal(get_action_masks(envs), get_action_masks(others))
            step, other = envs.step(legal_action(observation)), others.step(legal_action(observation))
            assert data_equivalence(step, (dict(other[0]), *other[1:]), exact=True)
            observation, episodes = step[0], episodes + step[2].sum()
        assert episodes >= 3


def test_the_vec_env_answers_for_each_game_and_refuses_the_rest():
    envs = SeatVecEnv("pocha", 4, render_mode="rgb_array")
    envs.reset()
    assert envs.render().ndim == 3
    assert envs.get_attr("rules", [0, 2]) == [oh.make_rules("pocha")] * 2
    assert np.array_equal(envs.env_method("action_masks", indices=2), envs.vector.action_masks()[[2]])
    assert not envs.has_attr("nothing")
    with pytest.raises(ValueError, match="unknown method"):
        envs.env_method("reset")
    with pytest.raises(TypeError, match="options are fixed"):
        envs.set_attr("render_mode", None)
    envs.set_options({"deals": []})
    with pytest.raises(ValueError, match="need single environments"):
        envs.reset()


def test_the_maskable_evaluation_reports_the_score():
    envs = VecMonitor(SeatVecEnv("pocha", 4, on_illegal="raise", hand_sizes=[3, 2]), info_keywords=("score",))
    episodes = []

    def keep(variables, _):
        if variables["done"]:
            episodes.append(variables["info"]["episode"])

    evaluate_policy(MaskablePPO("MultiInputPolicy", envs, seed=0), envs, n_eval_episodes=8, callback=keep)
    assert len(episodes) == 8
    assert all(episode["r"] == episode["score"] for episode in episodes)


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_masks_reach_subprocesses_after_the_parent_has_stepped_a_batch(method):
    batch = oh.Batch("oh_hell", 4096, seed=0, num_threads=2)
    batch.step(batch.reset().action_mask.argmax(axis=1))
    envs = make_vec_env(
        "ohhell_env:OhHell-v0",
        2,
        env_kwargs={"episode": "round", "on_illegal": "raise"},
        vec_env_cls=SubprocVecEnv,
        vec_env_kwargs={"start_method": method},
    )
    try:
        model = MaskablePPO("MultiInputPolicy", envs, n_steps=32, batch_size=32, n_epochs=1, seed=0).learn(128)
        assert len(model.ep_info_buffer) > 5
    finally:
        envs.close()


def test_a_time_limit_is_reported_as_in_single_environments():
    envs = SeatVecEnv("pocha", 2, opponents="random", max_episode_steps=4, **short("pocha"))
    others = DummyVecEnv([lambda: make("pocha", max_episode_steps=4)] * 2)
    assert envs.seed(1) == others.seed(1)
    observation, _ = envs.reset(), others.reset()
    for _ in range(8):
        step, other = envs.step(legal_action(observation)), others.step(legal_action(observation))
        assert data_equivalence(step, (dict(other[0]), *other[1:]), exact=True)
        observation = step[0]
    assert step[3][0]["TimeLimit.truncated"]


def test_the_benchmark_times_both_trainers_on_the_same_rounds():
    from ohhell_training.benchmark import ROUNDS, maskable_ppo_iteration, our_iteration

    rules = oh.make_rules(hand_sizes=[2])
    assert maskable_ppo_iteration(rules)() == our_iteration(rules, is_default=False)() == ROUNDS


def test_time_to_strength_stops_at_the_first_budget_that_reaches_maskable_ppo(monkeypatch):
    from ohhell_training import strength

    monkeypatch.setattr(strength, "_MATCHES", 200)
    monkeypatch.setattr(strength, "_FIRST_SHARE", 0.5)
    figures = strength.time_to_strength(oh.make_rules(hand_sizes=[2]), seconds=0.01)
    assert figures["ours"]["margin"] > figures["maskable_ppo"]["margin"] and figures["ours"]["seconds"] > 0
