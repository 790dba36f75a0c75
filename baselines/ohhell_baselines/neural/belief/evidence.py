"""Lists the events that bear on each other seat's hand: its bid, what it still needs, and each card that it played.

An event has a row in the belief weights. In that row, each unseen card has a cell, by its kind and its height.

Wizards and jesters use places that no other card can have, so the weights have one shape in every family. Played, they
are ruffs without a trump. Unseen, they are lower cards of the suit played with no card above them.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ohhell_baselines.neural.feature_io import SET_SIZE, add_for_members
from ohhell_baselines.scripted.tricks.counting import unseen_cards
from ohhell_env.core.state import NONE, seat_after
from ohhell_env.core.teams import same_side, side_total
from ohhell_env.families.tricks.relative import RANKS
from ohhell_env.families.tricks.state import LONGEST_HAND
from ohhell_env.families.tricks.view import known_bids, side_needs
from ohhell_env.kernels.bits import above, contains
from ohhell_env.kernels.compile import Struct, kernel
from ohhell_env.kernels.intrinsics import count, lowest
from ohhell_env.plumbing.limits import MAX_CARDS, MAX_PLAYERS

_LEAD, _DUCK, _BEAT, _DISCARD, _RUFF = range(5)
_PLAIN, _TRUMP, _LOWER, _LOWER_WINNER, _HIGHER, _HIGHER_WINNER = range(6)  # the last four are in the suit played
_NUM_ROLES, _NUM_KINDS, _NUM_NEEDS, _NUM_HEIGHTS = 5, 6, 4, 3
_MOST_TRICKS, _MOST_NEEDED = 10, 6  # larger numbers share a row
_GOAL_ROWS = _MOST_TRICKS * (_MOST_NEEDED + 2) * 2
_BID_ROW, _NEED_ROW, _PLAY_ROW = 0, _GOAL_ROWS, 2 * _GOAL_ROWS  # where each sort of event begins
BELIEF_SHAPE = (_PLAY_ROW + _NUM_ROLES * _NUM_NEEDS * _NUM_HEIGHTS * 2 * 2, _NUM_KINDS, RANKS)

EVIDENCE_FIELDS = [
    ("num_events", np.int8, MAX_PLAYERS),
    ("cells", np.uint16, (MAX_PLAYERS, LONGEST_HAND + 2, SET_SIZE)),  # in the flat weights, by seat, event and card
    ("jesters", np.int64),
    ("wizards", np.int64),
    # Working memory, since a kernel cannot make its own.
    ("usual_cells", np.uint16, SET_SIZE),  # by card: its place in an event's row, unless its suit was played
    ("cards_played", np.int8, MAX_CARDS),
    ("players", np.int8, MAX_CARDS),
    ("tricks", np.int8, MAX_PLAYERS),
]


class Event(NamedTuple):
    row: int
    played: int  # a card, or NONE. For one without a suit, the card that was winning
    beating: int  # the cards that would have taken the trick


def make_list_events(
    cards_beating: Callable[[Struct, Struct, int], int], suitless: Callable[[Struct], tuple[int, int]]
) -> Callable[[Struct, Struct, Struct], None]:
    """From a family's kernels. `suitless` gives its jesters and its wizards."""

    @kernel
    def list_events(rules: Struct, view: Struct, notes: Struct) -> None:
        """Goes through the round again, for what each card's player faced. `notes` has the `EVIDENCE_FIELDS`."""
        notes.jesters, notes.wizards = suitless(rules)
        _note_goals(rules, view, notes)
        gone = _order_plays(rules, view, notes)
        led = beating = table = best = 0
        for turn in range(view.turns):
            card = notes.cards_played[turn]
            if turn % rules.num_players == 0:
                notes.tricks[notes.players[turn]] += turn > 0  # whoever leads took the trick before
                gone, table, beating, best = gone | table, 0, 0, card
                _place_cards(rules, view, notes, gone)
            if table & ~notes.jesters == 0:
                led, role = rules.suit_cards[rules.suit_of[card]], _LEAD
            elif contains(beating, card):
                role = _BEAT if contains(led, card) else _RUFF
            else:
                role = _DUCK if contains(led, card) else _DISCARD
            if notes.players[turn] != view.viewer:
                _note_play(rules, view, notes, turn, role, gone, best, beating)
            if table == 0 or contains(beating, card):
                beating, best = cards_beating(rules, view, card), card
            table |= 1 << card

    return list_events


@kernel
def _cards_above(rules: Struct, gone: int, card: int) -> int:
    return int(count(rules.suit_cards[rules.suit_of[card]] & ~gone & above(card)))


@kernel
def _place_cards(rules: Struct, view: Struct, notes: Struct, gone: int) -> None:
    """For the events that are noted next, at which the cards in `gone` were out of play."""
    cards = unseen_cards(rules, view)
    while cards:
        card, cards = lowest(cards), cards & (cards - 1)
        notes.usual_cells[card] = _cards_above(rules, gone, card)
    cells = notes.usual_cells
    add_for_members(cells, cells, view.trumps, _TRUMP * RANKS)
    add_for_members(cells, cells, notes.jesters, _LOWER * RANKS)
    add_for_members(cells, cells, notes.wizards, _LOWER_WINNER * RANKS)


@kernel
def _note(rules: Struct, view: Struct, notes: Struct, seat: int, event: Event) -> None:
    """Only the cells of unseen cards mean anything."""
    cells = notes.cells[seat, notes.num_events[seat]]
    add_for_members(cells, notes.usual_cells, rules.deck, event.row * _NUM_KINDS * RANKS)
    if event.played != NONE:
        suit = rules.suit_cards[rules.suit_of[event.played]]
        add_for_members(cells, cells, suit, (_LOWER - (_TRUMP if suit & view.trumps else _PLAIN)) * RANKS)
        add_for_members(cells, cells, suit & above(event.played), (_HIGHER - _LOWER) * RANKS)
        add_for_members(cells, cells, suit & event.beating, (_LOWER_WINNER - _LOWER) * RANKS)
    notes.num_events[seat] += 1


@kernel
def _goal_row(tricks_left: int, needed: int, leads: bool) -> int:
    tricks, need = min(max(tricks_left, 1), _MOST_TRICKS) - 1, min(max(needed, -1), _MOST_NEEDED) + 1
    return (tricks * (_MOST_NEEDED + 2) + need) * 2 + leads


@kernel
def _note_goals(rules: Struct, view: Struct, notes: Struct) -> None:
    """Each bid that the viewer knows, and then what its bidder still needs."""
    bidders = known_bids(rules, view, view.viewer) & ~(1 << view.viewer)
    _place_cards(rules, view, notes, 0)
    for seat in range(rules.num_players):
        notes.num_events[seat] = 0
        if contains(bidders, seat):
            row = _goal_row(view.hand_size, view.bids[seat], seat == seat_after(rules, view.dealer, 1))
            _note(rules, view, notes, seat, Event(_BID_ROW + row, NONE, 0))
    _place_cards(rules, view, notes, view.gone)
    for seat in range(rules.num_players):
        if contains(bidders, seat):
            is_winning = view.table != 0 and same_side(rules, seat, view.winner)
            needed = side_needs(rules, view, view.viewer, seat) - is_winning
            row = _goal_row(view.hand_size - count(view.played_by[seat]), needed, seat == view.leader)
            _note(rules, view, notes, seat, Event(_NEED_ROW + row, NONE, 0))


@kernel
def _play_row(role: int, needed: int, tricks_left: int, height: int, is_trump: bool, is_last: bool) -> int:
    need = (needed >= 0) + (needed > 0) + (2 * needed > tricks_left)  # is over, is content, wants some, wants most
    return _PLAY_ROW + (((role * _NUM_NEEDS + need) * _NUM_HEIGHTS + height) * 2 + is_trump) * 2 + is_last


@kernel
def _order_plays(rules: Struct, view: Struct, notes: Struct) -> int:
    """Returns the cards that were out of play before the first of them."""
    gone: int = view.gone
    for seat in range(rules.num_players):
        cards, notes.tricks[seat] = view.played_by[seat], 0
        gone &= ~cards
        while cards:
            card, cards = lowest(cards), cards & (cards - 1)
            notes.cards_played[view.turn_of[card] - 1], notes.players[view.turn_of[card] - 1] = card, seat
    return gone


@kernel
def _note_play(
    rules: Struct, view: Struct, notes: Struct, turn: int, role: int, gone: int, best: int, beating: int
) -> None:
    card, seat = notes.cards_played[turn], notes.players[turn]
    trick, place = divmod(turn, rules.num_players)
    needed = side_total(rules, view.bids, seat) - side_total(rules, notes.tricks, seat)
    cards_above, is_trump = _cards_above(rules, gone, card), contains(view.trumps, card)
    height = (cards_above > 1) + (cards_above > 5)
    if contains(notes.jesters | notes.wizards, card):
        is_thrown_away = place > 0 and not beating
        role, height, card = _RUFF, 2 if contains(notes.jesters, card) else int(is_thrown_away), best
    row = _play_row(role, needed, view.hand_size - trick, height, is_trump, place == rules.num_players - 1)
    _note(rules, view, notes, seat, Event(row, card, beating))
