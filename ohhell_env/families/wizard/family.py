"""Wizard as the rest of the project meets it, with its encodings."""

from dataclasses import replace

from ohhell_env.core.family import Encoding, register
from ohhell_env.core.match_encoding import with_standing
from ohhell_env.families.tricks import family as tricks
from ohhell_env.families.wizard import (
    absolute,
    deals,
    descriptions,
    options,
    play,
    position_text,
    relative,
    sampling,
    state,
    view,
)

FAMILY = replace(
    tricks.FAMILY,
    rules=options.WizardRules,
    state=state.STATE,
    start_match=play.start_match,
    next_round=play.next_round,
    legal_moves=play.legal_moves,
    play=play.play,
    view=view.WizardView,
    sample=sampling.sample,
    fix_deal=deals.fix_deal,
    why_illegal=position_text.why_illegal,
    descriptions=descriptions.DESCRIPTIONS,
)
register(
    FAMILY,
    Encoding("absolute", 1, absolute.layout, absolute.observe),
    relative.ENCODING,
    with_standing(relative.ENCODING, tricks.still_to_come),
)
