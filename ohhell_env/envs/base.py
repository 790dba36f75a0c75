"""What the PettingZoo and the Gymnasium environments share: their keywords, and a single game's episodes."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ohhell_env.agents.features import FeaturesLike, features_for, layout_of
from ohhell_env.api.game import Game, match_of
from ohhell_env.api.rewards import Reward, RewardLike
from ohhell_env.core.codec import Codec
from ohhell_env.core.layout import Layout
from ohhell_env.core.rules import Rules
from ohhell_env.core.view import alone
from ohhell_env.engine.game_array import NOT_DEALT
from ohhell_env.engine.match import LARGEST_ID, Match
from ohhell_env.engine.referee import Referee
from ohhell_env.plumbing.checks import seed_or_fresh, shown, unknown, whole_number
from ohhell_env.plumbing.refusals import BadTypeError, BadValueError
from ohhell_env.render.modes import checked_render_mode, checked_render_seat


def observation_space(layout: Layout) -> spaces.Dict:
    """A user's features may be of any size."""
    limits = np.ones(layout.size, np.float32)
    if (features := layout.split(limits).get("features")) is not None:
        features[:] = np.inf
    return spaces.Dict(
        observation=spaces.Box(-limits, limits, dtype=np.float32),
        action_mask=spaces.Box(0, 1, (layout.num_actions,), np.int8),
    )


def action_space(layout: Layout) -> "spaces.Discrete[Any]":
    return spaces.Discrete(layout.num_actions)


def reset_options(options: object, *known: str) -> Mapping[str, Any]:
    """An unknown option only warns, since wrappers and test suites pass their own. PettingZoo's passes "options"."""
    if options is not None and not isinstance(options, Mapping):
        raise BadTypeError(f"options must be a mapping, not {shown(options)}")
    for name in options or ():
        if name not in ("deals", "standing", "options", *known):
            warnings.warn(f"reset ignores the {unknown('option', name, ('deals', 'standing', *known))}", stacklevel=4)
    return options or {}


class Environment:
    def __init__(
        self,
        rules: Rules,
        reward: RewardLike,
        features: FeaturesLike,
        encoding: str,
        on_illegal: str,
        render_mode: str | None,
        render_seat: int | str,
    ) -> None:
        self._codec = Codec(rules, encoding)
        self._reward = Reward(reward)
        self._features = features_for(features, rules)
        self._referee = Referee(on_illegal)
        self._render_seat = checked_render_seat(rules, render_seat)
        self.render_mode = checked_render_mode(render_mode)

    @property
    def rules(self) -> Rules:
        """The preset and its options."""
        return self._codec.rules

    @property
    def layout(self) -> Layout:
        """The fields of an observation, and the number of actions."""
        return layout_of(self._codec, self._features)

    @property
    def illegal_moves(self) -> int:
        """How many moves `on_illegal="replace"` has replaced, over all episodes."""
        return self._referee.replaced


class OneGame(Environment):
    _game: Game | None = None
    _match: Match  # the game's, once there is one
    _seed: int | None = None
    _episode = -1

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_match": None}

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        """A copy of a game gets a referee of its own, but this one's counts over all episodes."""
        vars(self).update(attributes)
        if self._game is not None:
            self._match = match_of(self._game)
            self._match.referee = self._referee

    @property
    def game(self) -> Game:
        """The game being played. Read it freely, but move through `step`."""
        if self._game is None:
            raise BadValueError(NOT_DEALT)
        return self._game

    def from_absolute(self, action: Any) -> Any:
        """Turns an absolute `action`, or an array of them, into this environment's ids for the present position."""
        return self._converted(action, to_absolute=False)

    def to_absolute(self, action: Any) -> Any:
        """Turns an `action` in this environment's encoding, or an array of them, into absolute ids."""
        return self._converted(action, to_absolute=True)

    def _converted(self, action: Any, *, to_absolute: bool) -> Any:
        is_many = isinstance(action, list | tuple | range) or getattr(action, "ndim", 0) > 0
        actions = [action if is_many else whole_number("the action id", action, 0, LARGEST_ID)]
        converted = self._codec.convert(match_of(self.game).states, actions, to_absolute=to_absolute)[0]
        return converted if is_many else int(converted)

    def _observation(self, match: Match, seat: int) -> dict[str, NDArray[Any]]:
        observation, mask = self._codec.observe_one(match.states, seat)
        if self._features:
            observation = np.append(observation, self._features(alone(match.view(seat))))
        return {"observation": observation, "action_mask": mask}

    def _begin(self, game: Game, seed: int, episode: int) -> None:
        self._game, self._match, self._seed, self._episode = game, match_of(game), seed, episode

    def _next_episode(self, seed: int | None, options: object) -> tuple[Game, int, int]:
        """A new game with its seed and episode, for `reset` to `_begin` once nothing more can fail."""
        episode = self._episode + 1 if seed is None else 0
        seed = seed_or_fresh(self._seed if seed is None else seed)
        given = reset_options(options)
        game = Game(
            self.rules, seed=seed, episode_number=episode, deals=given.get("deals"), standing=given.get("standing")
        )
        match_of(game).referee = self._referee
        return game, seed, episode
