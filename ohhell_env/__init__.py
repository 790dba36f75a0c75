"""Oh Hell and its relatives, for reinforcement learning. The names in `__all__` are the public ones."""

from ohhell_env._aec import CardEnv, env
from ohhell_env._agents import Agent, Opinion, PolicyAgent
from ohhell_env._batch import Batch, Step
from ohhell_env._game import Game
from ohhell_env._illegal import IllegalMoveError
from ohhell_env._layout import Layout
from ohhell_env._loading import load_agent
from ohhell_env._presets import PRESETS, make_rules
from ohhell_env._record_arrays import RecordArrays, records_to_arrays
from ohhell_env._record_files import read_records, write_records
from ohhell_env._records import Record
from ohhell_env._registry import register_ids as _register_ids
from ohhell_env._rules import Rules
from ohhell_env._seat_env import SeatEnv
from ohhell_env._seat_vector import SeatVectorEnv
from ohhell_env._view import View, Views
from ohhell_env.rows.rules import RowRules
from ohhell_env.rows.scoring import RowResult
from ohhell_env.rows.view import RowView
from ohhell_env.tricks.rules import Scoring, TrickRules
from ohhell_env.tricks.scoring import TrickResult
from ohhell_env.tricks.view import TrickView

__version__ = "0.1.0"
__all__ = [
    "PRESETS",
    "Agent",
    "Batch",
    "CardEnv",
    "Game",
    "IllegalMoveError",
    "Layout",
    "Opinion",
    "PolicyAgent",
    "Record",
    "RecordArrays",
    "RowResult",
    "RowRules",
    "RowView",
    "Rules",
    "Scoring",
    "SeatEnv",
    "SeatVectorEnv",
    "Step",
    "TrickResult",
    "TrickRules",
    "TrickView",
    "View",
    "Views",
    "env",
    "load_agent",
    "make_rules",
    "read_records",
    "records_to_arrays",
    "write_records",
]

_register_ids()
