"""Search in Wizard: that of the other trick games, on Wizard's rules and its heuristic."""

from ohhell_baselines.registry import Search
from ohhell_baselines.scripted.wizard import heuristic
from ohhell_baselines.scripted.wizard.coefficients import COEFFICIENTS
from ohhell_baselines.search.tricks import SAMPLES, make_trick_rollouts
from ohhell_env.families.wizard.play import play
from ohhell_env.families.wizard.replay import move_made, rewind
from ohhell_env.families.wizard.sampling import sample
from ohhell_env.kernels.compile import Array, Struct, kernel


@kernel
def _moves_to_try(rules_array: Array, views: Array) -> int:
    return heuristic.distinct_moves(rules_array[0], views[0])


@kernel
def _open_like(rules: Struct, deal: Struct, replay: Struct) -> None:
    rewind(rules, deal, replay)
    if replay.naming and not deal.naming:
        play(rules, replay, move_made(rules, deal, replay))


@kernel
def _likely_bid(rules: Struct, view: Struct) -> int:
    return heuristic.choose_bid(rules, view, COEFFICIENTS[0])


SEARCH = Search(_moves_to_try, make_trick_rollouts(sample, _open_like, _likely_bid, heuristic.choose, play), SAMPLES)
