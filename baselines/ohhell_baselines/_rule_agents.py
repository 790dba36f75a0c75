"""The agents that play by fixed rules. Each has a policy for every family of games."""

from ohhell_baselines._compiled import SeededAgent, over_views, run_policy
from ohhell_baselines._rows import greedy as row_greedy
from ohhell_baselines._rows import heuristic as row_heuristic
from ohhell_baselines._tricks import greedy as trick_greedy
from ohhell_baselines._tricks import heuristic as trick_heuristic
from ohhell_env import Views
from ohhell_env._codec import Index

_GREEDY = {"tricks": over_views(trick_greedy.choose), "rows": over_views(row_greedy.choose)}
_HEURISTIC = {"tricks": over_views(trick_heuristic.choose), "rows": over_views(row_heuristic.choose)}


class GreedyAgent(SeededAgent):
    """A beginner who looks only at its own hand and at the table."""

    def _choose_each(self, views: Views, keys: Index) -> Index:
        return run_policy(_GREEDY[views.rules.family], views, keys)


class HeuristicAgent(SeededAgent):
    """A practised player who counts cards and watches the other seats, but does not look ahead."""

    def _choose_each(self, views: Views, keys: Index) -> Index:
        return run_policy(_HEURISTIC[views.rules.family], views, keys)
