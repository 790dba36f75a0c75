"""Variations of the built-in agents, for a varied field of opponents."""

import dataclasses
import functools

import numpy as np

from ohhell_baselines.registry import players_of
from ohhell_baselines.scripted.policy import SeededAgent, networks_of
from ohhell_env import Rules, Views, load_agent
from ohhell_env.agents.asking import Asking, asking_of, with_short_cuts
from ohhell_env.core.state import is_legal
from ohhell_env.core.view import states_of, views_of
from ohhell_env.engine.presets import RulesLike
from ohhell_env.kernels.compile import Array, Index, kernel
from ohhell_env.kernels.random import derive, draw_fraction, draw_member
from ohhell_env.plumbing.checks import share, shown, switch
from ohhell_env.plumbing.refusals import BadValueError

_SLIPS = -1  # a counter under a move's key, apart from those that the agents draw with


@with_short_cuts
class Variation(SeededAgent):
    """Another agent with some changes, for a varied field of opponents to train against.

    Args:
        rules: A preset, a rules file or a rules object. The agent can sit at any table of the same family.
        seed: Fixes its draws. Without one they differ from run to run.
        of: The agent to vary: a run, or any built-in one but `champion`.
        bids: Another such agent, to make the bids.
        scoring: It plays as if the table had this scoring.
        random_cards: The share of its cards that are drawn at random.
        overbids: The share of its bids that are one higher, where that is legal.
        underbids: The share of its bids that are one lower, where that is legal.
        alone: In teams, it plays as if it had no partners.
    """

    def __init__(
        self,
        rules: RulesLike = "oh_hell",
        seed: int | None = None,
        of: str = "heuristic",
        bids: str | None = None,
        scoring: str | None = None,
        random_cards: float = 0,
        overbids: float = 0,
        underbids: float = 0,
        alone: bool = False,
    ) -> None:
        super().__init__(rules, seed)
        self._slips = share("random_cards", random_cards), share("overbids", overbids), share("underbids", underbids)
        moved = sum(self._slips[1:])
        if moved > 1:
            raise BadValueError(f"overbids and underbids add up to {moved:g}, which is more than 1")
        self._has_bids = players_of(self._rules.family).has_bids
        if not self._has_bids and (bids is not None or moved):
            raise BadValueError(f"{self._rules.preset} has no bids to vary")
        if switch("alone", alone) and not self._rules.teams:
            raise BadValueError("alone is for a table with teams, such as teams=2")
        self._beliefs = scoring, alone
        self._player = _built_in("of", of, _as_believed(self._rules, *self._beliefs))
        self._bidder = (
            self._player if bids is None else _built_in("bids", bids, _as_believed(self._rules, *self._beliefs))
        )

    def _asking(self) -> Asking:
        patience = max(asking_of(agent).patience for agent in (self._player, self._bidder))
        return dataclasses.replace(super()._asking(), patience=patience, reads_scores=self._reads_scores)

    def _reads_scores(self, rules: Rules) -> bool:
        return any(asking_of(agent).may_read_standing(rules) for agent in (self._player, self._bidder))

    def _network_name(self, rules: Rules) -> str | None:
        return networks_of((self._player, self._bidder), _as_believed(rules, *self._beliefs)) or None

    def _choose_each(self, views: Views, keys: Index) -> Index:
        rules, states = _as_believed(views.rules, *self._beliefs), states_of(views)
        is_bid = states["bidding"].copy() if self._has_bids else np.zeros(len(states), np.bool_)
        actions = np.empty(len(states), np.int64)
        if self._bidder is self._player:
            actions[:] = self._player._moves_by_keys(views_of(rules, states), keys)
        else:
            for agent, rows in ((self._bidder, np.flatnonzero(is_bid)), (self._player, np.flatnonzero(~is_bid))):
                actions[rows] = agent._moves_by_keys(views_of(rules, states.take(rows)), keys[rows])
        _slip(states, is_bid, keys, *self._slips, actions)
        return actions


@functools.lru_cache(maxsize=256)
def _as_believed(rules: Rules, scoring: str | None, alone: bool) -> Rules:
    scored = rules if scoring is None else rules.replace(scoring=scoring)
    return scored.replace(teams=None) if alone else scored


def _built_in(option: str, name: str, rules: Rules) -> SeededAgent:
    agent = load_agent(name, rules, 0)
    asking = asking_of(agent)
    if not isinstance(agent, SeededAgent) or asking.runs_users_code or asking.reads_history:
        raise BadValueError(
            f"{option} must be a built-in agent or a run that reads no earlier rounds, not {shown(name)}"
        )
    return agent


@kernel
def _slip(
    views: Array, is_bid: Array, keys: Array, random_cards: float, overbids: float, underbids: float, actions: Array
) -> None:
    for row in range(len(views)):
        view, key = views[row], derive(keys[row], _SLIPS)
        drawn, action = draw_fraction(key, 0), actions[row]
        if is_bid[row]:
            action += int(drawn < overbids) - int(1 - drawn <= underbids)
        elif drawn < random_cards and view.legal:
            action = view.first_action + draw_member(key, 1, view.legal)
        if is_legal(view, action):
            actions[row] = action
