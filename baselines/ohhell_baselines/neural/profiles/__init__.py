"""What the earlier rounds show of each opponent's style. `--profiles` lets a network read it."""
