"""A margin with the same expectation as the plain one, and less luck.

Among its own copies, the opponents' policy has a margin of 0. So an agent's margin is the sum, over its decisions, of
what its move gains on that policy's if the policy plays all that follows. Each gain is averaged over the deals that
the agent could not tell from the true one, which takes out the luck. The agent is asked nothing.

These chains start from the true deal, so no agent may choose a move by them.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ohhell_baselines.beliefs.chains import chains_from, keys_under
from ohhell_baselines.beliefs.fairness import CannotAdjustError, fair_model
from ohhell_baselines.beliefs.model import Workspace
from ohhell_baselines.beliefs.reading import Floats
from ohhell_env import Agent, Rules
from ohhell_env.agents.blame import position_of
from ohhell_env.core.family import family_of
from ohhell_env.core.rules import struct_of
from ohhell_env.core.structs import as_bytes, copied
from ohhell_env.engine.history import as_seen, places_in
from ohhell_env.kernels.compile import Array, Index
from ohhell_env.kernels.random import derive_each

COMPILED_SAMPLES, ASKED_SAMPLES = 512, 128  # for a decision. What luck is left after these is mostly the agent's own
_CHAINS = 2  # as a chain is reversible, these are one long one with the true deal in its middle
_ROUNDS_AT_ONCE = 256
_NEAR_TIES = 1e-3  # the share of moves in which a network's last digits, which depend on its batch, may decide


class Adjusted(NamedTuple):
    margins: Floats  # by round
    by_kind: dict[str, Floats]  # the same, split by kind of decision


class Adjuster:
    """For one opponent in all the other seats. It raises `CannotAdjustError` at once if that could be biased.

    Fewer `samples` leave more luck, but never add bias.
    """

    def __init__(self, opponent: Agent, rules: Rules, samples: int | None = None) -> None:
        self._model = fair_model(opponent, rules)
        self.is_thread_safe = self._model.reader.asking.is_thread_safe
        self._samples = samples or (COMPILED_SAMPLES if self._model.is_compiled else ASKED_SAMPLES)

    def adjusted(self, rounds: Array, seats: NDArray[np.bool_], keys: Index, num_threads: int = 1) -> Adjusted:
        """Each finished round's adjusted margin. If the rounds are spread evenly over the seats, it has no bias.

        `rounds` are their last states, and each has a random key of its own. `seats` is (rounds, seats), and is True
        wherever another than the opponent played. Those seats are on one side, whose margin this is.
        """
        threads = num_threads if self.is_thread_safe else 1
        pieces = (slice(first, first + _ROUNDS_AT_ONCE) for first in range(0, max(len(rounds), 1), _ROUNDS_AT_ONCE))
        parts = [self._gains_by_kind(rounds[rows], seats[rows], keys[rows], threads) for rows in pieces]
        by_kind = {kind: np.concatenate([part[kind] for part in parts]) for kind in parts[0]}
        return Adjusted(np.sum(list(by_kind.values()), axis=0), by_kind)

    def _gains_by_kind(self, rounds: Array, seats: NDArray[np.bool_], keys: Index, threads: int) -> dict[str, Floats]:
        model, rules = self._model, self._model.rules
        positions, moves, owners, turns = _decisions(rules, rounds)
        everyone, movers = np.arange(len(moves)), positions["player"].astype(np.int64)
        views = as_seen(rules, positions, everyone, movers)
        chances = model.chances(views)
        chance_of_move, is_own = chances[everyone, moves], seats[owners, movers]
        if (is_miss := ~is_own & (chance_of_move == 0)).sum() > 1 + _NEAR_TIES * len(moves):
            raise CannotAdjustError(
                f"{model.reader.who} made {is_miss.sum():,} moves that it does not make when it is asked again, as "
                f"{position_of(model.as_shown(views)[is_miss.argmax()])}. It must choose from the round alone"
            )
        differ, gains = np.flatnonzero(is_own & (chance_of_move < 1)), np.zeros(len(moves))  # its own move gains 0
        fixed_seats, own_keys = seats[owners] @ (1 << np.arange(rules.num_players)), derive_each(keys[owners], turns)

        def measure(workspace: Workspace, piece: slice) -> Floats:
            rows = differ[piece]
            deals = _deals_near(workspace, positions.take(rows), fixed_seats[rows], own_keys[rows], self._samples)
            return _mean_gains(workspace, deals, moves[rows], chances[rows], own_keys[rows])

        for piece, measured in model.in_pieces(measure, len(differ), self._samples, threads):
            gains[differ[piece]] = measured
        kinds = family_of(rules).decision_kinds(positions)
        return {
            kind: np.bincount(owners, gains * is_kind, len(rounds)).astype(float) for kind, is_kind in kinds.items()
        }


def _decisions(rules: Rules, rounds: Array) -> tuple[Array, Index, Index, Index]:
    """Each position with a choice, as if the scores were 0, with the move made there, its round and its turn."""
    rounds, replay, lengths = copied(rounds), family_of(rules).loops.replay, np.empty(len(rounds), np.int64)
    rounds["scores"] = rounds["points"]
    replay(struct_of(rules), rounds, lengths, rounds[:0], lengths[:0])
    positions, moves = np.empty(lengths.sum(), rounds.dtype), np.empty(lengths.sum(), np.int64)
    replay(struct_of(rules), rounds, lengths, positions, moves)
    chosen, (owners, turns) = np.flatnonzero(np.bitwise_count(positions["legal"]) > 1), places_in(lengths)
    return positions.take(chosen), moves[chosen], owners[chosen], turns[chosen]


def _deals_near(workspace: Workspace, positions: Array, fixed_seats: Index, keys: Index, samples: int) -> Array:
    """(positions, samples). Only cards that none of the fixed seats has seen move, and hidden bids stay as made."""
    starts = as_bytes(positions).repeat(_CHAINS).view(positions.dtype)
    chains = chains_from(starts, keys_under(keys, ~np.arange(_CHAINS)), fixed_seats.repeat(_CHAINS))
    return workspace.run_chains(chains, starts, -(-samples // _CHAINS)).reshape(len(positions), -1)


def _mean_gains(workspace: Workspace, deals: Array, moves: Index, chances: Floats, keys: Index) -> Floats:
    """What each position's move gains on the policy's, over its deals. The policy draws a move for each deal."""
    positions, samples = deals.shape
    luck, so_far = keys_under(keys, np.arange(samples)), chances.cumsum(axis=1)
    points = (luck.reshape(deals.shape) & 2**53 - 1) / 2**53 * so_far[:, -1:]
    made, usual = moves.repeat(samples), (points[..., None] >= so_far[:, None]).sum(axis=2).ravel()
    index = np.flatnonzero(usual != made)
    ours, theirs = (workspace.margins(deals.ravel(), index, each[index], luck[index]) for each in (made, usual))
    gains: Floats = np.bincount(index // samples, ours - theirs, positions) / samples
    return gains
