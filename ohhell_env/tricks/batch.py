"""Binds the trick games to the loops over games, for `Game`, `Batch` and the environments."""

from ohhell_env._family import Encoding, Family
from ohhell_env._layout import same_action
from ohhell_env._loops import EncodingLoops, Match, MatchLoops
from ohhell_env.tricks import deals, observation, play, relative, sampling, scoring, state, text, view

_MATCH = Match(play.start_match, play.next_round, play.play, view.fill_view)
_ABSOLUTE = EncodingLoops(_MATCH, observation.observe, same_action, same_action)
_RELATIVE = EncodingLoops(_MATCH, relative.observe, relative.to_absolute, relative.from_absolute)

FAMILY = Family(
    state=state.STATE,
    loops=MatchLoops(_MATCH),
    encodings={
        "absolute": Encoding(observation.VERSION, observation.layout, _ABSOLUTE),
        "relative": Encoding(relative.VERSION, relative.layout, _RELATIVE),
    },
    view=view.TrickView,
    resample=sampling.resample,
    fix_deal=deals.fix_deal,
    deal_of=deals.deal_of,
    result_of=scoring.result_of,
    why_illegal=text.why_illegal,
)
