"""Baseline agents, and the arena that compares agents. The names in `__all__` are the public ones."""

from ohhell_baselines.arena.comparison import Comparison, compare
from ohhell_baselines.arena.evaluation import Evaluation, evaluate
from ohhell_baselines.arena.tournament import rank, tournament
from ohhell_baselines.neural.agent import NeuralAgent
from ohhell_baselines.scripted.agents import GreedyAgent, HeuristicAgent, RandomAgent
from ohhell_baselines.search.agent import SearchAgent

__all__ = [
    "Comparison",
    "Evaluation",
    "GreedyAgent",
    "HeuristicAgent",
    "NeuralAgent",
    "RandomAgent",
    "SearchAgent",
    "compare",
    "evaluate",
    "rank",
    "tournament",
]
