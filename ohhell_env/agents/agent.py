"""What an agent is, and how users' functions and classes become agents."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ohhell_env.core.codec import Codec
from ohhell_env.core.family import checked_encoding
from ohhell_env.core.rules import action_id
from ohhell_env.core.state import FIRST, NONE
from ohhell_env.core.view import View, Views, alone, states_of
from ohhell_env.engine.referee import IllegalMoveError, describe_illegal
from ohhell_env.kernels.compile import Index
from ohhell_env.plumbing.checks import integer, integer_array, shown, whole_number


class Opinion(NamedTuple):
    """What an agent thinks of a position."""

    action: int  # the absolute id that it would play
    measure: str  # "probability", or "value": the margin that it expects in this round
    numbers: dict[int, float]  # for each legal action


class Agent(ABC):
    """Chooses moves from views. Subclass it and write `choose`; write `act` too if batches can be faster."""

    _is_thread_safe = False  # whether `_act_with_keys` depends on its arguments alone

    @abstractmethod
    def choose(self, view: View) -> int:
        """The absolute id of a legal move."""

    def act(self, views: Views) -> NDArray[np.int64]:
        """An absolute id for each view; 0 where there is no move to make."""
        actions = [action_of(view, self.choose(view)) if view.legal_actions else 0 for view in checked_views(views)]
        return np.array(actions, np.int64)

    def opinion(self, view: View) -> Opinion:
        action = action_of(view, self.choose(view))
        return Opinion(action, "probability", {each: float(each == action) for each in view.legal_actions})

    def _act_with_keys(self, views: Views, keys: Index) -> Index:
        """`act`, checked, with a random key for each view, so that a game does not depend on its batch."""
        return integer_array("the actions that an agent returns", self.act(views), len(views))


def act_with_keys(agent: Agent, views: Views, keys: Index) -> Index:
    return agent._act_with_keys(views, keys)


def is_thread_safe(agent: Agent) -> bool:
    return agent._is_thread_safe


def action_of(view: View, choice: object) -> int:
    """An agent's choice, a name or an id, as an id."""
    if isinstance(choice, str):
        return action_id(view.rules, choice)
    return whole_number("the action that an agent returns", choice, 0, len(view.rules.moves) - 1)


def checked_view(view: object) -> View:
    """A view whose seat has a move to make."""
    if not isinstance(view, View):
        raise TypeError(f"an agent chooses from game.view(seat), not from {shown(view)}")
    if not states_of(view)["legal"][0]:
        raise ValueError(f"seat {view.seat} has no move to make")
    return view


def checked_views(views: object) -> Views:
    if not isinstance(views, Views):
        raise TypeError(f"an agent acts on batch.views(), not on {shown(views)}")
    return views


class UserAgent(Agent):
    """A function of a view, or an object with `choose` or `act`."""

    def __init__(self, player: Any) -> None:
        self._player = player

    def choose(self, view: View) -> int:
        choose = getattr(self._player, "choose", self._player)
        if callable(choose):
            return action_of(view, choose(checked_view(view)))
        return int(self.act(alone(checked_view(view)))[0])

    def act(self, views: Views) -> NDArray[np.int64]:
        if hasattr(self._player, "act"):
            actions = self._player.act(checked_views(views))
            return integer_array("the actions that an agent returns", actions, len(views))
        return super().act(views)


class PolicyAgent(Agent):
    """An agent from a function of (observation, mask) that returns an action id in the same encoding.

    With `batched`, the function takes and returns arrays with a row for each game.
    """

    def __init__(self, policy: Callable[[Any, Any], Any], encoding: str = "absolute", *, batched: bool = False) -> None:
        if not callable(policy):
            raise TypeError(f"the policy must be a function of (observation, mask), not {shown(policy)}")
        self._policy, self._batched = policy, batched
        self._encoding = checked_encoding(encoding)

    def choose(self, view: View) -> int:
        return int(self.act(alone(checked_view(view)))[0])

    def act(self, views: Views) -> NDArray[np.int64]:
        codec, states = Codec(checked_views(views).rules, self._encoding), states_of(views)
        index = np.flatnonzero(states["legal"])
        actions = np.zeros(len(views), np.int64)
        if not len(index):
            return actions
        observations, masks = codec.observe(states, index)
        if self._batched:
            chosen = self._policy(observations, masks)
        else:
            chosen = [
                integer("a policy's action", self._policy(*pair)) for pair in zip(observations, masks, strict=True)
            ]
        chosen = integer_array("a policy's actions", chosen, len(index))
        actions[index] = codec.decode(states, index, chosen)[0]
        for row in np.flatnonzero(actions[index] == NONE):
            raise IllegalMoveError(describe_illegal(codec, states[index[row] + FIRST], int(chosen[row]), NONE))
        return actions
