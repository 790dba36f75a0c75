"""An agent that asks a language model, through a function of the user's."""

import threading
from collections.abc import Callable

import numpy as np

from ohhell_env.agents.agent import BatchAgent, give_name
from ohhell_env.agents.asking import MOST_PATIENT, Answer, Asking, with_short_cuts
from ohhell_env.core.errors import NoMoveError
from ohhell_env.core.replies import checked_reply
from ohhell_env.core.state import NONE
from ohhell_env.core.view import View, Views
from ohhell_env.engine.threads import run_side_by_side
from ohhell_env.kernels.compile import Index
from ohhell_env.plumbing.checks import number, shown, whole_number
from ohhell_env.plumbing.limits import MAX_THREADS
from ohhell_env.plumbing.refusals import BadTypeError, RefusalError

_LONGEST_WAIT = 60  # seconds, unless `backoff` itself is longer


class BusyError(ConnectionError):
    """A failure of a service that may pass, though not within `seconds`."""

    def __init__(self, message: str, seconds: float = 0) -> None:
        super().__init__(message)
        self.seconds = seconds


@with_short_cuts
class LanguageAgent(BatchAgent):
    """Shows a language model `view.describe()`, and plays the move in its reply. A lone legal move needs no call.

    Args:
        ask: A function from a prompt to the model's reply. Several threads may call it at once. It should raise an
            error for a reply that was cut off.
        retries: How often one decision may ask again after a reply that names no legal move. It may ask again as
            often after an error.
        concurrency: The most calls at once, each for another match.
        backoff: The seconds to wait after a decision's first error. Each further error doubles that.
        name: What results and records call the agent, and what a resume knows it by. It should tell the model and its
            settings from any other. By default results use the name of `ask`.
    """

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
        self._ask = ask
        give_name(self, str(name) if name else ask, is_typed=bool(name))
        self._retries, self._backoff = whole_number("retries", retries, 0, 100), number("backoff", backoff, 0, 3600)
        self._concurrency = whole_number("concurrency", concurrency, 1, MAX_THREADS)

    def _asking(self) -> Asking:
        return Asking(
            self,
            one_by_one=self._answer,
            concurrency=self._concurrency,
            reads_history=False,
            patience=MOST_PATIENT,
        )

    def _own_moves(self, views: Views) -> Index:
        actions = np.zeros(len(views), np.int64)

        def ask(row: int, stop: threading.Event) -> None:
            if answer := self._answer(views[row], stop):
                if answer.refusal:
                    raise answer.refusal
                actions[row] = answer.action

        run_side_by_side(ask, range(len(views)), self._concurrency)
        return actions

    def _answer(self, view: View, stop: threading.Event) -> Answer | None:
        """A failure of the service is never replaced by a move, and costs the model none of its retries."""
        if len(legal := view.legal_actions) < 2:
            return Answer(legal[0] if legal else 0)
        prompt, wait, errors, replies = view.describe(), self._backoff, 0, 0
        while not stop.is_set():
            try:
                reply = self._ask(prompt)
            except Exception as error:
                errors += 1
                if errors > self._retries or isinstance(error, RefusalError):  # asking again cannot mend a refusal
                    raise
                stop.wait(max(wait, error.seconds) if isinstance(error, BusyError) else wait)
                wait = max(min(2 * wait, _LONGEST_WAIT), wait)
                continue
            replies += 1
            try:
                return Answer(view.rules.moves.index(view.read_move(checked_reply(reply))), errors + replies)
            except NoMoveError as refusal:
                if replies > self._retries:
                    return Answer(NONE, errors + replies, refusal)
                prompt = f"{view.describe()}\n\n# Your last reply was refused\nThe reason: {refusal}."
        return None
