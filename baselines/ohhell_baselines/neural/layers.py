"""The steps between a network's matrix products, on rows of float32.

Each is one kernel where NumPy needs several calls, and for a single move those calls cost more than the products.
"""

from typing import Any

import numpy as np

from ohhell_env.kernels.compile import Array, kernel, wide_kernel

NORM_EPSILON = 1e-5


@wide_kernel
def add_sparse_product(inputs: Array, weight: Array, bias: Array, scale: float, places: Array, totals: Array) -> None:
    """Adds `scale * (inputs @ weight + bias)`, for inputs that are mostly 0. `places` is working memory."""
    for row in range(len(inputs)):
        given, total, found = inputs[row], totals[row], 0
        for place in range(len(given)):  # listed first, since a branch on each would be mispredicted
            places[found] = place
            found += given[place] != 0
        for unit in range(len(total)):
            total[unit] += np.float32(scale) * bias[unit]
        for first in range(0, found, 4):  # four at a time, for a quarter of the writes
            a, of_a = _term(given, weight, scale, places, first, found)
            b, of_b = _term(given, weight, scale, places, first + 1, found)
            c, of_c = _term(given, weight, scale, places, first + 2, found)
            d, of_d = _term(given, weight, scale, places, first + 3, found)
            for unit in range(len(total)):
                total[unit] += a * of_a[unit] + b * of_b[unit] + c * of_c[unit] + d * of_d[unit]


@kernel
def _term(given: Array, weight: Array, scale: float, places: Array, number: int, found: int) -> tuple[Any, Array]:
    place = places[min(number, found - 1)]
    return np.float32(scale * given[place] * (number < found)), weight[place]


@wide_kernel
def normalise(inputs: Array, weight: Array, bias: Array, out: Array) -> None:
    width = len(bias)
    for row in range(len(inputs)):
        total = squares = 0.0  # in float64, where one pass loses nothing that matters
        for unit in range(width):
            total += inputs[row, unit]
            squares += np.float64(inputs[row, unit]) ** 2
        variance = max(squares / width - (total / width) ** 2, 0.0)
        mean, scale = np.float32(total / width), np.float32(1 / np.sqrt(variance + NORM_EPSILON))
        for unit in range(width):
            out[row, unit] = (inputs[row, unit] - mean) * scale * weight[unit] + bias[unit]


@wide_kernel
def add_to_owners(cards: Array, owners: Array, hands: Array) -> None:
    for card in range(len(owners)):
        for unit in range(cards.shape[1]):
            hands[owners[card], unit] += cards[card, unit]


@wide_kernel
def add_fits(cards: Array, owners: Array, actions: Array, heads: Array) -> None:
    """Adds to each card's logit how well it answers its owner's query. A row of `heads` goes from logits to query."""
    for card in range(len(owners)):
        query, fit = heads[owners[card], heads.shape[1] - cards.shape[1] :], np.float32(0)
        for unit in range(cards.shape[1]):
            fit += query[unit] * cards[card, unit]
        heads[owners[card], actions[card]] += fit
