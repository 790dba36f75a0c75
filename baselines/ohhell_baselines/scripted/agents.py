"""The agents that play by fixed rules."""

from collections.abc import Hashable

import numpy as np

from ohhell_baselines.registry import part_for
from ohhell_baselines.scripted.policy import Kernels, ScriptedAgent, kernels_for
from ohhell_env import Opinion, Prediction, Rules, View, Views
from ohhell_env.agents.agent import BatchAgent, checked_view, checked_views
from ohhell_env.agents.asking import with_short_cuts
from ohhell_env.core.family import family_of
from ohhell_env.kernels.compile import Struct, kernel
from ohhell_env.kernels.random import draw_member


@kernel
def _any_legal_move(rules: Struct, view: Struct, key: int) -> int:
    return int(view.first_action + draw_member(key, 0, view.legal))


@kernel
def _show_legal_moves(rules: Struct, state: Struct, seat: int, view: Struct) -> None:
    """All of a view that a random move needs."""
    view.legal, view.first_action = state.legal, state.first_action


def registered_kernels(rules: Rules, agent: str) -> Kernels:
    family = family_of(rules)
    return kernels_for(part_for(rules, agent), family.fill_view, family.play)


@with_short_cuts
class RandomAgent(ScriptedAgent):
    """The weakest baseline: it makes any legal move, with equal chances.

    Args:
        rules: A preset, a rules file or a rules object. The agent can sit at any table of the same family.
        seed: Fixes its draws. Without one they differ from run to run.
    """

    draws_from_predict = True

    def _kernels_for(self, rules: Rules) -> Kernels:
        return kernels_for(_any_legal_move, _show_legal_moves, family_of(rules).play)

    def _identity(self, rules: Rules) -> Hashable:
        return id(self)

    def opinion(self, view: View) -> Opinion:
        """Returns a random move for `view`, with the same probability for each legal move."""
        legal = checked_view(view).legal_actions
        return Opinion(BatchAgent.choose(self, view), "probability", dict.fromkeys(legal, 1 / len(legal)))

    def predict(self, views: Views) -> Prediction:
        """Returns equal probabilities for the legal moves of each of `views`, and no values."""
        legal = checked_views(views).legal_actions.astype(np.float32)
        return Prediction(legal / np.maximum(legal.sum(axis=1, keepdims=True), 1), None)


@with_short_cuts
class GreedyAgent(ScriptedAgent):
    """A beginner who looks only at its own hand and at the cards on the table.

    Args:
        rules: A preset, a rules file or a rules object. The agent can sit at any table of the same family.
        seed: Has no effect, since the same view always gets the same move.
    """

    def _kernels_for(self, rules: Rules) -> Kernels:
        return registered_kernels(rules, "greedy")


@with_short_cuts
class HeuristicAgent(ScriptedAgent):
    """A practised player who counts cards and watches the other seats, but tries no move out.

    Args:
        rules: A preset, a rules file or a rules object. The agent can sit at any table of the same family.
        seed: Has no effect, since the same view always gets the same move.
    """

    def _kernels_for(self, rules: Rules) -> Kernels:
        return registered_kernels(rules, "heuristic")
