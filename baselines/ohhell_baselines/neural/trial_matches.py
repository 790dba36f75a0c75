"""Fixed matches of random play, on which a user's function is tried.

Stored runs keep what their functions gave here, so these deals and moves never change.
"""

import functools

import numpy as np

from ohhell_env import Rules, Views
from ohhell_env.api.rewards import Results, results_of
from ohhell_env.engine.game_array import GameArray
from ohhell_env.kernels.compile import Index
from ohhell_env.kernels.random import derive_each, streams_of

_MATCHES_FOR_VIEWS, _MATCHES_FOR_RESULTS = 256, 64


def trial_views(rules: Rules) -> Views:
    """One from each match, spread evenly from a match's first move to its last."""
    games = _stopped_matches(rules)
    return games.views(games.everyone)


def trial_results(rules: Rules) -> Results:
    """Of every round of each match."""
    _, lines = _played(rules, np.full(_MATCHES_FOR_RESULTS, np.iinfo(np.int64).max))
    return {name: np.concatenate([line[name] for line in lines]) for name in lines[0]}


@functools.lru_cache(maxsize=4)
def _stopped_matches(rules: Rules) -> GameArray:
    whole, _ = _played(rules, np.full(_MATCHES_FOR_VIEWS, np.iinfo(np.int64).max))
    return _played(rules, whole.moves_made * whole.everyone // _MATCHES_FOR_VIEWS, history=True)[0]


def _played(rules: Rules, most_moves: Index, *, history: bool = False) -> tuple[GameArray, list[Results]]:
    rules, slots, lines = rules.replace(episode="match"), np.arange(len(most_moves)), []
    games, keys = GameArray.undealt(rules, streams_of(0, slots), history=history), streams_of(1, slots)
    games.start(slots)
    while len(index := np.flatnonzero(~games.states["is_over"] & (games.moves_made < most_moves))):
        counted = (games.states["legal"][index, None] >> np.arange(64) & 1).cumsum(axis=1)
        draws = derive_each(keys[index], games.moves_made[index]) % counted[:, -1]
        moves = games.states["first_action"][index] + (counted > draws[:, None]).argmax(axis=1)
        if len(ended := index[games.play_legal(index, moves)]):
            lines.append(results_of(rules, games.states, ended))
            games.deal(ended)
    return games, lines
