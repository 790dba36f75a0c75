"""The agents that play by fixed rules. Each has a kernel for each family."""

from ohhell_baselines.scripted.policy import SeededAgent, over_views, run_policy
from ohhell_baselines.scripted.rows import greedy as row_greedy
from ohhell_baselines.scripted.rows import heuristic as row_heuristic
from ohhell_baselines.scripted.tricks import greedy as trick_greedy
from ohhell_baselines.scripted.tricks import heuristic as trick_heuristic
from ohhell_env import Opinion, View, Views
from ohhell_env.agents.agent import checked_view
from ohhell_env.kernels.compile import Index, Struct, kernel
from ohhell_env.kernels.random import draw_member


@kernel
def _any_legal_move(rules: Struct, view: Struct, key: int) -> int:
    return int(view.first_action + draw_member(key, 0, view.legal))


RANDOM = over_views(_any_legal_move)
GREEDY = {"tricks": over_views(trick_greedy.choose), "rows": over_views(row_greedy.choose)}
HEURISTIC = {"tricks": over_views(trick_heuristic.choose), "rows": over_views(row_heuristic.choose)}


class RandomAgent(SeededAgent):
    """Any legal move, with equal chances."""

    def _choose_each(self, views: Views, keys: Index) -> Index:
        return run_policy(RANDOM, views, keys)

    def opinion(self, view: View) -> Opinion:
        legal = checked_view(view).legal_actions
        return Opinion(self.choose(view), "probability", dict.fromkeys(legal, 1 / len(legal)))


class GreedyAgent(SeededAgent):
    """A beginner who looks only at its own hand and at the table."""

    def _choose_each(self, views: Views, keys: Index) -> Index:
        return run_policy(GREEDY[views.rules.family], views, keys)


class HeuristicAgent(SeededAgent):
    """A practised player who counts cards and watches the other seats, but tries no move out."""

    def _choose_each(self, views: Views, keys: Index) -> Index:
        return run_policy(HEURISTIC[views.rules.family], views, keys)
