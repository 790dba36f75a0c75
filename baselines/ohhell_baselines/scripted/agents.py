"""The agents that play by fixed rules. Each has a kernel for each family."""

import numpy as np

from ohhell_baselines.scripted.policy import Kernels, ScriptedAgent
from ohhell_baselines.scripted.rows import greedy as row_greedy
from ohhell_baselines.scripted.rows import heuristic as row_heuristic
from ohhell_baselines.scripted.tricks import greedy as trick_greedy
from ohhell_baselines.scripted.tricks import heuristic as trick_heuristic
from ohhell_baselines.scripted.wizard import greedy as wizard_greedy
from ohhell_baselines.scripted.wizard import heuristic as wizard_heuristic
from ohhell_env import Opinion, Prediction, View, Views
from ohhell_env.agents.agent import checked_view, legal_mask
from ohhell_env.kernels.compile import Struct, kernel
from ohhell_env.kernels.random import draw_member
from ohhell_env.rows.family import FAMILY as ROWS
from ohhell_env.tricks.family import FAMILY as TRICKS
from ohhell_env.wizard.family import FAMILY as WIZARD


@kernel
def _any_legal_move(rules: Struct, view: Struct, key: int) -> int:
    return int(view.first_action + draw_member(key, 0, view.legal))


@kernel
def _show_legal_moves(rules: Struct, state: Struct, seat: int, view: Struct) -> None:
    """All of a view that a random move needs."""
    view.legal, view.first_action = state.legal, state.first_action


_FAMILIES = {
    "tricks": (TRICKS, trick_greedy, trick_heuristic),
    "rows": (ROWS, row_greedy, row_heuristic),
    "wizard": (WIZARD, wizard_greedy, wizard_heuristic),
}
_RANDOM = {name: Kernels.of(_any_legal_move, family, _show_legal_moves) for name, (family, _, _) in _FAMILIES.items()}
_GREEDY = {name: Kernels.of(greedy.choose, family) for name, (family, greedy, _) in _FAMILIES.items()}
_HEURISTIC = {name: Kernels.of(heuristic.choose, family) for name, (family, _, heuristic) in _FAMILIES.items()}
HEURISTIC = {name: kernels.choose_each for name, kernels in _HEURISTIC.items()}


class RandomAgent(ScriptedAgent):
    """Any legal move, with equal chances."""

    _KERNELS = _RANDOM

    def opinion(self, view: View) -> Opinion:
        legal = checked_view(view).legal_actions
        return Opinion(self.choose(view), "probability", dict.fromkeys(legal, 1 / len(legal)))

    def predict(self, views: Views) -> Prediction:
        legal = legal_mask(views).astype(np.float32)
        return Prediction(legal / np.maximum(legal.sum(axis=1, keepdims=True), 1), None)


class GreedyAgent(ScriptedAgent):
    """A beginner who looks only at its own hand and at the table."""

    _KERNELS = _GREEDY


class HeuristicAgent(ScriptedAgent):
    """A practised player who counts cards and watches the other seats, but tries no move out."""

    _KERNELS = _HEURISTIC
