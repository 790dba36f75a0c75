"""The trick games as the rest of the project meets them, with their encodings."""

from ohhell_env.core.appended import with_partners, with_standing
from ohhell_env.core.family import Family, register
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
    replay,
    sampling,
    state,
    team_fields,
    unseen,
    view,
    views,
)
from ohhell_env.kernels.compile import Array, Struct, kernel


def decision_kinds(states: Array) -> dict[str, Array]:
    return {
        "bid": states["bidding"],
        "lead": ~states["bidding"] & (states["table"] == 0),
        "follow": states["table"] != 0,
    }


FAMILY = Family(
    rules=options.TrickRules,
    state=state.STATE,
    start_match=play.start_match,
    next_round=play.next_round,
    legal_moves=play.legal_moves,
    play=play.play,
    rewind=replay.rewind,
    move_made=replay.move_made,
    fill_view=view.fill_view,
    view=view.TrickView,
    views=views.TrickViews,
    plan_samples=sampling.plan_samples,
    sample=sampling.sample,
    unseen=unseen.UNSEEN,
    fix_deal=deals.fix_deal,
    deal_of=deals.deal_of,
    result_of=points.result_of,
    why_illegal=position_text.why_illegal,
    view_text=position_text.view_text,
    descriptions=descriptions.DESCRIPTIONS,
    most_moves=bounds.most_moves,
    most_rounds=bounds.most_rounds,
    score_bounds=bounds.score_bounds,
    result_fields=("hand_size", "bids", "tricks"),
    decision_kinds=decision_kinds,
    opens_alike=True,
    real_table=real_table.RealTrickTable(),
    picture="ohhell_env.families.tricks.picture",
    page=page.TrickPage(),
)


@kernel
def cards_to_come(rules: Struct, current: Struct, rounds: int) -> int:
    cards = 0
    for later in range(rounds):
        cards += rules.hand_sizes[current.round + 1 + later]
    return cards


_RELATIVE = relative.ENCODING, team_fields.with_teams(relative.ENCODING, 2), team_fields.with_teams(relative.WIDE, 3)
register(
    FAMILY,
    absolute.ENCODING,
    with_partners(absolute.ENCODING),
    *_RELATIVE,
    *(with_standing(each, cards_to_come) for each in _RELATIVE),
)
