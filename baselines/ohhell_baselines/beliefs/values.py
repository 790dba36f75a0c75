"""What each move is worth, on the deals that explain the play."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ohhell_baselines.beliefs.chains import keys_under
from ohhell_baselines.beliefs.deals import MAX_SAMPLES, draw_deals, keys_for
from ohhell_baselines.beliefs.model import Model, Workspace
from ohhell_baselines.beliefs.reading import Floats
from ohhell_env import View, Views, load_agent
from ohhell_env.agents.loading import AgentLike
from ohhell_env.core.view import check_in_play, states_of, views_of
from ohhell_env.engine.threads import checked_threads
from ohhell_env.kernels.compile import Array, Index
from ohhell_env.plumbing.checks import seed_or_fresh, whole_number


class MoveValues(NamedTuple):
    """What `move_values` returns. Both are (views, absolute actions), with NaN for a move that is not legal.

    Attributes:
        means: The margin that the viewer can expect in this round.
        errors: Its standard error. All moves meet the same deals, so the gap between two is often surer than either.
    """

    means: NDArray[np.float64]
    errors: NDArray[np.float64]


def move_values(
    views: Views | Iterable[View],
    agent: AgentLike = "heuristic",
    samples: int = 256,
    seed: int | None = None,
    *,
    num_threads: int = 1,
    on_progress: Callable[[int], object] | None = None,
) -> MoveValues:
    """Gives each legal move's expected margin, if `agent` has played the other seats and then plays them all.

    Args:
        views: A list of views under the same rules, or `Views`. One whose seat is not to move gets a row of NaN.
        agent: As for `likely_deals`.
        samples: How many deals each move is tried on, 2 or more. They are those of `likely_deals` with the same seed.
        seed: Fixes the draws. Without one they are fresh.
        num_threads: Threads for a built-in agent, which share the views. The result is the same for any number.
        on_progress: Called with each further number of views that are finished.
    """
    seen, seed, samples = Views.of(views), seed_or_fresh(seed), whole_number("samples", samples, 2, MAX_SAMPLES)
    check_in_play(states_of(seen))
    model = Model(load_agent(agent, seen.rules, 0), seen.rules)
    threads, keys = model.usable_threads(checked_threads(num_threads)), keys_for(seed, len(seen))
    values = MoveValues(*np.full((2, len(seen), len(seen.rules.moves)), np.nan))

    def measure(workspace: Workspace, rows: slice) -> None:
        movers = rows.start + np.flatnonzero(states_of(seen)["legal"][rows])
        if len(movers):
            trial = Trial(workspace, states_of(seen).take(movers), keys[movers], samples)
            margins = trial.margins(np.arange(len(trial.moves)), slice(None))
            places = movers[trial.owners], trial.moves
            values.means[places], values.errors[places] = margins.mean(axis=1), trial.errors(margins, trial.owners)

    for rows, _ in model.in_pieces(measure, len(seen), samples, threads):
        if on_progress:
            on_progress(rows.stop - rows.start)
    return values


class Trial:
    """Likely deals for some views, to try moves on. A *candidate* is one legal move of one view."""

    def __init__(self, workspace: Workspace, views: Array, keys: Index, samples: int) -> None:
        self._workspace = workspace
        self._deals, self._chains = draw_deals(workspace, views, keys, samples)
        self._index = np.arange(len(self._deals)).reshape(len(views), samples)
        self._keys = keys_under(keys, ~np.arange(samples))
        self.owners, self.moves = np.nonzero(views_of(workspace.rules, views).legal_actions)  # by candidate

    def margins(self, candidates: Index, samples: slice, own: Workspace | None = None) -> Floats:
        """(candidates, samples). In one deal, the policy has the same luck after every move."""
        index = self._index[self.owners[candidates], samples]
        moves, deals = self.moves[candidates].repeat(index.shape[1]), index.ravel()
        return self._workspace.margins(self._deals, deals, moves, self._keys[deals], own).reshape(index.shape)

    def errors(self, numbers: Floats, owners: Index) -> Floats:
        """The standard error of each row's mean, over the first samples of its view.

        A chain's deals are alike, so it is taken from the spread of the chains. It is never less than for independent
        deals, and if one chain gave them all, it is that of a single deal.
        """
        (rows, samples), most = numbers.shape, self._chains.max() + 1
        groups = (np.arange(rows)[:, None] * most + self._chains[owners, :samples]).ravel()
        gaps = numbers - numbers.mean(axis=1, keepdims=True)
        totals, sizes = (np.bincount(groups, each, rows * most).reshape(rows, most) for each in (gaps.ravel(), None))
        variance, overlap = (gaps**2).sum(axis=1) / max(samples - 1, 1), (sizes**2).sum(axis=1) / samples**2
        between = np.divide((totals**2).sum(axis=1) / samples**2, 1 - overlap, out=variance.copy(), where=overlap < 1)
        errors: Floats = np.sqrt(np.maximum(between, variance / samples))
        return errors
