"""Replays a round of which only one seat's cards are known.

The moves are played by the real rules. Each move of another seat rules out the cards that would have made it illegal,
and the history is possible as long as the unseen cards can still be placed.
"""

import functools
import itertools
from typing import Any, NoReturn

import numpy as np

from ohhell_env.api.dealt import deal_shapes
from ohhell_env.api.game import Game, match_of
from ohhell_env.api.placement import Placement
from ohhell_env.api.replay import end_of_round
from ohhell_env.core.cards import squeezed
from ohhell_env.core.errors import IllegalMoveError
from ohhell_env.core.family import family_of
from ohhell_env.core.rules import Rules, action_id, checked_seat, deck_of, struct_of
from ohhell_env.core.state import NONE
from ohhell_env.core.view import View, states_of, view_of
from ohhell_env.kernels.compile import Array
from ohhell_env.plumbing.refusals import BadValueError

HIDDEN_BID = "bid ?"


class ImpossibleMoveError(IllegalMoveError):
    number: int


class TypedRound:
    """The places of a deal are each seat's dealt cards, and then the cards left over, in the order of any stock."""

    def __init__(
        self,
        rules: Rules,
        seat: int,
        dealer: int,
        known: dict[int, list[int]],
        turned: int | None,
        standing: dict[str, Any],
        place: int | None,
        starter: int | None,
    ) -> None:
        self._rules, self._seat, self._dealer, self._turned, self._standing = rules, seat, dealer, turned, standing
        self._own, num_cards = known[seat], deck_of(rules).size
        self._asks, self._shape = family_of(rules).real_table, deal_shapes(rules)[place or 0]
        sizes = np.roll(self._shape.hand_sizes, dealer + 1).tolist()
        self._asks.check_known(rules, seat, known, sizes[seat])
        stops = list(itertools.accumulate(sizes))
        self._dealt = [range(stop - size, stop) for stop, size in zip(stops, sizes, strict=True)]
        self._left_over = range(stops[-1], num_cards)
        self._places = [list(places) for places in self._dealt]  # by seat, with those that it has drawn from
        self._ruled_out: dict[tuple[int, int], tuple[int, int, Array]] = {}  # (seat, card): number, action, state
        self._played: dict[int, int] = {}  # card: number
        self._placement = Placement(num_cards)
        named = [card for cards in known.values() for card in cards]
        for card in named:
            if named.count(card) > 1 or (card == turned and self._left_over):
                raise BadValueError(f"{rules.moves[card]} is dealt twice")
        for holder, cards in known.items():
            for card in cards:
                self._placement.confine(card, self._dealt[holder])
        if turned is not None:
            self._placement.confine(turned, self._left_over or self._dealt[dealer])
        if starter is not None and (opener := self._asks.opening_card(rules)) is not None:
            in_stock = self._left_over if starter == (dealer + 1) % rules.num_players else ()
            self._placement.confine(opener, [*self._dealt[starter], *in_stock])
        if self._placement.cards() is None:
            cause = "must be one of the dealer's cards" if starter is None else f"does not fit seat {starter} starting"
            self._refuse(0, f"{'the turned card' if starter is None else 'the hand'} {cause}")

    def _placed_deal(self) -> dict[str, Any]:
        cards, names = self._placement.cards() or [], self._rules.moves
        deal: dict[str, Any] = {"dealer": self._dealer}
        deal["hands"] = [[names[cards[place]] for place in places] for places in self._dealt]
        if self._turned is not None:
            deal["turned"] = names[self._turned]
        if self._shape.round is not None:
            deal["round"] = self._shape.round
        if self._shape.stock_size:
            deal["stock"] = [names[cards[place]] for place in self._left_over]
        return deal

    def _dealt_game(self, rules: Rules, deal: dict[str, Any]) -> Game:
        try:
            return Game(rules, seed=0, deals=[deal], standing=self._standing)
        except ValueError as error:
            raise BadValueError(str(error).removeprefix("deals[0]: ")) from None

    def played(self, history: list[Any], draws: list[int]) -> View:
        states, actions = match_of(self._dealt_game(self._rules, self._placed_deal())).states, []
        stock, draws = iter(self._left_over), list(draws)
        self._hand = sum(1 << card for card in self._own)
        for number, move in enumerate(history, 1):
            mover = int(states["player"][0])
            actions.append(self._action(states, number, move))
            self._check(states, number, actions[-1])
            family_of(self._rules).loops.play_one(struct_of(self._rules), states, actions[-1])
            if self._has_drawn(states):
                self._draw(number, mover, next(stock), draws)
            if self._placement.cards() is None:
                self._refuse(
                    number, f"after {self._rules.moves[actions[-1]]} by seat {mover}, no deal fits all the moves"
                )
        if draws:
            self._refuse(len(history), f"drawn has {len(draws)} more cards than seat {self._seat} has drawn")
        game = self._dealt_game(self._rules, self._within_limit(self._placed_deal(), actions))
        for action in actions:
            game.step(action)
        view = self._view_of(game)
        self._check_nothing_is_made_up(view, history, game.history)
        return view

    def _view_of(self, game: Game) -> View:
        return (end_of_round(game, 0) if match_of(game).finished else game).view(self._seat)

    def _within_limit(self, deal: dict[str, Any], actions: list[int]) -> dict[str, Any]:
        """A deal that also keeps to a limit such as `free_passes`. No one move rules a card out, so it is sampled."""
        rules, unlimited = self._rules, self._asks.without_limit(self._rules)
        if unlimited is None:
            return deal
        game = self._dealt_game(unlimited, deal)
        for number, action in enumerate(actions, 1):
            game.step(action)
            if cause := self._asks.past_limit(rules, states_of(self._view_of(game))):
                self._refuse(number, cause)
        sample: Game = view_of(rules, states_of(self._view_of(game))).resample(seed=0)
        return sample.deals[-1]

    def _has_drawn(self, states: Array) -> bool:
        drawn = sum(map(len, self._places)) - self._left_over.start
        return self._asks.cards_drawn(states[0]) > drawn

    def _action(self, states: Array, number: int, move: Any) -> int:
        mover = int(states["player"][0])
        if mover == NONE:
            self._refuse(number, "the round is already over")
        if isinstance(move, tuple | list) and len(move) == 2:
            if checked_seat(self._rules, move[0]) != mover:
                self._refuse(number, f"it is the turn of seat {mover}, not of seat {move[0]}")
            move = move[1]
        try:
            return action_id(self._rules, "bid 0" if _is_hidden_bid(move) else move)
        except (ValueError, TypeError) as error:
            raise type(error)(f"move {number}: {error}") from None

    def _check(self, states: Array, number: int, action: int) -> None:
        """Narrows the places by what the move shows, and leaves the mover holding what it needs to make it."""
        rules, mover, num_cards = self._rules, int(states["player"][0]), deck_of(self._rules).size
        hold = functools.partial(family_of(rules).loops.hold, struct_of(rules), states)
        card, cannot = 1 << action if action < num_cards else 0, f"seat {mover} cannot play {rules.moves[action]}"
        is_known = mover == self._seat and bool(self._own)
        if action in self._played:
            self._refuse(number, f"{cannot}: it was played at move {self._played[action]}")
        if not hold(self._hand if is_known else card, action):
            self._refuse(number, f"{cannot}: {family_of(rules).why_illegal(rules, states, action)}")
        if card and not any(self._placement.allowed[place] & card for place in self._places[mover]):
            self._refuse(number, f"{cannot}: {self._why_not_held(mover, action)}")
        if is_known:
            self._hand &= ~card
        else:
            before = states.copy()
            for other in set(range(num_cards)) - self._played.keys():
                if not hold(card | 1 << other, action):
                    self._placement.forbid(self._places[mover], 1 << other)
                    self._ruled_out.setdefault((mover, other), (number, action, before))
            hold(card, action)
        if card:
            self._played[action] = number
            self._placement.confine(action, self._places[mover])

    def _why_not_held(self, mover: int, card: int) -> str:
        rules = self._rules
        if (mover, card) not in self._ruled_out:
            return "it is the turned card" if card == self._turned and self._left_over else "another seat holds it"
        number, action, states = self._ruled_out[mover, card]
        family_of(rules).loops.hold(
            struct_of(rules), states, (1 << action) % 2 ** deck_of(rules).size | 1 << card, action
        )
        why = family_of(rules).why_illegal(rules, states, action)
        return f"holding it, it could not have played {rules.moves[action]} at move {number} ({why})"

    def _draw(self, number: int, mover: int, place: int, draws: list[int]) -> None:
        self._places[mover].append(place)
        if mover == self._seat:
            if not draws:
                self._refuse(number, f"this pass draws a card for seat {mover}, which drawn must name")
            self._hand |= 1 << draws[0]
            if not self._placement.allowed[place] >> draws[0] & 1:
                self._refuse(number, f"{self._rules.moves[draws[0]]} is not in the stock to be drawn")
            self._placement.confine(draws.pop(0), [place])

    def _check_nothing_is_made_up(self, view: View, history: list[Any], played: list[tuple[int, str]]) -> None:
        if not self._own and view.hand:
            raise BadValueError(f"all have bid, so seat {self._seat} has seen its card: name it in hand")
        for number, (move, (mover, made)) in enumerate(zip(history, played, strict=True)):
            is_hidden = (mover, made) not in view.history
            if _is_hidden_bid(move[1] if isinstance(move, tuple | list) else move) and not is_hidden:
                self._refuse(number + 1, f"seat {self._seat} has seen this bid, so it needs its number")

    def _refuse(self, number: int, cause: str) -> NoReturn:
        error = ImpossibleMoveError(f"move {number} is impossible: {cause}" if number else cause)
        error.number = number
        raise error


def _is_hidden_bid(move: object) -> bool:
    return isinstance(move, str) and squeezed(move) == squeezed(HIDDEN_BID)
