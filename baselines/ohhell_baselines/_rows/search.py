"""Search in the row games. The sampler already respects every pass, so all deals count alike."""

from ohhell_baselines._rollouts import make_rollouts
from ohhell_baselines._rows import heuristic
from ohhell_env._kernels.compile import Array, Record, kernel
from ohhell_env._sampling import Plan
from ohhell_env.rows.play import play
from ohhell_env.rows.sampling import plan_samples, sample
from ohhell_env.rows.stock import StockPlan
from ohhell_env.rows.view import fill_view

SAMPLES = 1024  # moves differ less than in the trick games, and rollouts cost less


def moves_to_try(settings: Array, views: Array) -> int:
    return int(views["legal"][0])


@kernel
def _imagine(rules: Record, view: Record, plan: tuple[Plan, StockPlan], key: int, deal: Record, spare: Array) -> float:
    sample(rules, view, plan, key, deal)
    return 1.0


roll_out = make_rollouts(plan_samples, _imagine, fill_view, heuristic.choose, play)
