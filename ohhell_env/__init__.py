"""Oh Hell and its relatives, for reinforcement learning. The names in `__all__` are the public ones."""

from ohhell_env.agents.agent import Agent, Opinion, Prediction
from ohhell_env.agents.loading import load_agent
from ohhell_env.agents.wrappers import PolicyAgent
from ohhell_env.api.batch import Batch
from ohhell_env.api.game import Game
from ohhell_env.api.step import Step
from ohhell_env.api.typed_view import make_view
from ohhell_env.core.errors import IllegalMoveError
from ohhell_env.core.layout import Layout
from ohhell_env.core.rules import Rules
from ohhell_env.core.view import View, Views
from ohhell_env.engine.presets import PRESETS, make_rules
from ohhell_env.envs.aec import CardEnv, env
from ohhell_env.envs.ids import register_ids as _register_ids
from ohhell_env.envs.seat import SeatEnv
from ohhell_env.envs.seat_vector import SeatVectorEnv
from ohhell_env.families.rows.options import RowRules
from ohhell_env.families.rows.points import RowResult
from ohhell_env.families.rows.view import RowView
from ohhell_env.families.rows.views import RowViews
from ohhell_env.families.tricks.options import TrickRules
from ohhell_env.families.tricks.points import TrickResult
from ohhell_env.families.tricks.scoring import Scoring
from ohhell_env.families.tricks.view import TrickView
from ohhell_env.families.tricks.views import TrickViews
from ohhell_env.families.wizard.options import WizardRules
from ohhell_env.language.agent import LanguageAgent
from ohhell_env.language.text_env import TextEnv
from ohhell_env.moved import keep_pickles_loading as _keep_pickles_loading
from ohhell_env.records.arrays import RecordArrays, records_to_arrays
from ohhell_env.records.files import read_records, write_records
from ohhell_env.records.record import Record

__version__ = "0.3.0"
__all__ = [
    "PRESETS",
    "Agent",
    "Batch",
    "CardEnv",
    "Game",
    "IllegalMoveError",
    "LanguageAgent",
    "Layout",
    "Opinion",
    "PolicyAgent",
    "Prediction",
    "Record",
    "RecordArrays",
    "RowResult",
    "RowRules",
    "RowView",
    "RowViews",
    "Rules",
    "Scoring",
    "SeatEnv",
    "SeatVectorEnv",
    "Step",
    "TextEnv",
    "TrickResult",
    "TrickRules",
    "TrickView",
    "TrickViews",
    "View",
    "Views",
    "WizardRules",
    "env",
    "load_agent",
    "make_rules",
    "make_view",
    "read_records",
    "records_to_arrays",
    "write_records",
]

_register_ids()
_keep_pickles_loading()
