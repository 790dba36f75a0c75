"""`search`: rollouts by `heuristic` over sampled deals."""
