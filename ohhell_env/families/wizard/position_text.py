"""Wizard in words, where they differ from those of the other trick games."""

from ohhell_env.core.rules import struct_of
from ohhell_env.families.tricks import position_text as tricks
from ohhell_env.families.wizard.options import WizardRules
from ohhell_env.kernels.compile import Array


def why_illegal(rules: WizardRules, states: Array, action: int) -> str:
    """The rule that stops the seat to move from making an illegal move."""
    if states[0].naming:
        return "a wizard was turned, so the dealer must first name trump"
    if action >= struct_of(rules)[0].first_naming:
        return "trump is named only when a wizard is turned, once, by the dealer"
    return tricks.why_illegal(rules, states, action)
