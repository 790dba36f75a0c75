"""Fixing a deal by name."""

from collections.abc import Mapping
from typing import Any

from ohhell_env.core.rules import struct_of
from ohhell_env.families.tricks.deals import lay_out
from ohhell_env.families.wizard.options import WizardRules
from ohhell_env.families.wizard.play import begin_round
from ohhell_env.kernels.compile import Array, kernel


def fix_deal(rules: WizardRules, states: Array, deal: Mapping[str, Any]) -> None:
    turned = lay_out(rules, states, deal)
    _begin_round(struct_of(rules), states, turned)


@kernel
def _begin_round(rules_array: Array, states: Array, turned: int) -> None:
    begin_round(rules_array[0], states[0], turned)
