"""All that the arena takes from inside `ohhell_env`, apart from its checks. It plays through the public API alone."""

from ohhell_env.agents.agent import has_memory, name_of
from ohhell_env.agents.journal import Journal
from ohhell_env.agents.loading import AgentLike
from ohhell_env.agents.opponents import Opponents, Pool
from ohhell_env.api.batch import seating_of
from ohhell_env.core.rules import sides_of
from ohhell_env.engine.presets import RulesLike
from ohhell_env.records.files import rewrite_records

__all__ = [
    "AgentLike",
    "Journal",
    "Opponents",
    "Pool",
    "RulesLike",
    "has_memory",
    "name_of",
    "rewrite_records",
    "seating_of",
    "sides_of",
]
