"""Whether a margin can be adjusted without bias.

That needs the opponent's exact chances, and a margin of 0 among its copies. The second holds over the seats of one
deal, so nothing may depend on the scores or the earlier rounds, which differ between them.
"""

from collections.abc import Iterator
from typing import cast

import numpy as np

from ohhell_baselines.beliefs.model import Model
from ohhell_baselines.beliefs.reading import ROUNDING, UnknownPolicyError
from ohhell_env import Agent, Batch, Rules, View, Views
from ohhell_env.agents.blame import position_of
from ohhell_env.core.rules import reads_standing
from ohhell_env.core.structs import copied
from ohhell_env.core.view import states_of
from ohhell_env.plumbing.refusals import BadValueError

_MATCHES, _ROUNDS_OF_EACH, _VIEWS_AT_ONCE = 16, 4, 256  # how many positions an opponent is tried on
_SINGLE_ROUNDS = 'Single rounds, with episode="round", can be adjusted'


class CannotAdjustError(BadValueError):
    @property
    def reason(self) -> str:
        return super().__str__()

    def __str__(self) -> str:
        return f"the margin cannot be adjusted without bias: {self.reason}"


def fair_model(opponent: Agent, rules: Rules) -> Model:
    options = [*reads_standing(rules), *["target_score"] * bool(rules.target_score)]
    if options and rules.episode == "match":
        raise CannotAdjustError(f"under {options[0]} the rounds depend on the scores. {_SINGLE_ROUNDS}")
    try:
        model = Model(opponent, rules)
        for views in () if model.is_compiled else _positions(rules):
            level = copied(states_of(views))
            level["scores"] = 0
            differs = np.abs(model.reader.steady_chances(views) - model.chances(level)).max(axis=1) > ROUNDING
            if differs.any():
                raise CannotAdjustError(
                    f"{model.reader.who} reads the scores or the earlier rounds: without them it plays otherwise "
                    f"{position_of(views[differs.argmax()])}. {_SINGLE_ROUNDS}"
                )
    except UnknownPolicyError as error:
        raise CannotAdjustError(str(error)) from None
    return model


def _positions(rules: Rules) -> Iterator[Views]:
    """Some with a choice, from all through a few matches of random moves."""
    batch, generator = Batch(rules, _MATCHES, seed=0, autoreset=False), np.random.default_rng(0)
    step, share = batch.reset(), _ROUNDS_OF_EACH / rules.num_rounds
    found: list[View] = []
    while not step.done.all():
        rows = np.flatnonzero((step.action_mask.sum(axis=1) > 1) & (generator.random(_MATCHES) < share))
        if len(rows):
            found += cast(Views, batch.views()[rows])
        step = batch.step((generator.random(step.action_mask.shape) * step.action_mask).argmax(axis=1))
        if found and (len(found) >= _VIEWS_AT_ONCE or step.done.all()):
            yield Views.of(found)
            found = []
