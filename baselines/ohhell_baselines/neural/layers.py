"""The steps between a network's matrix products, on rows of float32.

Each is one kernel where NumPy needs several calls, and for a single move those calls cost more than the products.
"""

import numpy as np

from ohhell_env.kernels.compile import Array, wide_kernel

NORM_EPSILON = 1e-5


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
