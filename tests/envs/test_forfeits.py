"""By default an illegal move ends the episode, and giving up never pays."""

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv

import ohhell_env as oh
from seats import every_preset, short


def test_no_move_is_made_in_the_learners_place():
    env = gymnasium.make("ohhell_env:OhHell-v0").unwrapped
    for seed in range(2):
        env.reset(seed=seed)
        history = env.game.history
        assert env.step(0)[1:] == (-1, True, False, {"score": 0, "illegal_move": True})
        assert env.game.history == history
    assert env.illegal_moves == 2
    with pytest.raises(oh.IllegalMoveError, match="call reset"):
        env.step(env.action_masks().argmax())
    env.reset()
    with pytest.raises(oh.IllegalMoveError, match="action ids run from"):
        env.step(1000)


@every_preset
@pytest.mark.parametrize("reward", ["score", "margin", "win"])
def test_giving_up_is_worse_than_any_way_of_playing_on(preset, reward):
    env, chance = oh.SeatEnv(preset, reward=reward, **short(preset)), np.random.default_rng(0)
    for seed in range(3):
        observation, _ = env.reset(seed=seed)
        actions, rewards, is_over = [], [], False
        while not is_over:
            actions.append(chance.choice(observation["action_mask"].nonzero()[0]))
            observation, paid, is_over, *_ = env.step(actions[-1])
            rewards.append(paid)
        for stop in (0, len(actions) // 2, len(actions) - 1):
            env.reset(seed=seed)
            for action in actions[:stop]:
                env.step(action)
            assert env.step(env.action_masks().argmin())[1] < min(0, *np.cumsum(rewards[stop:]))


def test_the_price_covers_every_round_to_come():
    env = oh.SeatEnv("pocha", hand_sizes=[2, 2, 2])  # a miss by two costs 10, and 20 more rounds may break a tie
    env.reset(seed=0)
    assert env.step(0)[1] == -10 * 23 - 1


@pytest.mark.parametrize("size", [None, 2])
def test_under_a_users_reward_it_is_an_error(size):
    settings = {"reward": lambda results: results["points"] - 100}
    env = oh.SeatVectorEnv("oh_hell", size, **settings) if size else oh.SeatEnv(**settings)
    env.reset(seed=0)
    with pytest.raises(oh.IllegalMoveError, match="we know no price for giving up"):
        env.step([0] * size if size else 0)


@every_preset
@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_a_vector_forfeits_as_single_environments_do(preset, mode):
    envs = oh.SeatVectorEnv(preset, 3, autoreset_mode=mode, reward="margin")
    singles = SyncVectorEnv([lambda: oh.SeatEnv(preset, reward="margin")] * 3, autoreset_mode=mode)
    chance = np.random.default_rng(0)
    observation, _ = envs.reset(seed=0)
    singles.reset(seed=0)
    for _ in range(40):
        masks = observation["action_mask"]
        actions = np.where(chance.random(3) < 0.2, masks.argmin(axis=1), masks.argmax(axis=1))
        observation, *_ = step = envs.step(actions)
        assert data_equivalence(step, singles.step(actions), exact=True)
    assert envs.illegal_moves == sum(singles.get_attr("illegal_moves")) > 0
