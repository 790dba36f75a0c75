"""What `champion` plays with at each table: a network's name, or the agent that is stronger there.

docs/results.md has the measurements.
"""

from ohhell_baselines.neural.agent import neural_knows, shipped, trained_for
from ohhell_baselines.neural.familiarity import play_options
from ohhell_baselines.neural.trick_options import (
    forgives_missing,
    pays_for_boldness,
    pays_for_ducking,
    pays_for_overbidding,
)
from ohhell_env import RowRules, TrickRules
from ohhell_env.core.rules import deck_of, sides_of

LEANING = ("champion_oh_hell", "champion_tricks")  # the networks that are behind `neural` against skilled players


def trick_choice(rules: TrickRules) -> str:
    if rules.episode == "round" and neural_knows(rules):  # there are no opponents to get to know
        return "neural"
    if _secrecy_misleads(rules) or pays_for_overbidding(rules):
        return "heuristic"
    is_usual = rules.bidding != "secret" and not forgives_missing(rules)
    if (rules.num_players, len(sides_of(rules))) == (6, 2) and is_usual:
        return "neural"
    specialist = "champion_teams" if rules.teams else "champion_oh_hell"
    return specialist if trained_for(rules, [specialist]) else "champion_tricks"


def wizard_choice(rules: TrickRules) -> str:
    if _secrecy_misleads(rules) or (pays_for_ducking(rules) and not rules.teams):
        return "heuristic"
    return "champion_wizard_rules" if shipped("champion_wizard", rules).unfamiliar(rules) else "champion_wizard"


def _secrecy_misleads(rules: TrickRules) -> bool:
    """The stakes price only the bids that a seat knows, which is too little where the team's total matters most."""
    return bool(rules.teams) and rules.bidding == "secret" and (forgives_missing(rules) or pays_for_boldness(rules))


def row_choice(rules: RowRules) -> str:
    """The network takes every row to start near the middle. With free passes or two seats it is no worse even so."""
    french = ("7", "8") if rules.ace_high else ("6", "7")
    is_middling = rules.opening_card[:-1] in (("3", "4", "5", "6", "7") if deck_of(rules).is_spanish else french)
    may_pass = play_options(rules)["free_pass"] == [True]
    return "neural" if is_middling or may_pass or rules.num_players == 2 else "heuristic"
