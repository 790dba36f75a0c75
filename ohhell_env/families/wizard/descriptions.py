"""The rules of Wizard, and a round of it, in sentences."""

from ohhell_env.core.cards import JESTERS, SUIT_NAMES, WIZARDS
from ohhell_env.core.descriptions import moves_in_words
from ohhell_env.core.family import Descriptions, Preset
from ohhell_env.core.page import HouseRule
from ohhell_env.families.tricks import descriptions as tricks
from ohhell_env.families.wizard.options import DUTIES, WizardRules
from ohhell_env.families.wizard.view import WizardView

PRESETS = {
    "wizard": Preset("Wizard", "Bid your tricks exactly, with wizards that beat every card and jesters that duck.")
}
_TURNING = (
    "A turned jester means no trump.",
    "On a turned wizard, the dealer names the trump suit before anyone bids, with a move such as `trump C`.",
)
_TAKING = (
    "The first card of a trick that is not a jester sets the suit to follow. If it is a wizard, there is none.",
    "Follow that suit if you can, also after a wizard. You may always play a wizard or a jester instead.",
    "The first wizard takes the trick, or else the highest trump, or else the highest card of the suit to follow.",
    "In a trick of nothing but jesters, the first takes it.",
)


def house_rules(rules: WizardRules) -> dict[str, HouseRule]:
    return {name: rule for name, rule in tricks.house_rules(rules).items() if name not in DUTIES}


def _suitless_cards(rules: WizardRules) -> list[str]:
    if (rules.num_wizards, rules.num_jesters) == (len(WIZARDS), len(JESTERS)):
        return [
            "Eight of the cards have no suit: the wizards W1 to W4, which are alike, and the jesters J1 to J4, "
            "also alike."
        ]
    wizards, jesters = (
        " ".join(cards) or "none" for cards in (WIZARDS[: rules.num_wizards], JESTERS[: rules.num_jesters])
    )
    return [f"Wizards and jesters have no suit, and those of a kind are alike. Wizards: {wizards}. Jesters: {jesters}."]


def how_to_play(rules: WizardRules) -> list[str]:
    return tricks.how_to_play(rules, cards=_suitless_cards(rules), turning=_TURNING, taking=_TAKING)


def round_so_far(view: WizardView) -> list[str]:
    if view.turned not in WIZARDS:
        return tricks.round_so_far(view)
    if view.trump is None:
        return tricks.round_under(view, f"{view.turned} was turned, so the dealer is to name trump.")
    named = f"{view.turned} was turned, and the dealer named it: {moves_in_words(view.history[:1])}."
    return tricks.round_under(view, f"Trump: {SUIT_NAMES[view.trump]}. {named}")


DESCRIPTIONS = Descriptions(PRESETS, house_rules, how_to_play, round_so_far)
