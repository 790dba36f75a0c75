"""Random house rules for the trick games, as entries of a config's `mix`.

python benchmarks/house_rules.py --count 185 --seed 0

Those of `champion_tricks.toml` come from this command, and those of `champion_wizard_rules.toml` from `--wizard --count
110`. With `--kept-out`, it also draws rules that no recipe has.
"""

import random

import tyro

import ohhell_env as oh
from ohhell_env.engine.presets import rules_from_flags
from ohhell_training.config import split_entry

NAMED = ("exact", "per_trick", "penalty", "squared", "pocha", "wizard")
# The letters are drawn: a from 1 to 3, b from 1 to 10, and c from 5 to 20.
FORMULAS = (
    "{c} + {a} * bid if off == 0 else -{b} * off",
    "{c} + {b} * bid if off == 0 else -{c}",
    "{c} if off == 0 else 0",
    "{b} + {a} * bid ** 2 if off == 0 else -{a} * off ** 2",
    "{c} + {a} * tricks if off == 0 else {a} * tricks",
    "{b} + hand_size + bid if off == 0 else -off",
    "({c} if bid == 0 else {b} + {a} * bid) if off == 0 else 0",
    "-{a} * off",
    "{c} * bid + {b} if off == 0 else -{b} * max(bid, 1)",
    "{c} + bid if off == 0 else {a} if off == 1 else 0",
    "{c} * bid - (tricks - bid) if tricks >= bid else -{c} * bid",
    # Under these, missing a bid can pay more than making it.
    "10 * bid + {a} * (tricks - bid) if tricks >= bid else -{b} * bid",
    "{a} * tricks + ({a} if off == 0 else 0)",
    "{b} * tricks + ({c} if off == 0 else 0)",
    "({b} if off == 0 else 0) - {b} * tricks",
    "{c} if off else 0",
    "{a} * off",
    "{b} * min(off, {a}) + bid",
    "{b} * tricks - {a} * off",
    "{a} * bid - {b} * tricks",
    "{c} + bid if tricks <= bid else -{b} * off",
    "{c} + {a} * tricks if tricks > bid else -off",
    "{c} if tricks == bid - 1 else {a} if off == 0 else -off",
    "{c} + bid if off == 2 else 0",
    "{c} if tricks == 0 else {b} * tricks - off",
    "{a} * bid * tricks - {b} * off ** 2",
)
KEPT_OUT_FORMULAS = (
    "{c} + {a} * bid if off == 0 else -{a} * (off * (off + 1) // 2)",
    "{c} + {a} * bid if off == 0 else (-{b} * off if tricks < bid else -off)",
    "{c} * (bid + 1) if off == 0 else tricks - hand_size",
    "{c} if off == 1 else 0",
    "{b} * bid if tricks >= bid else -{a} * off",
    "{a} * tricks ** 2 - {b} * off",
)
SEATS = (2, 3, 3, 3, 4, 4, 4, 4, 4, 4, 5, 5, 5, 6, 6, 6, 7, 8, 9, 10)
ROUNDS = 6  # short matches train faster, and are enough for the profiles


def scoring(chance: random.Random, *, kept_out: bool) -> str:
    if chance.random() < 0.3:
        return chance.choice(NAMED)
    formula = chance.choice(KEPT_OUT_FORMULAS if kept_out and chance.random() < 0.4 else FORMULAS)
    return formula.format(a=chance.randint(1, 3), b=chance.randint(1, 10), c=chance.randint(5, 20))


def options_for(chance: random.Random, game: str, *, kept_out: bool) -> dict[str, object]:
    seats, suits = chance.choice(SEATS), "oceb" if game == "pocha" else "SHDC"
    teams = [number for number in range(2, seats) if seats % number == 0]
    # Each option with its chance.
    drawn = {
        "teams": (0.4 if teams else 0, chance.choice(teams or [0])),
        "scoring": (0.75, scoring(chance, kept_out=kept_out)),
        "hook": (0.3, "off"),
        "bidding": (0.2, chance.choice(("hidden", "hidden", "secret"))),
        "must_head": (0.25, chance.choice(("on", "off"))),
        "must_trump": (0.25, chance.choice(("on", "off"))),
        "head_after_ruff": (0.15, "off"),
        "trump": (0.2, chance.choice((suits[0], "none", ",".join([*suits, "none"])))),
        "forehead": (0.15, "on"),
        "double_suit": (0.1, suits[0]),
        "sweep_bonus": (0.1, "on"),
        "ranks_per_suit": (0.1, chance.choice((6, 8, 9))),
    }
    if game == "wizard":
        drawn |= {"hook": (0.25, "on"), "num_wizards": (0.12, chance.choice((2, 3))), "num_jesters": (0.12, 2)}
    if kept_out:
        drawn |= {"num_suits": (0.1, 3), "hook_leader_only": (0.1, "on"), "hook_from": (0.1, 4)}
    return {"num_players": seats} | {name: value for name, (share, value) in drawn.items() if chance.random() < share}


def rules_in(entry: str) -> oh.Rules:
    game, *options = split_entry(entry)
    return rules_from_flags(game, options)


def random_tables(count: int, seed: int, *, kept_out: bool = False, wizard: bool = False) -> list[str]:
    """Those that are kept out have their preset's whole schedule."""
    chance, entries = random.Random(seed), []
    while len(entries) < count:
        game = "wizard" if wizard else chance.choice(("oh_hell", "oh_hell", "oh_hell", "pocha", "podrida"))
        options = options_for(chance, game, kept_out=kept_out)
        entry = " ".join([game, *(f"{name}={value}" for name, value in options.items())])
        try:
            sizes = rules_in(entry).hand_sizes
        except ValueError:  # the options clash, or the game has no such table
            continue
        entries.append(
            entry if kept_out else f"{entry} hand_sizes={','.join(map(str, chance.choices(sizes, k=ROUNDS)))}"
        )
    return entries


def main(count: int = 185, seed: int = 0, kept_out: bool = False, wizard: bool = False) -> None:
    for entry in random_tables(count, seed, kept_out=kept_out, wizard=wizard):
        print(f'    "{entry}",')


if __name__ == "__main__":
    tyro.cli(main)
