"""A seat's view of Wizard. It may know what it would in any trick game."""

from ohhell_env.tricks.view import TrickView
from ohhell_env.wizard.options import WIZARDS, naming_move


class WizardView(TrickView):
    @property
    def phase(self) -> str:
        return "trump" if self._state.naming else super().phase

    @property
    def history(self) -> list[tuple[int, str]]:
        if self.trump and self.turned in WIZARDS:
            return [(self.dealer, naming_move(self.trump)), *super().history]
        return super().history
