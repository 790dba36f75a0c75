"""Wizard's `relative` encoding: that of the other trick games for the suits, and then the cards without one.

Wizards are alike, and so are jesters, so only their numbers are shown. Each kind has four action ids, and those that
the mover holds come first.
"""

from ohhell_env.core.family import Encoding
from ohhell_env.core.layout import RELEASED_SEATS, Field, Layout, SuitOrder, legal_for, put_bits, put_zeros, starts_of
from ohhell_env.core.state import NONE, seat_after
from ohhell_env.families.tricks import relative as tricks
from ohhell_env.families.tricks.state import LONGEST_HAND
from ohhell_env.families.tricks.view import known_cards
from ohhell_env.families.wizard.play import turned_a_wizard
from ohhell_env.kernels.bits import below, contains, nth
from ohhell_env.kernels.compile import Array, Struct, kernel, unaliased_kernel
from ohhell_env.kernels.intrinsics import count

ALIKE = 4  # cards of each kind
FIRST_JESTER, FIRST_WIZARD, FIRST_BID = tricks.CARDS, tricks.CARDS + ALIKE, tricks.CARDS + 2 * ALIKE
FIRST_NAMING = FIRST_BID + LONGEST_HAND + 1
_HAND_SIZE = Field("hand_size", (1,), f"Cards dealt to each / {LONGEST_HAND}")

LAYOUT = Layout(
    (
        *(_HAND_SIZE if field.name == "hand_size" else field for field in tricks.LAYOUT.fields),
        Field("suitless", (2, ALIKE), "One input for each of your jesters, and for each of your wizards"),
        Field("unseen_suitless", (2, ALIKE), "The same for those whose place you do not know"),
        Field("more_tricks_left", (10,), "One input for each trick left beyond 10"),
        Field("only_jesters", (1,), "The trick has begun, and has nothing but jesters"),
        Field("wizard_played", (1,), "The trick has a wizard"),
        Field("naming", (1,), "The dealer is to name trump"),
        Field("turned_wizard", (1,), "A wizard was turned, so trump is the dealer's choice"),
        Field("played_suitless", (RELEASED_SEATS, 2), "The jesters and the wizards that the seat has played / 4"),
        Field("shown_suitless", (RELEASED_SEATS, 2), "A card known in another hand is a jester, or a wizard"),
    ),
    num_actions=FIRST_NAMING + 4,
)
AT = starts_of(LAYOUT)
_SIZE, _NUM_ACTIONS = LAYOUT.size, LAYOUT.num_actions


@kernel
def _own_hand(rules: Struct, state: Struct) -> int:
    return known_cards(rules, state, state.player, state.player)


@kernel
def to_absolute(rules: Struct, state: Struct, order: SuitOrder, action: int) -> int:
    if action < FIRST_JESTER:
        return tricks.to_absolute(rules, state, order, action)
    if action >= FIRST_NAMING:
        suit = order[action - FIRST_NAMING]
        return int(rules.first_naming + suit) if suit < rules.num_suits else NONE
    if action >= FIRST_BID:
        return int(rules.num_cards + action - FIRST_BID) if action - FIRST_BID <= rules.max_hand else NONE
    living = (rules.jesters if action < FIRST_WIZARD else rules.wizards) & ~state.gone
    held, place = living & _own_hand(rules, state), (action - FIRST_JESTER) % ALIKE
    if place >= count(living):
        return NONE
    return nth(held, place) if place < count(held) else nth(living & ~held, place - count(held))


@kernel
def from_absolute(rules: Struct, state: Struct, order: SuitOrder, action: int) -> int:
    if action >= rules.first_naming:
        for slot in range(4):
            if order[slot] == action - rules.first_naming:
                return FIRST_NAMING + slot
    if action >= rules.num_cards:
        return FIRST_BID + action - int(rules.num_cards)
    if not contains(rules.jesters | rules.wizards, action):
        return tricks.from_absolute(rules, state, order, action)
    if contains(state.gone, action):
        return NONE
    first, kind = (FIRST_JESTER, rules.jesters) if contains(rules.jesters, action) else (FIRST_WIZARD, rules.wizards)
    held = kind & _own_hand(rules, state)
    before = held & below(action) if contains(held, action) else held | kind & ~state.gone & below(action)
    return int(first + count(before))


@kernel
def _by_kind(rules: Struct, cards: int) -> int:
    """The jesters and the wizards among these cards as eight bits, each kind at the low end of its four."""
    return below(count(cards & rules.jesters)) | below(count(cards & rules.wizards)) << ALIKE


@unaliased_kernel
def observe(rules: Struct, state: Struct, seat: int, order: SuitOrder, out: Array, mask: Array) -> int:
    playable = tricks.write_observation(rules, state, seat, order, tricks.AT, out)
    out[AT.hand_size] = state.hand_size * (1 / LONGEST_HAND)
    hand = known_cards(rules, state, seat, seat)
    unseen = ~(state.gone | state.table | hand)
    put_zeros(out, AT.played_suitless, _SIZE)
    for place in range(rules.num_players):
        other = seat_after(rules, seat, place)
        out[AT.played_suitless + 2 * place] = count(state.played_by[other] & rules.jesters) * (1 / ALIKE)
        out[AT.played_suitless + 2 * place + 1] = count(state.played_by[other] & rules.wizards) * (1 / ALIKE)
        shown = known_cards(rules, state, seat, other) & ~hand
        if shown:
            out[AT.shown_suitless + 2 * place] = shown & rules.jesters != 0
            out[AT.shown_suitless + 2 * place + 1] = shown & rules.wizards != 0
            unseen &= ~shown

    # The fields that are ones and zeros lie side by side, so they are written as one.
    only_jesters = (state.table != 0) & (state.table & ~rules.jesters == 0)
    flags = only_jesters | (state.table & rules.wizards != 0) << 1 | state.naming << 2
    flags = (flags | turned_a_wizard(rules, state) << 3) << 10 | below(state.tricks_left) >> 10
    flags = (flags << 2 * ALIKE | _by_kind(rules, unseen)) << 2 * ALIKE | _by_kind(rules, hand)
    put_bits(out, AT.suitless, flags, AT.played_suitless - AT.suitless)

    legal = legal_for(state, seat)
    put_bits(mask, 0, 0 if state.bidding else playable | _by_kind(rules, legal) << FIRST_JESTER, FIRST_BID)
    # The suits that a smaller deck lacks take the last slots, so the legal suits are the legal slots.
    calls = legal << FIRST_NAMING - FIRST_BID if state.naming else legal
    put_bits(mask, FIRST_BID, calls if state.bidding else 0, _NUM_ACTIONS - FIRST_BID)
    return _SIZE


ENCODING = Encoding(
    "relative", 1, lambda rules: LAYOUT, observe, tricks.suit_order, to_absolute, from_absolute, FIRST_BID
)
