"""Who sits where when one learner plays against agents: a list, or pools to draw from.

Every draw is a hash of the game's own key, so a game is the same alone and in a vector of any size.
"""

import numbers
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from typing import Any, TypeAlias

import numpy as np

from ohhell_env.agents.agent import Agent
from ohhell_env.agents.loading import AgentLike, load_agent
from ohhell_env.agents.seating import Seating
from ohhell_env.core.rules import Rules, sides_of, struct_of
from ohhell_env.core.state import FIRST, NONE, match_key, seat_after
from ohhell_env.core.teams import same_side
from ohhell_env.kernels.compile import Array, Index, kernel
from ohhell_env.kernels.direct import direct
from ohhell_env.kernels.random import derive, draw_below, draw_fraction
from ohhell_env.plumbing.checks import shown
from ohhell_env.plumbing.refusals import BadTypeError, BadValueError

Pool: TypeAlias = Mapping[AgentLike, float]
Opponents: TypeAlias = AgentLike | Pool | list[AgentLike | Pool]

_SEATING, _MOVES = -2, -3  # counters under a match's key; the deals use those from 0 up
_AS_OPPONENTS, _AS_PLAYER, _OWN_POOL = range(3)  # how the learner's partners are drawn


class LoadedPool(Mapping[Agent, float]):
    """A pool that knows its agents by identity. A dataclass cannot be a dict's key, or may equal another."""

    def __init__(self, entries: Iterable[tuple[Any, float]]) -> None:
        self._agents: dict[int, Any] = {}
        self._weights: dict[int, float] = {}
        for agent, weight in entries:
            key = id(agent)
            self._agents[key], self._weights[key] = (
                agent,
                self._weights[key] + weight if key in self._agents else weight,
            )

    def __getitem__(self, agent: Any) -> float:
        return self._weights[id(agent)]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._agents.values())

    def __len__(self) -> int:
        return len(self._agents)


class PoolOfTeams(LoadedPool):
    """As opponents, one draw from it fills a whole team."""


class OpponentPools:
    """A game's `seated` is a row with the number of the agent at each seat, and NONE where the caller plays."""

    def __init__(
        self,
        rules: Rules,
        opponents: Opponents,
        *,
        player: AgentLike | Pool | None = None,
        partner: AgentLike | Pool | None = None,
        on_illegal: str = "raise",
        may_be_caller: bool = False,
        alike: float = 0,
    ) -> None:
        """`player` takes the learner's seat. With `may_be_caller`, an agent of None is a seat left to the caller.

        Without a `partner`, the learner's partners are drawn as its opponents are. If it is the `player` itself, one
        draw fills the team.
        """
        if partner is not None and not rules.teams:
            raise BadValueError("a partner needs teams, such as teams=2")
        self._rules, self._alike, self._by_team = rules, alike, isinstance(opponents, PoolOfTeams)
        self._partners = _AS_OPPONENTS if partner is None else _AS_PLAYER if partner is player else _OWN_POOL
        places = [("the opponent", each) for each in _by_place(rules, opponents, has_partner=partner is not None)]
        places += [("the agent", player), ("the partner", partner if self._partners == _OWN_POOL else None)]
        pools = [(role, weighted(place)) for role, place in places]
        entrants = {(role, _identity(agent)): agent for role, pool in pools for agent, _ in pool}
        agents: list[Agent] = []
        roles, self._numbers = [], np.full(len(entrants), NONE)  # of each entrant's agent
        for row, ((role, _), agent) in enumerate(entrants.items()):
            is_empty = role == "the agent" or (role == "the partner" and partner is None)
            if agent is not None or not (may_be_caller or is_empty):
                self._numbers[row] = len(agents)
                agents.append(load_agent(agent, rules, len(agents)))
                roles.append(role)
        self.seating = Seating(agents, roles, on_illegal)
        weights = np.zeros((len(pools), len(entrants)))
        for place, (role, pool) in enumerate(pools):
            for agent, weight in pool:
                weights[place, list(entrants).index((role, _identity(agent)))] += weight
        totals = np.cumsum(weights / weights.max(axis=1, keepdims=True), axis=1)
        self._thresholds = totals / totals[:, -1:]  # each row ends at exactly 1

    def draw(self, states: Array, index: Index, seats: Index | int) -> tuple[Index, Index]:
        """The learner's seat, which is drawn where it is given as NONE, and who sits in every seat."""
        drawn, entrants = np.empty(len(index), np.int64), np.empty((len(index), self._rules.num_players), np.int64)
        drawn[:] = seats
        how = self._thresholds, self._alike, self._by_team, self._partners
        _draw_seats(struct_of(self._rules), states, index, *how, drawn, entrants)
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


def _by_place(rules: Rules, opponents: Opponents, *, has_partner: bool) -> list[Any]:
    """What sits at each place after the learner, apart from the seats of a partner that is named."""
    places = rules.num_players - (len(sides_of(rules)[0]) if has_partner else 1)
    if not isinstance(opponents, list | tuple):
        return [opponents] * places
    if len(opponents) != places:
        seats = "seats of the other teams" if has_partner else "other seats"
        raise BadValueError(
            f"a list of opponents names one for each of the {places} {seats}, not {len(opponents)}. "
            'For a pool to draw from, give weights: {"heuristic": 3, "random": 1}'
        )
    return list(opponents)


def weighted(place: AgentLike | Pool) -> list[tuple[AgentLike, float]]:
    if isinstance(place, Set):
        raise BadTypeError('a set has no order to draw from; give a pool its weights: {"heuristic": 3, "random": 1}')
    if not isinstance(place, Mapping):
        return [(place, 1.0)]
    for agent, weight in place.items():
        if isinstance(weight, bool) or not isinstance(weight, numbers.Real):
            raise BadTypeError(f"the weight of {shown(agent)} must be a number, not {shown(weight)}")
        if weight < 0 or not weight <= sys.float_info.max:
            raise BadValueError(f"the weight of {shown(agent)} must be 0 or more, and finite")
    if not any(map(float, place.values())):
        raise BadValueError("a pool needs an agent with a weight above 0")
    return list(place.items())


def _identity(agent: AgentLike) -> object:
    """An agent that is named for several seats is loaded once, and moves for all of them in one call."""
    return agent if isinstance(agent, str) else id(agent)


@kernel
def _drawn(thresholds: Array, key: int, counter: int) -> int:
    entrant, point = 0, draw_fraction(key, counter)
    while point >= thresholds[entrant]:
        entrant += 1
    return entrant


@kernel
def _draw_seats(
    rules_array: Array,
    states: Array,
    index: Array,
    pools: Array,
    alike: float,
    by_team: bool,
    partners: int,
    seats: Array,
    seated: Array,
) -> None:
    """`pools` has a row of thresholds for each opponent, then one for the player, and one for its partners."""
    rules = rules_array[0]
    for row, game in enumerate(index):
        key = derive(match_key(states[game]), _SEATING)
        if seats[row] == NONE:
            seats[row] = draw_below(key, 0, rules.num_players)
        seated[row, seats[row]] = player = _drawn(pools[len(pools) - 2], key, -1)
        is_alike, opponents = draw_fraction(key, rules.num_players) < alike, 0
        for place in range(1, rules.num_players):
            seat = seat_after(rules, seats[row], place)
            if partners == _AS_OPPONENTS or not same_side(rules, seats[row], seat):
                draw = 1 if by_team else place
                while not same_side(rules, seat, seat_after(rules, seats[row], draw)):
                    draw += 1
                seated[row, seat] = _drawn(pools[opponents], key, 1 if is_alike else draw)
                opponents += 1
            else:
                seated[row, seat] = player if partners == _AS_PLAYER else _drawn(pools[len(pools) - 1], key, -1 - place)


@kernel
def _position_keys(states: Array, index: Array, keys: Array) -> None:
    for row, game in enumerate(index):
        state = states[game]
        # Bids do not count as turns, so the seat and the kind of move tell them apart.
        turn_key = derive(derive(derive(match_key(state), _MOVES), state.round), state.turns)
        keys[row] = derive(derive(turn_key, state.player), state.first_action)
