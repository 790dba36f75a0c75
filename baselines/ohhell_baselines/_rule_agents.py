"""The agents that play by fixed rules."""

from ohhell_baselines._compiled import SeededAgent, run_policy
from ohhell_baselines._families import PLAYERS
from ohhell_env import Views
from ohhell_env._codec import Index


class GreedyAgent(SeededAgent):
    """A beginner who looks only at its own hand and at the table."""

    def _choose_each(self, views: Views, keys: Index) -> Index:
        return run_policy(PLAYERS[views.rules.family].greedy, views, keys)


class HeuristicAgent(SeededAgent):
    """A practised player who counts cards and watches the other seats, but tries no move out."""

    def _choose_each(self, views: Views, keys: Index) -> Index:
        return run_policy(PLAYERS[views.rules.family].heuristic, views, keys)
