"""What the tests of the single-seat environments share."""

import gymnasium
import numpy as np
import pytest

import ohhell_env as oh

IDS = {
    "oh_hell": "OhHell-v0",
    "oh_hell_short": "OhHellShort-v0",
    "pocha": "Pocha-v0",
    "podrida": "Podrida-v0",
    "cinquillo": "Cinquillo-v0",
    "sevens": "Sevens-v0",
    "fan_tan": "FanTan-v0",
    "wizard": "Wizard-v0",
}
every_preset = pytest.mark.parametrize("preset", IDS)


def short(preset):
    """Options for a match of a few rounds."""
    return {"hand_sizes": [3, 1, 2]} if isinstance(oh.make_rules(preset), oh.TrickRules) else {"num_rounds": 2}


def make(preset, **options):
    return gymnasium.make(IDS[preset], **{"opponents": "random", **short(preset), **options})


def make_vec(preset, num_envs, **options):
    return gymnasium.make_vec(IDS[preset], num_envs, **{"opponents": "random", **short(preset), **options})


def legal_action(observation):
    """A legal action for one observation, or for each of many, that varies with the observation alone."""
    mask = observation["action_mask"]
    place = np.count_nonzero(observation["observation"], axis=-1) % np.maximum(mask.sum(axis=-1), 1)
    return (mask.cumsum(axis=-1) > place[..., None]).argmax(axis=-1)


def play_episode(env, seed=None, *, start=None):
    """(observation, reward, terminated, info) from a reset, or from the observation `start`, to the end."""
    observation, info = env.reset(seed=seed) if start is None else (start, None)
    steps = [(observation, 0.0, False, info)]
    while not steps[-1][2]:
        observation, reward, terminated, truncated, info = env.step(legal_action(observation))
        assert truncated is False
        steps.append((observation, reward, terminated, info))
    return steps


class Failing:
    """An opponent that plays its first legal move until it is told to fail."""

    FAULTS = {  # noqa: RUF012
        "raises": lambda views: 1 / 0,
        "illegal": lambda views: views.observe()[1].argmin(axis=1),
        "negative": lambda views: [-1] * len(views),
        "huge": lambda views: np.full(len(views), 2**64 - 9, np.uint64),
        "fractions": lambda views: np.zeros(len(views)),
        "too_many": lambda views: [0] * (len(views) + 1),
        "nothing": lambda views: None,
    }

    def __init__(self):
        self.failures = 0
        self.mend()

    def fail(self, fault, after=0):
        self._fault, self._calls_left = fault, after

    def mend(self):
        self.fail(None)

    def act(self, views):
        self._calls_left -= 1
        if self._fault and self._calls_left < 0:
            self.failures += 1
            return self.FAULTS[self._fault](views)
        return views.observe()[1].argmax(axis=1)
