"""Baseline agents, and the arena that compares agents. The names in `__all__` are the public ones."""

from ohhell_baselines._arena import Evaluation, evaluate
from ohhell_baselines._compiled import RandomAgent
from ohhell_baselines._neural import NeuralAgent
from ohhell_baselines._rule_agents import GreedyAgent, HeuristicAgent
from ohhell_baselines._search import SearchAgent
from ohhell_baselines._tournament import tournament

__all__ = [
    "Evaluation",
    "GreedyAgent",
    "HeuristicAgent",
    "NeuralAgent",
    "RandomAgent",
    "SearchAgent",
    "evaluate",
    "tournament",
]
