"""What the rule players and search need for each family of games."""

from collections.abc import Callable
from typing import NamedTuple

from ohhell_baselines._compiled import BatchPolicy, over_views
from ohhell_baselines._rollouts import Rollouts
from ohhell_baselines._rows import greedy as row_greedy
from ohhell_baselines._rows import heuristic as row_heuristic
from ohhell_baselines._rows import search as row_search
from ohhell_baselines._tricks import greedy as trick_greedy
from ohhell_baselines._tricks import heuristic as trick_heuristic
from ohhell_baselines._tricks import search as trick_search
from ohhell_env._kernels.compile import Array


class Players(NamedTuple):
    greedy: BatchPolicy
    heuristic: BatchPolicy
    moves_to_try: Callable[[Array, Array], int]  # a subset of a view's `legal`; each stands for those up to the next
    roll_out: Rollouts
    samples: int  # search's default budget


PLAYERS = {
    family: Players(
        over_views(greedy.choose), over_views(heuristic.choose), search.moves_to_try, search.roll_out, search.SAMPLES
    )
    for family, greedy, heuristic, search in [
        ("tricks", trick_greedy, trick_heuristic, trick_search),
        ("rows", row_greedy, row_heuristic, row_search),
    ]
}
