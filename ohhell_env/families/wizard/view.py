"""A seat's view of Wizard. It may know what it would in any trick game."""

import numpy as np
from numpy.typing import NDArray

from ohhell_env.core.cards import WIZARDS
from ohhell_env.families.tricks.view import TrickView
from ohhell_env.families.tricks.views import TrickViews
from ohhell_env.families.wizard.options import naming_move


class WizardView(TrickView):
    @property
    def phase(self) -> str:
        return "trump" if self._state.naming else super().phase

    @property
    def history(self) -> list[tuple[int, str]]:
        if self.trump and self.turned in WIZARDS:
            return [(self.dealer, naming_move(self.trump)), *super().history]
        return super().history


class WizardViews(TrickViews):
    @property
    def phase(self) -> NDArray[np.str_]:
        return np.where(self._states["naming"], "trump", super().phase)
