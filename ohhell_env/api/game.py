"""One match, played a move at a time."""

from __future__ import annotations

import copy
from collections.abc import Hashable, Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ohhell_env.agents.loading import AgentLike
from ohhell_env.agents.play_outs import play_out, player_for
from ohhell_env.api import pickles
from ohhell_env.core.codec import Codec
from ohhell_env.core.family import family_of
from ohhell_env.core.loops import ILLEGAL
from ohhell_env.core.rules import Rules, action_id, checked_seat, deck_of, struct_of
from ohhell_env.core.single import scores_in, signed
from ohhell_env.core.state import FIRST
from ohhell_env.core.view import View, game_behind
from ohhell_env.engine.game_array import GameArray
from ohhell_env.engine.match import LARGEST_ID, Deals, Match
from ohhell_env.engine.presets import RulesLike, make_rules
from ohhell_env.engine.standing import checked_standing, start_from
from ohhell_env.kernels.random import streams_of
from ohhell_env.plumbing.checks import integer, seed_or_fresh, whole_number

_PAST_ANY_ID = 1024  # Python compares small integers faster


class Game:
    """One match, which you move a step at a time. It knows every hand, so give an agent a `view` and not the game.

    Args:
        game: A preset's name, the path of a rules file, or a `Rules` object.
        seed: Decides every deal. Without one, the deals are fresh.
        deals: The hands of the first rounds, in the form of the `deals` property. The seed deals the later rounds.
        on_illegal: "raise" refuses an illegal move, and "replace" plays the first legal move in its place.
        slot: Gives the deals of this game of a `Batch` with the same seed.
        episode_number: Gives the deals of this episode of that game.
        standing: Starts from a later round or from other scores, as in {"round": 18, "scores": [120, 131, 98, 110]}.
        options: House rules, such as `num_players=5`.
    """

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
        states["stream"] = streams_of(seed_or_fresh(seed), whole_number("slot", slot, 0, LARGEST_ID))
        states["episode"] = whole_number("episode_number", episode_number, 0, LARGEST_ID)
        family_of(rules).loops.start(struct_of(rules), states, FIRST)
        if standing is not None:
            start_from(rules, states, FIRST, checked_standing(rules, standing, 1))
        self._match = Match(rules, states, on_illegal=on_illegal)
        if deals is not None:
            self._match.fix_deals(deals)

    @property
    def rules(self) -> Rules:
        """The preset and its options."""
        return self._match.rules

    @property
    def current_player(self) -> int | None:
        """The seat to move. None once the match is over, and in the game of a record that stops between rounds."""
        return self._match.mover

    @property
    def phase(self) -> str:
        """One of "bidding", "playing" and "over", or "trump" while Wizard's dealer names it."""
        return self._match.open_view().phase

    @property
    def round(self) -> int:
        """The round being played, from 0. At the end it stays at the last one."""
        return self._match.round

    @property
    def is_over(self) -> bool:
        """Whether the match has ended."""
        return self._match.is_over

    @property
    def scores(self) -> list[int]:
        """Each seat's points from the finished rounds."""
        return list(scores_in(self._match.memory)[: self._match.rules.num_players])

    @property
    def winners(self) -> list[int]:
        """The seats that share the top score. Empty until the match is over."""
        return np.flatnonzero(self.rules.win_shares(self.scores)).tolist() if self.is_over else []

    @property
    def sheet(self) -> list[Any]:
        """The score sheet: a `TrickResult` or a `RowResult` for each finished round."""
        self._match.check_rounds_are_kept()
        return [family_of(self.rules).result_of(self.rules, states[0]) for states in self._match.finished]

    @property
    def history(self) -> list[tuple[int, str]]:
        """Every move of the match as (seat, move), hidden bids included."""
        self._match.check_rounds_are_kept()
        return [move for states in self._match.rounds for move in self._match.open_view(states).history]

    @property
    def deals(self) -> list[dict[str, Any]]:
        """The rounds dealt so far, as the `deals` argument takes them."""
        self._match.check_rounds_are_kept()
        return [family_of(self.rules).deal_of(self.rules, states[0]) for states in self._match.rounds]

    @property
    def illegal_moves(self) -> int:
        """How many moves `on_illegal="replace"` has replaced."""
        return self._match.referee.replaced

    def hand(self, seat: int) -> list[str]:
        """The names of the cards that `seat` holds now."""
        return deck_of(self.rules).names_of(self._match.states["hands"][0, checked_seat(self.rules, seat)])

    def legal_actions(self) -> list[int]:
        """The absolute ids of the moves that the seat to move may make."""
        match = self._match
        return match.single.legal(match.states)

    def legal_moves(self) -> list[str]:
        """The names of the moves that the seat to move may make."""
        return [self.rules.moves[action] for action in self.legal_actions()]

    def action_id(self, move: str) -> int:
        """The absolute id of the `move` with this name, such as "QH" or "bid 2"."""
        return action_id(self.rules, move)

    def move_name(self, action: int) -> str:
        """The name of the move whose absolute id is `action`."""
        return self.rules.moves[whole_number("the action id", action, 0, len(self.rules.moves) - 1)]

    def step(self, move: str | int) -> None:
        """Makes a `move`, by name or by absolute id. The move that ends a round also deals the next."""
        if type(move) is not int:
            move = self.action_id(move) if isinstance(move, str) else integer("a move that is not a name", move)
        match = self._match  # `Match.play` is written out here, since calling it would add a fifth
        outcome = match.single.play(match.rules_array, match.states, move) if 0 <= move < _PAST_ANY_ID else ILLEGAL
        if outcome < 0:
            if outcome == ILLEGAL:
                match.play(match.checked_action(Codec(self.rules, "absolute"), move))
            else:
                match.close_round()

    def view(self, seat: int) -> View:
        """All that `seat` may know now. This is what an agent is given."""
        return self._match.view(checked_seat(self._match.rules, seat))

    def observe(self, seat: int, encoding: str = "absolute") -> NDArray[np.float32]:
        """What `seat` knows, as the numbers that a network reads in this `encoding`."""
        return Codec(self.rules, encoding).observe_one(self._match.states, checked_seat(self.rules, seat))[0]

    def information_state(self, seat: int) -> Hashable:
        """A value that is equal exactly when `seat` cannot tell two histories of the current round apart."""
        return self.view(seat).information_state()

    def information_key(self, seat: int) -> int:
        """The `information_state` of `seat` as a 64-bit hash, as `Batch.information_keys` gives it."""
        match = self._match
        return match.single.key(match.rules_array, match.states, checked_seat(match.rules, seat), match.single.salts)

    def play_out(self, agent: AgentLike = "random", seed: int | None = None) -> list[int]:
        """Each seat's points if `agent` plays them all to the end of this round, on a copy. `seed` is the agent's."""
        match, seed = self._match, seed_or_fresh(seed)
        player = player_for(agent, match.rules, seed)
        if player.play_out:
            points = player.play_out(match.rules, match.states, signed(seed), 0)
        else:
            points = play_out(GameArray.of_matches([match], None if player.reads_history else False), player, seed)
        by_seat: list[int] = points[0].tolist()
        return by_seat

    def clone(self) -> Self:
        """A copy that moves on its own, and gets the same later deals."""
        twin = object.__new__(type(self))
        twin._match = self._match.clone()
        return twin

    __copy__ = clone

    def resample(self, seat: int, seed: int | None = None) -> Game:
        """A game drawn evenly, by `seed`, from all that `seat` cannot tell from this one. Later deals are new."""
        twin = object.__new__(type(self))
        twin._match = self._match.resample(checked_seat(self._match.rules, seat), seed_or_fresh(seed))
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = memo[id(self)] = self.clone()
        vars(twin).update(copy.deepcopy(self._added_attributes(), memo))
        return twin

    def __getstate__(self) -> dict[str, Any]:
        return pickles.stored_game(self._match, self._added_attributes())

    def __setstate__(self, stored: dict[str, Any]) -> None:
        self._match, added = pickles.restored_game(stored)
        vars(self).update(added)

    def _added_attributes(self) -> dict[str, Any]:
        """Those that a user, or a user's subclass, has given the game."""
        return {name: value for name, value in vars(self).items() if name != "_match"}

    def __str__(self) -> str:
        return str(self._match.open_view())

    def __repr__(self) -> str:
        return f"<Game of {self.rules.preset}, round {self.round}, {self.phase}>"


def match_of(game: Game) -> Match:
    """The game's own, and no copy. This is a function, since an attribute would be public."""
    return game._match


def game_of(match: Match) -> Game:
    game = Game.__new__(Game)
    game._match = match
    return game


@game_behind.register(View)
def _game_behind(view: View, states: Any) -> Game:
    return game_of(Match(view.rules, states))
