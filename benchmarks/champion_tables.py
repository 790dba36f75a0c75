"""Measures `champion` beside `neural` and `heuristic` at many tables. It prints tables of docs/results.md.

python benchmarks/champion_tables.py presets --seed 2028
"""

import functools
import warnings
from typing import Literal

import numpy as np
import tyro
from champion import points, print_row, reach_of
from house_rules import random_tables, rules_in

import ohhell_env as oh
from ohhell_baselines import evaluate
from ohhell_baselines.neural.champion import champion_choice
from ohhell_baselines.neural.scales import reward_scale

FIELD = ("greedy", "heuristic", "neural")
SIZES = {"oh_hell": (2, 3, 5, 7, 10), "pocha": (3, 4, 6, 8), "podrida": (3, 4, 7, 10), "wizard": (3, 4, 5, 6)}
PRESETS = [f"{game} num_players={seats}" for game, sizes in SIZES.items() for seats in sizes]
PRESETS += ["oh_hell teams=2", "oh_hell num_players=6 teams=3", "pocha teams=2", "podrida teams=2"]
STAND_INS = ("sevens opening_card=9H", "fan_tan opening_card=4H", "cinquillo opening_card=12o")


@functools.cache
def margins(agent: str, against: str, rules: oh.Rules, matches: int, seed: int, partner: str | None) -> np.ndarray:
    """One for each seed. An agent has none against itself."""
    if agent == against and partner is None:
        return np.zeros(matches)
    return evaluate(agent, against, rules, matches=matches, seed=seed, partner=partner).by_seed["margin"]


def gain(agent: str, over: str, rules: oh.Rules, deals: int, seed: int, field=FIELD) -> np.ndarray:
    """For each seed, as a mean over the opponents."""
    settings = rules, max(deals // rules.num_rounds, 2), seed, None
    return np.mean([margins(agent, name, *settings) - margins(over, name, *settings) for name in field], axis=0)


def cell(gains: np.ndarray) -> str:
    return points(gains.mean(), (gains.mean() - reach_of(gains), gains.mean() + reach_of(gains)))


def print_presets(deals: int, seed: int) -> None:
    for entry in PRESETS:
        rules = rules_in(entry)
        cells = [cell(gain("champion", "neural", rules, deals, seed, [against])) for against in FIELD]
        print_row(entry, [*cells, *(cell(gain("champion", over, rules, deals, seed)) for over in FIELD[:0:-1])])


def print_stand_ins(deals: int, seed: int) -> None:
    for entry in STAND_INS:
        rules = rules_in(entry)
        print_row(entry, [champion_choice(rules), cell(gain("champion", "neural", rules, deals, seed))])


def print_partners(deals: int, seed: int) -> None:
    rules = oh.make_rules(teams=2)
    for partner in FIELD:
        both = [
            margins(name, "heuristic", rules, deals // rules.num_rounds, seed, partner)
            for name in ("champion", "neural")
        ]
        print_row(partner, map(cell, [*both, both[0] - both[1]]))


def print_house_rules(deals: int, seed: int) -> None:
    """Each gain is also given in spreads of a round's margin under random play, so that tables can be averaged."""
    on_neural, on_heuristic = {}, {}
    for entry in random_tables(40, seed, kept_out=True):
        rules = rules_in(entry)
        if champion_choice(rules) == "search":  # which would take hours
            print_row(entry, ["plays as search"])
            continue
        on_neural[entry], on_heuristic[entry] = (gain("champion", over, rules, deals, seed) for over in FIELD[:0:-1])
        print_row(entry, [cell(on_neural[entry]), cell(on_heuristic[entry])])
    for name, gains in (("neural", on_neural), ("heuristic", on_heuristic)):
        means, reaches = (np.array(list(map(each, gains.values()))) for each in (np.mean, reach_of))
        spreads = np.array([reward_scale(rules_in(entry)) for entry in gains])
        counts = len(gains), (means > reaches).sum(), (means < -reaches).sum()
        print_row(name, [*map(str, counts), cell(means), cell(100 * means / spreads)])


def main(
    part: Literal["presets", "stand_ins", "partners", "house_rules"], /, deals: int = 1000, seed: int = 2028
) -> None:
    """`deals` is for each pair of agents at each table, in whole matches."""
    warnings.filterwarnings("ignore", ".*not trained with")
    parts = {
        "presets": print_presets,
        "stand_ins": print_stand_ins,
        "partners": print_partners,
        "house_rules": print_house_rules,
    }
    parts[part](deals, seed)


if __name__ == "__main__":
    tyro.cli(main)
