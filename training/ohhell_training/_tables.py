"""The rounds of one iteration under one set of rules, and who sits where."""

import functools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ohhell_baselines._weights import ENCODING
from ohhell_env import Agent, Rules
from ohhell_env._codec import Codec, Index
from ohhell_env._games import Games
from ohhell_env._kernels.chance import streams_of


@functools.cache
def margin_scale(rules: Rules) -> float:
    """The spread of margins in random play. Dividing by it lets tables with other scorings share a network."""
    games = Games(rules, streams_of(0, np.arange(256)))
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
        self.games = Games(rules, generator.integers(2**63, size=num_rounds), num_threads=num_threads)
        self._opponents, self._generator = opponents, generator
        self._opponent_of = generator.integers(len(opponents), size=num_rounds)
        self._seat_of = generator.integers(rules.num_players, size=num_rounds)
        self._live: Index = self.games.everyone
        self.games.start(self._live)

    def advance(self) -> Index:
        """Plays forced moves and the opponents' moves. Returns the games where the learner has a choice."""
        games, waiting = self.games, self._live
        while len(waiting):
            waiting = waiting[~games.play_forced(waiting)]
            moved = [np.zeros(0, np.int64)]
            for number, opponent in enumerate(self._opponents):
                if opponent is not None:
                    index = waiting[self._opponent_of[waiting] == number]
                    index = index[games.players(index) != self._seat_of[index]]
                    keys = self._generator.integers(2**63, size=len(index))
                    if len(index):
                        games.play(index, opponent._act_seeded(games.views(index), keys))
                    moved.append(index)
            waiting = np.concatenate(moved)
        is_over: NDArray[np.bool_] = games.states["is_over"][self._live]
        self._live = self._live[~is_over]
        return self._live

    def rewards(self) -> NDArray[np.float32]:
        """Scaled margins, flat over (rounds, seats), once every round is over."""
        margins = self.games.rewards(self.games.everyone, "margin").ravel()
        margins /= margin_scale(self.games.rules)
        return margins
