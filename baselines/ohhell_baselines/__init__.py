"""Baseline agents, and the arena that compares agents. The names in `__all__` are the public ones."""

from ohhell_baselines._compiled import RandomAgent

__all__ = ["RandomAgent"]
