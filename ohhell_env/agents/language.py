"""An agent that asks a language model, through a function of the user's."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from ohhell_env.agents.agent import Agent, Answer, checked_view, checked_views
from ohhell_env.core.errors import NoMoveError
from ohhell_env.core.state import NONE
from ohhell_env.core.view import View, Views, alone
from ohhell_env.plumbing.checks import number, shown, whole_number
from ohhell_env.plumbing.limits import MAX_THREADS
from ohhell_env.plumbing.refusals import BadTypeError

_LONGEST_WAIT = 60  # seconds, unless `backoff` itself is longer


class LanguageAgent(Agent):
    """Shows a language model `view.describe()`, and plays the move in its reply. A lone legal move needs no call.

    Args:
        ask: A function from a prompt to the model's reply. Several threads may call it at once.
        retries: How often one decision may ask again, after an error or a reply that names no legal move.
        concurrency: The most calls at once, each for another match.
        backoff: The seconds to wait after a decision's first error. Each further error doubles that.
        name: What results and records call the agent, such as the model's name. By default it is that of `ask`.
    """

    _is_costly, _has_memory = True, False

    def __init__(
        self,
        ask: Callable[[str], str],
        retries: int = 2,
        concurrency: int = 8,
        backoff: float = 1,
        name: str | None = None,
    ) -> None:
        if not callable(ask):
            raise BadTypeError(f"ask must be a function from a prompt to a reply, not {shown(ask)}")
        self._ask, self._name = ask, str(name or getattr(ask, "__name__", type(ask).__name__))
        self._retries, self._backoff = whole_number("retries", retries, 0, 100), number("backoff", backoff, 0, 3600)
        self._concurrency = whole_number("concurrency", concurrency, 1, MAX_THREADS)
        if (type(self).choose, type(self).act) != (LanguageAgent.choose, LanguageAgent.act):
            self._is_costly, self._has_memory = False, True  # a subclass must be asked in its own way

    def choose(self, view: View) -> int:
        """Returns the move that the model names for this `view`."""
        return int(LanguageAgent.act(self, alone(checked_view(view)))[0])

    def act(self, views: Views) -> NDArray[np.int64]:
        """Asks for all the `views` side by side, and returns their moves."""
        actions = np.zeros(len(checked_views(views)), np.int64)
        for row, action, _ in self._answer_each(views, replaces=False):
            actions[row] = action
        return actions

    def _acts_in_batches(self) -> bool:
        return type(self).choose is LanguageAgent.choose or type(self).act is not LanguageAgent.act

    def _answer_each(self, views: Views, *, replaces: bool) -> Iterator[Answer]:
        """After a failure no new call is made, and those under way are still waited for, since they are paid for."""
        stop, failures = threading.Event(), []

        def answer(row: int) -> Answer | None:
            try:
                return self._answer(row, views[row], stop, replaces=replaces)
            except BaseException:
                stop.set()
                raise

        with ThreadPoolExecutor(self._concurrency, "ohhell-ask") as pool:
            # A new call waits until an earlier answer is handed over, so a kill loses at most `concurrency` answers.
            asked = (pool.submit(answer, row) for row in range(len(views)))
            try:
                under_way = set(islice(asked, self._concurrency))
                while under_way:
                    under_way.remove(future := next(as_completed(under_way)))
                    if error := future.exception():
                        failures.append(error)
                    elif given := future.result():
                        yield given
                        under_way.update(islice(asked, 1))
            finally:
                stop.set()
        if failures:
            raise failures[0]

    def _answer(self, row: int, view: View, stop: threading.Event, *, replaces: bool) -> Answer | None:
        """None if it was stopped. An error is never replaced by a move, since it is not the model's doing."""
        if len(legal := view.legal_actions) < 2:
            return Answer(row, legal[0] if legal else 0, 0)
        prompt, wait, calls = view.describe(), self._backoff, 0
        while not stop.is_set():
            calls += 1
            try:
                reply = self._ask(prompt)
            except Exception:
                if calls > self._retries:
                    raise
                stop.wait(wait)
                wait = max(min(2 * wait, _LONGEST_WAIT), wait)
                continue
            try:
                return Answer(row, view.rules.moves.index(view.read_move(reply)), calls)
            except NoMoveError as refusal:
                if calls <= self._retries:
                    prompt = f"{view.describe()}\n\n# Your last reply was refused\nThe reason: {refusal}."
                elif replaces:
                    return Answer(row, NONE, calls)
                else:
                    raise
        return None
