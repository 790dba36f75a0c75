"""Matches for the tests of records, pictures and commands."""

import random
from pathlib import Path

import ohhell_env as oh

SAMPLE = Path(__file__).parent / "samples" / "records_v1.jsonl"
LATER_SAMPLE = SAMPLE.with_name("records_v1_house_rules.jsonl")  # Wizard, formulas, and later options


def played(preset="oh_hell", seed=0, moves=None, **options):
    """A match of random moves, to its end or for as many moves as are asked for."""
    game, choices, made = oh.Game(preset, seed=seed, **options), random.Random(seed), 0
    while not game.is_over and made != moves:
        game.step(choices.choice(game.legal_actions()))
        made += 1
    return game
