"""One round of our games as an OpenSpiel game, and policies in both directions. It needs the `openspiel` extra."""

from ohhell_env.openspiel.game import load_game
from ohhell_env.openspiel.policies import AgentPolicy, OpenSpielAgent

__all__ = ["AgentPolicy", "OpenSpielAgent", "load_game"]
