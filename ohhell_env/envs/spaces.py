"""The spaces that the PettingZoo and Gymnasium environments share."""

from typing import Any

import numpy as np
from gymnasium import spaces

from ohhell_env.core.codec import Codec


def observation_space(codec: Codec) -> spaces.Dict:
    return spaces.Dict(
        observation=spaces.Box(-1, 1, (codec.size,), np.float32),
        action_mask=spaces.Box(0, 1, (codec.num_actions,), np.int8),
    )


def action_space(codec: Codec) -> "spaces.Discrete[Any]":
    return spaces.Discrete(codec.num_actions)
