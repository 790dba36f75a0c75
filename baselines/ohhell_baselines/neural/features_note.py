"""How a run tells the `features` function that it was trained on from any other."""

import math
from typing import NamedTuple, Self

import numpy as np

from ohhell_env import Rules
from ohhell_env.agents.features import Features, FeaturesLike
from ohhell_env.agents.importing import words_for


class FeaturesNote(NamedTuple):
    """What a run remembers of its `features` function, which it needs again and can never import."""

    name: str
    means: tuple[float | None, ...]  # of each feature in the trial views. None for one that is random

    @classmethod
    def of(cls, function: FeaturesLike, rules: Rules) -> Self | None:
        if function is None:
            return None
        first, second = Features(function, rules), Features(function, rules)
        weights = np.linspace(0.5, 1.5, len(first.trial))  # uneven, so that the order of the values counts
        means = zip(*(np.average(each.trial, 0, weights).tolist() for each in (first, second)), strict=True)
        return cls(words_for(first.name), tuple(mean if mean == again else None for mean, again in means))

    def fits(self, other: Self) -> bool:
        pairs = zip(self.means, other.means, strict=False)
        are_close = all(None in pair or math.isclose(*pair, rel_tol=1e-3, abs_tol=1e-4) for pair in pairs)  # type: ignore[arg-type]
        return len(self.means) == len(other.means) and are_close
