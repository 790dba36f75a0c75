"""`random`, `greedy` and `heuristic`: agents that are one kernel from a view to a move."""
