"""The errors of a move that cannot be made."""

from ohhell_env.plumbing.refusals import BadValueError


class IllegalMoveError(BadValueError):
    """A move that the rules do not allow. The game is as it was."""


class NoMoveError(IllegalMoveError, TypeError):
    """An answer that names no legal move. It is of both kinds, since an answer's type or its value may be wrong."""
