"""The tells of a card in Wizard: those of any trick game, and who is likely to hold a wizard or a jester."""

from ohhell_baselines.neural.belief import tricks
from ohhell_baselines.neural.belief.evidence import make_list_events
from ohhell_baselines.neural.belief.model import chance_to_lack
from ohhell_baselines.neural.belief.tells import make_tells
from ohhell_baselines.neural.feature_io import put
from ohhell_baselines.neural.seats_apart import SEATS_APART, slot_of
from ohhell_env.core.state import NONE, seat_after
from ohhell_env.families.tricks.view import side_needs
from ohhell_env.families.wizard.play import cards_beating
from ohhell_env.kernels.compile import Array, Struct, kernel
from ohhell_env.kernels.intrinsics import count

NUM_FEATURES = tricks.NUM_FEATURES + 2 * SEATS_APART + 2


@kernel
def _put_hand(rules: Struct, view: Struct, notes: Struct, out: Array, entry: int) -> int:
    """What is said of a card's suit is 0 for a card without one. The rest is the same for the whole hand."""
    first_suitless, end = tricks.put_suited(rules, view, notes, out, entry), entry + count(view.hands[view.viewer])
    out[first_suitless:end, : tricks.NUM_FEATURES] = 0
    if end > entry:
        _put_holders(rules, view, notes, out[entry])
    for later in range(entry + 1, end):
        for feature in range(tricks.NUM_FEATURES, NUM_FEATURES):
            out[later, feature] = out[entry, feature]
    return int(end)


@kernel
def _put_holders(rules: Struct, view: Struct, notes: Struct, out: Array) -> None:
    out[tricks.NUM_FEATURES : NUM_FEATURES] = 0
    no_wizard = no_eager_wizard = 1.0  # among those who are still to play to this trick
    for place in range(1, rules.num_players):
        seat = seat_after(rules, view.viewer, place)
        lacks_wizard = chance_to_lack(view, notes, seat, rules.wizards)
        if view.played_by[seat] & view.table == 0:
            no_wizard *= lacks_wizard
            no_eager_wizard *= lacks_wizard if side_needs(rules, view, view.viewer, seat) > 0 else 1.0
        slot = slot_of(rules, place)
        if slot != NONE:
            start = tricks.NUM_FEATURES + 2 * slot
            put(out, start, (1 - lacks_wizard, 1 - chance_to_lack(view, notes, seat, rules.jesters)))
    put(out, NUM_FEATURES - 2, (no_wizard, no_eager_wizard))


@kernel
def _suitless(rules: Struct) -> tuple[int, int]:
    return rules.jesters, rules.wizards


TELLS = make_tells(NUM_FEATURES, make_list_events(cards_beating, _suitless), _put_hand)
