"""The deals that explain the play, what a move is worth on them, and what stands on that."""
