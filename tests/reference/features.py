"""Small conventions that every encoding shares, as the docs state them."""

import numpy as np


def squash(value, scale):
    return value / (abs(value) + scale)


def marks(items, chosen):
    return [item in chosen for item in items]


def seats_from(match, seat):
    return [match.after(seat, steps) for steps in match.seats]


def for_seven_seats(values):
    """Values by seat, with zeros for the seats that a smaller table leaves empty."""
    values = np.array(values, float)
    return np.concatenate([values, np.zeros((7 - len(values), *values.shape[1:]))])
