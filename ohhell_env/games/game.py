"""One match, played a move at a time."""

from __future__ import annotations

import copy
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ohhell_env.agents.agent import has_memory
from ohhell_env.agents.loading import AgentLike
from ohhell_env.agents.play_outs import compiled_play_out, play_out, player_for
from ohhell_env.core.codec import Codec
from ohhell_env.core.errors import IllegalMoveError
from ohhell_env.core.family import family_of
from ohhell_env.core.lone import (
    IS_OVER_BYTE,
    NO_PLAYER,
    PLAYER_BYTE,
    copied,
    legal_actions,
    lone_loops,
    round_in,
    scores_in,
    signed,
)
from ohhell_env.core.loops import ILLEGAL, ROUND_OVER, leaders_of
from ohhell_env.core.rounds import EarlierRounds, joined
from ohhell_env.core.rules import Rules, action_id, checked_seat, deck_of, struct_of
from ohhell_env.core.state import FIRST, NONE
from ohhell_env.core.view import NOT_KEPT, View, game_behind, view_of
from ohhell_env.engine.game_array import GameArray
from ohhell_env.engine.memory import as_seen, fresh_ids
from ohhell_env.engine.presets import RulesLike, make_rules
from ohhell_env.engine.referee import Referee, describe_illegal
from ohhell_env.engine.standing import checked_standing, start_from
from ohhell_env.games import pickles
from ohhell_env.kernels.bits import members_of
from ohhell_env.kernels.compile import Array
from ohhell_env.kernels.random import streams_of
from ohhell_env.plumbing.checks import as_list, integer, seed_or_fresh, whole_number

Deals = Sequence[Mapping[str, Any]]
_LARGEST_ID = 2**62


class Game:
    """A match under a preset's rules, with keywords for its options.

    `standing`, such as {"round": 18, "scores": [...]}, starts it from a later round. `deals` fixes the first rounds
    played, and the seed deals the rest. `slot` and `episode_number` give the deals that a `Batch` with the same
    seed makes for that game. Action ids are always absolute.
    """

    _fixed_deals: Deals  # by round, with None for those before the first
    _match_id = 0  # drawn with the first view. A copy is another match, and draws its own
    _seen: dict[int, Array] | None = None  # by seat, its views of the finished rounds
    _lost_rounds = False  # whether it came from a batch that did not keep them

    def __init__(
        self,
        game: RulesLike = "oh_hell",
        *,
        seed: int | None = None,
        deals: Deals | None = None,
        on_illegal: str = "raise",
        slot: int = 0,
        episode_number: int = 0,
        standing: Mapping[str, Any] | None = None,
        **options: Any,
    ) -> None:
        rules = make_rules(game, **options)
        states = np.zeros(1, family_of(rules).state)
        states["stream"] = streams_of(seed_or_fresh(seed), whole_number("slot", slot, 0, _LARGEST_ID))
        states["episode"] = whole_number("episode_number", episode_number, 0, _LARGEST_ID)
        family_of(rules).loops.start(struct_of(rules), states, FIRST)
        if standing is not None:
            start_from(rules, states, FIRST, checked_standing(rules, standing, 1))
        self._adopt(rules, [], states.tobytes(), Referee(on_illegal))
        if deals is not None:
            self._fixed_deals = _checked_deals(rules, states, deals)
            if self.round < len(self._fixed_deals):
                self._states["dealer"] = self._fixed_deals[self.round]["dealer"]
            self._fix_deal()

    def _adopt(self, rules: Rules, finished: list[Array], state: bytes | bytearray, referee: Referee) -> None:
        self._rules, self._settings, self._lone = rules, struct_of(rules), lone_loops(rules)
        self._finished = finished  # each round's last state; the sheet, history and deals are read from them
        self._bytes = bytearray(state)
        self._states: Array = np.ndarray(1, self._lone.struct, self._bytes)
        self._referee = referee
        self._fixed_deals = ()

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def current_player(self) -> int | None:
        """None once the match is over."""
        seat = self._bytes[PLAYER_BYTE]
        return None if seat == NO_PLAYER else seat

    @property
    def phase(self) -> str:
        """One of "bidding", "playing" and "over"."""
        return open_view(self).phase

    @property
    def round(self) -> int:
        """The round being played, from 0. At the end it stays at the last one."""
        return round_in(self._bytes)

    @property
    def is_over(self) -> bool:
        return bool(self._bytes[IS_OVER_BYTE])

    @property
    def scores(self) -> list[int]:
        return list(scores_in(self._bytes)[: self._rules.num_players])

    @property
    def winners(self) -> list[int]:
        """The seats that share the top score. Empty until the match is over."""
        leaders = np.zeros(1, np.int64)
        leaders_of(struct_of(self._rules), self._states, FIRST, leaders)
        return members_of(leaders[0]) if self.is_over else []

    @property
    def sheet(self) -> list[Any]:
        """A `TrickResult` or a `RowResult` for each finished round."""
        self._check_rounds_are_kept()
        return [family_of(self._rules).result_of(self._rules, states[0]) for states in self._finished]

    @property
    def history(self) -> list[tuple[int, str]]:
        """Every move of the match as (seat, move), hidden bids included."""
        self._check_rounds_are_kept()
        return [move for states in rounds_of(self) for move in open_view(self, states).history]

    @property
    def deals(self) -> list[dict[str, Any]]:
        """The rounds dealt so far, as the `deals` argument takes them."""
        self._check_rounds_are_kept()
        return [family_of(self._rules).deal_of(self._rules, states[0]) for states in rounds_of(self)]

    @property
    def illegal_moves(self) -> int:
        """How many moves `on_illegal="replace"` has replaced."""
        return self._referee.replaced

    def hand(self, seat: int) -> list[str]:
        return deck_of(self._rules).names_of(self._states["hands"][0, checked_seat(self._rules, seat)])

    def legal_actions(self) -> list[int]:
        return legal_actions(self._bytes)

    def legal_moves(self) -> list[str]:
        return [self._rules.moves[action] for action in self.legal_actions()]

    def action_id(self, move: str) -> int:
        return action_id(self._rules, move)

    def move_name(self, action: int) -> str:
        return self._rules.moves[whole_number("the action id", action, 0, len(self._rules.moves) - 1)]

    def step(self, move: str | int) -> None:
        """Makes a move, by name or by id. The move that ends a round also deals the next."""
        if type(move) is not int:
            move = self.action_id(move) if isinstance(move, str) else integer("a move that is not a name", move)
        if not 0 <= move <= _LARGEST_ID or play_absolute(self, move) == ILLEGAL:
            play_absolute(self, checked_action(self, Codec(self._rules, "absolute"), move))

    def view(self, seat: int) -> View:
        seat = checked_seat(self._rules, seat)
        seen = self._lone.new_state()
        self._lone.view(self._settings, self._states, seat, seen)
        earlier = None if self._lost_rounds else self._rounds_seen_by(seat)
        return view_of(self._rules, seen, match_id(self) | seat, earlier)

    def observe(self, seat: int, encoding: str = "absolute") -> NDArray[np.float32]:
        return Codec(self._rules, encoding).observe_one(self._states, checked_seat(self._rules, seat))[0]

    def information_state(self, seat: int) -> Hashable:
        """Equal exactly when the seat cannot tell two histories of the current round apart."""
        return self.view(seat).information_state()

    def information_key(self, seat: int) -> int:
        """`information_state` as a 64-bit hash, as `Batch.information_keys` gives it."""
        return self._lone.key(self._settings, self._states, checked_seat(self._rules, seat), self._lone.salts)

    def play_out(self, agent: AgentLike = "random", seed: int | None = None) -> list[int]:
        """Each seat's points if the agent plays them all to the end of this round. It plays on a copy."""
        seed = seed_or_fresh(seed)
        player = player_for(agent, self._rules, seed)
        points = compiled_play_out(player, self._rules, self._states, seed)
        if points is None:
            points = play_out(array_of([self], history=has_memory(player) and not self._lost_rounds), player, seed)
        by_seat: list[int] = points[0].tolist()
        return by_seat

    def clone(self) -> Self:
        twin = type(self).__new__(type(self))
        twin._rules, twin._settings, twin._lone = self._rules, self._settings, self._lone
        twin._finished, twin._fixed_deals, twin._lost_rounds = self._finished[:], self._fixed_deals, self._lost_rounds
        twin._bytes = self._bytes[:]
        twin._states = np.ndarray(1, self._lone.struct, twin._bytes)
        twin._referee = self._referee if self._referee.on_illegal == "raise" else copy.copy(self._referee)  # its count
        return twin

    __copy__ = clone

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = memo[id(self)] = self.clone()
        vars(twin).update(copy.deepcopy(pickles.added_attributes(vars(self)), memo))
        return twin

    def __getstate__(self) -> dict[str, Any]:
        return pickles.stored(vars(self))

    def __setstate__(self, stored: dict[str, Any]) -> None:
        attributes = pickles.restored(stored)
        states = attributes.pop("_states")
        self._adopt(attributes["_rules"], attributes["_finished"], states.tobytes(), attributes["_referee"])
        vars(self).update(attributes)

    def resample(self, seat: int, seed: int | None = None) -> Game:
        """A game drawn evenly from all that the seat cannot tell from this one. Later deals are new."""
        seat, seed = checked_seat(self._rules, seat), seed_or_fresh(seed)
        twin = self.clone()
        self._lone.resample(self._settings, self._states, seat, signed(seed), twin._states)
        twin._fixed_deals = ()
        if self.is_over:
            twin._finished[-1:] = [copied(twin._states)]
        return twin

    def __str__(self) -> str:
        return str(open_view(self))

    def __repr__(self) -> str:
        return f"<Game of {self._rules.preset}, round {self.round}, {self.phase}>"

    def _check_rounds_are_kept(self) -> None:
        if self._lost_rounds:
            raise ValueError(NOT_KEPT)

    def _rounds_seen_by(self, seat: int) -> Array:
        if not self._finished:
            return np.ndarray(0, self._lone.struct, b"")
        if self._seen is None:
            self._seen = {}
        count = len(self._finished)
        if len(self._seen.get(seat, ())) != count:
            self._seen[seat] = as_seen(self._rules, joined(self._finished), np.arange(count), np.full(count, seat))
        return self._seen[seat]

    def _fix_deal(self) -> None:
        if self.round < len(self._fixed_deals):
            family_of(self._rules).fix_deal(self._rules, self._states, self._fixed_deals[self.round])


# What the rest of the project needs of a game. These are functions, since a method would be public.


def game_from_states(rules: Rules, finished: list[Array], states: Array) -> Game:
    game = Game.__new__(Game)
    game._adopt(rules, finished, states.tobytes(), Referee("raise"))
    return game


@game_behind.register(View)
def _game_behind(view: View, states: Array) -> Game:
    return game_from_states(view.rules, [], states)


def match_id(game: Game) -> int:
    if not game._match_id:
        game._match_id = int(fresh_ids(1)[0])
    return game._match_id


def keep_match_id(game: Game, kept: int) -> None:
    game._match_id = kept


def starts_from_nothing(game: Game) -> bool:
    """Whether it holds the whole of an ordinary match, from its first round and from no points."""
    first = rounds_of(game)[0][0]
    return bool(first["round"] == 0 and (first.scores == first.points).all())


def array_of(games: Sequence[Game], *, history: bool = False, **settings: Any) -> GameArray:
    """Copies of games under the same rules."""
    copies = GameArray(games[0].rules, joined([game._states for game in games]), history=history, **settings)
    copies.fixed_deals = {
        row: game._fixed_deals for row, game in enumerate(games) if len(game._fixed_deals) > game.round + 1
    }
    copies.memory.first_rounds[:] = [0 if game._lost_rounds else rounds_of(game)[0]["round"][0] for game in games]
    if history:
        for game in games:
            game._check_rounds_are_kept()
        rounds = [joined(rounds_of(game)) if game._finished or game.is_over else None for game in games]
        copies.memory.finished = EarlierRounds.of(rounds, copies.states.dtype).table
    return copies


def game_in(games: GameArray, row: int) -> Game:
    """The reverse of `array_of`, for one game."""
    states, memory = games.states.take([row]), games.memory
    count, last = int(memory.counts(games.states, row + FIRST)[0]), [states.take(FIRST)] * bool(states["is_over"][0])
    finished = last if memory.finished is None else [memory.finished[row].take([place]) for place in range(count)]
    game = game_from_states(games.rules, finished, states)
    game._referee, game._fixed_deals = Referee(games.referee.on_illegal), games.fixed_deals.get(row, ())
    game._lost_rounds = len(finished) < count
    return game


def present_state(game: Game) -> Array:
    """An array of one struct: the game's own, and no copy."""
    return game._states


def present_bytes(game: Game) -> bytearray:
    """The memory under `present_state`."""
    return game._bytes


def finished_rounds(game: Game) -> list[Array]:
    """The last state of each. The list is the game's own."""
    return game._finished


def rounds_of(game: Game) -> list[Array]:
    """The finished rounds, and the one being played."""
    return (game._finished or [game._states]) if game.is_over else [*game._finished, game._states]


def open_view(game: Game, states: Array | None = None) -> View:
    """A spectator's view, with all hands shown, of the present or of a finished round."""
    shown = copied(game._states if states is None else states)
    shown["viewer"] = max(shown["player"][0], 0)
    return view_of(game._rules, shown, shows_all=True)


def last_points(game: Game) -> list[int]:
    """What each seat scored in the round that finished last."""
    points: list[int] = game._finished[-1]["points"][0, : game._rules.num_players].tolist()
    return points


def share_referee(game: Game, referee: Referee) -> None:
    game._referee = referee


def play_absolute(game: Game, action: int) -> int:
    """Returns the next player, ROUND_OVER (the next round is dealt), or ILLEGAL (nothing has changed)."""
    outcome = game._lone.play(game._settings, game._states, action)
    if outcome == ROUND_OVER:
        keep_round_and_deal(game)
    return outcome


def keep_round_and_deal(game: Game) -> None:
    game._finished.append(copied(game._states))
    game._seen = None
    if not game.is_over:
        family_of(game._rules).loops.deal(game._settings, game._states, FIRST)
        game._fix_deal()


def checked_action(game: Game, codec: Codec, action: int) -> int:
    """The legal absolute id to play for an id in the codec's encoding, or an error."""
    if (absolute := codec.decode_one(game._states, action)) != NONE:
        return absolute
    if abs(action) > _LARGEST_ID:
        raise IllegalMoveError(describe_illegal(codec, game._states, action, NONE))
    return int(game._referee.check(codec, game._states, FIRST, np.array([action]), names_game=False)[0])


def converted_action(game: Game, codec: Codec, action: int, *, to_absolute: bool) -> int:
    actions = [whole_number("the action id", action, 0, _LARGEST_ID)]
    return int(codec.convert(game._states, actions, to_absolute=to_absolute)[0])


def _checked_deals(rules: Rules, first_round: Array, deals: Deals) -> Deals:
    """Tries every deal now, so that none can fail in mid-match."""
    states, first = first_round.copy(), int(first_round["round"][0])
    checked: list[Any] = [None] * first
    for number, deal in enumerate(as_list("deals", deals)):
        try:
            if number and rules.episode == "round":
                raise ValueError("episode='round' plays one deal only")
            if not number and isinstance(deal, Mapping) and "dealer" in deal:  # any seat may deal first
                states["dealer"] = whole_number("dealer", deal["dealer"], 0, rules.num_players - 1)
            states["round"] = first + number
            family_of(rules).fix_deal(rules, states, deal)
        except (ValueError, TypeError) as error:
            raise type(error)(f"deals[{number}]: {error}") from None
        checked.append(family_of(rules).deal_of(rules, states[0]))
        states["dealer"] = (states["dealer"] + 1) % rules.num_players
    return checked
