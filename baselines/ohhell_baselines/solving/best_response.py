"""The exact best response to an agent, for each seat."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np

from ohhell_baselines.arena.entrants import about_table, house_rules_of, label_of
from ohhell_baselines.beliefs.reading import PolicyReader
from ohhell_baselines.scripted.policy import networks_of
from ohhell_baselines.solving.deals import groups_of_deals
from ohhell_baselines.solving.policies import policy_of
from ohhell_baselines.solving.size import MAX_GIGABYTES, check_is_small
from ohhell_baselines.solving.subgame import Subgame, play_all
from ohhell_baselines.solving.values import POINTS, reach_of, values_by_place
from ohhell_env import Rules, load_agent, make_rules
from ohhell_env.agents.loading import AgentLike
from ohhell_env.agents.opponents import Pool, weighted
from ohhell_env.engine.presets import RulesLike
from ohhell_env.plumbing.checks import one_of, switch


@dataclass(frozen=True)
class Exploitability:
    """What best responses gain against an agent, as `exploitability` returns it.

    Figures are in points a round. The dealer is drawn by lot, and the round from the schedule.

    Attributes:
        agent: The name of the agent.
        rules: The rules of the table. `house_rules` has those that differ from the preset.
        points: What each seat plays for: its "margin" over the others, or its own "score".
        nash_conv: The sum of the gains. It is 0 only at a Nash equilibrium.
        gains: For each seat, what its best response adds to its value.
        values: For each seat, its points when all play the agent's policy.
        information_states: The number of information states in which a seat has a choice.
        deals: The number of ways to deal the round.
        endings: The number of ways to deal and play it.
        networks: The network behind the agent's name, if it has one.
    """

    agent: str
    rules: Rules
    points: str
    nash_conv: float
    gains: list[float]
    values: list[float]
    information_states: int
    deals: int
    endings: int
    networks: dict[str, str] = field(default_factory=dict, kw_only=True)

    @property
    def house_rules(self) -> dict[str, Any]:
        """Returns the options of the table that differ from its preset, by name."""
        return house_rules_of(self.rules)

    def to_dict(self) -> dict[str, Any]:
        """Returns the figures and the house rules as values that `json.dumps` takes."""
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        return values | about_table(self.rules)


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

    def result(self, agent: str, network: str | None) -> Exploitability:
        values, best = self._values
        gains = np.maximum(best - values, 0)  # rounding can leave a hair less
        figures = float(gains.sum()), gains.tolist(), values.tolist()
        networks = {agent: network} if network else {}
        return Exploitability(agent, self._rules, self._points, *figures, *self._sizes.tolist(), networks=networks)


def subgames_of(rules: Rules, on_progress: Callable[[float], None] | None = None) -> Iterator[Subgame]:
    """`on_progress` gets the share of the deals that each subgame had, when the caller is done with it."""
    for deals in groups_of_deals(rules.replace(episode="round")):
        yield play_all(deals)
        if on_progress:
            on_progress(deals.chance * len(deals.hands))


def exploitability(
    agent: AgentLike | Pool,
    game: RulesLike = "oh_hell",
    *,
    points: str = "margin",
    predict: bool = False,
    max_gigabytes: float = MAX_GIGABYTES,
    on_progress: Callable[[float], None] | None = None,
    **options: Any,
) -> Exploitability:
    """Measures exactly what each seat gains in one round of a small game by its best response to an agent.

    Args:
        agent: Anything that `load_agent` takes. It plays every seat but the one that responds. From a pool of
            agents and their weights, each seat draws one for the round.
        game: A preset, a rules file or a rules object.
        points: What each seat plays for: its "margin" over the others, or its own "score".
        predict: Measure the probabilities that the agent predicts, in place of the moves that it plays.
        max_gigabytes: A game that is estimated to need more memory is refused at once.
        on_progress: Called with each further share of the work that is done.
        **options: The game's options, such as `hand_sizes=[2]`.
    """
    rules, points = make_rules(game, **options), one_of("points", points, POINTS)
    check_is_small(rules, max_gigabytes)
    pool = weighted(agent)
    players, shares = [load_agent(each, rules, 0) for each, _ in pool], np.array([weight for _, weight in pool], float)
    readers, tally = [PolicyReader(each, predict=switch("predict", predict)) for each in players], Tally(rules, points)
    network = networks_of(players, rules)
    for subgame in subgames_of(rules, on_progress):
        for shift in range(rules.num_players):
            # A seat keeps the member that it draws, so their chances of whole sequences mix, and not those of moves.
            reaches = (reach_of(subgame, policy_of(reader, subgame, shift)) for reader in readers)
            reach = functools.reduce(np.add, map(np.multiply, shares / shares.sum(), reaches))
            tally.add(subgame, values_by_place(subgame, reach, points), shift)
    return tally.result(label_of(agent), network)
