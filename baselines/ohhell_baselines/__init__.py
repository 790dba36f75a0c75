"""Baseline agents, and the arena that compares agents. The names in `__all__` are the public ones."""

from ohhell_baselines._compiled import RandomAgent
from ohhell_baselines._rule_agents import GreedyAgent, HeuristicAgent

__all__ = ["GreedyAgent", "HeuristicAgent", "RandomAgent"]
