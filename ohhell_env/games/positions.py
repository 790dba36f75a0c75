"""Arrays of games from views, and one `Game` as an array."""

from typing import Any

import numpy as np

from ohhell_env.agents.opponents import lone_keys
from ohhell_env.core.lone import forced_action, lone_loops
from ohhell_env.core.loops import ILLEGAL
from ohhell_env.core.rounds import as_bytes
from ohhell_env.core.rules import struct_of
from ohhell_env.core.view import Views, alone, check_in_play, earlier_of, sampled_states, states_of
from ohhell_env.engine.game_array import GameArray
from ohhell_env.engine.threads import checked_threads
from ohhell_env.games.game import Game, keep_match_id, match_id, play_absolute, present_bytes, present_state
from ohhell_env.kernels.compile import Index
from ohhell_env.kernels.random import streams_of
from ohhell_env.plumbing.checks import switch


def sampled_games(views: Views, samples: int, seed: int, *, history: bool, **settings: Any) -> GameArray:
    """`samples` fair deals for the first view, then for the next."""
    rules, seen, rows = views.rules, states_of(views), np.arange(len(views))
    check_in_play(seen)
    earlier = earlier_of(views) if switch("history", history) else None
    checked_threads(settings["num_threads"])
    keys = streams_of(seed, np.arange(len(views) * samples)).reshape(len(views), samples)
    games = GameArray(rules, sampled_states(rules, seen, keys), **settings)
    if earlier is not None:
        # What the seat never saw of an earlier round is drawn too, once for all the samples of a view.
        finished, kept = np.zeros_like(earlier.table), np.arange(earlier.table.shape[1]) < earlier.counts[:, None]
        endings = earlier.table.ravel().take(np.flatnonzero(kept))
        as_bytes(finished)[kept] = as_bytes(
            sampled_states(rules, endings, streams_of(seed, ~np.flatnonzero(kept))[:, None])
        )
        games.memory.finished = finished.take(rows.repeat(samples), axis=0)
        games.memory.first_rounds[:] = (seen["round"] + seen["is_over"] - earlier.counts).repeat(samples)
        games.memory.keep(games.states, np.flatnonzero(games.states["is_over"]))
    return games


class LoneGame(GameArray):
    """A `Game`, for the loop in which seated agents move. The game keeps its own rounds and its id."""

    def __init__(self, game: Game) -> None:
        super().__init__(game.rules, present_state(game))
        self.game = game
        self._lone, self._settings, self._bytes = lone_loops(game.rules), struct_of(game.rules), present_bytes(game)
        self._seen, self.key_for = self._lone.new_state(), lone_keys(self.states)
        self._scratch = Views(game.rules, self._seen)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy must share the state of the game's copy, and is still the same match to the copies of its agents."""
        return _same_match, (self.game, match_id(self.game))

    @property
    def mover(self) -> int | None:
        return self.game.current_player

    def forced(self) -> int | None:
        return forced_action(self._bytes)

    def scratch_view(self, seat: int) -> Views:
        """Without ids and earlier rounds, and good until the next call."""
        self._lone.view(self._settings, self.states, seat, self._seen)
        return self._scratch

    def move(self, action: int) -> None:
        if play_absolute(self.game, action) == ILLEGAL:
            self.game.step(action)  # says why

    def views(self, index: Index, seats: Index | None = None) -> Views:
        return alone(self.game.view(self.game.current_player or 0 if seats is None else seats[0]))

    def match_ids(self, index: Index) -> Index:
        return np.array([match_id(self.game)])


def _same_match(game: Game, kept_id: int) -> LoneGame:
    keep_match_id(game, kept_id)
    return LoneGame(game)
