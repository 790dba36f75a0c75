"""Features and rewards as users write them."""

import numpy as np


def counted(views):
    short = views.bids - views.tricks
    return views.rotated(short)


def reversed_count(views):
    return counted(views)[:, ::-1]


def made_bids(results):
    return results["bids"] == results["tricks"]


def missed_bids(results):
    return results["bids"] != results["tricks"]


def round_is_odd(views):
    """Nothing in the `relative` encoding shows this."""
    return np.where(views.round % 2 == 1, 1.0, -1.0)[:, None]


def bids_the_parity(results):
    return results["bids"] == results["round"][:, None] % 2


class Faulty:
    """Works until it is given a fault."""

    FAULTS = {  # noqa: RUF012
        "raises": (lambda table: 1 / 0, ZeroDivisionError, "division by zero"),
        "flat": (lambda table: table[:, 0], ValueError, "must return the shape"),
        "narrower": (lambda table: table[:, :2], ValueError, "must return the shape"),
        "text": (lambda table: table.astype(str), TypeError, "an array of numbers"),
        "nothing": (lambda table: None, TypeError, "an array of numbers"),
        "nan": (lambda table: table * np.nan, ValueError, "finite numbers, and gave nan"),
        "huge": (lambda table: table + 1e300, ValueError, "finite numbers"),
    }

    def __init__(self, function):
        self.function, self.fault = function, None

    def __call__(self, argument):
        table = self.function(argument)
        return self.FAULTS[self.fault][0](table) if self.fault else table


def score_so_far(views):
    return views.rotated(views.scores) / 100


class Counting:
    """The built-in iteration, as an algorithm with a setting and a state."""

    def __init__(self, step=1):
        self.step, self.total = step, np.zeros(1)

    def __call__(self, *given):
        from ohhell_training import ppo

        self.total += self.step
        return ppo.iterate(*given)[0], {"total": self.total[0]}

    def state_dict(self):
        return {"total": self.total}

    def load_state_dict(self, state):
        self.total = state["total"]
