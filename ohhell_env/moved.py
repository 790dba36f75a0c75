"""The names under which pickles of version 1 look for their classes."""

import sys
from types import ModuleType

from ohhell_env.api.game import Game
from ohhell_env.engine.referee import Referee
from ohhell_env.families.rows.options import RowRules
from ohhell_env.families.tricks.options import TrickRules
from ohhell_env.families.tricks.scoring import Scoring
from ohhell_env.families.wizard.options import WizardRules
from ohhell_env.records.record import Record

MOVED: dict[str, tuple[type, ...]] = {
    "ohhell_env._game": (Game,),
    "ohhell_env._illegal": (Referee,),
    "ohhell_env._records": (Record,),
    "ohhell_env.rows": (),
    "ohhell_env.rows.rules": (RowRules,),
    "ohhell_env.tricks": (),
    "ohhell_env.tricks.rules": (TrickRules, Scoring),
}


def keep_pickles_loading() -> None:
    """Old pickles find the classes that have moved. New ones name them as public, where they will stay."""
    for name, classes in MOVED.items():
        module = sys.modules[name] = ModuleType(name)
        vars(module).update({moved.__name__: moved for moved in classes})
    for stored in (Game, Record, RowRules, TrickRules, WizardRules, Scoring):
        stored.__module__ = "ohhell_env"
