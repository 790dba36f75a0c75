"""The exact best response to an agent, for each seat."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from ohhell_baselines.arena.entrants import label_of
from ohhell_baselines.hints import AgentLike, RulesLike
from ohhell_baselines.solving.deals import groups_of_deals
from ohhell_baselines.solving.policies import PolicyReader
from ohhell_baselines.solving.size import check_is_small
from ohhell_baselines.solving.subgame import Subgame, play_all
from ohhell_baselines.solving.values import POINTS, values_by_place
from ohhell_env import Rules, load_agent, make_rules
from ohhell_env.plumbing.checks import one_of, switch


@dataclass(frozen=True)
class Exploitability:
    """In points a round. The dealer is drawn by lot, and the round from the schedule."""

    agent: str
    rules: Rules
    points: str
    nash_conv: float  # the sum of the gains
    gains: list[float]  # by seat: what its best response adds to its value
    values: list[float]  # by seat: its points when all play the agent's policy
    information_states: int  # those with a choice
    deals: int
    endings: int

    def to_dict(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)} | {"rules": self.rules.to_dict()}


class Tally:
    """Adds up subgames."""

    def __init__(self, rules: Rules, points: str) -> None:
        self._rules, self._points = rules, points
        self._values = np.zeros((2, rules.num_players))
        self._sizes = np.zeros(3, np.int64)

    def add(self, game: Subgame, by_place: np.ndarray, shift: int) -> None:
        """For one dealer: the one that puts place 0 at seat `shift`."""
        self._values += np.roll(by_place, shift, axis=1) / self._rules.num_players
        self._sizes += len(game.states.place), len(game.deals.hands), len(game.endings)

    def result(self, agent: str) -> Exploitability:
        values, best = self._values
        gains = np.maximum(best - values, 0)  # rounding can leave a hair less
        return Exploitability(
            agent, self._rules, self._points, float(gains.sum()), gains.tolist(), values.tolist(), *self._sizes.tolist()
        )


def subgames_of(rules: Rules, on_progress: Callable[[float], None] | None = None) -> Iterator[Subgame]:
    """`on_progress` gets the share of the deals that each subgame had, when the caller is done with it."""
    for deals in groups_of_deals(rules.replace(episode="round")):
        yield play_all(deals)
        if on_progress:
            on_progress(deals.chance * len(deals.hands))


def exploitability(
    agent: AgentLike,
    game: RulesLike = "oh_hell",
    *,
    points: str = "margin",
    predict: bool = False,
    on_progress: Callable[[float], None] | None = None,
    **options: Any,
) -> Exploitability:
    """What each seat gains in one round by its best response, while the others play the agent's policy.

    That policy is what the agent really plays or, with `predict`, the probabilities that it predicts.
    `on_progress` gets each further share of the work that is done.
    """
    rules, points = make_rules(game, **options), one_of("points", points, POINTS)
    check_is_small(rules)
    reader, tally = PolicyReader(load_agent(agent, rules, 0), predict=switch("predict", predict)), Tally(rules, points)
    for subgame in subgames_of(rules, on_progress):
        for shift in range(rules.num_players):
            tally.add(subgame, values_by_place(subgame, reader.policy(subgame, shift), points), shift)
    return tally.result(label_of(agent))
