"""How a resume knows that a costly agent is the one whose decisions were saved."""

import inspect
import os
import secrets
from typing import Any

from ohhell_baselines.arena.entrants import Entrants, label_of
from ohhell_env import Agent
from ohhell_env.agents.agent import typed_name_of
from ohhell_env.agents.asking import asking_of
from ohhell_env.agents.wrappers import UserAgent
from ohhell_env.plumbing.checks import shown

_UNNAMED = "unnamed "
_MET: dict[int, tuple[object, str]] = {}  # by id. Each is kept alive, so that no other object can get its id


def identities_of(entrants: Entrants) -> list[str | None]:
    """None for an agent that simply plays again."""
    pairs = zip(entrants.given, entrants.everyone, strict=True)
    return [_identity(given, agent) if asking_of(agent).is_costly else None for given, agent in pairs]


def check_identities(stored: Any, now: list[str | None], entrants: Entrants) -> list[str]:
    """What differs, in words. Giving a name to an agent that had none claims its decisions."""
    if not isinstance(stored, list) or len(stored) != len(now):  # version 1 knew its agents by their labels alone
        return []
    changes = []
    for before, identity, label in zip(stored, now, map(label_of, entrants.given), strict=True):
        if before != identity and str(identity).startswith(_UNNAMED):
            changes.append(
                f"{shown(label)} has no name that tells it from another agent. If it did make these decisions, name it "
                f"{shown(label)}: a LanguageAgent takes name=, and any other object may have an attribute `name`"
            )
        elif before != identity and not str(before).startswith(_UNNAMED):
            changes.append(f"{shown(label)} was {shown(before)}, not {shown(identity)}")
    return changes


def _identity(given: Any, agent: Agent) -> str:
    """A name that the user gave it, or all of its settings. Without either, only the very same object is known."""
    if isinstance(given, str | os.PathLike):
        return os.fspath(given)
    player = agent.player if isinstance(agent, UserAgent) else agent
    if isinstance(name := getattr(player, "name", None), str):
        return name
    if known := typed_name_of(agent) or asking_of(agent).settings:
        return known
    player = given if inspect.isclass(given) else player
    if (inspect.isfunction(player) or inspect.isclass(player)) and _is_at_top_of_file(player):
        return str(player.__name__)
    if inspect.ismethod(player):  # each mention of one makes a new object
        return f"{_token(player.__self__)}.{player.__name__}"
    return _token(player)


def _is_at_top_of_file(code: Any) -> bool:
    """There the name in a `def` or a `class` stands for one thing. Inside a function it may stand for many."""
    return code is getattr(inspect.getmodule(code), code.__name__, None)


def _token(player: object) -> str:
    return _MET.setdefault(id(player), (player, _UNNAMED + secrets.token_hex(8)))[1]
