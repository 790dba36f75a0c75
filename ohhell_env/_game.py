"""One match, played a move at a time."""

from __future__ import annotations

import copy
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ohhell_env._checks import integer, seed_or_fresh, whole_number
from ohhell_env._codec import FIRST, Codec
from ohhell_env._deals import as_list
from ohhell_env._illegal import IllegalMoveError, Referee, describe_illegal, legal_actions
from ohhell_env._kernels.bits import members_of
from ohhell_env._kernels.chance import streams_of
from ohhell_env._kernels.compile import Array
from ohhell_env._loops import ILLEGAL, ROUND_OVER, leaders_of
from ohhell_env._presets import RulesLike, make_rules
from ohhell_env._rules import Rules
from ohhell_env._state import NONE
from ohhell_env._view import View

Deals = Sequence[Mapping[str, Any]]
_LARGEST_ID = 2**62


class Game:
    """A match under a preset's rules, with keywords for its options.

    `deals` fixes the first rounds, and the seed deals the rest. `slot` and `episode_number` give the
    deals that a `Batch` with the same seed makes for that game. Action ids are always absolute.
    """

    _fixed_deals: Deals

    def __init__(
        self,
        game: RulesLike = "oh_hell",
        *,
        seed: int | None = None,
        deals: Deals | None = None,
        on_illegal: str = "raise",
        slot: int = 0,
        episode_number: int = 0,
        **options: Any,
    ) -> None:
        rules = make_rules(game, **options)
        states = np.zeros(1, rules._family.state)
        states["stream"] = streams_of(seed_or_fresh(seed), whole_number("slot", slot, 0, _LARGEST_ID))
        states["episode"] = whole_number("episode_number", episode_number, 0, _LARGEST_ID)
        rules._family.loops.start(rules._record, states, FIRST)
        self._adopt(rules, [], states, Referee(on_illegal))
        if deals is not None:
            self._fixed_deals = _checked_deals(rules, states, deals)
            self._fix_deal()

    def _adopt(self, rules: Rules, finished: list[Array], states: Array, referee: Referee) -> None:
        self._rules = rules
        self._finished = finished  # each round's last state; the sheet, history and deals are read from them
        self._states = states
        self._referee = referee
        self._fixed_deals = ()

    @classmethod
    def _from_states(cls, rules: Rules, finished: list[Array], states: Array) -> Self:
        game = cls.__new__(cls)
        game._adopt(rules, finished, states, Referee("raise"))
        return game

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def current_player(self) -> int | None:
        """None once the match is over."""
        seat = int(self._states["player"][0])
        return None if seat == NONE else seat

    @property
    def phase(self) -> str:
        """One of "bidding", "playing" and "over"."""
        return self._open_view().phase

    @property
    def round(self) -> int:
        """The round being played, from 0. At the end it stays at the last one."""
        return int(self._states["round"][0])

    @property
    def is_over(self) -> bool:
        return bool(self._states["is_over"][0])

    @property
    def scores(self) -> list[int]:
        return self._open_view().scores

    @property
    def winners(self) -> list[int]:
        """The seats that share the top score. Empty until the match is over."""
        leaders = np.zeros(1, np.int64)
        leaders_of(self._rules._record, self._states, FIRST, leaders)
        return members_of(leaders[0]) if self.is_over else []

    @property
    def sheet(self) -> list[Any]:
        """A `TrickResult` or a `RowResult` for each finished round."""
        return [self._rules._family.result_of(self._rules, states[0]) for states in self._finished]

    @property
    def history(self) -> list[tuple[int, str]]:
        """Every move of the match as (seat, move), hidden bids included."""
        return [move for states in self._rounds() for move in self._open_view(states).history]

    @property
    def deals(self) -> list[dict[str, Any]]:
        """The rounds dealt so far, as the `deals` argument takes them."""
        return [self._rules._family.deal_of(self._rules, states[0]) for states in self._rounds()]

    @property
    def illegal_moves(self) -> int:
        """How many moves `on_illegal="replace"` has replaced."""
        return self._referee.replaced

    def hand(self, seat: int) -> list[str]:
        return self._rules._deck.names_of(self._states["hands"][0, self._rules._seat(seat)])

    def legal_actions(self) -> list[int]:
        return legal_actions(self._states)

    def legal_moves(self) -> list[str]:
        return [self._rules.moves[action] for action in self.legal_actions()]

    def action_id(self, move: str) -> int:
        return self._rules._action_id(move)

    def move_name(self, action: int) -> str:
        return self._rules.moves[whole_number("the action id", action, 0, len(self._rules.moves) - 1)]

    def step(self, move: str | int) -> None:
        """Makes a move, by name or by id. The move that ends a round also deals the next."""
        action = self.action_id(move) if isinstance(move, str) else integer("a move that is not a name", move)
        if abs(action) > _LARGEST_ID or self._play(action) == ILLEGAL:
            self._play(self._check(Codec(self._rules, "absolute"), action))

    def view(self, seat: int) -> View:
        rules, views = self._rules, np.empty_like(self._states)
        rules._family.loops.views(rules._record, self._states, FIRST, np.array([rules._seat(seat)]), views)
        return rules._family.view(rules, views)

    def observe(self, seat: int, encoding: str = "absolute") -> NDArray[np.float32]:
        return Codec(self._rules, encoding).observe_one(self._states, self._rules._seat(seat))[0]

    def information_state(self, seat: int) -> Hashable:
        """Equal exactly when the seat cannot tell two histories of the current round apart."""
        return self.view(seat).information_state()

    def clone(self) -> Self:
        twin = self._from_states(self._rules, list(self._finished), self._states.copy())
        twin._referee, twin._fixed_deals = copy.copy(self._referee), self._fixed_deals
        return twin

    __copy__ = clone

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        # Ray and joblib unpickle arrays into read-only memory, and a kernel would write there regardless.
        vars(self).update(attributes, _states=attributes["_states"].copy())

    def resample(self, seat: int, seed: int | None = None) -> Game:
        """A game drawn evenly from all that the seat cannot tell from this one. Later deals are new."""
        twin = self.view(seat).resample(seed)
        twin._finished, twin._referee = list(self._finished), copy.copy(self._referee)
        if self.is_over:
            twin._finished[-1:] = [twin._states.copy()]
        return twin

    def __str__(self) -> str:
        return str(self._open_view())

    def __repr__(self) -> str:
        return f"<Game of {self._rules.preset}, round {self.round}, {self.phase}>"

    def _play(self, action: int) -> int:
        """Returns the next player, ROUND_OVER (the next round is dealt), or ILLEGAL (nothing has changed)."""
        rules = self._rules
        outcome = rules._family.loops.play_one(rules._record, self._states, action)
        if outcome == ROUND_OVER:
            self._finished.append(self._states.copy())
            if not self.is_over:
                rules._family.loops.deal(rules._record, self._states, FIRST)
                self._fix_deal()
        return outcome

    def _check(self, codec: Codec, action: int) -> int:
        """The legal absolute id to play for an id in the codec's encoding, or an error."""
        if abs(action) > _LARGEST_ID:
            raise IllegalMoveError(describe_illegal(codec, self._states, action, NONE))
        return int(self._referee.check(codec, self._states, FIRST, np.array([action]), names_game=False)[0])

    def _convert(self, codec: Codec, action: int, *, to_absolute: bool) -> int:
        actions = np.array([whole_number("the action id", action, 0, _LARGEST_ID)])
        return int(codec.convert(self._states, actions, to_absolute=to_absolute)[0])

    def _fix_deal(self) -> None:
        if self.round < len(self._fixed_deals):
            self._rules._family.fix_deal(self._rules, self._states, self._fixed_deals[self.round])

    def _rounds(self) -> list[Array]:
        return (self._finished or [self._states]) if self.is_over else [*self._finished, self._states]

    def _open_view(self, states: Array | None = None) -> View:
        """A spectator's view, with all hands shown, of the present or of a finished round."""
        shown = (self._states if states is None else states).copy()
        shown["viewer"] = max(shown["player"][0], 0)
        return self._rules._family.view(self._rules, shown, shows_all=True)


def _checked_deals(rules: Rules, first_round: Array, deals: Deals) -> Deals:
    """Tries every deal now, so that none can fail in mid-match."""
    states, checked = first_round.copy(), []
    for number, deal in enumerate(as_list("deals", deals)):
        try:
            if number and rules.episode == "round":
                raise ValueError("episode='round' plays one deal only")
            states["round"] = number
            rules._family.fix_deal(rules, states, deal)
        except (ValueError, TypeError) as error:
            raise type(error)(f"deals[{number}]: {error}") from None
        checked.append(rules._family.deal_of(rules, states[0]))
        states["dealer"] = (states["dealer"] + 1) % rules.num_players
    return checked
