"""How an agent is asked. `asking_of` decides that, when the agent is seated.

A short cut belongs to the exact class that wrote it. Any other agent, a subclass included, is asked through its public
methods: `act` or `choose`, whichever was written nearer to its own class. Where one class has both, a batch goes
to `act` and a single view to `choose`.
"""

import contextlib
import math
import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ohhell_env.agents.agent import (
    Agent,
    Opinion,
    Prediction,
    action_of,
    actions_of,
    certain_of,
    certain_opinion,
    name_of,
    nearest_method,
    prediction_from_opinions,
)
from ohhell_env.agents.blame import Blame, broken_rules
from ohhell_env.core.errors import NoMoveError
from ohhell_env.core.rules import Rules
from ohhell_env.core.state import NONE
from ohhell_env.core.view import View, Views, alone
from ohhell_env.kernels.compile import Array, Index
from ohhell_env.plumbing.checks import shown
from ohhell_env.plumbing.refusals import BadValueError

_MEMBERS = ("choose", "act", "opinion", "predict", "draws_from_predict")
_Class = TypeVar("_Class", bound=type[Agent])
_WITH_SHORT_CUTS: set[type] = set()

# How much a call costs beyond its rows. An agent is asked only when no game waits for one with less patience.
HASTY, PATIENT, MOST_PATIENT = range(3)


class Answer(NamedTuple):
    action: int  # NONE if it names no move
    calls: int = 0  # that were paid for
    refusal: NoMoveError | None = None  # why it names none


@dataclass(frozen=True)
class Asking:
    """The defaults are safe for any agent."""

    agent: Agent
    at_once: Callable[[Views, Index], Index] | None = None  # with a key for each view, which our agents draw from
    one_by_one: Callable[[View, threading.Event], Answer | None] | None = None  # None if the event has stopped it
    concurrency: int = 1  # for `one_by_one`, which is `choose` by default
    play_out: Callable[[Rules, Array, int, int], Index] | None = None  # (states, seed, first row), in compiled code
    runs_users_code: bool = True  # if not, its move depends on the view and the key alone, so threads may share it
    reads_history: bool = True  # ids and earlier rounds, which cost time and room to keep. If so, it is told to forget
    reads_scores: Callable[[Rules], bool] | None = None  # at that table. By default, only code of the user's may
    remembers: bool = False  # whether it has a `forget` of its own, and so must be shown all of a match or none
    is_costly: bool = True  # whether its decisions are worth saving
    patience: int = HASTY
    settings: str | None = None  # all that decides its moves, if we know that
    overridden: frozenset[str] = frozenset()  # the public members that it does not have from a class of ours

    @property
    def is_thread_safe(self) -> bool:
        return not self.runs_users_code

    @property
    def draws_from_predict(self) -> bool:
        """A parent's word on that does not hold for a subclass that moves or predicts in its own way."""
        is_vouched_for = "draws_from_predict" in self.overridden or not self.overridden
        return is_vouched_for and bool(getattr(self.agent, "draws_from_predict", False))

    def may_read_standing(self, rules: Rules) -> bool:
        """The scores or the earlier rounds."""
        return self.reads_history or (self.reads_scores(rules) if self.reads_scores else self.runs_users_code)

    def who(self, role: str = "the agent") -> str:
        return f"{role} {shown(name_of(self.agent))}"

    def blamed(self, when: View | Views | str, role: str = "the agent") -> contextlib.AbstractContextManager[None]:
        """Whatever goes wrong in a user's code names the agent. A fault in our own keeps its traceback."""
        return Blame(self.who(role), when) if self.runs_users_code else contextlib.nullcontext()

    def answer(self, view: View, stop: threading.Event) -> Answer | None:
        if self.one_by_one:
            return self.one_by_one(view, stop)
        try:
            return Answer(action_of(view, self.agent.choose(view)))
        except NoMoveError as refusal:
            return Answer(NONE, 0, refusal)

    def act(self, views: Views) -> Index:
        """Outside a seating, where an agent makes its own random draws."""
        if nearest_method(self.agent, "act", "choose") == "choose":
            return Agent.act(self.agent, views)
        return actions_of(views, self.agent.act(views))

    def legal_move(self, view: View) -> int:
        """For a caller that plays a game a move at a time."""
        with self.blamed(view):
            action = self._choose(view)
        if action not in view.legal_actions:
            raise broken_rules(self.who(), view, action)
        return action

    def opinion(self, view: View) -> Opinion:
        with self.blamed(view):
            is_parents = self._moves_its_own_way and "opinion" not in self.overridden
            opinion = certain_opinion(view, self._choose(view)) if is_parents else self.agent.opinion(view)
            (action, measure, numbers), legal = opinion, view.legal_actions
            if action not in legal or not all(math.isfinite(numbers[each]) for each in legal):
                raise BadValueError(f"an opinion needs a legal action, and a finite number for each: {shown(numbers)}")
            return Opinion(int(action), str(measure), {each: float(numbers[each]) for each in legal})

    def predict(self, views: Views) -> Prediction:
        if "predict" not in self.overridden:
            if "opinion" in self.overridden:
                return prediction_from_opinions(self.agent, views)
            if self._moves_its_own_way and not self.draws_from_predict:
                return certain_of(views, self.act(views))
        return Prediction(*self.agent.predict(views))

    def forget(self, view: View) -> None:
        """Tells the agent that the view's match is over."""
        with self.blamed("in forget"):
            self.agent.forget(np.array([view.id]))

    @property
    def _moves_its_own_way(self) -> bool:
        return not self.overridden.isdisjoint(("choose", "act"))

    def _choose(self, view: View) -> int:
        if nearest_method(self.agent, "choose", "act") == "choose":
            return action_of(view, self.agent.choose(view))
        return int(self.act(alone(view))[0])


def with_short_cuts(kind: _Class) -> _Class:
    """For a class of ours whose `_asking` method says how it may be asked. No subclass inherits this."""
    _WITH_SHORT_CUTS.add(kind)
    return kind


def is_with_short_cuts(kind: object) -> bool:
    return kind in _WITH_SHORT_CUTS


def has_short_cuts(agent: Agent) -> bool:
    return is_with_short_cuts(type(agent)) and vars(agent).keys().isdisjoint((*_MEMBERS, "forget"))


def asking_of(agent: Agent) -> Asking:
    player: Any = agent
    if has_short_cuts(agent):
        asking: Asking = player._asking()
        return asking
    ours = next((kind for kind in type(agent).__mro__ if kind in _WITH_SHORT_CUTS), Agent)
    overridden = frozenset(
        name
        for name in _MEMBERS
        if name in vars(agent) or getattr(type(agent), name, None) is not getattr(ours, name, None)
    )
    remembers = getattr(agent.forget, "__func__", None) is not Agent.forget
    asking = by_public_methods(agent, nearest_method(agent, "act", "choose"))
    return replace(asking, overridden=overridden, remembers=remembers)


def by_public_methods(agent: Agent, method: str) -> Asking:
    if method == "choose":
        return Asking(agent)
    return Asking(agent, lambda views, keys: actions_of(views, agent.act(views)), patience=MOST_PATIENT)
