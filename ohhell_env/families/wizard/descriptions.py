"""The rules of Wizard, and a round of it, in sentences."""

from ohhell_env.core.cards import JESTERS, SUIT_NAMES, WIZARDS
from ohhell_env.core.family import Descriptions, Preset
from ohhell_env.core.page import HouseRule
from ohhell_env.families.tricks import descriptions as tricks
from ohhell_env.families.wizard.options import DUTIES, WizardRules
from ohhell_env.families.wizard.view import WizardView

PRESETS = {
    "wizard": Preset("Wizard", "Bid your tricks exactly, with wizards that beat every card and jesters that duck.")
}
_TURNING = (
    "If that card is a jester, there is no trump.",
    "If it is a wizard, the dealer chooses the trump suit before anyone bids, with a move such as `trump C`.",
)
_TAKING = (
    "The first card of a trick that is not a jester sets the suit to follow. If it is a wizard, there is none, and "
    "everybody may play any card.",
    "If you hold a card of the suit to follow, you must play one, or else a wizard or a jester, which you may always "
    "play. A wizard later in the trick does not change that. If you hold no card of that suit, you may play any card.",
    "The first wizard in the trick takes it. If it has no wizard, the highest trump takes it, and if it has no trump "
    "either, the highest card of the suit to follow.",
    "A jester takes a trick only if all its cards are jesters, and then the first one does.",
)


def house_rules(rules: WizardRules) -> dict[str, HouseRule]:
    return {name: rule for name, rule in tricks.house_rules(rules).items() if name not in DUTIES}


def _suitless_cards(rules: WizardRules) -> list[str]:
    lines = []
    for kind, cards in (("wizard", WIZARDS[: rules.num_wizards]), ("jester", JESTERS[: rules.num_jesters])):
        if len(cards) > 1:
            lines.append(f"The {len(cards)} {kind}s {cards[0]} to {cards[-1]} have no suit, and are all alike.")
        else:
            lines.append(
                f"One card without a suit is {cards[0]}, the only {kind}." if cards else f"There is no {kind}."
            )
    return lines


def how_to_play(rules: WizardRules) -> list[str]:
    return tricks.how_to_play(rules, cards=_suitless_cards(rules), turning=_TURNING, taking=_TAKING)


def round_so_far(view: WizardView) -> list[str]:
    if view.turned not in WIZARDS:
        return tricks.round_so_far(view)
    if view.trump is None:
        return tricks.round_under(view, f"{view.turned} was turned, so the dealer is to name trump.")
    return tricks.round_under(
        view, f"Trump: {SUIT_NAMES[view.trump]}, named by the dealer since {view.turned} was turned."
    )


DESCRIPTIONS = Descriptions(PRESETS, house_rules, how_to_play, round_so_far)
