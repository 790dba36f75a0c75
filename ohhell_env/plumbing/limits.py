"""Limits on input, far above real use. Each is checked before any memory is asked for."""

MAX_PLAYERS = 7
MAX_ROUNDS = 1_000
MAX_COEFFICIENT = 1_000
MAX_TARGET_SCORE = 1_000_000
MAX_SEED = 2**64 - 1
MAX_GAMES = 2**20
MAX_THREADS = 256
MAX_SETTINGS_BYTES = 2**20
MAX_NESTING = 16
