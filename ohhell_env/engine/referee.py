"""What happens to an illegal move."""

import warnings

import numpy as np

from ohhell_env.core.codec import NO_ORDERS, Codec
from ohhell_env.core.errors import IllegalMoveError
from ohhell_env.core.family import family_of
from ohhell_env.core.single import legal_actions
from ohhell_env.core.state import NONE
from ohhell_env.kernels.compile import Array, Index
from ohhell_env.plumbing.checks import one_of, shown


def describe_illegal(codec: Codec, states: Array, action: int, absolute: int) -> str:
    """Names the seat, the move, the rule and the legal moves. `action` is in the codec's encoding."""
    rules, seat = codec.rules, states[0].player
    if seat == NONE:
        return "the match is over, so there is no move to make"
    if absolute != NONE:
        problem = f"cannot play {rules.moves[absolute]}: {family_of(rules).why_illegal(rules, states, absolute)}"
    elif 0 <= action < codec.num_actions:
        problem = f"cannot play the {codec.name} action {action}: it names no move that is still in play"
    else:
        problem = f"cannot play action {shown(action)}: action ids run from 0 to {codec.num_actions - 1}"
    return f"seat {seat} {problem}. Legal moves: {', '.join(rules.moves[each] for each in legal_actions(states))}"


def illegal_rows(states: Array, index: Index, absolute: Index) -> Index:
    bits = absolute - states["first_action"][index]
    return np.flatnonzero((bits < 0) | (states["legal"][index] >> np.clip(bits, 0, 63) & 1 == 0))


def first_legal(states: Array, index: Index) -> Index:
    """What an illegal move is replaced with."""
    legal = states["legal"][index]
    first: Index = states["first_action"][index] + np.bitwise_count((legal & -legal) - 1).astype(np.int64)
    return first


class Referee:
    """Refuses illegal moves, or replaces and counts them."""

    def __init__(self, on_illegal: str) -> None:
        self.on_illegal = one_of("on_illegal", on_illegal, ("raise", "replace"))
        self.replaced = 0

    def check(
        self,
        codec: Codec,
        states: Array,
        index: Index,
        actions: Index,
        orders: Index = NO_ORDERS,
        *,
        names_game: bool = True,
    ) -> Index:
        """Legal absolute ids for the actions, or an error before any game has moved."""
        absolute, illegal = codec.decode(states, index, actions, orders)
        if not illegal:
            return absolute
        legal, rows = states["legal"][index], illegal_rows(states, index, absolute)
        # An id outside the action space is a fault in the caller, which no mode should hide.
        hopeless = rows[(actions[rows] < 0) | (actions[rows] >= codec.num_actions) | (legal[rows] == 0)]
        row = hopeless[0] if len(hopeless) and self.on_illegal == "replace" else rows[0]
        game = index[row]
        message = describe_illegal(codec, states[game : game + 1], int(actions[row]), int(absolute[row]))
        if names_game:
            message = f"game {game}: {message}"
        if len(hopeless) or self.on_illegal == "raise":
            raise IllegalMoveError(message)
        if not self.replaced:
            advice = "The first was played instead. Use the action mask; `illegal_moves` counts the later ones."
            warnings.warn(f"{message}. {advice}", stacklevel=3)
        self.replaced += len(rows)
        absolute[rows] = first_legal(states, index[rows])
        return absolute
