"""The row games as the rest of the project meets them, with their encodings."""

from ohhell_env.core.appended import with_partners, with_standing
from ohhell_env.core.family import Family, register
from ohhell_env.families.rows import (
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
    unseen,
    view,
    views,
)
from ohhell_env.kernels.compile import Struct, kernel

FAMILY = Family(
    rules=options.RowRules,
    state=state.STATE,
    start_match=play.start_match,
    next_round=play.next_round,
    legal_moves=play.legal_moves,
    play=play.play,
    rewind=replay.rewind,
    move_made=replay.move_made,
    fill_view=view.fill_view,
    view=view.RowView,
    views=views.RowViews,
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
    score_bounds=bounds.score_bounds,
    result_fields=("passes", "cards_left"),
    real_table=real_table.RealRowTable(),
    picture="ohhell_env.families.rows.picture",
    page=page.RowPage(),
)


@kernel
def _cards_to_come(rules: Struct, current: Struct, rounds: int) -> int:
    return int(rounds * ((rules.num_cards - rules.stock_size) // rules.num_players))


_RELATIVE = relative.ENCODING, relative.WITH_TEAMS
register(
    FAMILY,
    absolute.ENCODING,
    with_partners(absolute.ENCODING),
    *_RELATIVE,
    *(with_standing(each, _cards_to_come) for each in _RELATIVE),
)
