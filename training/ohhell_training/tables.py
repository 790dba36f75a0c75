"""The rounds of one iteration under one set of rules, and who sits where."""

import functools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ohhell_baselines.neural.weights import ENCODING
from ohhell_env import Agent, Rules
from ohhell_env.agents.seating import Seating
from ohhell_env.core.codec import Codec
from ohhell_env.core.state import NONE
from ohhell_env.engine.game_array import GameArray
from ohhell_env.kernels.compile import Index
from ohhell_env.kernels.random import streams_of


@functools.cache
def margin_scale(rules: Rules) -> float:
    """The spread of margins in random play. Dividing by it lets tables with other scorings share a network."""
    games = GameArray.undealt(rules, streams_of(0, np.arange(256)))
    games.play_out()
    return float(games.rewards(games.everyone, "margin").std()) or 1.0


class Tables:
    """Each round has one opponent. The learner takes one seat against it, or all seats if it is None."""

    def __init__(
        self,
        rules: Rules,
        num_rounds: int,
        opponents: Sequence[Agent | None],
        generator: np.random.Generator,
        num_threads: int,
    ) -> None:
        self.codec = Codec(rules, ENCODING)
        self.games = GameArray.undealt(rules, generator.integers(2**63, size=num_rounds), num_threads=num_threads)
        agents = [agent for agent in opponents if agent is not None]
        self._seating = Seating(agents, [f"the opponent {type(agent).__name__}" for agent in agents])
        numbers = np.where(
            [agent is None for agent in opponents], NONE, np.cumsum([agent is not None for agent in opponents]) - 1
        )
        drawn = numbers[generator.integers(len(opponents), size=num_rounds)]
        learner = generator.integers(rules.num_players, size=num_rounds)
        self._seated = np.where(np.arange(rules.num_players) == learner[:, None], NONE, drawn[:, None])
        self._keys_for = lambda index: generator.integers(2**63, size=len(index))
        self._live: Index = self.games.everyone
        self.games.start(self._live)

    def advance(self) -> Index:
        """Plays forced moves and the opponents' moves. Returns the games where the learner has a choice."""
        games = self.games
        self._seating.play(games, self._live, self._seated, self._keys_for, plays_forced=True)
        is_over: NDArray[np.bool_] = games.states["is_over"][self._live]
        self._live = self._live[~is_over]
        return self._live

    def rewards(self) -> NDArray[np.float32]:
        """Scaled margins, flat over (rounds, seats), once every round is over."""
        margins = self.games.rewards(self.games.everyone, "margin").ravel()
        margins /= margin_scale(self.games.rules)
        return margins
