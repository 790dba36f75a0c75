"""The seeds that agents are given."""

import hashlib


def agent_seed(seed_of_deals: int, place: int) -> int:
    """A different seed for each place. The hash is one-way, since the seed of the deals would show every hand."""
    return int.from_bytes(hashlib.sha256(f"agent {place} of {seed_of_deals}".encode()).digest()[:8])
