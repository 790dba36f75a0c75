"""The trick games as the rest of the project meets them, with their encodings."""

from ohhell_env.core.family import Encoding, Family, register
from ohhell_env.core.match_encoding import with_standing
from ohhell_env.families.tricks import (
    absolute,
    bounds,
    deals,
    descriptions,
    options,
    page,
    play,
    points,
    position_text,
    real_table,
    relative,
    sampling,
    state,
    view,
)
from ohhell_env.kernels.compile import Struct, kernel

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
    result_of=points.result_of,
    why_illegal=position_text.why_illegal,
    view_text=position_text.view_text,
    descriptions=descriptions.DESCRIPTIONS,
    most_moves=bounds.most_moves,
    score_bounds=bounds.score_bounds,
    result_fields=("hand_size", "bids", "tricks"),
    opens_alike=True,
    real_table=real_table.RealTrickTable(),
    picture="ohhell_env.families.tricks.picture",
    page=page.TrickPage(),
)


@kernel
def still_to_come(rules: Struct, current: Struct, rounds: int) -> tuple[int, int]:
    cards = 0
    for later in range(rounds):
        cards += rules.hand_sizes[current.round + 1 + later]
    return cards, rules.target_score


register(
    FAMILY,
    Encoding("absolute", 1, absolute.layout, absolute.observe),
    relative.ENCODING,
    with_standing(relative.ENCODING, still_to_come),
)
