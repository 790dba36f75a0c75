"""Plays rounds out on copies, with an agent in every seat."""

import functools

import numpy as np

from ohhell_env.agents.asking import Asking, asking_of
from ohhell_env.agents.loading import AgentLike, load_agent
from ohhell_env.agents.seating import Seating
from ohhell_env.core.rules import Rules
from ohhell_env.core.single import signed
from ohhell_env.engine.game_array import GameArray
from ohhell_env.engine.threads import run_sliced
from ohhell_env.kernels.compile import Index
from ohhell_env.kernels.random import derive_each, streams_of

_SHAREABLE = ("random", "greedy", "heuristic", "neural")  # they keep nothing between moves


@functools.lru_cache(maxsize=64)
def _shared(name: str, rules: Rules) -> Asking:
    return asking_of(load_agent(name, rules, 0))


def player_for(agent: AgentLike, rules: Rules, seed: int) -> Asking:
    """Loading an agent takes longer than a play-out does."""
    if type(agent) is str and agent in _SHAREABLE:
        return _shared(agent, rules)
    return asking_of(load_agent(agent, rules, seed))


def play_out(games: GameArray, player: Asking, seed: int) -> Index:
    """(games, seats): each seat's points when the round ends."""
    points = np.empty((len(games.states), games.rules.num_players), np.int64)
    if compiled := player.play_out:

        def play_slice(rows: slice) -> None:
            points[rows] = compiled(games.rules, games.states[rows], signed(seed), rows.start)

        run_sliced(play_slice, len(points), games.num_threads, smallest=512)
        return points
    copies, seating = games.take(games.everyone, history=player.reads_history), Seating([player.agent], ["the agent"])
    luck, seated = streams_of(seed, copies.everyone), np.zeros_like(points)
    copies.moves_made[:] = 0

    def keys_for(index: Index) -> Index:
        return derive_each(luck[index], copies.moves_made[index])

    seating.play(copies, copies.everyone, seated, keys_for, plays_forced=True)
    if player.reads_history:
        seating.forget(copies.match_ids(copies.everyone), seated)
    points[:] = copies.states["points"][:, : games.rules.num_players]
    return points
