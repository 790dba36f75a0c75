"""`on_illegal="forfeit"`: an illegal move ends the learner's episode, and is never better than playing on."""

import numpy as np
from numpy.typing import NDArray

from ohhell_env.api.rewards import Reward
from ohhell_env.core.errors import IllegalMoveError
from ohhell_env.core.family import family_of
from ohhell_env.core.outcome import SCORE, WIN
from ohhell_env.core.rules import Rules
from ohhell_env.kernels.compile import Index


class Forfeits:
    def __init__(self, rules: Rules, reward: Reward) -> None:
        self._rules, self._reward, self.count = rules, reward, 0

    def pay(self, rounds: Index, error: IllegalMoveError) -> NDArray[np.float64]:
        """For games that are in these rounds: one less than the least that their later rounds could pay.

        It is below 0 too, so it is the worst under any discount.
        """
        rules, family = self._rules, family_of(self._rules)
        if self._reward.function:
            raise IllegalMoveError(
                f"{error}. Under a reward function of your own, we know no price for giving up: use the action mask, "
                'or pass on_illegal="replace"'
            ) from None
        self.count += len(rounds)
        if self._reward.code == WIN:
            return np.full(len(rounds), -2.0)
        least, most = family.score_bounds(rules)
        left = np.ones(len(rounds)) if rules.episode == "round" else family.most_rounds(rules) - rounds
        return left * float(min(least, 0) if self._reward.code == SCORE else least - most) - 1
