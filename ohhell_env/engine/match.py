"""One match in play. `Game` is its public face, and the environments, records and the table work on it directly.

Only `play` checks anything: callers check seats and seeds themselves. The move that ends a round also deals the next,
but a match from `end_of_round` waits for `deal`, with the finished round on the table and no seat to move.
"""

from __future__ import annotations

import copy
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from ohhell_env.core.codec import Codec
from ohhell_env.core.errors import IllegalMoveError
from ohhell_env.core.family import family_of
from ohhell_env.core.loops import ROUND_OVER
from ohhell_env.core.rules import Rules, struct_of
from ohhell_env.core.single import IS_OVER_BYTE, NO_PLAYER, PLAYER_BYTE, round_in, signed, single_loops
from ohhell_env.core.state import FIRST, NONE
from ohhell_env.core.structs import copied, joined, scratch
from ohhell_env.core.view import NOT_KEPT, View, view_of
from ohhell_env.engine.history import as_seen, fresh_ids
from ohhell_env.engine.referee import Referee, describe_illegal
from ohhell_env.kernels.compile import Array
from ohhell_env.plumbing.checks import as_list, whole_number
from ohhell_env.plumbing.refusals import BadValueError

Deals: TypeAlias = Sequence[Mapping[str, Any]]
LARGEST_ID = 2**62
BETWEEN_ROUNDS = "this match stops between two rounds, and the next has not been dealt"


class Match:
    """The state lies in `memory`, which is quick to copy and read. `states` is that memory as kernels take it."""

    __slots__ = (
        "_id",
        "_seen",
        "finished",
        "fixed_deals",
        "lost_rounds",
        "memory",
        "referee",
        "rules",
        "rules_array",
        "single",
        "states",
    )

    def __init__(self, rules: Rules, states: Array, finished: Sequence[Array] = (), on_illegal: str = "raise") -> None:
        self.rules, self.rules_array, self.single = rules, struct_of(rules), single_loops(rules)
        self.memory = bytearray(states.tobytes())
        self.states: Array = np.ndarray((1,), self.single.struct, self.memory)
        self.finished = tuple(finished)  # each round's last state; the sheet, history and deals are read from them
        if self.mover is None and not finished:
            self.finished = (copied(states),)
        self.lost_rounds = False  # whether it came from a batch that did not keep them
        self.fixed_deals: Deals = ()  # by round, with None for those before the first
        self.referee = Referee(on_illegal)
        self._id = 0
        self._seen: Mapping[int, bytes] = {}  # by seat, an `Earlier`. Clones share it, so it is never changed

    @property
    def mover(self) -> int | None:
        seat = self.memory[PLAYER_BYTE]
        return None if seat == NO_PLAYER else seat

    @property
    def round(self) -> int:
        return round_in(self.memory)

    @property
    def is_over(self) -> bool:
        return bool(self.memory[IS_OVER_BYTE])

    @property
    def awaits_deal(self) -> bool:
        return self.mover is None and not self.is_over

    @property
    def id(self) -> int:
        """Drawn when it is first asked for. A clone is another match, and draws its own unless it is given this one."""
        self._id = self._id or int(fresh_ids(1)[0])
        return self._id

    @id.setter
    def id(self, kept: int) -> None:
        self._id = kept

    @property
    def rounds(self) -> tuple[Array, ...]:
        """The finished rounds, and the one being played."""
        return self.finished if self.mover is None else (*self.finished, self.states)

    @property
    def last_points(self) -> list[int]:
        """What each seat scored in the round that finished last."""
        points: list[int] = self.finished[-1]["points"][0, : self.rules.num_players].tolist()
        return points

    @property
    def is_whole(self) -> bool:
        """Whether it holds all of an ordinary match, from its first round and from no points."""
        first = self.rounds[0][0]
        return bool(first["round"] == 0 and (first.scores == first.points).all())

    def check_rounds_are_kept(self) -> None:
        if self.lost_rounds:
            raise BadValueError(NOT_KEPT)

    def play(self, action: int) -> int:
        """Returns the next player, ROUND_OVER (the next round is dealt), or ILLEGAL (nothing has changed)."""
        outcome = self.single.play(self.rules_array, self.states, action)
        if outcome == ROUND_OVER:
            self.close_round()
        return outcome

    def close_round(self) -> None:
        self.finished += (np.ndarray((1,), self.single.struct, self.memory.copy()),)
        if not self.memory[IS_OVER_BYTE]:
            self.deal()

    def deal(self) -> None:
        """For a match that awaits it."""
        family_of(self.rules).loops.deal(self.rules_array, self.states, FIRST)
        self._apply_fixed_deal()

    def checked_action(self, codec: Codec, action: int) -> int:
        """The legal absolute id to play for an id in the codec's encoding, or an error."""
        if (absolute := codec.decode_one(self.states, action)) != NONE:
            return absolute
        if self.awaits_deal:
            raise IllegalMoveError(f"{BETWEEN_ROUNDS}, so there is no move to make")
        if abs(action) > LARGEST_ID:
            raise IllegalMoveError(describe_illegal(codec, self.states, action, NONE))
        return int(self.referee.check(codec, self.states, FIRST, np.array([action]), names_game=False)[0])

    def view(self, seat: int) -> View:
        seen = scratch(self.single.struct)
        self.single.view(self.rules_array, self.states, seat, seen)
        return view_of(self.rules, seen, self.id | seat, None if self.lost_rounds else self._rounds_seen_by(seat))

    def open_view(self, states: Array | None = None) -> View:
        """A spectator's view, with all hands shown, of the present or of a finished round."""
        shown = copied(self.states if states is None else states)
        shown["viewer"] = max(shown["player"][0], 0)
        return view_of(self.rules, shown, shows_all=True)

    def end_of_round(self, index: int) -> Match:
        """The match as it stood after the last move of a finished round. `deal` gives it the deal that came next."""
        count = range(len(self.finished))[index] + 1
        ended = Match(self.rules, self.finished[index], self.finished[:count])
        ended.fixed_deals, ended.lost_rounds = self.fixed_deals, self.lost_rounds
        return ended

    def clone(self) -> Match:
        twin = object.__new__(Match)
        twin.rules, twin.rules_array, twin.single = self.rules, self.rules_array, self.single
        twin.finished, twin.fixed_deals, twin.lost_rounds = self.finished, self.fixed_deals, self.lost_rounds
        twin._id, twin._seen, twin.memory = 0, self._seen, self.memory.copy()
        twin.states = np.ndarray((1,), self.single.struct, twin.memory)
        twin.referee = self.referee if self.referee.on_illegal == "raise" else copy.copy(self.referee)  # its count
        return twin

    def resample(self, seat: int, seed: int) -> Match:
        twin = self.clone()
        self.single.resample(self.rules_array, self.states, seat, signed(seed), twin.states)
        twin.fixed_deals = ()
        if self.memory[PLAYER_BYTE] == NO_PLAYER:
            twin.finished, twin._seen = (*self.finished[:-1], copied(twin.states)), {}
        return twin

    def save(self) -> tuple[Any, ...]:
        """All that moves can change, for `restore`."""
        return self.memory[:], self.finished, self._seen

    def restore(self, saved: tuple[Any, ...]) -> None:
        self.memory[:], self.finished, self._seen = saved

    def fix_deals(self, deals: Deals) -> None:
        """Deals this round again, and fixes later ones. Each is tried now, so that none can fail in mid-match."""
        rules, family, states, first = self.rules, family_of(self.rules), copied(self.states), self.round
        checked: list[Any] = [None] * first
        for number, deal in enumerate(as_list("deals", deals)):
            try:
                if number and rules.episode == "round":
                    raise BadValueError("episode='round' plays one deal only")
                if not number and isinstance(deal, Mapping) and "dealer" in deal:  # any seat may deal first
                    states["dealer"] = whole_number("dealer", deal["dealer"], 0, rules.num_players - 1)
                states["round"] = first + number
                family.fix_deal(rules, states, deal)
            except (ValueError, TypeError) as error:
                raise type(error)(f"deals[{number}]: {error}") from None
            checked.append(family.deal_of(rules, states[0]))
            states["dealer"] = (states["dealer"] + 1) % rules.num_players
        self.fixed_deals = checked
        if first < len(checked):
            self.states["dealer"] = checked[first]["dealer"]
        self._apply_fixed_deal()

    def _apply_fixed_deal(self) -> None:
        if self.round < len(self.fixed_deals):
            family_of(self.rules).fix_deal(self.rules, self.states, self.fixed_deals[self.round])

    def _rounds_seen_by(self, seat: int) -> bytes:
        seen, kind = self._seen.get(seat, b""), self.single.struct
        if unseen := self.finished[len(seen) // kind.itemsize :]:
            states = joined([ending.tobytes() for ending in unseen], kind)
            seen += as_seen(self.rules, states, np.arange(len(unseen)), np.full(len(unseen), seat)).tobytes()
            self._seen = {**self._seen, seat: seen}
        return seen
