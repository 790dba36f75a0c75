"""Stand-ins for language models. Each reply depends on its prompt alone."""

import re
import zlib


def legal_moves_in(prompt):
    return re.search(r"Your legal moves: (.*)\.", prompt)[1].split(", ")


def fickle(prompt):
    """Names some legal move, but talks nonsense to a third of the prompts."""
    luck, moves = zlib.crc32(prompt.encode()), legal_moves_in(prompt)
    return "Bananas." if luck % 3 == 0 else f"Move: {moves[luck % len(moves)]}"
