"""The trick games as the rest of the project meets them, with their encodings."""

from ohhell_env.core.family import Encoding, Family, register
from ohhell_env.tricks import absolute, deals, options, play, relative, sampling, scoring, state, text, view

FAMILY = Family(
    rules=options.TrickRules,
    state=state.STATE,
    start_match=play.start_match,
    next_round=play.next_round,
    play=play.play,
    fill_view=view.fill_view,
    view=view.TrickView,
    plan_samples=sampling.plan_samples,
    sample=sampling.sample,
    fix_deal=deals.fix_deal,
    deal_of=deals.deal_of,
    result_of=scoring.result_of,
    why_illegal=text.why_illegal,
    view_text=text.view_text,
)
register(
    FAMILY,
    Encoding("absolute", 1, absolute.layout, absolute.observe),
    Encoding("relative", 1, relative.layout, relative.observe, relative.to_absolute, relative.from_absolute),
)
