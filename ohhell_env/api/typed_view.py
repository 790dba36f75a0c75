"""A view from what a person at a real table knows: their own hand, and the moves so far."""

from collections.abc import Mapping, Sequence
from typing import Any

from ohhell_env.api.typed_round import ImpossibleMoveError, TypedRound
from ohhell_env.core.errors import IllegalMoveError
from ohhell_env.core.family import family_of
from ohhell_env.core.rules import Rules, checked_seat, deck_of
from ohhell_env.core.view import View
from ohhell_env.engine.presets import RulesLike, make_rules
from ohhell_env.engine.standing import checked_standing
from ohhell_env.plumbing.checks import as_list, shown, whole_number
from ohhell_env.plumbing.refusals import BadTypeError, BadValueError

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
    """The view of one seat at a real table, from what that seat knows, so that an agent can advise it.

    Args:
        game: A preset's name, the path of a rules file, or a `Rules` object.
        seat: Whose view it is.
        dealer: The seat that dealt this round.
        hand: The seat's cards as they were dealt, with those that it has played since.
        turned: The card that was turned for trump, or that the dealer showed.
        moves: This round's moves, each as a name or as (seat, name). A bid that is still hidden is "bid ?".
        standing: The round and the scores. With `episode="round"`, the round is its place in the schedule.
        known_hands: In a forehead round, the cards of the other seats, by seat.
        drawn: The cards that the seat has drawn from a stock, in order.
        starter: Who began a row game. It may be left out if the moves show it, or if it is now the seat's turn.
        options: House rules, such as `num_players=5`.
    """
    rules = make_rules(game, **options)
    seat, dealer = checked_seat(rules, seat), whole_number("dealer", dealer, 0, rules.num_players - 1)
    if not isinstance(known_hands, Mapping | None):
        raise BadTypeError(f"known_hands must map seats to their cards, not {shown(known_hands)}")
    known = {
        checked_seat(rules, other): _cards(rules, "a known hand", cards) for other, cards in (known_hands or {}).items()
    }
    if seat in known:
        raise BadValueError(f"known_hands is for the other seats; the cards of seat {seat} go in hand")
    known[seat] = _cards(rules, "hand", hand)
    history = as_list("moves", moves)
    whole_number("the number of moves", len(history), 0, _MOST_MOVES)
    standing, place = _standing_for(rules, len(known[seat]), standing)
    turned_card = None if turned is None else deck_of(rules).card_id(turned)
    draws = _cards(rules, "drawn", drawn)

    views, errors = [], []
    for first in _possible_starters(rules, seat, dealer, known[seat], starter, len(history)):
        try:
            typed = TypedRound(rules, seat, dealer, known, turned_card, standing, place, first)
            views.append(typed.played(history, draws))
        except ImpossibleMoveError as error:
            errors.append(error)
    if not views:
        raise IllegalMoveError(str(max(errors, key=lambda error: error.number)))
    if len(views) > 1 and views[0].current_player != seat:
        raise BadValueError("these moves do not show who began the round: name that seat as starter")
    return views[0]


def _cards(rules: Rules, name: str, cards: object) -> list[int]:
    return [deck_of(rules).card_id(card) for card in as_list(name, cards)]


def _standing_for(rules: Rules, hand: int, standing: Any) -> tuple[dict[str, Any], int | None]:
    """The standing as `Game` takes it, and the round's place in the schedule if there is one."""
    checked = checked_standing(rules.replace(episode="match"), {} if standing is None else standing, 1)
    given = dict(standing or {})
    place = family_of(rules).real_table.round_of(rules, hand, int(checked.rounds[0]) if "round" in given else None)
    if place is not None:
        given["round"] = place if rules.episode == "match" else 0
    return given, place


def _possible_starters(
    rules: Rules, seat: int, dealer: int, hand: list[int], starter: object, num_moves: int
) -> list[int | None]:
    """Of a round that the opening card starts. The first would make it the seat's turn now."""
    players, opener = rules.num_players, family_of(rules).real_table.opening_card(rules)
    named = None if starter is None else whole_number("starter", starter, 0, players - 1)
    if opener is None:
        if named not in (None, (dealer + 1) % players):
            raise BadValueError(f"the seat after the dealer starts, so starter cannot be {named}")
        return [None]
    if named is not None:
        return [named]
    if opener in hand:
        return [seat]
    return [(seat - num_moves + lap) % players for lap in range(players)]
