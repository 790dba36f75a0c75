"""Wizard's preset. Its options are those of the other trick games, and the numbers of its own cards."""

from dataclasses import replace
from typing import Any

import numpy as np

from ohhell_env.core.cards import JESTERS, WIZARDS
from ohhell_env.core.rules import Option, options_of, presets_of
from ohhell_env.families.tricks.options import TrickRules
from ohhell_env.families.tricks.state import LONGEST_HAND
from ohhell_env.families.wizard.state import RULES
from ohhell_env.plumbing.checks import whole_number
from ohhell_env.plumbing.refusals import BadValueError
from ohhell_env.plumbing.settings import setting

DUTIES = ("must_head", "must_trump")  # which Wizard refuses

_OH_HELL = presets_of(TrickRules)["oh_hell"]
_WIZARD = {
    **_OH_HELL,
    "player_range": (3, 6),
    "usual_hand": None,  # the whole deck
    "schedule": "up",
    "usual_hook": False,
    "num_wizards": len(WIZARDS),
    "num_jesters": len(JESTERS),
    "scoring": "wizard",
}
_OWN_VALUES = {
    "num_players": "3 to 6",
    "max_hand": f"the largest hand: what the deck allows, {LONGEST_HAND} at most",
    **dict.fromkeys(DUTIES, "a duty that Wizard does not have, so false"),
}


class WizardRules(TrickRules):
    """The rules of Wizard: a `preset` with its `options`. Each option is an attribute, with its default filled in."""

    family = "wizard"
    _MAX_HAND = LONGEST_HAND
    _PRESETS = {"wizard": _WIZARD}  # noqa: RUF012
    _OPTIONS = {
        name: option._replace(values=_OWN_VALUES.get(name, option.values))
        for name, option in options_of(TrickRules).items()
    } | {"num_wizards": Option("0 to 4"), "num_jesters": Option("0 to 4")}

    num_wizards: int
    num_jesters: int

    def _settle(self, options: dict[str, Any]) -> None:
        for duty in DUTIES:
            if getattr(self, duty):
                with setting(duty):
                    raise BadValueError(
                        f"{duty} has no clear meaning in wizard, where a wizard or a jester may always be played"
                    )
        for name, cards in (("num_wizards", WIZARDS), ("num_jesters", JESTERS)):
            with setting(name):
                setattr(self, name, whole_number(name, options[name], 0, len(cards)))
        suitless = JESTERS[: self.num_jesters] + WIZARDS[: self.num_wizards]
        super()._settle(options | {"deck": replace(options["deck"], suitless=suitless)})

    @property
    def _other_moves(self) -> tuple[str, ...]:
        return (*super()._other_moves, *map(naming_move, self._deck.suits))

    def _kernel_fields(self) -> tuple[np.dtype[Any], dict[str, Any]]:
        return RULES, super()._kernel_fields()[1] | {
            "jesters": sum(1 << self._deck.card_id(card) for card in JESTERS[: self.num_jesters]),
            "wizards": sum(1 << self._deck.card_id(card) for card in WIZARDS[: self.num_wizards]),
            "first_naming": len(self.moves) - self.num_suits,
        }


def naming_move(suit: str) -> str:
    return f"trump {suit}"
