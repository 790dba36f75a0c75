"""A first version: plays as greedy does."""

from ohhell_baselines._tricks import greedy
from ohhell_env._kernels.compile import Record, kernel


@kernel
def choose(rules: Record, view: Record, key: int) -> int:
    return greedy.choose(rules, view, key)
