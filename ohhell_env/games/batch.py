"""Many games, stepped together in compiled code."""

import functools
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ohhell_env.agents.loading import AgentLike
from ohhell_env.agents.opponents import OpponentPools, Opponents
from ohhell_env.agents.play_outs import play_out, player_for
from ohhell_env.core.codec import Codec
from ohhell_env.core.errors import IllegalMoveError
from ohhell_env.core.keys import information_keys
from ohhell_env.core.layout import Layout
from ohhell_env.core.rules import Rules, checked_seat, deck_of, struct_of
from ohhell_env.core.state import NONE, REWARDS
from ohhell_env.core.view import View, Views, members_under_same_rules, states_of
from ohhell_env.engine.game_array import NOT_DEALT, GameArray
from ohhell_env.engine.presets import RulesLike, make_rules
from ohhell_env.engine.standing import Standing, checked_standing
from ohhell_env.engine.threads import run_sliced
from ohhell_env.games.dealt import games_with_hands
from ohhell_env.games.game import Game, array_of, game_in
from ohhell_env.games.positions import sampled_games
from ohhell_env.games.seated import RoundCallback, SeatedAgents, results_of
from ohhell_env.kernels.compile import Index
from ohhell_env.kernels.random import streams_of
from ohhell_env.plumbing.checks import flag_array, integer_array, one_of, seed_or_fresh, share, switch, whole_number
from ohhell_env.plumbing.indexes import picked_row, picked_rows
from ohhell_env.plumbing.limits import MAX_GAMES


class Step(NamedTuple):
    """The next `step` or `reset` overwrites these arrays: copy what you keep."""

    observation: NDArray[np.float32]  # (games, features), for the seat to move
    action_mask: NDArray[np.bool_]  # (games, actions)
    player: NDArray[np.int64]  # (games,) the seat to move; -1 in a finished game
    rewards: NDArray[np.float32]  # (games, seats), paid by this step
    done: NDArray[np.bool_]  # (games,) whether the episode has ended


class SeatingChart(NamedTuple):
    seats: NDArray[np.int64]  # (games,) yours, or the player's
    agents: NDArray[np.object_]  # (games, seats) the agent there, or None where you play
    illegal_moves: NDArray[np.int64]  # (games, seats) the agents' moves that `on_illegal="replace"` has replaced


class Batch:
    """`num_games` independent games under the same rules, with keywords for their options.

    A finished game restarts in the same step, whose rewards belong to the finished game. With
    `autoreset=False` it stays finished, and its actions are ignored, until `reset`. `history` keeps the finished
    rounds, for views and games to show. Every episode starts from the `standing`, if there is one.
    """

    _standing: Standing | None

    def __init__(
        self,
        game: RulesLike = "oh_hell",
        num_games: int = 1024,
        *,
        seed: int | None = None,
        encoding: str = "absolute",
        reward: str = "score",
        autoreset: bool = True,
        on_illegal: str = "raise",
        num_threads: int = 1,
        history: bool = False,
        standing: Mapping[str, Any] | None = None,
        first_slot: int = 0,
        **options: Any,
    ) -> None:
        rules = make_rules(game, **options)
        size = whole_number("num_games", num_games, 1, MAX_GAMES)
        slots = whole_number("first_slot", first_slot, 0, 2**62) + np.arange(size)
        start = None if standing is None else checked_standing(rules, standing, size)
        streams = streams_of(seed_or_fresh(seed), slots)
        games = GameArray.undealt(rules, streams, on_illegal=on_illegal, num_threads=num_threads, history=history)
        self._adopt(games, encoding, reward, autoreset)
        self._slots, self._standing, self._is_dealt = slots, start, False

    def _adopt(self, games: GameArray, encoding: str, reward: str, autoreset: bool) -> None:
        rules, size = games.rules, len(games.states)
        self._games, self._slots, self._standing, self._is_dealt = games, games.everyone, None, True
        self._codec = Codec(rules, encoding)
        self._reward = REWARDS.index(one_of("reward", reward, REWARDS))
        self._autoreset = switch("autoreset", autoreset)
        self._seated: SeatedAgents | None = None
        self._is_observed = False  # positions that are only played out never pay for their observations
        self._out = Step(
            np.zeros((size, self._codec.size), np.float32),
            np.zeros((size, self._codec.num_actions), np.bool_),
            np.zeros(size, np.int64),
            np.zeros((size, rules.num_players), np.float32),
            np.zeros(size, np.bool_),
        )

    @classmethod
    def from_games(
        cls,
        games: Iterable[Game],
        *,
        encoding: str = "absolute",
        reward: str = "score",
        autoreset: bool = False,
        on_illegal: str = "raise",
        num_threads: int = 1,
        history: bool = False,
    ) -> Self:
        """Copies of games under the same rules, as they stand."""
        members = members_under_same_rules("games", games, Game)
        copies = array_of(members, on_illegal=on_illegal, num_threads=num_threads, history=switch("history", history))
        return cls._of(copies, encoding, reward, autoreset)

    @classmethod
    def from_views(
        cls,
        views: Views | Iterable[View],
        samples: int = 1,
        seed: int | None = None,
        *,
        encoding: str = "absolute",
        reward: str = "score",
        autoreset: bool = False,
        on_illegal: str = "raise",
        num_threads: int = 1,
        history: bool = False,
    ) -> Self:
        """`samples` games for the first view, then for the next, each drawn as `View.resample` draws."""
        seen, count = Views.of(views), whole_number("samples", samples, 1, MAX_GAMES)
        whole_number(f"{len(seen):,} views times their samples", len(seen) * count, 1, MAX_GAMES)
        games = sampled_games(
            seen, count, seed_or_fresh(seed), history=history, on_illegal=on_illegal, num_threads=num_threads
        )
        return cls._of(games, encoding, reward, autoreset)

    @classmethod
    def from_hands(
        cls,
        game: RulesLike,
        hands: ArrayLike,
        *,
        dealer: int,
        turned: str | None = None,
        round: int = 0,
        encoding: str = "absolute",
        reward: str = "score",
        history: bool = False,
    ) -> Self:
        """A round of a trick game for each deal in `hands`, an array as `hands()` gives. Seed 0 deals later rounds."""
        games = games_with_hands(make_rules(game), hands, dealer, turned, round, history=switch("history", history))
        return cls._of(games, encoding, reward, autoreset=False)

    @classmethod
    def _of(cls, games: GameArray, encoding: str, reward: str, autoreset: bool) -> Self:
        batch = cls.__new__(cls)
        batch._adopt(games, encoding, reward, autoreset)
        return batch

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        """Unpickled arrays may be read-only."""
        vars(self).update(attributes, _out=Step(*[array.copy() for array in attributes["_out"]]))

    @property
    def rules(self) -> Rules:
        return self._games.rules

    @property
    def num_games(self) -> int:
        return len(self._games.states)

    @property
    def layout(self) -> Layout:
        return self._codec.layout

    @property
    def illegal_moves(self) -> int:
        """How many moves `on_illegal="replace"` has replaced."""
        return self._games.referee.replaced

    def reset(
        self, seed: int | None = None, *, where: ArrayLike | None = None, standing: Mapping[str, Any] | None = None
    ) -> Step:
        """Starts each game's next episode, or with a seed its first. `where` picks the games.

        A `standing` holds for these episodes only.
        """
        games, index = self._games, self._selected(where)
        if not self._is_dealt and len(index) < self.num_games:
            raise ValueError("the first reset must deal every game, so leave `where` out")
        start = self._standing if standing is None else checked_standing(self.rules, standing, self.num_games)
        streams = None if seed is None else streams_of(seed_or_fresh(seed), self._slots[index])
        if self._seated:
            self._seated.forget(games, index)
        if streams is not None:
            games.reseed(index, streams)
        games.start(index, start and start.take(index))
        self._is_dealt = True
        return self.observe()

    def observe(self) -> Step:
        """The present positions, without a move. It pays nothing."""
        games, out = self._dealt_games(), self._out
        games.observe_into(self._codec, games.everyone, None, out.observation, out.action_mask)
        out.player[:], self._is_observed = games.states["player"], True
        return self._begin_step()

    def step(self, actions: ArrayLike, *, where: ArrayLike | None = None) -> Step:
        """Makes one move in each game, or in those that `where` picks. If one is illegal, none is made."""
        games, codec = self._dealt_games(), self._codec
        chosen, index = integer_array("actions", actions, self.num_games), self._selected(where)
        if not self._autoreset and len(index):
            index = index[~games.states["is_over"][index]]
            if where is None and not len(index):
                raise IllegalMoveError("every game is over, so there is no move to make: call reset()")
        if len(index) < len(chosen):
            chosen = chosen[index]
        absolute = games.referee.check(codec, games.states, index, chosen)
        if self._standing or games.fixed_deals or games.memory.finished is not None:
            return self._paying(lambda on_round_end: on_round_end(index[games.play_legal(index, absolute)]))
        if not self._is_observed and len(index) < self.num_games:
            self.observe()
        step, out, self._is_observed = self._begin_step(), self._out, True
        outputs = (out.observation, out.action_mask.view(np.int8), out.player, out.rewards, out.done)
        settings = struct_of(games.rules)
        run_sliced(
            lambda rows: codec.loops.step(
                settings, games.states, index[rows], absolute[rows], self._reward, self._autoreset, *outputs
            ),
            len(index),
            games.num_threads,
        )
        return step

    def views(self, seat: int | ArrayLike | None = None) -> Views:
        """A view of each game, for agents: that of the seat to move, of one seat, or of a seat for each game."""
        return self._dealt_games().views(self._games.everyone, None if seat is None else self._seats(seat))

    def hands(self) -> NDArray[np.bool_]:
        """(games, seats, cards): who truly holds what, by absolute id. It is for labels, and never for an agent."""
        hands = np.ascontiguousarray(self._dealt_games().states["hands"][:, : self.rules.num_players, None], "<i8")
        return np.unpackbits(hands.view(np.uint8), 2, deck_of(self.rules).size, "little").view(np.bool_)

    def information_keys(self) -> NDArray[np.int64]:
        """For the seat to move in each game, a hash that is equal when `information_state` is."""
        return information_keys(states_of(self._dealt_games().bare_views(self._games.everyone)))

    def game(self, index: int) -> Game:
        """A copy of one game."""
        return game_in(self._dealt_games(), picked_row(index, self.num_games))

    def take(self, indexes: ArrayLike) -> Self:
        """A new batch of copies of some games, by index or by mask. An index may repeat."""
        games, rows = self._dealt_games(), picked_rows(indexes, self.num_games)
        whole_number("the number of games to take", len(rows), 1, MAX_GAMES)
        copies = self._of(games.take(rows), self._codec.name, REWARDS[self._reward], self._autoreset)
        copies._slots, copies._standing = self._slots[rows], self._standing and self._standing.take(rows)
        copies._seated = self._seated and self._seated.take(rows)
        return copies

    def play_out(self, agent: AgentLike = "random", seed: int | None = None) -> NDArray[np.int64]:
        """(games, seats): each seat's points if the agent plays them all to the end of the round, on copies."""
        games, seed = self._dealt_games(), seed_or_fresh(seed)
        return play_out(games, player_for(agent, self.rules, seed), seed)

    def seat(
        self,
        opponents: Opponents | None,
        seat: int | ArrayLike | None = None,
        player: AgentLike | None = None,
        *,
        alike: float = 0,
    ) -> None:
        """Seats agents, for `advance` to move. `opponents` and `seat` are those of `SeatEnv`.

        `seat` may have one for each game. An opponent of None leaves its seat to you too, and a `player` takes yours.
        `alike` is the share of matches in which one draw from a pool fills all the other seats.
        """
        if self._autoreset:
            raise ValueError("seated agents need autoreset=False; restart games with reset(where=step.done)")
        seats = np.full(self.num_games, NONE) if seat is None else self._seats(seat)
        on_illegal, alike = self._games.referee.on_illegal, share("alike", alike)
        pools = OpponentPools(
            self.rules, opponents, player=player, on_illegal=on_illegal, may_be_caller=True, alike=alike
        )
        if self._seated:
            self._seated.forget(self._games, self._games.everyone)
        self._seated = SeatedAgents(pools, seats, self.rules.num_players)

    def seating(self) -> SeatingChart:
        """Who sits where in the present matches."""
        games, seated = self._dealt_games(), self._seated_agents()
        return SeatingChart(seated.seats(games), seated.agents(games), seated.replaced.copy())

    def advance(self, on_round_end: RoundCallback | None = None) -> Step:
        """Makes the seated agents' moves, and all forced ones, until in each game you have a choice or it is over.

        The step's rewards are all that was paid on the way. `on_round_end(games, results)` gets the games whose
        round has just ended, and their lines of the score sheet as arrays by name.
        """
        games, seated = self._dealt_games(), self._seated_agents()
        return self._paying(functools.partial(seated.advance, games), on_round_end)

    def from_absolute(self, actions: ArrayLike) -> NDArray[np.int64]:
        """Absolute ids, such as agents give, as this batch's ids for the present positions."""
        return self._codec.convert(self._dealt_games().states, actions, to_absolute=False)

    def to_absolute(self, actions: ArrayLike) -> NDArray[np.int64]:
        return self._codec.convert(self._dealt_games().states, actions, to_absolute=True)

    def _dealt_games(self) -> GameArray:
        if not self._is_dealt:
            raise ValueError(NOT_DEALT)
        return self._games

    def _seated_agents(self) -> SeatedAgents:
        if self._seated is None:
            raise ValueError("nobody is seated yet: call seat() first")
        return self._seated

    def _seats(self, seat: Any) -> Index:
        if not isinstance(seat, list | tuple | range) and not getattr(seat, "ndim", 0):
            return np.full(self.num_games, checked_seat(self.rules, seat))
        seats = integer_array("seat", seat, self.num_games)
        for extreme in (seats.min(), seats.max()):
            checked_seat(self.rules, extreme)
        return seats

    def _paying(self, play: Callable[[Callable[[Index], None]], None], tell: RoundCallback | None = None) -> Step:
        """The slower way to move, which stops in Python at the end of each round."""
        games, rewards, done = self._games, np.zeros_like(self._out.rewards), np.zeros(self.num_games, np.bool_)

        def on_round_end(ended: Index) -> None:
            rewards[ended] += games.rewards(ended, REWARDS[self._reward])
            if tell:
                tell(ended.copy(), results_of(games, ended))
            games.deal(ended)
            over = ended[games.states["is_over"][ended]]
            done[over] = True
            if self._autoreset:
                games.start(over, self._standing and self._standing.take(over))

        play(on_round_end)
        step = self.observe()
        self._out.rewards[:], self._out.done[done] = rewards, True
        return step

    def _selected(self, where: ArrayLike | None) -> Index:
        return self._games.everyone if where is None else np.flatnonzero(flag_array("where", where, self.num_games))

    def _begin_step(self) -> Step:
        """Clears what the last step paid. Users get views, so that reshaping one cannot mislead a kernel."""
        out = self._out
        out.rewards.fill(0)
        out.done[:] = False if self._autoreset else self._games.states["is_over"]
        return Step._make([array.view() for array in out])
