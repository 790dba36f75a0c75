"""Exact answers for one round of a small game: best responses, and a solver."""
