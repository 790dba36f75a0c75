"""What a family of games is written against. Start at `family.py`, which is the whole contract."""
