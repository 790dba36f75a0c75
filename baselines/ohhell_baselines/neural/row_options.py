"""The options of the row games, as a network meets them."""

from typing import Any

from ohhell_env import RowRules
from ohhell_env.core.rules import presets_of


def row_options_as_met(rules: RowRules) -> dict[str, list[Any]]:
    has_usual_rank = rules.opening_card[:-1] == presets_of(rules)[rules.preset]["opening_card"][:-1]
    has_free_passes = rules.free_pass and rules.free_passes != 0
    return {
        "opening_card": ["the usual rank" if has_usual_rank else f"{rules.opening_card[:-1]} of any suit"],
        "free_pass": [has_free_passes],
        "free_passes": [rules.free_passes if has_free_passes else None],
    }
