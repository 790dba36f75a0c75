"""Fits the numbers of Wizard's `heuristic` in self-play, and prints them for its `coefficients.py`.

    python benchmarks/fit_wizard.py

It is an evolution strategy. One seat plays a round twice against the present numbers, with all of them nudged one
way and then the other, and they move toward the nudges with the better margin. They start from Oh Hell's, and from
one half where it has none. Steps are in proportion to a number's size, so none changes its sign.
"""

import numpy as np
import tyro

import ohhell_env as oh
from ohhell_baselines.scripted.tricks.coefficients import TABLE as OH_HELL
from ohhell_baselines.scripted.wizard.coefficients import COEFFICIENTS, TABLE
from ohhell_baselines.scripted.wizard.heuristic import choose_by
from ohhell_env.core.outcome import MARGIN, write_rewards
from ohhell_env.core.rules import struct_of
from ohhell_env.engine.game_array import GameArray
from ohhell_env.families.tricks.view import fill_view
from ohhell_env.families.wizard.play import play
from ohhell_env.kernels.compile import Array, allocating_kernel
from ohhell_env.kernels.intrinsics import copy_struct, spare_like

NUDGE, FIRST_STEP, MOMENTUM = 0.25, 0.1, 0.7


@allocating_kernel
def margins_of(rules_array: Array, deals: Array, nudged: Array, usual: Array) -> Array:
    """Seat 0 plays each deal by its own row of `nudged`."""
    rules, margins = rules_array[0], np.empty((len(deals), rules_array[0].num_players))
    state, view = spare_like(deals[0]), spare_like(deals[0])
    for row in range(len(deals)):
        copy_struct(deals[row], state)
        while not state.round_is_over:
            fill_view(rules, state, state.player, view)
            play(rules, state, choose_by(rules, view, usual[0] if state.player else nudged[row]))
        write_rewards(rules, state, MARGIN, margins[row])
    return margins[:, 0]


def gradient_at(numbers: Array, rules: oh.Rules, rounds: int, generator: np.random.Generator) -> Array:
    games = GameArray.undealt(rules, generator.integers(2**63, size=rounds))
    games.start(games.everyone)
    nudges = generator.choice([-NUDGE, NUDGE], (rounds, len(numbers)))
    usual, up, down = (np.ravel(numbers * np.exp(each)).view(COEFFICIENTS.dtype) for each in (0.0, nudges, -nudges))
    gains = margins_of(struct_of(rules), games.states, up, usual)
    gains -= margins_of(struct_of(rules), games.states, down, usual)
    return gains @ nudges / rounds


def main(steps: int = 80, rounds: int = 6000, seed: int = 0) -> None:
    """Each step plays `rounds` deals at each table size."""
    generator = np.random.default_rng(seed)
    tables = [oh.make_rules("wizard", num_players=players, episode="round") for players in range(3, 7)]
    numbers = np.array([OH_HELL[name][0] if name in OH_HELL else 0.5 for name in TABLE])
    drift, squares = np.zeros(len(numbers)), np.zeros(len(numbers))
    for step in range(steps):
        gradient = sum(gradient_at(numbers, rules, rounds, generator) for rules in tables)
        drift, squares = MOMENTUM * drift + (1 - MOMENTUM) * gradient, squares + gradient**2
        numbers *= np.exp(FIRST_STEP * (1 - step / steps) * drift / np.sqrt(squares / (step + 1)))
    for name, number in zip(TABLE, numbers, strict=True):
        print(f'    "{name}": {number:.3g},')


if __name__ == "__main__":
    tyro.cli(main)
