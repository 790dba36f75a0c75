"""Limits on input, far above real use. Each is checked before any memory is asked for."""

import contextlib
from collections.abc import Iterator
from contextvars import ContextVar

from ohhell_env.plumbing.refusals import BadValueError

MAX_PLAYERS = 10  # what a state has room for
MAX_CARDS = 60
MAX_ROUNDS = 1_000
MAX_ROUNDS_TO_TARGET = 200
MAX_COEFFICIENT = 1_000
MAX_FORMULA_LENGTH = 400
MAX_FORMULA_DEPTH = 50
MAX_FORMULA_POINTS = 100_000
MAX_FREE_PASSES = 1_000
MAX_TARGET_SCORE = 1_000_000
MAX_SEED = 2**64 - 1
MAX_GAMES = 2**20
MAX_THREADS = 256
MAX_SETTINGS_BYTES = 2**20
MAX_NESTING = 16

_is_stored = ContextVar("is_stored", default=False)


def check_rounds_to_target(num_rounds: int) -> None:
    if num_rounds > MAX_ROUNDS_TO_TARGET and not _is_stored.get():
        raise BadValueError(f"a match with target_score has {MAX_ROUNDS_TO_TARGET} rounds at most, not {num_rounds}")


@contextlib.contextmanager
def reading_stored_rules() -> Iterator[None]:
    """Records, pickles and weights from version 0.1 may hold a longer match to a target, and they still open."""
    token = _is_stored.set(True)
    try:
        yield
    finally:
        _is_stored.reset(token)
