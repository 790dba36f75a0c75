"""Measures `champion` beside `neural` and `heuristic` at many tables. It prints tables of docs/results.md.

python benchmarks/champion_tables.py presets --seed 2028
"""

import functools
import time
import warnings
from typing import Literal

import numpy as np
import tyro
from champion import gain as margin_and_wins
from champion import points, print_row, reach_of
from house_rules import random_tables, rules_in

import ohhell_env as oh
from ohhell_baselines import evaluate
from ohhell_baselines.neural.choices import choice_for, neural_can_play, was_trained_there
from ohhell_baselines.neural.scales import reward_scale

FIELD = ("greedy", "heuristic", "neural")
SIZES = {"oh_hell": (2, 3, 5, 7, 10), "pocha": (3, 4, 6, 8), "podrida": (3, 4, 7, 10), "wizard": (3, 4, 5, 6)}
PRESETS = [f"{game} num_players={seats}" for game, sizes in SIZES.items() for seats in sizes]
PRESETS += ["oh_hell teams=2", "oh_hell num_players=6 teams=3", "pocha teams=2", "podrida teams=2"]
PRESETS += ["wizard teams=2", "wizard num_players=6 teams=3"]
TIMED = ("oh_hell", "oh_hell num_players=10", "pocha", "oh_hell teams=2", "oh_hell scoring=2 * off", "wizard")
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
        print_row(entry, [choice_for("champion", rules).player, cell(gain("champion", "neural", rules, deals, seed))])


def print_partners(deals: int, seed: int) -> None:
    rules = oh.make_rules(teams=2)
    for partner in FIELD:
        both = [
            margins(name, "heuristic", rules, deals // rules.num_rounds, seed, partner)
            for name in ("champion", "neural")
        ]
        print_row(partner, map(cell, [*both, both[0] - both[1]]))


def print_house_rules(deals: int, seed: int, count: int = 40, *, wizard: bool = False) -> None:
    """Each gain is also given in spreads of a round's margin under random play, so that tables can be averaged."""
    rows = {"neural": {}, "heuristic": {}, "heuristic, where neural refuses": {}}
    networks = ["champion_wizard", "champion_wizard_rules"] if wizard else ["champion_oh_hell", "champion_tricks"]
    drawn = random_tables(2 * count, seed, kept_out=True, wizard=wizard)
    for entry in [entry for entry in drawn if not any(was_trained_there(rules_in(entry), each) for each in networks)][
        :count
    ]:
        rules = rules_in(entry)
        field = FIELD if neural_can_play(rules) else FIELD[:2]
        gains = {over: gain("champion", over, rules, deals, seed, field) for over in field[:0:-1]}
        print_row(entry, [choice_for("champion", rules).player, *map(cell, gains.values())])
        for over, each in gains.items():
            rows[over if field == FIELD else "heuristic, where neural refuses"][entry] = each
    for name, gains in rows.items():
        means, reaches = (np.array(list(map(each, gains.values()))) for each in (np.mean, reach_of))
        spreads = np.array([reward_scale(rules_in(entry)) for entry in gains])
        counts = len(gains), (means > reaches).sum(), (means < -reaches).sum()
        print_row(name, [*map(str, counts), cell(means), cell(100 * means / spreads)])


def print_wizard_rounds(deals: int, seed: int) -> None:
    """In single rounds of the other games it plays as `neural`."""
    for seats in SIZES["wizard"]:
        rules = oh.make_rules("wizard", num_players=seats, episode="round")
        settings = {"game": rules, "matches": deals, "seed": seed}
        print_row(seats, [margin_and_wins("champion", "neural", against, **settings) for against in FIELD])


def print_moves(deals: int, seed: int) -> None:
    """The processor time of a `choose` with more than one legal move. Against `neural` it runs two networks."""
    for entry in TIMED:
        rules, times = rules_in(entry), []
        champion, others = oh.load_agent("champion", rules), "neural" if neural_can_play(rules) else "heuristic"
        agents = [champion, *[oh.load_agent(others, rules)] * (rules.num_players - 1)]
        for match in range(1 + deals // rules.num_rounds):
            game = oh.Game(rules, seed=seed + match)
            while not game.is_over:
                view, start = game.view(game.current_player), time.thread_time()
                move = agents[view.seat].choose(view)
                if match and view.seat == 0 and len(view.legal_actions) > 1:  # the first match loads the code
                    times.append(1000 * (time.thread_time() - start))
                game.step(move)
        print_row(entry, [f"{milliseconds:.2f} ms" for milliseconds in np.percentile(times, [50, 99])])


PARTS = {
    "presets": print_presets,
    "stand_ins": print_stand_ins,
    "partners": print_partners,
    "house_rules": print_house_rules,
    "wizard_rules": functools.partial(print_house_rules, count=20, wizard=True),
    "wizard_rounds": print_wizard_rounds,
    "moves": print_moves,
}


def main(part: Literal[*PARTS], /, deals: int = 1000, seed: int = 2028) -> None:
    """`deals` is for each pair of agents at each table."""
    warnings.filterwarnings("ignore", ".*not trained with")
    PARTS[part](deals, seed)


if __name__ == "__main__":
    tyro.cli(main)
