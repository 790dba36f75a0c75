"""A scoring formula, worked out into a table. It is arithmetic on whole numbers, and is never run as Python."""

import ast
import functools
import operator
import warnings
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from simpleeval import SimpleEval

from ohhell_env.families.tricks.state import POINTS_SHAPE
from ohhell_env.plumbing.checks import shown, unknown
from ohhell_env.plumbing.limits import MAX_FORMULA_DEPTH, MAX_FORMULA_LENGTH, MAX_FORMULA_POINTS
from ohhell_env.plumbing.refusals import BadValueError

VARIABLES = ("bid", "tricks", "off", "hand_size")
_FUNCTIONS = {"min": min, "max": max, "abs": abs}
_GRAMMAR = "whole numbers, + - * // **, comparisons, and, or, not, if ... else, min, max and abs"
_LONGEST_POWER = 128  # in bits
_TYPESET = str.maketrans({"\u2212": "-", "\u2013": "-", "\xd7": "*", "\u200b": None, "\ufeff": None})


def _power(base: int, exponent: int) -> int:
    """simpleeval's own allows millions of digits, and fractions."""
    if exponent < 0:
        raise ArithmeticError("raises to a negative power")
    if (abs(base).bit_length() - 1) * exponent > _LONGEST_POWER:
        raise ArithmeticError("has a power that is too large")
    return int(base**exponent)


_OPERATORS: dict[type[ast.AST], Callable[..., object]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Pow: _power,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Not: operator.not_,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


def plain_formula(formula: str) -> str:
    """On one line and in lower case, with plain signs for those that a word processor puts in."""
    return " ".join(formula.translate(_TYPESET).lower().split())


class RoundShapes(NamedTuple):
    """What a scoring must cover."""

    hand_sizes: frozenset[int]
    side_size: int

    def outcomes(self) -> list[tuple[int, int, int]]:
        """Every hand size, bid and number of tricks. A team's bid may be above the hand size."""
        return [
            (size, bid, tricks)
            for size in sorted(self.hand_sizes)
            for bid in range(size * self.side_size + 1)
            for tricks in range(size + 1)
        ]


@functools.lru_cache(maxsize=64)
def tabulate(formula: str, shapes: RoundShapes) -> NDArray[np.int32]:
    """The points by hand size, bid and tricks, for rounds of these sizes."""
    tree, evaluator = _parsed(formula), SimpleEval(_OPERATORS, _FUNCTIONS)
    table = np.zeros(POINTS_SHAPE, np.int32)
    for size, bid, tricks in shapes.outcomes():
        evaluator.names = dict(zip(VARIABLES, (bid, tricks, abs(tricks - bid), size), strict=True))
        try:
            points = int(evaluator.eval(formula, tree))
            if abs(points) > MAX_FORMULA_POINTS:
                raise ArithmeticError(f"gives {shown(points)}, past the limit of {MAX_FORMULA_POINTS:,} either way,")
        except ArithmeticError as error:
            fault = "divides by zero" if isinstance(error, ZeroDivisionError) else error
            raise BadValueError(
                f"the scoring formula {fault} at bid={bid}, tricks={tricks}, hand_size={size}"
            ) from None
        table[size, bid, tricks] = points
    table.flags.writeable = False
    return table


def _parsed(formula: str) -> ast.expr:
    if len(formula) > MAX_FORMULA_LENGTH:
        raise BadValueError(f"the scoring formula is longer than the limit of {MAX_FORMULA_LENGTH} characters")
    try:
        with warnings.catch_warnings(action="ignore"):  # Python's advice on its own syntax
            tree = ast.parse(formula, mode="eval").body
    except (SyntaxError, ValueError):
        raise BadValueError(f"the scoring formula {shown(formula)} cannot be read. It may have {_GRAMMAR}") from None
    if "#" in formula:
        raise BadValueError(f"the scoring formula cannot have a comment. It may have {_GRAMMAR}")
    _check(formula, tree, MAX_FORMULA_DEPTH)
    return tree


def _check(formula: str, node: ast.expr, depth: int) -> None:
    """Looks at the whole tree, since evaluating it would pass over a branch that these rounds never take."""
    if not depth:
        raise BadValueError(f"the scoring formula nests more than {MAX_FORMULA_DEPTH} deep")
    parts = [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]
    match node:
        case ast.Name(name) if name not in VARIABLES:
            raise unknown("name in the scoring formula:", name, VARIABLES)
        case ast.Name() | ast.IfExp() | ast.BoolOp():
            is_allowed = True
        case ast.Constant(value):
            is_allowed = type(value) is int
        case ast.BinOp(op=sign) | ast.UnaryOp(op=sign):
            is_allowed = type(sign) in _OPERATORS
        case ast.Compare(ops=signs):
            is_allowed = all(type(sign) in _OPERATORS for sign in signs)
        case ast.Call(ast.Name(name), parts, []) if name in _FUNCTIONS:
            is_allowed = len(parts) == 1 if name == "abs" else len(parts) > 1
        case _:
            is_allowed = False
    if not is_allowed:
        culprit = shown(ast.get_source_segment(formula, node))
        raise BadValueError(f"the scoring formula cannot have {culprit}. It may have {_GRAMMAR}")
    for part in parts:
        _check(formula, part, depth - 1)
