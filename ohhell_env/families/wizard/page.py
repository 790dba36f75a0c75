"""Wizard at the browser table."""

from ohhell_env.core.cards import JESTERS, WIZARDS
from ohhell_env.core.page import HouseRule
from ohhell_env.families.tricks.options import TrickRules
from ohhell_env.families.tricks.page import TrickPage


class WizardPage(TrickPage):
    def more_house_rules(self, rules: TrickRules) -> dict[str, HouseRule]:
        def up_to(most: int) -> tuple[tuple[int, str], ...]:
            return tuple((number, str(number)) for number in range(most, -1, -1))

        return super().more_house_rules(rules) | {
            "num_wizards": HouseRule("Wizards", up_to(len(WIZARDS))),
            "num_jesters": HouseRule("Jesters", up_to(len(JESTERS))),
            "ranks_per_suit": HouseRule("Cards in each suit", ((13, "13"), (8, "8, as in Wizard Junior"))),
        }
