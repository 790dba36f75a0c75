"""The unit of a network's values. Rewards are divided by it, so that tables with other scorings can share a network."""

import functools

import numpy as np

from ohhell_baselines.neural.familiarity import play_options
from ohhell_baselines.neural.function_note import reward_trial
from ohhell_env import Rules
from ohhell_env.api.rewards import Reward, RewardLike, is_users_own
from ohhell_env.engine.game_array import GameArray
from ohhell_env.kernels.random import streams_of


@functools.lru_cache(maxsize=1024)
def reward_scale(rules: Rules, reward: RewardLike = "margin") -> float:
    """The spread of a round's rewards in random play. Stored values are in this unit, so its draws never change."""
    games = GameArray.undealt(rules.replace(episode="round"), streams_of(0, np.arange(256)))
    games.play_out()
    spread = float(Reward(reward).paid(rules, games.states, games.everyone).astype(np.float32).std())
    if not spread and is_users_own(reward):  # it may pay only later in a match
        spread = float(reward_trial(reward, rules).outputs().std())
    return spread or 1.0


@functools.lru_cache(maxsize=256)
def value_scale(rules: Rules, trained_on: tuple[Rules, ...]) -> float:
    """In a round a network cannot tell one schedule from another, so it keeps the unit of the tables that it knew."""
    alike = [table for table in trained_on if play_options(table) == play_options(rules)]
    return float(np.mean([reward_scale(table) for table in alike or [rules]]))
