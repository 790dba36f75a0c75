"""What the `scoring` option may be: a name, coefficients or a formula."""

import difflib
import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ohhell_env.families.tricks.formula import VARIABLES, RoundShapes, plain_formula, tabulate
from ohhell_env.kernels.compile import Array
from ohhell_env.plumbing.checks import one_of, plain_name, unknown, whole_number
from ohhell_env.plumbing.limits import MAX_COEFFICIENT
from ohhell_env.plumbing.settings import setting, typed


@dataclass(frozen=True, kw_only=True)
class Scoring:
    """A scoring of your own for a trick game. A round's points are the sum of the terms that apply.

    Attributes:
        made: The points for making a bid exactly.
        made_per_bid: Added for each trick of a bid that is made.
        made_per_bid_squared: Added times the square of a bid that is made.
        missed: The points for missing a bid.
        missed_per_trick: Added for each trick taken when the bid is missed.
        missed_per_difference: Added for each trick over or under the bid.
    """

    made: int = 10
    made_per_bid: int = 1
    made_per_bid_squared: int = 0
    missed: int = 0
    missed_per_trick: int = 0
    missed_per_difference: int = 0

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            with setting(name):
                object.__setattr__(self, name, whole_number(name, value, -MAX_COEFFICIENT, MAX_COEFFICIENT))


SCORINGS = {
    "exact": Scoring(),
    "per_trick": Scoring(missed_per_trick=1),
    "penalty": Scoring(missed_per_difference=-1),
    "squared": Scoring(made_per_bid=0, made_per_bid_squared=1),
    "pocha": Scoring(made_per_bid=5, missed_per_difference=-5),
    "wizard": Scoring(made=20, made_per_bid=10, missed_per_difference=-10),
}


def checked_scoring(value: object, shapes: RoundShapes) -> str | Scoring:
    """Coefficients that have a name go by it, so that equal rules compare equal. A formula stays text."""
    if isinstance(value, Mapping):
        for name in value:
            if name not in Scoring.__annotations__:
                with setting(name):
                    raise unknown("scoring coefficient", name, Scoring.__annotations__)
        value = Scoring(**value)
    if isinstance(value, Scoring):
        return next((name for name, known in SCORINGS.items() if known == value), value)
    if not isinstance(value, str) or _is_meant_as_a_name(plain_formula(value)):
        return one_of("scoring", value, SCORINGS)
    formula = plain_formula(value)
    tabulate(formula, shapes)
    return formula


def _is_meant_as_a_name(text: str) -> bool:
    """Words that hold no variable, or nearly spell a name. Also what a file would read as a number or a switch."""
    if not isinstance(typed(text), str):
        return True
    if not re.fullmatch(r"([^\W\d][\w -]*)?", text):
        return False
    is_close = bool(difflib.get_close_matches(plain_name(text[:80]), SCORINGS, 1, 0.8))
    return is_close or set(VARIABLES).isdisjoint(re.findall(r"\w+", text))


def nearest_coefficients(scoring: str | Scoring, shapes: RoundShapes) -> tuple[Scoring, bool]:
    """The coefficients, and whether they pay exactly what the scoring does in rounds of these sizes."""
    if isinstance(scoring, Scoring) or scoring in SCORINGS:
        return SCORINGS[scoring] if isinstance(scoring, str) else scoring, True
    size, bid, tricks = np.array(shapes.outcomes()).T
    points, off, one = tabulate(scoring, shapes)[size, bid, tricks], abs(tricks - bid), np.ones_like(bid)
    likelihood = 0.25**off * 0.75**bid  # near misses and low bids are the usual results
    fitted, is_exact = [], True
    for rows, terms in ((off == 0, [one, bid, bid**2]), (off > 0, [one, tricks, off])):
        columns = np.stack(terms, axis=1)[rows]
        numbers = _whole_fit(columns, points[rows], likelihood[rows])
        fitted += numbers
        is_exact &= bool((columns @ numbers == points[rows]).all())
    return Scoring(**dict(zip(Scoring.__annotations__, fitted, strict=True))), is_exact


def _whole_fit(columns: Array, targets: Array, weights: Array) -> list[int]:
    """Weighted least squares. The last number is rounded first, and those before it make up for that."""
    if not columns.shape[1]:
        return []
    last, roots = 0, np.sqrt(weights)
    if np.linalg.matrix_rank(columns) > (np.linalg.matrix_rank(columns[:, :-1]) if columns.shape[1] > 1 else 0):
        best = np.linalg.lstsq(columns * roots[:, None], targets * roots)[0][-1]
        # Rounded twice, so that an exact half falls the same way on every machine.
        last = round(round(float(np.clip(best, -MAX_COEFFICIENT, MAX_COEFFICIENT)), 6))
    return [*_whole_fit(columns[:, :-1], targets - last * columns[:, -1], weights), last]
