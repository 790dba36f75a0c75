"""The types of arguments, for annotations. The arena imports nothing else from inside `ohhell_env` but its checks."""

from ohhell_env.agents.loading import AgentLike
from ohhell_env.agents.opponents import Opponents
from ohhell_env.engine.presets import RulesLike

__all__ = ["AgentLike", "Opponents", "RulesLike"]
