"""What an agent is, and the checks on what one is given and answers."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ohhell_env.core.codec import Codec
from ohhell_env.core.errors import NoMoveError
from ohhell_env.core.rules import Rules, action_id
from ohhell_env.core.state import NONE
from ohhell_env.core.view import View, Views, states_of
from ohhell_env.engine.referee import Referee
from ohhell_env.kernels.compile import Array, Index
from ohhell_env.plumbing.checks import integer_array, shown, whole_number
from ohhell_env.plumbing.refusals import BadTypeError, BadValueError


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
        values: (views,), the margin that it expects in this round, or None if it has no idea.
    """

    probabilities: NDArray[np.float32]
    values: NDArray[np.float32] | None


class Answer(NamedTuple):
    """One decision of a batch, as soon as it is made."""

    row: int
    action: int  # NONE if it names no move
    calls: int = 0  # that were paid for


class Agent(ABC):
    """Chooses moves from views. Subclass it and write `choose`; write `act` too if batches can be faster."""

    _is_thread_safe = False  # whether `_act_with_keys` depends on its arguments alone
    _has_memory = True  # whether it may read ids and earlier rounds, which cost time and room to keep
    _is_costly = False  # whether its calls take long and run side by side, so that a large batch is worth waiting for
    _name: str | None = None  # as it was typed, for errors

    @abstractmethod
    def choose(self, view: View) -> int:
        """Returns the absolute id of a legal move for the seat whose `view` this is."""

    def act(self, views: Views) -> NDArray[np.int64]:
        """Returns an absolute id for each of the `views`, with 0 where there is no move to make."""
        actions = [action_of(view, self.choose(view)) if view.legal_actions else 0 for view in checked_views(views)]
        return np.array(actions, np.int64)

    def opinion(self, view: View) -> Opinion:
        """Returns its move in this `view` and a number for each legal one, for hints. By default it is certain."""
        action = action_of(view, self.choose(view))
        return Opinion(action, "probability", {each: float(each == action) for each in view.legal_actions})

    def predict(self, views: Views) -> Prediction:
        """Returns its probabilities in all the `views`.

        By default they are those of its `opinion` if it has its own, and otherwise it is certain of its move.
        """
        if type(self).opinion is Agent.opinion:
            return certain_of(views, self.act(views))
        return prediction_from_opinions(self, views)

    def forget(self, ids: NDArray[np.int64]) -> None:  # noqa: B027
        """Is called with the `ids` of its views in matches that have ended, so that it can drop what it remembers."""

    def _acts_in_batches(self) -> bool:
        return type(self).act is not Agent.act

    def _act_with_keys(self, views: Views, keys: Index) -> Index:
        """`act`, checked, with a random key for each view, so that a game does not depend on its batch."""
        return actions_of(views, self.act(views))

    def _answer_each(self, views: Views, *, replaces: bool) -> Iterator[Answer]:
        """For a costly agent. Unless the table `replaces` illegal moves, an answer that names none is an error."""
        raise NotImplementedError

    def _play_out(self, rules: Rules, states: Array, seed: int, first: int) -> NDArray[np.int64] | None:
        """Each seat's points if it plays them all, for an agent that can do that without leaving compiled code."""
        return None


def is_thread_safe(agent: Agent) -> bool:
    return agent._is_thread_safe


def has_memory(agent: Agent) -> bool:
    return agent._has_memory


def name_of(agent: Agent) -> str:
    return agent._name or type(agent).__name__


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
