"""What the PettingZoo and the Gymnasium environments share: their keywords, and a single game's episodes."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ohhell_env.api.game import Game, match_of
from ohhell_env.core.codec import Codec
from ohhell_env.core.layout import Layout
from ohhell_env.core.outcome import REWARDS, rewards_of
from ohhell_env.core.rules import Rules, struct_of
from ohhell_env.engine.game_array import NOT_DEALT
from ohhell_env.engine.match import LARGEST_ID, Match
from ohhell_env.engine.referee import Referee
from ohhell_env.kernels.compile import Array, Index
from ohhell_env.plumbing.checks import one_of, seed_or_fresh, shown, unknown, whole_number
from ohhell_env.render.modes import checked_render_mode, checked_render_seat


def observation_space(codec: Codec) -> spaces.Dict:
    return spaces.Dict(
        observation=spaces.Box(-1, 1, (codec.size,), np.float32),
        action_mask=spaces.Box(0, 1, (codec.num_actions,), np.int8),
    )


def action_space(codec: Codec) -> "spaces.Discrete[Any]":
    return spaces.Discrete(codec.num_actions)


def reset_options(options: object, *known: str) -> Mapping[str, Any]:
    """An unknown option only warns, since wrappers and test suites pass their own. PettingZoo's passes "options"."""
    if options is not None and not isinstance(options, Mapping):
        raise TypeError(f"options must be a mapping, not {shown(options)}")
    for name in options or ():
        if name not in ("deals", "standing", "options", *known):
            warnings.warn(f"reset ignores the {unknown('option', name, ('deals', 'standing', *known))}", stacklevel=4)
    return options or {}


class Environment:
    def __init__(
        self, rules: Rules, reward: str, encoding: str, on_illegal: str, render_mode: str | None, render_seat: int | str
    ) -> None:
        self._codec = Codec(rules, encoding)
        self._reward = REWARDS.index(one_of("reward", reward, REWARDS))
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
        return self._codec.layout

    @property
    def illegal_moves(self) -> int:
        """How many moves `on_illegal="replace"` has replaced, over all episodes."""
        return self._referee.replaced

    def _paid(self, states: Array, index: Index) -> NDArray[np.float64]:
        """Each seat's reward, in games whose round has ended."""
        paid = np.empty((len(index), self.rules.num_players))
        rewards_of(struct_of(self.rules), states, index, self._reward, paid)
        return paid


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
            raise ValueError(NOT_DEALT)
        return self._game

    def from_absolute(self, action: int) -> int:
        """Turns an absolute `action`, such as an agent gives, into this environment's id for the present position."""
        return self._converted(action, to_absolute=False)

    def to_absolute(self, action: int) -> int:
        """Turns an `action` in this environment's encoding into its absolute id for the present position."""
        return self._converted(action, to_absolute=True)

    def _converted(self, action: int, *, to_absolute: bool) -> int:
        actions = [whole_number("the action id", action, 0, LARGEST_ID)]
        return int(self._codec.convert(match_of(self.game).states, actions, to_absolute=to_absolute)[0])

    def _next_episode(self, seed: int | None, options: object) -> tuple[Game, int, int]:
        """A new game with its seed and episode, for `reset` to keep once nothing more can fail."""
        episode = self._episode + 1 if seed is None else 0
        seed = seed_or_fresh(self._seed if seed is None else seed)
        given = reset_options(options)
        game = Game(
            self.rules, seed=seed, episode_number=episode, deals=given.get("deals"), standing=given.get("standing")
        )
        match_of(game).referee = self._referee
        return game, seed, episode
