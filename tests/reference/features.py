"""Small conventions that every encoding shares, as the docs state them."""

import numpy as np


def squash(value, scale):
    return value / (abs(value) + scale)


def marks(items, chosen):
    return [item in chosen for item in items]


def seats_from(match, seat):
    return [match.after(seat, steps) for steps in match.seats]


def has_later_version(match):
    """Whether the table needs encodings that show teams."""
    return bool(match.teams) or match.num_players > 7


def partners(match, seat):
    return [other != seat and other in match.side(seat) for other in seats_from(match, seat)]


def room_for(seats):
    return 7 if seats <= 7 else 10


def padded(values):
    """Values by seat, with zeros for the seats that a smaller table leaves empty."""
    values = np.array(values, float)
    return np.concatenate([values, np.zeros((room_for(len(values)) - len(values), *values.shape[1:]))])
