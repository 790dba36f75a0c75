"""The agent that looks ahead: it tries each move on many deals, and lets the heuristic play them out."""

import dataclasses

import numpy as np
from numpy.typing import NDArray

from ohhell_baselines.registry import Search, part_for
from ohhell_baselines.scripted.agents import registered_kernels
from ohhell_baselines.scripted.policy import SeededAgent
from ohhell_baselines.search.rollouts import MARGIN_MADE, OFF, POINTS
from ohhell_env import Opinion, Rules, View, Views
from ohhell_env.agents.agent import checked_view
from ohhell_env.agents.asking import Asking, with_short_cuts
from ohhell_env.core.rules import struct_of
from ohhell_env.core.view import states_of, views_of
from ohhell_env.engine.presets import RulesLike
from ohhell_env.kernels.bits import members_of
from ohhell_env.kernels.compile import Array, Index
from ohhell_env.plumbing.checks import whole_number

MAX_SAMPLES = 100_000
FIRST_HEAT = 32  # deals; each later heat is as long as all before it
LONGEST_HEAT = 256  # Python, and so Ctrl-C, has its turn between heats
PATIENCE = 1 / 8  # the share of the budget that every move is tried on
DROP_BEHIND = 2.0  # standard errors behind the leader at which a move leaves the race
DOUBT = 0.5  # standard errors taken off each move's gain over the heuristic's, since the best of several is lucky
HOPELESS = 0.05  # a bid that is made less often than this counts as lost
TIE = 1e-9  # figures that are closer differ only by rounding, which must not choose the move

Numbers = NDArray[np.float64]


@with_short_cuts
class SearchAgent(SeededAgent):
    """Tries each move on deals that fit its view, and plays the one with the best margin in this round.

    Args:
        rules: A preset, a rules file or a rules object. The agent can sit at any table of the same family.
        seed: Fixes the deals that it draws. Without one they differ from run to run.
        samples: The most deals for one decision. The default is 256 in the trick games, and 2,048 in the row games.
    """

    def __init__(self, rules: RulesLike = "oh_hell", seed: int | None = None, samples: int | None = None) -> None:
        super().__init__(rules, seed)
        self._search: Search = part_for(self._rules, "search")
        self._heuristic = registered_kernels(self._rules, "heuristic")
        self._samples = self._search.samples if samples is None else whole_number("samples", samples, 1, MAX_SAMPLES)

    def opinion(self, view: View) -> Opinion:
        """Returns its move in `view`, and the margin that it expects in this round from each legal move.

        It spends the whole budget on every move, so it is slower and a little surer than `choose`.
        """
        rules, states = checked_view(view).rules, states_of(view)
        self._check_family(rules.family)
        keys = self._fresh_keys(1)
        moves = self._moves_to_try(rules, states, self._heuristic.choose(views_of(rules, states), keys)[0])
        best, margins = self._race(rules, states, moves, keys[0], drops=False)
        values = dict(zip(moves.tolist(), margins.tolist(), strict=True))
        numbers = {action: values[max(move for move in values if move <= action)] for action in view.legal_actions}
        return Opinion(int(moves[best]), "value", numbers)

    def _asking(self) -> Asking:
        return dataclasses.replace(super()._asking(), is_costly=True, settings=f"search:samples={self._samples}")

    def _choose_each(self, views: Views, keys: Index) -> Index:
        actions = self._heuristic.choose(views, keys)
        for row in np.flatnonzero(np.bitwise_count(states_of(views)["legal"]) > 1):
            states = states_of(views)[row : row + 1]
            moves = self._moves_to_try(views.rules, states, actions[row])
            if len(moves) > 1:
                actions[row] = moves[self._race(views.rules, states, moves, keys[row], drops=True)[0]]
        return actions

    def _moves_to_try(self, rules: Rules, states: Array, usual: int) -> Index:
        """The heuristic's move comes first, so that it wins a tie."""
        tried = members_of(self._search.moves_to_try(struct_of(rules), states))
        moves = int(states["first_action"][0]) + np.array(tried)
        return np.append(usual, moves[moves != usual])

    def _race(self, rules: Rules, states: Array, moves: Index, key: int, *, drops: bool) -> tuple[int, Numbers]:
        """Which move is best, and the margin to expect from each. All meet the same deals, in heats.

        With `drops`, those clearly behind leave. The first move stays in as the yardstick, so that a move dropped early
        is not judged by the luck of its deals.
        """
        running, gains = np.arange(len(moves)), np.zeros(len(moves))
        outcomes, weights = np.empty((0, len(moves), 3)), np.empty(0)
        prospects = np.empty((4, len(moves)))
        while len(weights) < self._samples:
            size = min(max(len(weights), FIRST_HEAT), LONGEST_HEAT, self._samples - len(weights))
            heat, heat_weights = np.empty((size, len(running), 3)), np.empty(size)
            self._search.roll_out(struct_of(rules), states, moves[running], key, len(weights), heat, heat_weights)
            outcomes, weights = np.concatenate([outcomes, heat]), np.concatenate([weights, heat_weights])
            shares, margins = weights / weights.sum(), outcomes[..., MARGIN_MADE]
            gain, error = _compare(margins, 0, shares)
            gains[running], prospects[:, running] = gain - DOUBT * error, _prospects(outcomes, shares)
            if drops and len(weights) >= PATIENCE * self._samples:
                gap, error = _compare(margins, _first_best(gain), shares)
                stays = gap >= -DROP_BEHIND * error - TIE
                if stays.sum() == 1:
                    break
                stays[0] = True
                running, outcomes = running[stays], outcomes[:, stays]
        return _verdict(gains + float(shares @ outcomes[:, 0, MARGIN_MADE]), *prospects)


def _first_best(values: Numbers) -> int:
    return int((values >= values.max() - TIE).argmax())


def _prospects(outcomes: Numbers, shares: Numbers) -> tuple[Numbers, ...]:
    """For each move: the chance that it is a bid that fails, by how many tricks, its points, and those if it fails."""
    off, points = outcomes[..., OFF], outcomes[..., POINTS]
    fails = shares @ (off > 0)
    return fails, shares @ off, shares @ points, shares @ (points * (off > 0)) / np.maximum(fails, TIE)


def _verdict(values: Numbers, fails: Numbers, off: Numbers, points: Numbers, if_lost: Numbers) -> tuple[int, Numbers]:
    """The best move, and the values. A lost bid gives way to the nearest one that pays as much, and is worth no more.

    Any lead that it has comes from how `heuristic` takes to a wild bid, which says nothing of real opponents.
    """
    preferred, whole_tricks_off = np.arange(len(values)), np.round(off + TIE)
    for bid in np.flatnonzero(fails > 1 - HOPELESS + TIE):
        pays_as_much = (points >= if_lost[bid] - TIE) | (np.arange(len(values)) == bid)
        preferred[bid] = _first_best(np.where(pays_as_much, -whole_tricks_off, -np.inf))
    values = np.minimum(values, values[preferred])
    best = int(preferred[_first_best(values)])
    values[best] = values.max()  # they differ by rounding at most
    return best, values


def _compare(margins: Numbers, column: int, shares: Numbers) -> tuple[Numbers, Numbers]:
    """How much better each move does than the one in this column, and the standard error of that."""
    differences = margins - margins[:, column, None]
    means = shares @ differences
    return means, np.sqrt(shares**2 @ (differences - means) ** 2)
