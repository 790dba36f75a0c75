"""Who sits where when one learner plays against agents, and the moves that those agents make.

Every draw is a hash of the game's own key, so a game is the same alone and in a vector of any size.
"""

import contextlib
import numbers
import sys
from collections.abc import Iterator, Mapping, Set
from typing import Any, TypeAlias

import numpy as np

from ohhell_env._agents import Agent
from ohhell_env._checks import shown
from ohhell_env._codec import Codec, Index
from ohhell_env._illegal import IllegalMoveError, Referee
from ohhell_env._kernels.chance import derive, draw_below, draw_fraction
from ohhell_env._kernels.compile import Array, kernel
from ohhell_env._loading import AgentLike, load_agent
from ohhell_env._rules import Rules
from ohhell_env._state import NONE, match_key, seat_after
from ohhell_env._threads import run_sliced
from ohhell_env._view import Views

Pool: TypeAlias = Mapping[AgentLike, float]
Opponents: TypeAlias = AgentLike | Pool | list[AgentLike | Pool]

_SEATING, _MOVES = -2, -3  # counters under a match's key; the deals use those from 0 up


class Lineup:
    """A game's seating is a row with the number of the agent at each seat, and NONE at the learner's."""

    def __init__(self, rules: Rules, opponents: Opponents, seat: int | None) -> None:
        self._rules = rules
        self._seat = NONE if seat is None else rules._seat(seat)
        self._absolute, self._referee = Codec(rules, "absolute"), Referee("raise")
        pools = [_weighted(place) for place in _by_place(rules, opponents)]
        entrants = {_identity(agent): agent for pool in pools for agent, _ in pool}
        self._names = [shown(agent) for agent in entrants.values()]
        self.agents: list[Agent] = [load_agent(agent, rules, seed) for seed, agent in enumerate(entrants.values())]
        weights = np.zeros((len(pools), len(entrants)))
        for place, pool in enumerate(pools):
            for agent, weight in pool:
                weights[place, list(entrants).index(_identity(agent))] = weight
        totals = np.cumsum(weights / weights.max(axis=1, keepdims=True), axis=1)
        self._thresholds = totals / totals[:, -1:]  # each row ends at exactly 1

    def draw(self, states: Array, index: Index) -> tuple[Index, Index]:
        """The learner's seat and the seating, for games that have just been dealt."""
        seats, seatings = np.empty(len(index), np.int64), np.empty((len(index), self._rules.num_players), np.int64)
        _draw_seatings(self._rules._record, states, index, self._seat, self._thresholds, seats, seatings)
        return seats, seatings

    def movers(self, states: Array, index: Index, seatings: Index) -> tuple[Index, Index]:
        """The agent to move and its random key. NONE on the learner's turn, and once the match is over.

        `seatings` has a row for every game in `states`.
        """
        agents, keys = np.empty(len(index), np.int64), np.empty(len(index), np.int64)
        _find_movers(states, index, seatings, agents, keys)
        return agents, keys

    def choose(self, number: int, views: Views, keys: Index, num_threads: int = 1) -> Index:
        """One agent's moves. An illegal one is an error whatever `on_illegal` says, which is for the learner."""
        agent, actions = self.agents[number], np.empty(len(views), np.int64)

        def choose_slice(rows: slice) -> None:
            actions[rows] = agent._act_seeded(Views(self._rules, views._states[rows]), keys[rows])

        run_sliced(choose_slice, len(views), num_threads if agent._is_thread_safe else 1)
        try:
            return self._referee.check(self._absolute, views._states, np.arange(len(views)), actions, names_game=False)
        except IllegalMoveError as error:
            raise IllegalMoveError(f"the opponent {self._names[number]} broke the rules: {error}") from None


@contextlib.contextmanager
def undone_on_error(*arrays: Array) -> Iterator[None]:
    """An opponent that fails would otherwise leave a game on its own turn, where no learner can move it."""
    saved = [array.view(np.uint8).copy() for array in arrays]  # as bytes: NumPy copies records a field at a time
    try:
        yield
    except BaseException:
        for array, before in zip(arrays, saved, strict=True):
            array.view(np.uint8)[:] = before
        raise


def _by_place(rules: Rules, opponents: Opponents) -> list[Any]:
    """What sits at each place after the learner."""
    places = rules.num_players - 1
    if not isinstance(opponents, list | tuple):
        return [opponents] * places
    if len(opponents) != places:
        raise ValueError(
            f"a list of opponents names one for each of the {places} other seats, not {len(opponents)}. "
            'For a pool to draw from, give weights: {"heuristic": 3, "random": 1}'
        )
    return list(opponents)


def _weighted(place: AgentLike | Pool) -> list[tuple[AgentLike, float]]:
    if isinstance(place, Set):
        raise TypeError('a set has no order to draw from; give a pool its weights: {"heuristic": 3, "random": 1}')
    if not isinstance(place, Mapping):
        return [(place, 1.0)]
    for agent, weight in place.items():
        if isinstance(weight, bool) or not isinstance(weight, numbers.Real):
            raise TypeError(f"the weight of the opponent {shown(agent)} must be a number, not {shown(weight)}")
        if weight < 0 or not weight <= sys.float_info.max:
            raise ValueError(f"the weight of the opponent {shown(agent)} must be 0 or more, and finite")
    if not any(map(float, place.values())):
        raise ValueError("a pool of opponents needs an agent with a weight above 0")
    return list(place.items())


def _identity(agent: AgentLike) -> object:
    """An agent that is named for several seats is loaded once, and moves for all of them in one call."""
    return agent if isinstance(agent, str) else id(agent)


@kernel
def _draw_seatings(
    settings: Array, states: Array, index: Array, fixed_seat: int, thresholds: Array, seats: Array, seatings: Array
) -> None:
    rules = settings[0]
    for row, game in enumerate(index):
        key = derive(match_key(states[game]), _SEATING)
        seats[row] = draw_below(key, 0, rules.num_players) if fixed_seat == NONE else fixed_seat
        seatings[row, seats[row]] = NONE
        for place in range(1, rules.num_players):
            agent, drawn = 0, draw_fraction(key, place)
            while drawn >= thresholds[place - 1, agent]:
                agent += 1
            seatings[row, seat_after(rules, seats[row], place)] = agent


@kernel
def _find_movers(states: Array, index: Array, seatings: Array, agents: Array, keys: Array) -> None:
    for row, game in enumerate(index):
        state = states[game]
        agents[row] = NONE if state.player == NONE else seatings[game, state.player]
        # Bids do not count as turns, so the seat and the kind of move tell them apart.
        turn_key = derive(derive(derive(match_key(state), _MOVES), state.round), state.turns)
        keys[row] = derive(derive(turn_key, state.player), state.first_action)
