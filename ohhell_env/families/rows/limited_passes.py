"""Even sampling for two players, when the rival has passed more often than it may by choice.

Which of its passes were forced is unknown, so `stock.py` cannot count the deals, and few deals by lot would fit.
Here the round is gone through as a hidden Markov chain. Its state is the rival's passes by choice so far, and the
ends of rows for which it holds the next card. Cards that have never fitted a row are all alike, and are called
blank until they do. The chance that the rest of the round goes as it did is worked out from the end back, and the
events are then drawn in order, in proportion.
"""

from typing import NamedTuple

import numpy as np

from ohhell_env.core.state import NONE
from ohhell_env.families.rows.history import card_of_turn
from ohhell_env.families.rows.play import may_pass_freely, playable_after
from ohhell_env.families.rows.state import MAX_STOCK, TWO_PLAYER_HAND
from ohhell_env.families.rows.stock import DEALT
from ohhell_env.kernels.bits import below, contains
from ohhell_env.kernels.compile import Array, Struct, allocating_kernel, kernel
from ohhell_env.kernels.intrinsics import count, lowest
from ohhell_env.kernels.random import derive, draw_fraction, draw_member

_ENDS = 8  # of four rows
_NO_END = _ENDS  # the outcome of an event that gives the rival no card that fits
_FITS, _FITS_UNHELD, _DRAW, _LAY, _FORCED_PASS, _OPEN_PASS = range(6)
_KIND, _SUBJECT, _FITTING, _BLANKS, _HAND_SIZE = range(5)  # the columns of a plan's events


class _Event(NamedTuple):
    kind: int
    subject: int  # the card that comes to fit or is laid, or the slot that is drawn
    # Before the event:
    fitting: int  # the hidden cards that fit a row
    blanks: int  # the hidden cards that never have
    hand_size: int


class PassPlan(NamedTuple):
    events: Array  # none if the limit rules nothing out; the last only holds the present
    chances: Array  # (events, passes by choice, sets of ends)


@allocating_kernel
def plan_passes(rules: Struct, view: Struct) -> PassPlan:
    if not (rules.stock_size and 0 < rules.free_passes < view.passes[1 - view.viewer]):
        return PassPlan(np.zeros((0, 5), np.int64), np.zeros((0, 0, 0)))
    events = np.zeros((rules.num_cards + view.turns + rules.stock_size + 1, 5), np.int64)
    length = _list_events(rules, view, events)
    plan = PassPlan(events[:length], np.zeros((length, rules.free_passes + 1, 1 << _ENDS)))
    _work_back(rules, plan)
    return plan


@kernel
def _event_in(row: Array) -> _Event:
    return _Event(row[_KIND], row[_SUBJECT], row[_FITTING], row[_BLANKS], row[_HAND_SIZE])


@kernel
def _note(events: Array, index: int, kind: int, subject: int) -> int:
    """Fills in an event, and what it leaves for the next. Returns the next one's index."""
    event, following = events[index], events[index + 1]
    event[_KIND], event[_SUBJECT] = kind, subject
    moved = 1 << subject if kind in (_FITS, _FITS_UNHELD, _LAY) else 0
    following[_FITTING], following[_BLANKS] = event[_FITTING] ^ moved, event[_BLANKS] & ~moved
    following[_HAND_SIZE] = event[_HAND_SIZE] + (kind == _DRAW) - (kind == _LAY)
    return index + 1


@kernel
def _list_events(rules: Struct, view: Struct, events: Array) -> int:
    events[0, _BLANKS] = rules.deck & ~(view.hands[view.viewer] | view.played_by[view.viewer])
    events[0, _HAND_SIZE] = TWO_PLAYER_HAND
    laid, playable, streak, drawn, listed = 0, rules.middles, 0, 0, 0
    for turn in range(view.turns):
        while playable & events[listed, _BLANKS]:
            card = lowest(playable & events[listed, _BLANKS])
            was_not_dealt = contains(rules.opener, card) and view.turn_of[card] != 1  # or the round had opened with it
            listed = _note(events, listed, _FITS_UNHELD if was_not_dealt else _FITS, card)
        card = card_of_turn(rules, view, turn + 1)
        if (view.starter + turn) % 2 != view.viewer:
            passing = _OPEN_PASS if may_pass_freely(rules, streak) else _FORCED_PASS
            listed = _note(events, listed, passing if card == NONE else _LAY, card)
            if card == NONE and drawn < rules.stock_size:
                listed = _note(events, listed, _DRAW, drawn)
        if card == NONE:
            drawn, streak = drawn + 1, streak + 1
        else:
            playable, laid, streak = playable_after(rules, laid, playable, card), laid | 1 << card, 0
    return listed + 1


@kernel
def _end_of(rules: Struct, card: int) -> int:
    suit = rules.suit_of[card]
    return int(2 * suit + (card > suit * rules.num_ranks + rules.middle_rank))


@kernel
def _ends_of(rules: Struct, cards: int) -> int:
    ends = 0
    while cards:
        ends, cards = ends | 1 << _end_of(rules, lowest(cards)), cards & (cards - 1)
    return ends


@kernel
def _step(rules: Struct, event: _Event, ends: int, chosen: int, held: int, gained: int) -> tuple[float, int, int]:
    """The chance that an event gives the rival the card for the end `gained`, or none, and the state after that."""
    blanks, blanks_held = count(event.blanks), event.hand_size - count(held)
    if not 0 <= blanks_held <= blanks:
        return 0.0, 0, 0
    after = (held | 1 << gained) & below(_ENDS)
    if event.kind in (_FITS, _FITS_UNHELD):
        may_hold = event.kind == _FITS and gained == _end_of(rules, event.subject)
        ways = blanks - blanks_held if gained == _NO_END else blanks_held * may_hold
        return ways / blanks, chosen, after
    if event.kind == _DRAW:
        ways = blanks - blanks_held if gained == _NO_END else contains(ends & ~held, gained)
        return ways / (blanks + count(ends) - event.hand_size), chosen, after
    if gained != _NO_END:
        return 0.0, 0, 0
    if event.kind == _LAY:
        end = _end_of(rules, event.subject)
        return 1.0 * contains(held, end), chosen, held & ~(1 << end)
    if held and (event.kind == _FORCED_PASS or chosen == rules.free_passes):
        return 0.0, 0, 0
    return 1.0, chosen + (held != 0), held


@kernel
def _work_back(rules: Struct, plan: PassPlan) -> None:
    for index in range(len(plan.events) - 1, -1, -1):
        event = _event_in(plan.events[index])
        ends = _ends_of(rules, event.fitting)
        for held in range(ends + 1):
            if held & ~ends:
                continue
            for chosen in range(rules.free_passes + 1):
                if index == len(plan.events) - 1:
                    plan.chances[index, chosen, held] = 1
                    continue
                for gained in range(_NO_END + 1):
                    chance, chosen_after, held_after = _step(rules, event, ends, chosen, held, gained)
                    plan.chances[index, chosen, held] += chance * plan.chances[index + 1, chosen_after, held_after]


@kernel
def _draw_outcome(rules: Struct, plan: PassPlan, index: int, chosen: int, held: int, key: int) -> tuple[int, int, int]:
    """The end gained, and the state after it."""
    event, outcome = _event_in(plan.events[index]), (_NO_END, chosen, held)
    point, ends = draw_fraction(key, 0) * plan.chances[index, chosen, held], _ends_of(rules, event.fitting)
    for gained in range(_NO_END + 1):
        chance, chosen_after, held_after = _step(rules, event, ends, chosen, held, gained)
        chance *= plan.chances[index + 1, chosen_after, held_after]
        if point >= 0 and chance > 0:  # so that rounding never picks a dead end
            outcome = gained, chosen_after, held_after
        point -= chance
    return outcome


@kernel
def _give(state: Struct, seat: int, slot: int, card: int) -> None:
    """A slot is a place in the stock, or one of `DEALT`."""
    state.hands[seat] |= 1 << card
    if slot < MAX_STOCK:
        state.stock[slot] = card


@kernel
def deal_within_limit(rules: Struct, view: Struct, plan: PassPlan, key: int, state: Struct) -> None:
    """Fills the rival's hand and the stock."""
    chosen = held = 0
    rival, blank_slots = 1 - view.viewer, DEALT
    for index in range(len(plan.events) - 1):
        event, event_key = _event_in(plan.events[index]), derive(key, index)
        gained, chosen, held = _draw_outcome(rules, plan, index, chosen, held, event_key)
        if gained == _NO_END:
            blank_slots |= 1 << event.subject if event.kind == _DRAW else 0
            continue
        if event.kind == _FITS:
            slot, card = draw_member(event_key, 1, blank_slots), event.subject
        else:
            slot, cards = event.subject, event.fitting
            while _end_of(rules, lowest(cards)) != gained:
                cards &= cards - 1
            card = lowest(cards)
        blank_slots &= ~(1 << slot)
        _give(state, rival, slot, card)

    present, last_key = _event_in(plan.events[len(plan.events) - 1]), derive(key, len(plan.events))
    while blank_slots:
        slot, blank_slots = lowest(blank_slots), blank_slots & (blank_slots - 1)
        _give(state, rival, slot, draw_member(last_key, slot, present.blanks & ~state.hands[rival]))
    state.hands[rival] &= ~view.laid
    left = (present.blanks | present.fitting) & ~state.hands[rival]
    for slot in range(view.drawn, rules.stock_size):
        state.stock[slot] = draw_member(last_key, slot, left)
        left &= ~(1 << state.stock[slot])
