"""The rules of the trick games: dealing, bidding, and playing to tricks."""

from ohhell_env.core.outcome import led_alone
from ohhell_env.core.state import NONE, ROUND_START, deal_key, match_key, open_match, pass_the_deal, seat_after
from ohhell_env.families.tricks.points import finish_round
from ohhell_env.families.tricks.state import TURNED
from ohhell_env.kernels.bits import above, below, contains, either
from ohhell_env.kernels.compile import Struct, kernel, unaliased_kernel
from ohhell_env.kernels.intrinsics import clear_struct, deposit, highest, lowest, pick
from ohhell_env.kernels.random import draw_below, draw_fraction, draw_member


@kernel
def start_match(rules: Struct, state: Struct) -> None:
    open_match(rules, state)
    begin_round(rules, state, deal(rules, state, first_stage(rules, state)))


@kernel
def next_round(rules: Struct, state: Struct) -> None:
    pass_the_deal(rules, state)
    begin_round(rules, state, deal(rules, state, state.round))


@kernel
def first_stage(rules: Struct, state: Struct) -> int:
    return int(draw_fraction(match_key(state), 2) * rules.num_rounds) if rules.single_round else 0


@kernel
def deal(rules: Struct, state: Struct, stage: int) -> int:
    """Fills the hands, and returns the card that is turned, or NONE."""
    clear_struct(state, ROUND_START)
    state.stage = stage
    state.hand_size = rules.hand_sizes[stage] if stage < rules.num_rounds else 1
    key, undealt, card = deal_key(state), rules.deck, 0
    for place in range(rules.num_players):  # the dealer is served last
        before = undealt
        for dealt in range(place * state.hand_size, (place + 1) * state.hand_size):
            card = deposit(1 << draw_below(key, dealt, rules.num_cards - dealt), undealt)  # as a set of one
            undealt ^= card
        state.hands[seat_after(rules, state.dealer, place + 1)] = before ^ undealt
    if not turns_a_card(rules, stage, state.hand_size):
        return NONE
    return draw_member(key, rules.num_cards, undealt) if undealt else int(lowest(card))


@kernel
def is_full_deal(rules: Struct, hand_size: int) -> bool:
    return bool(hand_size * rules.num_players == rules.num_cards)


@kernel
def listed_trump(rules: Struct, stage: int) -> int:
    """A suit, NONE or TURNED."""
    return int(rules.trump_cycle[0 if rules.cycle_length == 1 else stage % rules.cycle_length])


@kernel
def turns_a_card(rules: Struct, stage: int, hand_size: int) -> bool:
    """Whether a card sets trump: the next one, or in a full deal the dealer's last."""
    return bool(listed_trump(rules, stage) == TURNED and (rules.dealer_shows or not is_full_deal(rules, hand_size)))


@kernel
def begin_round(rules: Struct, state: Struct, turned: int) -> None:
    """Sets trump and opens the bidding, once the hands are dealt."""
    state.turned = turned
    if turned != NONE:
        set_trump(rules, state, rules.suit_of[turned])
        state.gone = 0 if is_full_deal(rules, state.hand_size) else 1 << turned
    else:
        listed = listed_trump(rules, state.stage)
        set_trump(rules, state, NONE if listed == TURNED else listed)
    state.tricks_left = state.hand_size
    open_bidding(rules, state)


@kernel
def set_trump(rules: Struct, state: Struct, suit: int) -> None:
    state.trump = suit
    state.trumps = 0 if suit == NONE else rules.suit_cards[suit]


@kernel
def open_bidding(rules: Struct, state: Struct) -> None:
    state.bidding = True
    state.first_action = rules.num_cards
    state.leader = state.player = seat_after(rules, state.dealer, 1)
    state.legal = legal_bids(rules, state)


@kernel
def legal_moves(rules: Struct, state: Struct) -> int:
    return legal_bids(rules, state) if state.bidding else legal_cards(rules, state)


@kernel
def has_hook(rules: Struct, state: Struct) -> bool:
    is_on = rules.hook & (state.hand_size >= rules.hook_from)
    return bool(is_on and led_alone(rules, state, state.dealer) if rules.hook_leader_only else is_on)


@kernel
def legal_bids(rules: Struct, state: Struct) -> int:
    bids = below(state.hand_size + 1)
    if state.player == state.dealer and has_hook(rules, state):
        unclaimed = state.hand_size
        for seat in range(rules.num_players):
            unclaimed -= state.bids[seat]
        if unclaimed > 0 or (unclaimed == 0 and not rules.hook_leader_only):
            bids &= ~(1 << unclaimed)
    return bids


@kernel
def duties(rules: Struct, state: Struct) -> tuple[int, int, int]:
    """The cards that head, that follow suit, and that trump. You must play from the first you can."""
    heading = 0
    if rules.must_head and state.table:
        is_trumped = state.table & state.trumps & ~state.led
        if rules.head_after_ruff or not is_trumped:
            heading = state.led & above(highest(state.table & state.led))
    trumping = state.trumps & state.beating if rules.must_trump else 0
    return heading, state.led, trumping


@kernel
def legal_cards(rules: Struct, state: Struct) -> int:
    hand: int = state.hands[state.player]
    heading, following, trumping = duties(rules, state)
    return either(hand & heading, either(hand & following, either(hand & trumping, hand)))


@unaliased_kernel
def play(rules: Struct, state: Struct, action: int) -> None:
    """Makes a legal move. The last card of a round scores it; `next_round` deals again."""
    if state.bidding:
        place_bid(rules, state, action - rules.num_cards)
    else:
        play_card(rules, state, action)
    if state.tricks_left:
        state.legal = legal_moves(rules, state)
    else:
        finish_round(rules, state)


@kernel
def place_bid(rules: Struct, state: Struct, bid: int) -> None:
    state.bids[state.player] = bid
    state.bidders |= 1 << state.player
    if state.player == state.dealer:
        state.bidding = False
        state.first_action = 0
    state.player = seat_after(rules, state.player, 1)


@kernel
def play_card(rules: Struct, state: Struct, card: int) -> None:
    state.lacks[state.player] |= shown_lacking(rules, state, card)
    state.led = either(state.led, rules.suit_cards[rules.suit_of[card]])
    add_to_trick(rules, state, card, cards_beating(rules, state, card))


@kernel
def add_to_trick(rules: Struct, state: Struct, card: int, beating: int) -> None:
    """`beating` is what will beat the card if it takes the lead."""
    seat = state.player
    state.hands[seat] &= ~(1 << card)
    state.played_by[seat] |= 1 << card
    state.turns += 1
    state.turn_of[card] = state.turns

    takes_the_lead = (state.table == 0) | contains(state.beating, card)
    state.winner = pick(takes_the_lead, seat, state.winner)
    state.beating = pick(takes_the_lead, beating, state.beating)
    state.table |= 1 << card

    state.player = seat_after(rules, seat, 1)
    if state.player == state.leader:
        collect_trick(state)


@kernel
def cards_beating(rules: Struct, state: Struct, card: int) -> int:
    """What beats a card that is winning a trick: higher cards of its suit, and trumps of another."""
    suit: int = rules.suit_cards[rules.suit_of[card]]
    trumps: int = state.trumps
    return suit & above(card) | trumps & ~suit


@kernel
def collect_trick(state: Struct) -> None:
    state.tricks[state.winner] += 1
    state.tricks_left -= 1
    state.leader = state.player = state.winner
    state.gone |= state.table
    state.table = state.led = state.beating = 0


@kernel
def shown_lacking(rules: Struct, state: Struct, card: int) -> int:
    """Playing a card shows that you hold none for the duties that come before the one it meets."""
    heading, following, trumping = duties(rules, state)
    return (
        heading * (not contains(heading, card))
        | following * (not contains(following, card))
        | trumping * (not contains(following | trumping, card))
    )
