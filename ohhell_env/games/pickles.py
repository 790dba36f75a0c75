"""What a pickled `Game` holds: its rules, and plain data with a version.

A state is stored field by field, so the struct may be reordered and may grow. A field that a stored state lacks is 0.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ohhell_env.core.family import family_of
from ohhell_env.core.rules import Rules
from ohhell_env.core.state import fill_struct
from ohhell_env.engine.referee import Referee
from ohhell_env.kernels.compile import Array
from ohhell_env.plumbing.checks import check_version

VERSION = 2
_OWN_ATTRIBUTES = ("_rules", "_finished", "_states", "_referee", "_fixed_deals")
_PASSING = ("_settings", "_lone", "_bytes", "_match_id", "_seen", "_lost_rounds")


def added_attributes(attributes: Mapping[str, Any]) -> dict[str, Any]:
    """Those that a user, or a user's subclass, has given a game."""
    return {name: value for name, value in attributes.items() if name not in _OWN_ATTRIBUTES + _PASSING}


def stored(attributes: Mapping[str, Any]) -> dict[str, Any]:
    rules, finished, states, referee, fixed_deals = (attributes[name] for name in _OWN_ATTRIBUTES)
    return {
        "version": VERSION,
        "rules": rules,
        "finished": [_fields_of(each) for each in finished],
        "present": _fields_of(states),
        "on_illegal": referee.on_illegal,
        "illegal_moves": referee.replaced,
        "fixed_deals": list(fixed_deals),
        "lost_rounds": attributes.get("_lost_rounds", False),
        "added": added_attributes(attributes),
    }


def restored(data: Mapping[str, Any]) -> dict[str, Any]:
    """The game's attributes."""
    if "_states" in data:  # version 1 held them as they were
        data = stored(data)
    check_version("this pickled game", data["version"], VERSION)
    rules, referee = data["rules"], Referee(data["on_illegal"])
    referee.replaced = data["illegal_moves"]
    finished = [_state_from(rules, fields) for fields in data["finished"]]
    own = rules, finished, _state_from(rules, data["present"]), referee, data["fixed_deals"]
    return dict(zip(_OWN_ATTRIBUTES, own, strict=True), _lost_rounds=data.get("lost_rounds", False), **data["added"])


def _fields_of(states: Array) -> dict[str, Any]:
    return {name: states[name][0].tolist() for name in states.dtype.names}


def _state_from(rules: Rules, fields: Mapping[str, Any]) -> Array:
    states = np.zeros(1, family_of(rules).state)
    fill_struct(states, fields)
    return states
