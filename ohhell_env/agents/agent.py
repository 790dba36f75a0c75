"""What an agent is, and the checks on what one is given and answers."""

from abc import ABC, abstractmethod
from collections.abc import Container
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ohhell_env.core.codec import Codec
from ohhell_env.core.errors import NoMoveError
from ohhell_env.core.rules import action_id
from ohhell_env.core.state import NONE
from ohhell_env.core.view import View, Views, alone, states_of
from ohhell_env.engine.referee import Referee
from ohhell_env.kernels.compile import Array, Index
from ohhell_env.plumbing.checks import integer_array, shown, whole_number
from ohhell_env.plumbing.refusals import BadTypeError, BadValueError

_NAME, _TYPED = "_ohhell_name", "_ohhell_typed"  # no attributes of a user's subclass


class Opinion(NamedTuple):
    """What an agent thinks of one position, as `Agent.opinion` returns it.

    Attributes:
        action: The absolute id of the move that it would play.
        measure: What the numbers are: "probability", or "value" for the margin that it expects in this round.
        numbers: A number for each legal action.
    """

    action: int
    measure: str
    numbers: dict[int, float]


class Prediction(NamedTuple):
    """What an agent makes of many positions, as `Agent.predict` returns it.

    Attributes:
        probabilities: (views, absolute actions). A row is all 0 where there is no move to make.
        values: (views,), the margin that it expects in this round, or None if it has no idea. It is NaN where there
            is no move to make.
    """

    probabilities: NDArray[np.float32]
    values: NDArray[np.float32] | None


class Agent(ABC):
    """Chooses moves from views. Subclass it and write `choose`; write `act` too if batches can be faster."""

    @abstractmethod
    def choose(self, view: View) -> int:
        """Returns the absolute id of a legal move for the seat whose `view` this is."""

    def act(self, views: Views) -> NDArray[np.int64]:
        """Returns an absolute id for each of the `views`, with 0 where there is no move to make."""
        actions = [action_of(view, self.choose(view)) if view.legal_actions else 0 for view in checked_views(views)]
        return np.array(actions, np.int64)

    def opinion(self, view: View) -> Opinion:
        """Returns its move in this `view` and a number for each legal one, for hints. By default it is certain."""
        return certain_opinion(view, action_of(view, self.choose(view)))

    def predict(self, views: Views) -> Prediction:
        """Returns its probabilities in all the `views`.

        By default they are those of its `opinion` if it has its own, and otherwise it is certain of its move.
        """
        if type(self).opinion is Agent.opinion:
            return certain_of(views, self.act(views))
        return prediction_from_opinions(self, views)

    def forget(self, ids: NDArray[np.int64]) -> None:  # noqa: B027
        """Is called with the `ids` of its views in matches that have ended, so that it can drop what it remembers."""


class BatchAgent(Agent):
    """The base of our agents that answer many views at once. Its `choose` never calls `act`, so `act` may call it."""

    def choose(self, view: View) -> int:
        """Returns the absolute id of the move that the agent makes in `view`, whose seat must be the one to move."""
        return int(self._own_moves(alone(checked_view(view)))[0])

    def act(self, views: Views) -> NDArray[np.int64]:
        """Returns the absolute id of a move for each of `views`, or 0 where the seat has no move to make."""
        chooser = next(members for members in _members_of(self) if "choose" in members)
        if "act" not in chooser:  # a subclass has written `choose` alone
            return super().act(views)
        return self._own_moves(checked_views(views))

    @abstractmethod
    def _own_moves(self, views: Views) -> Index: ...


def _members_of(player: object) -> tuple[Container[str], ...]:
    return getattr(player, "__dict__", ()), *map(vars, type(player).__mro__)


def nearest_method(player: object, *names: str) -> str:
    """The method that was written nearest to the object: on it, or in the fewest steps up from its class.

    In a tie it is the one that is named first.
    """
    for members in _members_of(player):
        for name in names:
            if name in members:
                return name
    return next((name for name in names if hasattr(player, name)), names[-1])


def name_of(player: object) -> str:
    """What errors and results call an agent or a function. Two may have the same name."""
    if isinstance(player, Agent):
        return str(vars(player).get(_NAME, type(player).__name__))
    return str(getattr(player, "__name__", type(player).__name__))


def give_name(agent: Agent, name: object, *, is_typed: bool = False) -> None:
    """`name` is text, or else the function that the agent stands for. One that the user typed says all about it."""
    vars(agent).update({_NAME: name if isinstance(name, str) else name_of(name), _TYPED: is_typed})


def typed_name_of(agent: Agent) -> str | None:
    return name_of(agent) if vars(agent).get(_TYPED) else None


def action_of(view: View | Views, choice: object) -> int:
    """An agent's choice, a name or an id, as an id."""
    try:
        if isinstance(choice, str):
            return action_id(view.rules, choice)
        return whole_number("the action that an agent returns", choice, 0, len(view.rules.moves) - 1)
    except (ValueError, TypeError) as error:
        raise NoMoveError(str(error)) from None


class UnnamedMoveError(NoMoveError):
    """Some answers in a batch name no move. `actions` has NONE for those, for a table that replaces illegal moves."""

    actions: Index


def actions_of(views: Views, choices: Any) -> Index:
    """What `act` returned, as ids. A list may hold anything that `choose` may return."""
    if not isinstance(choices, list) or len(choices) != len(views) or all(type(each) is int for each in choices):
        return integer_array("the actions that an agent returns", choices, len(views))
    actions, errors = np.full(len(views), NONE), []
    for row, choice in enumerate(choices):
        try:
            actions[row] = action_of(views, choice)
        except NoMoveError as error:
            errors.append(UnnamedMoveError(str(error)))
    if errors:
        errors[0].actions = actions
        raise errors[0]
    return actions


def checked_view(view: object) -> View:
    """A view whose seat has a move to make."""
    if not isinstance(view, View):
        raise BadTypeError(f"an agent chooses from game.view(seat), not from {shown(view)}")
    if not states_of(view)["legal"][0]:
        raise BadValueError(f"seat {view.seat} has no move to make")
    return view


def checked_views(views: object) -> Views:
    if not isinstance(views, Views):
        raise BadTypeError(f"an agent acts on batch.views() or Views.of([view]), not on {shown(views)}")
    return views


def certain_opinion(view: View, action: int) -> Opinion:
    return Opinion(action, "probability", {each: float(each == action) for each in view.legal_actions})


def certain_of(views: Views, actions: object) -> Prediction:
    chosen = actions_of(checked_views(views), actions)
    rows = np.flatnonzero(states_of(views)["legal"])
    Referee("raise").check(Codec(views.rules, "absolute"), states_of(views), rows, chosen[rows])
    probabilities = np.zeros((len(views), len(views.rules.moves)), np.float32)
    probabilities[rows, chosen[rows]] = 1
    return Prediction(probabilities, None)


def prediction_from_opinions(agent: Agent, views: Views) -> Prediction:
    probabilities = np.zeros((len(checked_views(views)), len(views.rules.moves)), np.float32)
    for row in np.flatnonzero(states_of(views)["legal"]):
        action, measure, numbers = agent.opinion(views[row])
        chances = numbers if measure == "probability" else {action: 1.0}
        probabilities[row, list(chances)] = list(chances.values())
    return Prediction(probabilities, None)


def probabilities_from_logits(codec: Codec, states: Array, logits: Array, masks: Array) -> NDArray[np.float32]:
    """A softmax over the legal actions of an encoding, laid out by absolute id. A row may have none."""
    rows, actions = (np.ascontiguousarray(each) for each in np.nonzero(masks))
    best = np.where(masks, logits, -np.inf).max(axis=1)
    odds = np.exp(logits[rows, actions].astype(np.float64) - best[rows])
    probabilities = np.zeros((len(masks), len(codec.rules.moves)), np.float32)
    probabilities[rows, codec.decode(states, rows, actions)[0]] = odds / np.bincount(rows, odds)[rows]
    return probabilities
