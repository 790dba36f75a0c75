"""Matches as JSON Lines, and as arrays."""
