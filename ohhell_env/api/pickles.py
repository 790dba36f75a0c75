"""What a pickled `Game` holds: its rules, and plain data with a version.

A state is stored field by field, so the struct may be reordered and may grow. A field that a stored state lacks is 0.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ohhell_env.core.family import family_of
from ohhell_env.core.rules import Rules
from ohhell_env.core.state import fill_struct
from ohhell_env.engine.match import Match
from ohhell_env.kernels.compile import Array
from ohhell_env.plumbing.checks import check_version

VERSION = 2


def stored_game(match: Match, added: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "version": VERSION,
        "rules": match.rules,
        "finished": [_fields_of(each) for each in match.finished],
        "present": _fields_of(match.states),
        "on_illegal": match.referee.on_illegal,
        "illegal_moves": match.referee.replaced,
        "fixed_deals": list(match.fixed_deals),
        "lost_rounds": match.lost_rounds,
        "added": added,
    }


def restored_game(data: Mapping[str, Any]) -> tuple[Match, Mapping[str, Any]]:
    """The match, and the attributes that a user had added to its game."""
    if "_states" in data:
        data = _from_version_1(dict(data))
    check_version("this pickled game", data["version"], VERSION)
    rules = data["rules"]
    finished = [_state_from(rules, fields) for fields in data["finished"]]
    match = Match(rules, _state_from(rules, data["present"]), finished, data["on_illegal"])
    match.referee.replaced, match.fixed_deals = data["illegal_moves"], data["fixed_deals"]
    match.lost_rounds = data.get("lost_rounds", False)
    return match, data["added"]


def _from_version_1(attributes: dict[str, Any]) -> dict[str, Any]:
    """It held the game's attributes as they were."""
    referee = attributes.pop("_referee")
    return {
        "version": VERSION,
        "rules": attributes.pop("_rules"),
        "finished": [_fields_of(each) for each in attributes.pop("_finished")],
        "present": _fields_of(attributes.pop("_states")),
        "on_illegal": referee.on_illegal,
        "illegal_moves": referee.replaced,
        "fixed_deals": list(attributes.pop("_fixed_deals")),
        "added": attributes,
    }


def _fields_of(states: Array) -> dict[str, Any]:
    return {name: states[name][0].tolist() for name in states.dtype.names}


def _state_from(rules: Rules, fields: Mapping[str, Any]) -> Array:
    states = np.zeros(1, family_of(rules).state)
    fill_struct(states, fields)
    return states
