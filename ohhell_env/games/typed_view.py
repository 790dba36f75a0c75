"""A view from what a person at a real table knows: their own hand, and the moves so far."""

from collections.abc import Mapping, Sequence
from typing import Any

from ohhell_env.core.errors import IllegalMoveError
from ohhell_env.core.rules import Rules, action_id, checked_seat, deck_of
from ohhell_env.core.view import View
from ohhell_env.engine.presets import RulesLike, make_rules
from ohhell_env.engine.standing import checked_standing
from ohhell_env.games.typed_round import ImpossibleMoveError, TypedRound
from ohhell_env.plumbing.checks import as_list, shown, whole_number
from ohhell_env.rows.options import RowRules
from ohhell_env.tricks.options import TrickRules

_MOST_MOVES = 1000  # no round has more


def make_view(
    game: RulesLike = "oh_hell",
    *,
    seat: int,
    dealer: int,
    hand: Sequence[str],
    turned: str | None = None,
    moves: Sequence[str | tuple[int, str]] = (),
    standing: Mapping[str, Any] | None = None,
    known_hands: Mapping[int, Sequence[str]] | None = None,
    drawn: Sequence[str] = (),
    starter: int | None = None,
    **options: Any,
) -> View:
    """`hand` is the seat's as it was dealt. A move is a name, or (seat, name); "bid ?" is a bid that is still hidden.

    `known_hands` has the cards on the other seats' foreheads, and `drawn` those that the seat has drawn from a stock.
    `starter` is who began a row game. It may be left out if the moves show it, or if it is now the seat's turn.
    """
    rules = make_rules(game, **options)
    seat, dealer = checked_seat(rules, seat), whole_number("dealer", dealer, 0, rules.num_players - 1)
    if not isinstance(known_hands, Mapping | None):
        raise TypeError(f"known_hands must map seats to their cards, not {shown(known_hands)}")
    known = {
        checked_seat(rules, other): _cards(rules, "a known hand", cards) for other, cards in (known_hands or {}).items()
    }
    if seat in known:
        raise ValueError(f"known_hands is for the other seats; the cards of seat {seat} go in hand")
    known[seat] = _cards(rules, "hand", hand)
    history = as_list("moves", moves)
    whole_number("the number of moves", len(history), 0, _MOST_MOVES)
    standing = _standing_for(rules, len(known[seat]) or 1, standing)
    turned_card = None if turned is None else deck_of(rules).card_id(turned)
    draws = _cards(rules, "drawn", drawn)

    views, errors = [], []
    for first in _possible_starters(rules, seat, dealer, known[seat], starter, len(history)):
        try:
            views.append(TypedRound(rules, seat, dealer, known, turned_card, standing, first).played(history, draws))
        except ImpossibleMoveError as error:
            errors.append(error)
    if not views:
        raise IllegalMoveError(str(max(errors, key=lambda error: error.number)))
    if len(views) > 1 and views[0].current_player != seat:
        raise ValueError("these moves do not show who began the round: name that seat as starter")
    return views[0]


def _cards(rules: Rules, name: str, cards: object) -> list[int]:
    return [deck_of(rules).card_id(card) for card in as_list(name, cards)]


def _standing_for(rules: Rules, size: int, standing: Any) -> dict[str, Any]:
    """Without a round, a trick game is in the first that has hands of this size."""
    checked_standing(rules, {} if standing is None else standing, 1)
    given = dict(standing or {})
    if isinstance(rules, TrickRules) and rules.episode == "match" and "round" not in given:
        if size not in rules.hand_sizes:
            raise ValueError(f"no round has {size} cards each: hand is as it was dealt, with the cards played since")
        given["round"] = rules.hand_sizes.index(size)
    return given


def _possible_starters(
    rules: Rules, seat: int, dealer: int, hand: list[int], starter: object, num_moves: int
) -> list[int | None]:
    """Of a round that the opening card starts. The first would make it the seat's turn now."""
    players = rules.num_players
    named = None if starter is None else whole_number("starter", starter, 0, players - 1)
    if not isinstance(rules, RowRules) or rules.opening != "card":
        if named not in (None, (dealer + 1) % players):
            raise ValueError(f"the seat after the dealer starts, so starter cannot be {named}")
        return [None]
    if named is not None:
        return [named]
    if action_id(rules, rules.opening_card) in hand:
        return [seat]
    return [(seat - num_moves + lap) % players for lap in range(players)]
