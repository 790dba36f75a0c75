"""A user's function that gives a table of numbers, and the checks on what it gives."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ohhell_env.agents.blame import Blame
from ohhell_env.agents.importing import import_attribute, reference_to
from ohhell_env.core.view import Views
from ohhell_env.plumbing.checks import shown
from ohhell_env.plumbing.refusals import BadTypeError, BadValueError


class UserFunction:
    """`keyword` is the one that it was given as. Whatever goes wrong in it names it."""

    def __init__(self, keyword: str, function: str | Callable[[Any], Any]) -> None:
        role = f"the {keyword} function"
        self._function = import_attribute(function, role) if isinstance(function, str) else function
        if not callable(self._function):
            raise BadTypeError(f"{keyword} must be a function, or its module:attribute, not {shown(self._function)}")
        self.name = reference_to(function)
        self._who = f"{role} {shown(self.name)}"

    def table(self, argument: Any, when: Views | str, rows: int, columns: int | None, wanted: str) -> NDArray[Any]:
        """Finite float32, of any width if `columns` is None. `wanted` is that shape in words."""
        with Blame(self._who, when):
            answer = self._function(argument)
            numbers = np.asarray(answer)
            if numbers.dtype.kind not in "biuf":
                raise BadTypeError(f"it must return an array of numbers, not {shown(answer)}")
            if numbers.ndim != 2 or numbers.shape != (rows, columns or numbers.shape[1] or 1):
                raise BadValueError(
                    f"it must return the shape {wanted}, here ({rows}, {columns or 'k'}), not {numbers.shape}"
                )
            if numbers.dtype.kind == "f" and not (is_finite := abs(numbers) <= np.finfo(np.float32).max).all():
                row, column = np.argwhere(~is_finite)[0]
                raise BadValueError(
                    f"it must return finite numbers, and gave {numbers[row, column]} at [{row}, {column}]"
                )
        return numbers.astype(np.float32)
