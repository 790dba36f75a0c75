"""The trick games as the rest of the project meets them, with their encodings."""

from ohhell_env.core.family import Encoding, Family, register
from ohhell_env.core.match_encoding import with_standing
from ohhell_env.kernels.compile import Struct, kernel
from ohhell_env.tricks import (
    absolute,
    bounds,
    deals,
    options,
    play,
    real_table,
    relative,
    sampling,
    scoring,
    state,
    text,
    view,
    words,
)

FAMILY = Family(
    rules=options.TrickRules,
    state=state.STATE,
    start_match=play.start_match,
    next_round=play.next_round,
    legal_moves=play.legal_moves,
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
    words=words.WORDS,
    most_moves=bounds.most_moves,
    score_bounds=bounds.score_bounds,
    result_fields=("hand_size", "bids", "tricks"),
    opens_alike=True,
    real_table=real_table.RealTrickTable(),
)


@kernel
def still_to_come(rules: Struct, current: Struct, rounds: int) -> tuple[int, int]:
    cards = 0
    for later in range(rounds):
        cards += rules.hand_sizes[current.round + 1 + later]
    return cards, rules.target_score


_RELATIVE = Encoding("relative", 1, relative.layout, relative.observe, relative.to_absolute, relative.from_absolute)
register(
    FAMILY,
    Encoding("absolute", 1, absolute.layout, absolute.observe),
    _RELATIVE,
    with_standing(_RELATIVE, still_to_come),
)
