"""What a policy is worth on a subgame. A policy is a probability for each sequence."""

import numpy as np
from numpy.typing import NDArray

from ohhell_baselines.solving.subgame import Subgame
from ohhell_env.core.outcome import margin, total_of
from ohhell_env.core.rules import struct_of
from ohhell_env.kernels.compile import Array, kernel

Floats = NDArray[np.float64]
POINTS = ("margin", "score")


def reach_of(game: Subgame, policy: Floats) -> Floats:
    """For each sequence, the chance that its own place makes all its choices."""
    reach = np.ones_like(policy)
    _multiply_down(game.states.parent, game.first, policy, reach)
    return reach


def payoffs_of(game: Subgame, reach: Floats, place: int, points: str) -> Floats:
    """For each of the place's sequences, its points from the endings at which that is its last, by their chances."""
    payoffs = np.zeros_like(reach)
    _add_endings(struct_of(game.deals.rules), game.endings, game.points, reach, place, points == "margin", payoffs)
    payoffs *= game.deals.chance
    return payoffs


def values_by_place(game: Subgame, reach: Floats, points: str) -> Floats:
    """(2, places): what the subgame adds to a place's points at this reach, and under its best response."""
    values = np.empty((2, game.deals.rules.num_players))
    for place in range(values.shape[1]):
        payoffs = payoffs_of(game, reach, place, points)
        values[0, place] = (payoffs * reach).sum()
        _add_best_up(game.states.place, game.states.parent, game.first, place, payoffs)
        values[1, place] = payoffs[0]
    return values


@kernel
def _multiply_down(parents: Array, first: Array, policy: Array, reach: Array) -> None:
    for state, parent in enumerate(parents):
        for sequence in range(first[state], first[state + 1]):
            reach[sequence] = reach[parent] * policy[sequence]


@kernel
def _add_endings(
    rules_array: Array, endings: Array, points: Array, reach: Array, place: int, as_margin: bool, payoffs: Array
) -> None:
    rules = rules_array[0]
    for ending in range(len(endings)):
        chance, own = 1.0, float(points[ending, place])
        for other in range(rules.num_players):
            if other != place:
                chance *= reach[endings[ending, other]]
        paid = margin(rules, own, total_of(rules, points[ending])) if as_margin else own
        payoffs[endings[ending, place]] += chance * paid


@kernel
def _add_best_up(places: Array, parents: Array, first: Array, place: int, values: Array) -> None:
    for state in range(len(places) - 1, -1, -1):
        if places[state] == place:
            best = values[first[state]]
            for sequence in range(first[state] + 1, first[state + 1]):
                best = max(best, values[sequence])
            values[parents[state]] += best
