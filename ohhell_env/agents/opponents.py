"""Who sits where when one learner plays against agents: a list, or pools to draw from.

Every draw is a hash of the game's own key, so a game is the same alone and in a vector of any size.
"""

import itertools
import numbers
import sys
from collections.abc import Callable, Mapping, Set
from typing import Any, TypeAlias

import numpy as np

from ohhell_env.agents.loading import AgentLike, load_agent
from ohhell_env.agents.seating import Seating
from ohhell_env.core.rules import Rules, struct_of
from ohhell_env.core.state import FIRST, NONE, match_key, seat_after
from ohhell_env.kernels.compile import Array, Index, kernel
from ohhell_env.kernels.direct import direct
from ohhell_env.kernels.random import derive, draw_below, draw_fraction
from ohhell_env.plumbing.checks import shown

Pool: TypeAlias = Mapping[AgentLike, float]
Opponents: TypeAlias = AgentLike | Pool | list[AgentLike | Pool]

_SEATING, _MOVES = -2, -3  # counters under a match's key; the deals use those from 0 up


class OpponentPools:
    """A game's `seated` is a row with the number of the agent at each seat, and NONE where the caller plays."""

    def __init__(
        self,
        rules: Rules,
        opponents: Opponents,
        *,
        player: AgentLike | None = None,
        on_illegal: str = "raise",
        may_be_caller: bool = False,
        alike: float = 0,
    ) -> None:
        """`player` takes the learner's seat. With `may_be_caller`, an opponent of None is a seat left to the caller."""
        self._rules, self._alike = rules, alike
        pools = [_weighted(place) for place in _by_place(rules, opponents)]
        entrants = {_identity(agent): agent for pool in pools for agent, _ in pool}
        is_agent = np.array([agent is not None or not may_be_caller for agent in entrants.values()])
        named = list(itertools.compress(entrants.values(), is_agent))
        agents = [load_agent(agent, rules, seed) for seed, agent in enumerate(named)]
        roles = ["the opponent"] * len(agents)
        if player is not None:
            agents, roles = [*agents, load_agent(player, rules, len(named))], [*roles, "the agent"]
        self.seating = Seating(agents, roles, on_illegal)
        # The number of each entrant's agent, and last that of the learner's seat.
        self._numbers = np.append(
            np.where(is_agent, is_agent.cumsum() - 1, NONE), NONE if player is None else len(named)
        )
        weights = np.zeros((len(pools), len(entrants)))
        for place, pool in enumerate(pools):
            for agent, weight in pool:
                weights[place, list(entrants).index(_identity(agent))] += weight
        totals = np.cumsum(weights / weights.max(axis=1, keepdims=True), axis=1)
        self._thresholds = totals / totals[:, -1:]  # each row ends at exactly 1

    def draw(self, states: Array, index: Index, seats: Index | int) -> tuple[Index, Index]:
        """The learner's seat, which is drawn where it is given as NONE, and who sits in every seat."""
        drawn, entrants = np.empty(len(index), np.int64), np.empty((len(index), self._rules.num_players), np.int64)
        drawn[:] = seats
        _draw_seats(struct_of(self._rules), states, index, self._thresholds, self._alike, drawn, entrants)
        return drawn, self._numbers[entrants]


def position_keys(states: Array, index: Index) -> Index:
    """A random key for the move to come in each game."""
    keys = np.empty(len(index), np.int64)
    _position_keys(states, index, keys)
    return keys


def single_game_keys(states: Array) -> Callable[[], Index]:
    """`position_keys` for one game, each time in the same array."""
    keys = np.zeros(1, np.int64)
    fill = direct(_position_keys, states.dtype, FIRST.dtype, keys.dtype)

    def key_for() -> Index:
        fill(states, FIRST, keys)
        return keys

    return key_for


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
def _draw_seats(
    rules_array: Array, states: Array, index: Array, thresholds: Array, alike: float, seats: Array, seated: Array
) -> None:
    rules = rules_array[0]
    for row, game in enumerate(index):
        key = derive(match_key(states[game]), _SEATING)
        if seats[row] == NONE:
            seats[row] = draw_below(key, 0, rules.num_players)
        seated[row, seats[row]] = NONE
        is_alike = draw_fraction(key, rules.num_players) < alike
        for place in range(1, rules.num_players):
            agent, drawn = 0, draw_fraction(key, 1 if is_alike else place)
            while drawn >= thresholds[place - 1, agent]:
                agent += 1
            seated[row, seat_after(rules, seats[row], place)] = agent


@kernel
def _position_keys(states: Array, index: Array, keys: Array) -> None:
    for row, game in enumerate(index):
        state = states[game]
        # Bids do not count as turns, so the seat and the kind of move tell them apart.
        turn_key = derive(derive(derive(match_key(state), _MOVES), state.round), state.turns)
        keys[row] = derive(derive(turn_key, state.player), state.first_action)
