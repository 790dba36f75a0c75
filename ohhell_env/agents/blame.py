"""Makes whatever goes wrong inside an agent name that agent and its position.

The error keeps its type, so callers can still catch their own.
"""

from types import TracebackType
from typing import NamedTuple

from ohhell_env.core.codec import Codec
from ohhell_env.core.errors import IllegalMoveError
from ohhell_env.core.state import NONE
from ohhell_env.core.view import View, Views, states_of
from ohhell_env.engine.referee import describe_illegal

# These would end a loop, or the program, as if all were well.
_QUIET_ENDINGS = (StopIteration, StopAsyncIteration, GeneratorExit, SystemExit)


class Fault(NamedTuple):
    who: str
    what: str  # the error as the agent raised it
    when: str


def fault_in(error: BaseException) -> Fault | None:
    return getattr(error, "agent_fault", None)


def position_of(view: View) -> str:
    moves = ", ".join(move for _, move in view.history[-12:])
    after = f"after {'..., ' * (len(view.history) > 12)}{moves}" if moves else "before any move"
    hand = " ".join(view.hand) or "no card that it sees"
    return f"at seat {view.seat} in round {view.round + 1} of {view.rules.preset}, holding {hand}, {after}"


class Blame:
    """A context manager. `when` is the view or the views that the agent was given, or else words."""

    def __init__(self, who: str, when: View | Views | str) -> None:
        self._who, self._when = who, when

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        if error is None or not isinstance(error, (Exception, *_QUIET_ENDINGS)):
            return
        fault = Fault(self._who, f"{type(error).__name__}: {error}".removesuffix(": "), self._described())
        if isinstance(error, _QUIET_ENDINGS):
            loud = RuntimeError(f"{fault.who} raised {fault.what} {fault.when}")
            vars(loud)["agent_fault"] = fault
            raise loud from error
        vars(error)["agent_fault"] = fault
        if error.args in ((), (str(error),)) and not isinstance(error, ImportError):  # which shows another field
            error.args = (f"{fault.who} failed {fault.when}: {error}".removesuffix(": "),)
        else:  # its arguments mean something to whoever catches it
            error.add_note(f"{fault.who} raised this {fault.when}")

    def _described(self) -> str:
        if not isinstance(self._when, Views):
            return self._when if isinstance(self._when, str) else position_of(self._when)
        among = f"in one of {len(self._when):,} positions, the first being " * (len(self._when) > 1)
        return among + position_of(self._when[0])


def broken_rules(who: str, view: View, action: int) -> IllegalMoveError:
    absolute = action if 0 <= action < len(view.rules.moves) else NONE
    problem = describe_illegal(Codec(view.rules, "absolute"), states_of(view), action, absolute)
    return IllegalMoveError(f"{who} broke the rules: {problem}. It was {position_of(view)}")
