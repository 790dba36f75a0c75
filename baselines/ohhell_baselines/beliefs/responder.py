"""The agent that knows exactly how its opponents play, and makes the most of that one move at a time."""

import dataclasses

import numpy as np

from ohhell_baselines.beliefs.deals import MAX_SAMPLES
from ohhell_baselines.beliefs.model import Model, Workspace
from ohhell_baselines.beliefs.reading import DrawsDeals
from ohhell_baselines.beliefs.values import Trial
from ohhell_baselines.registry import players_of
from ohhell_baselines.scripted.agents import GreedyAgent, HeuristicAgent, RandomAgent
from ohhell_baselines.scripted.policy import SeededAgent, network_of
from ohhell_env import Rules, Views, load_agent
from ohhell_env.agents.asking import Asking, asking_of, has_short_cuts, with_short_cuts
from ohhell_env.agents.loading import AgentLike
from ohhell_env.core.view import states_of
from ohhell_env.engine.presets import RulesLike
from ohhell_env.kernels.compile import Array, Index
from ohhell_env.plumbing.checks import whole_number

SAMPLES = 512
_FIRST_HEAT = 32  # deals; each later heat is as long as all before it
_DROP_BEHIND = 2.5  # standard errors behind the leader at which a move leaves the race
_DOUBT = 0.5  # standard errors taken off each move's gain on the usual one, since the best of several is lucky
_TIE = 1e-9  # figures that are closer differ only by rounding


@with_short_cuts
class Responder(SeededAgent, DrawsDeals):
    """A local best response to one agent, from its own view. What it gains is a lower bound on what can be gained.

    It tries each move on `likely_deals`, lets that agent play them out, and keeps that agent's move unless another
    is clearly better. Against `random` and `greedy` it starts from `heuristic`'s play instead, which is stronger. It
    measures an agent, and gains little against any other.

    Args:
        rules: A preset, a rules file or a rules object. The agent can sit at any table of the same family.
        seed: Fixes the deals that it draws. Without one they differ from run to run.
        samples: The deals for one decision, 2 or more.
        to: The agent in all the other seats, as for `likely_deals`. If it draws its moves at random and does not give
            their chances, one draw stands for it. In text this option comes last, as it takes all that follows.
    """

    def __init__(
        self, rules: RulesLike = "oh_hell", seed: int | None = None, samples: int = SAMPLES, to: AgentLike = "heuristic"
    ) -> None:
        super().__init__(rules, seed)
        self._samples, self._target = whole_number("samples", samples, 2, MAX_SAMPLES), load_agent(to, self._rules, 0)
        self._model_at(self._rules)  # so that it is refused now
        is_weak = has_short_cuts(self._target) and isinstance(self._target, RandomAgent | GreedyAgent)
        self._own = HeuristicAgent(rules) if is_weak and players_of(self._rules.family).heuristic else None

    def _model_at(self, rules: Rules) -> Model:
        return Model(self._target, rules, must_be_steady=False)

    def _asking(self) -> Asking:
        target = asking_of(self._target)
        return dataclasses.replace(
            super()._asking(), runs_users_code=target.runs_users_code, is_costly=True, patience=target.patience
        )

    def _network_name(self, rules: Rules) -> str | None:
        return network_of(self._target, rules)

    def _choose_each(self, views: Views, keys: Index) -> Index:
        states = states_of(views)
        actions: Index = views.legal_actions.argmax(axis=1)
        choosing = np.flatnonzero(np.bitwise_count(states["legal"]) > 1)
        own = Workspace(Model(self._own, views.rules)) if self._own else None

        def choose(workspace: Workspace, rows: slice) -> Index:
            return _best_moves(workspace, own, states.take(choosing[rows]), keys[choosing[rows]], self._samples)

        for rows, moves in self._model_at(views.rules).in_pieces(choose, len(choosing), self._samples):
            actions[choosing[rows]] = moves
        return actions


def _best_moves(workspace: Workspace, own: Workspace | None, views: Array, keys: Index, samples: int) -> Index:
    """All of a view's moves meet the same deals, in heats, and those clearly behind leave.

    The usual move is tried for as long as any is, so that no move is judged by the luck of its deals.
    """
    trial, usual_moves = Trial(workspace, views, keys, samples), (own or workspace).model.chances(views).argmax(axis=1)
    owners, is_usual = trial.owners, trial.moves == usual_moves[trial.owners]
    usual, margins = np.flatnonzero(is_usual), np.zeros((len(owners), samples))
    running, worth, done = np.arange(len(owners)), np.zeros(len(owners)), 0

    def gaps_to(yardsticks: Index) -> tuple[Array, Array]:
        gaps = margins[running, :done] - margins[yardsticks[owners[running]], :done]
        return gaps.mean(axis=1), trial.errors(gaps, owners[running])

    def best_of_each(numbers: Array) -> Index:
        """For each view, the candidate with the most. The usual one wins a tie."""
        order = np.lexsort((-(numbers + _TIE * is_usual), owners))
        return order[np.searchsorted(owners, np.arange(len(views)))]

    while len(running) and done < samples:
        heat = slice(done, done := min(max(2 * done, _FIRST_HEAT), samples))
        margins[running, heat] = trial.margins(running, heat, own)
        (gains, errors), standing = gaps_to(usual), np.full(len(owners), -np.inf)
        standing[running], worth[running] = gains, gains - _DOUBT * errors
        behind, errors = gaps_to(best_of_each(standing))
        stays = behind >= -_DROP_BEHIND * errors - _TIE
        worth[running[~stays]] = -np.inf
        is_open = np.bincount(owners[running], stays)[owners[running]] > 1
        running = running[is_open & (stays | is_usual[running])]
    moves: Index = trial.moves[best_of_each(worth)]
    return moves
