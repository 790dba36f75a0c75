"""The types of arguments, and an agent's name: all that the arena takes from inside `ohhell_env` but its checks."""

from ohhell_env.agents.agent import name_of
from ohhell_env.agents.loading import AgentLike
from ohhell_env.agents.opponents import Opponents
from ohhell_env.engine.presets import RulesLike

__all__ = ["AgentLike", "Opponents", "RulesLike", "name_of"]
