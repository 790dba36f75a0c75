"""`features=`: a user's function of views, whose numbers are appended to an encoding."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ohhell_env.agents.user_functions import UserFunction
from ohhell_env.core.codec import Codec
from ohhell_env.core.layout import Field, Layout
from ohhell_env.core.rules import Rules
from ohhell_env.core.view import Views, states_of
from ohhell_env.engine.game_array import GameArray
from ohhell_env.engine.referee import first_legal
from ohhell_env.kernels.random import streams_of

FeaturesLike: TypeAlias = str | Callable[[Any], ArrayLike] | None

_TRIAL_VIEWS = 24


class Features(UserFunction):
    """It is tried at once, on a few positions under these rules, which fixes its `size`."""

    def __init__(self, function: str | Callable[[Any], ArrayLike], rules: Rules) -> None:
        super().__init__("features", function)
        views = _trial_views(rules)
        self.trial = self.table(views, views, len(views), None, "(views, k)")
        self.size = self.trial.shape[1]

    def __call__(self, views: Views) -> NDArray[np.float32]:
        if not len(views):
            return np.empty((0, self.size), np.float32)
        return self.table(views, views, len(views), self.size, "(views, k), with the same k each time")


def features_for(function: FeaturesLike, rules: Rules) -> Features | None:
    return None if function is None else Features(function, rules)


def with_features(layout: Layout, size: int) -> Layout:
    field = Field("features", (size,), "What your `features` function gives")
    return Layout((*layout.fields, field), layout.num_actions) if size else layout


def layout_of(codec: Codec, features: Features | None) -> Layout:
    return with_features(codec.layout, features.size if features else 0)


def observe(codec: Codec, features: Features | None, views: Views) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
    observations, masks = codec.observe_views(states_of(views))
    return np.hstack([observations, features(views)]) if features else observations, masks


def _trial_views(rules: Rules) -> Views:
    """Matches after 0, 1, 2 and more moves. Weights of version 4 are checked on them, so they never change."""
    games = GameArray.undealt(rules, streams_of(0, np.arange(_TRIAL_VIEWS)), history=True)
    games.start(games.everyone)
    for first in range(1, _TRIAL_VIEWS):
        index = first + np.flatnonzero(~games.states["is_over"][first:])
        games.deal(index[games.play_legal(index, first_legal(games.states, index))])
    return games.views(np.flatnonzero(~games.states["is_over"]))
