"""Wizard as the rest of the project meets it, with its encodings."""

from dataclasses import replace

from ohhell_env.core.family import Encoding, register
from ohhell_env.tricks.family import FAMILY as TRICKS
from ohhell_env.wizard import absolute, deals, options, play, relative, sampling, state, text, view

FAMILY = replace(
    TRICKS,
    rules=options.WizardRules,
    state=state.STATE,
    start_match=play.start_match,
    next_round=play.next_round,
    play=play.play,
    view=view.WizardView,
    sample=sampling.sample,
    fix_deal=deals.fix_deal,
    why_illegal=text.why_illegal,
)
register(
    FAMILY,
    Encoding("absolute", 1, absolute.layout, absolute.observe),
    Encoding("relative", 1, relative.layout, relative.observe, relative.to_absolute, relative.from_absolute),
)
