"""The rules a second time: slow, obvious, by card names, and sharing no code with the engine.

A reference match never shuffles. It waits for `deal()` before each round.
"""

from reference.rows import ROW_PRESETS, RowMatch
from reference.tricks import TrickMatch
from reference.wizard import WizardMatch


def new_match(preset, **options):
    if preset == "wizard":
        return WizardMatch(preset, **options)
    return (RowMatch if preset in ROW_PRESETS else TrickMatch)(preset, **options)
