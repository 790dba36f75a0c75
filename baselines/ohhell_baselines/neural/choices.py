"""Which shipped network plays at a table. `neural`, `champion` and `load_network` all read the one table here.

A stand-in plays where the network was measurably behind it, as a mean over `greedy`, `heuristic` and `neural`.
"""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from ohhell_baselines.neural.familiarity import play_options
from ohhell_baselines.neural.trick_options import (
    forgives_missing,
    pays_for_boldness,
    pays_for_ducking,
    pays_for_overbidding,
)
from ohhell_baselines.neural.weights import Weights
from ohhell_env import RowRules, Rules, TrickRules, make_rules
from ohhell_env.core.rules import deck_of, presets_of, sides_of
from ohhell_env.plumbing.refusals import BadValueError

SHIPPED = Path(__file__).parent / "shipped"


class Choice(NamedTuple):
    player: str  # a shipped network, or the agent that stands in
    applies: Callable[[Any, str], bool] = lambda rules, player: True
    leans: bool = False  # on `neural`, which is ahead of this network against skilled players


def was_trained_there(rules: Rules, network: str) -> bool:
    return play_options(rules) in map(play_options, shipped(network, rules).trained_on)


def _can_describe(rules: Rules, network: str) -> bool:
    return shipped(network, rules).can_describe(rules)


def _knows_every_option(rules: Rules, network: str) -> bool:
    return not shipped(network, rules).unfamiliar(rules)


def _secrecy_misleads(rules: TrickRules, _: str) -> bool:
    """The stakes price only the bids that a seat knows, which is too little where the team's total matters most."""
    return bool(rules.teams) and rules.bidding == "secret" and (forgives_missing(rules) or pays_for_boldness(rules))


def _is_one_usual_round(rules: Rules, _: str) -> bool:
    """There are no opponents to get to know."""
    return rules.episode == "round" and neural_knows(rules)


def _is_usual_three_a_side(rules: TrickRules, _: str) -> bool:
    is_usual = rules.bidding != "secret" and not forgives_missing(rules)
    return (rules.num_players, len(sides_of(rules))) == (6, 2) and is_usual


def _suits_the_row_network(rules: RowRules, _: str) -> bool:
    """It takes every row to start near the middle. With free passes or two seats it is no worse even so."""
    french = ("7", "8") if rules.ace_high else ("6", "7")
    is_middling = rules.opening_card[:-1] in (("3", "4", "5", "6", "7") if deck_of(rules).is_spanish else french)
    return is_middling or play_options(rules)["free_pass"] == [True] or rules.num_players == 2


# By agent and family. The first that applies plays.
_CHOICES = {
    ("neural", "tricks"): (
        Choice("oh_hell", was_trained_there),
        Choice("tricks", _can_describe),
        Choice("tricks_teams", _can_describe),
        Choice("tricks_large"),
    ),
    ("neural", "wizard"): (Choice("wizard", _can_describe), Choice("wizard_teams")),
    ("neural", "rows"): (Choice("rows", _can_describe), Choice("rows_teams")),
    ("champion", "tricks"): (
        Choice("neural", _is_one_usual_round),
        Choice("heuristic", _secrecy_misleads),
        Choice("heuristic", lambda rules, _: pays_for_overbidding(rules)),
        Choice("neural", _is_usual_three_a_side),
        Choice("champion_teams", was_trained_there),
        Choice("champion_oh_hell", was_trained_there, leans=True),
        Choice("champion_tricks", leans=True),
    ),
    ("champion", "wizard"): (
        Choice("heuristic", _secrecy_misleads),
        Choice("heuristic", lambda rules, _: pays_for_ducking(rules) and not rules.teams),
        Choice("champion_wizard", _knows_every_option),
        Choice("champion_wizard_rules"),
    ),
    ("champion", "rows"): (Choice("neural", _suits_the_row_network), Choice("heuristic")),
}


@functools.lru_cache(maxsize=512)
def choice_for(agent: str, rules: Rules) -> Choice:
    if (agent, rules.family) not in _CHOICES:
        raise BadValueError(f"{agent} cannot play {rules.preset}, since it has no network for that family")
    return next(choice for choice in _CHOICES[agent, rules.family] if choice.applies(rules, choice.player))


@functools.cache
def _shipped(name: str, preset: str) -> Weights:
    return Weights.load(SHIPPED / f"{name}.safetensors", make_rules(preset))


def shipped(name: str, rules: Rules) -> Weights:
    return _shipped(name, next(iter(presets_of(rules))))


@functools.lru_cache(maxsize=512)
def shipped_weights(rules: Rules, agent: str = "neural") -> Weights:
    """Where another agent stands in for this one, they are those of `neural`."""
    player = choice_for(agent, rules).player
    return shipped_weights(rules) if player in ("neural", "heuristic") else shipped(player, rules)


@functools.lru_cache(maxsize=256)
def neural_can_play(rules: Rules) -> bool:
    return not shipped_weights(rules).misreads(rules)


@functools.lru_cache(maxsize=256)
def neural_knows(rules: Rules) -> bool:
    """Whether it was trained with every option of this table."""
    return neural_can_play(rules) and not shipped_weights(rules).unfamiliar(rules)
