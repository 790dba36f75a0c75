"""Wizard: a trick game with eight cards that have no suit. All else is taken from `tricks/`."""
