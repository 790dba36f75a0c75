"""Fixing a deal by name."""

from collections.abc import Mapping
from typing import Any

from ohhell_env.core.rules import struct_of
from ohhell_env.kernels.compile import Array, kernel
from ohhell_env.tricks.deals import lay_out
from ohhell_env.wizard.options import WizardRules
from ohhell_env.wizard.play import begin_round


def fix_deal(rules: WizardRules, states: Array, deal: Mapping[str, Any]) -> None:
    turned = lay_out(rules, states, deal)
    _begin_round(struct_of(rules), states, turned)


@kernel
def _begin_round(settings: Array, states: Array, turned: int) -> None:
    begin_round(settings[0], states[0], turned)
