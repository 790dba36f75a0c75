"""Wizard as the rest of the project meets it, with its encodings."""

from dataclasses import replace

from ohhell_env.core.appended import with_partners, with_standing
from ohhell_env.core.family import register
from ohhell_env.families.tricks import family as tricks
from ohhell_env.families.tricks.team_fields import with_teams
from ohhell_env.families.wizard import (
    absolute,
    deals,
    descriptions,
    options,
    page,
    play,
    position_text,
    relative,
    replay,
    sampling,
    state,
    unseen,
    view,
)
from ohhell_env.kernels.compile import Array


def _decision_kinds(states: Array) -> dict[str, Array]:
    kinds = {"trump": states["naming"], **tricks.decision_kinds(states)}
    return kinds | {"bid": kinds["bid"] & ~states["naming"]}


FAMILY = replace(
    tricks.FAMILY,
    rules=options.WizardRules,
    state=state.STATE,
    start_match=play.start_match,
    next_round=play.next_round,
    legal_moves=play.legal_moves,
    play=play.play,
    rewind=replay.rewind,
    move_made=replay.move_made,
    view=view.WizardView,
    views=view.WizardViews,
    sample=sampling.sample,
    unseen=unseen.UNSEEN,
    decision_kinds=_decision_kinds,
    fix_deal=deals.fix_deal,
    why_illegal=position_text.why_illegal,
    descriptions=descriptions.DESCRIPTIONS,
    page=page.WizardPage(),
)
_RELATIVE = relative.ENCODING, with_teams(relative.ENCODING, 2)
register(
    FAMILY,
    absolute.ENCODING,
    with_partners(absolute.ENCODING),
    *_RELATIVE,
    *(with_standing(each, tricks.cards_to_come) for each in _RELATIVE),
)
