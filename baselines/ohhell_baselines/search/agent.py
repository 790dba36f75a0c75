"""The agent that looks ahead: it tries each move on many deals, and lets the heuristic play them out."""

import numpy as np
from numpy.typing import NDArray

from ohhell_baselines.scripted.agents import HEURISTIC
from ohhell_baselines.scripted.policy import SeededAgent, run_policy
from ohhell_baselines.search import rows, tricks, wizard
from ohhell_env import Opinion, Rules, View, Views
from ohhell_env.agents.agent import checked_view
from ohhell_env.core.rules import struct_of
from ohhell_env.core.view import states_of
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

Numbers = NDArray[np.float64]
SEARCHES = {"tricks": tricks.SEARCH, "rows": rows.SEARCH, "wizard": wizard.SEARCH}


class SearchAgent(SeededAgent):
    """Plays the move with the best margin in this round, over at most `samples` deals that fit its view.

    The default is 256 in the trick games, and 2,048 in the row games.
    """

    def __init__(self, rules: RulesLike = "oh_hell", seed: int | None = None, samples: int | None = None) -> None:
        super().__init__(rules, seed)
        self._search = SEARCHES[self._rules.family]
        self._samples = self._search.samples if samples is None else whole_number("samples", samples, 1, MAX_SAMPLES)

    def opinion(self, view: View) -> Opinion:
        """Spends the whole budget on every move, so it is slower and a little surer than `choose`."""
        rules, states = checked_view(view).rules, states_of(view)
        self._check_family(rules.family)
        keys = self._fresh_keys(1)
        usual = run_policy(HEURISTIC[self._rules.family], Views(rules, states), keys)[0]
        moves = self._moves_to_try(rules, states, usual)
        values = dict(zip(moves.tolist(), self._race(rules, states, moves, keys[0], drops=False).tolist(), strict=True))
        numbers = {action: values[max(move for move in values if move <= action)] for action in view.legal_actions}
        return Opinion(max(values, key=values.__getitem__), "value", numbers)

    def _choose_each(self, views: Views, keys: Index) -> Index:
        actions = run_policy(HEURISTIC[self._rules.family], views, keys)
        for row in np.flatnonzero(np.bitwise_count(states_of(views)["legal"]) > 1):
            states = states_of(views)[row : row + 1]
            moves = self._moves_to_try(views.rules, states, actions[row])
            if len(moves) > 1:
                actions[row] = moves[self._race(views.rules, states, moves, keys[row], drops=True).argmax()]
        return actions

    def _moves_to_try(self, rules: Rules, states: Array, usual: int) -> Index:
        """The heuristic's move comes first, so that it wins a tie."""
        moves = int(states["first_action"][0]) + np.array(
            members_of(self._search.moves_to_try(struct_of(rules), states))
        )
        return np.append(usual, moves[moves != usual])

    def _race(self, rules: Rules, states: Array, moves: Index, key: int, *, drops: bool) -> Numbers:
        """The margin to expect from each move. All meet the same deals, in heats; `drops` those clearly behind.

        The first move stays in as the yardstick, so that a move dropped early is not judged by the luck of its deals.
        """
        running, gains = np.arange(len(moves)), np.zeros(len(moves))
        margins, weights = np.empty((0, len(moves))), np.empty(0)
        while len(weights) < self._samples:
            size = min(max(len(weights), FIRST_HEAT), LONGEST_HEAT, self._samples - len(weights))
            heat, heat_weights = np.empty((size, len(running))), np.empty(size)
            self._search.roll_out(struct_of(rules), states, moves[running], key, len(weights), heat, heat_weights)
            margins, weights = np.concatenate([margins, heat]), np.concatenate([weights, heat_weights])
            shares = weights / weights.sum()
            gain, error = _compare(margins, 0, shares)
            gains[running] = gain - DOUBT * error
            if drops and len(weights) >= PATIENCE * self._samples:
                gap, error = _compare(margins, int(gain.argmax()), shares)
                stays = gap >= -DROP_BEHIND * error
                if stays.sum() == 1:
                    break
                stays[0] = True
                running, margins = running[stays], margins[:, stays]
        return gains + float(shares @ margins[:, 0])


def _compare(margins: Numbers, column: int, shares: Numbers) -> tuple[Numbers, Numbers]:
    """How much better each move does than the one in this column, and the standard error of that."""
    differences = margins - margins[:, column, None]
    means = shares @ differences
    return means, np.sqrt(shares**2 @ (differences - means) ** 2)
