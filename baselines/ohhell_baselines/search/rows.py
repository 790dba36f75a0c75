"""Search in the row games, which favours the deals that explain the cards that the others chose."""

from ohhell_baselines.registry import Search
from ohhell_baselines.scripted.rows import heuristic
from ohhell_baselines.search.rollouts import make_rollouts
from ohhell_env.families.rows.play import play
from ohhell_env.families.rows.replay import move_made, rewind
from ohhell_env.families.rows.sampling import RowPlan, plan_samples, sample
from ohhell_env.families.rows.view import fill_view
from ohhell_env.kernels.compile import Array, Struct, kernel
from ohhell_env.kernels.intrinsics import count, spare_like

SAMPLES = 2048  # moves differ less than in the trick games, and rollouts cost less
OTHER_CARD = 0.25  # how likely a move is, beside the heuristic's own


def moves_to_try(rules_array: Array, views: Array) -> int:
    return int(views["legal"][0])


@kernel
def _imagine(rules: Struct, view: Struct, plan: RowPlan, key: int, deal: Struct) -> float:
    """Draws a deal, and replays the round to see how well it explains the others' moves."""
    sample(rules, view, plan, key, deal)
    replay, seen, fit = spare_like(view), spare_like(view), 1.0
    rewind(rules, deal, replay)
    while replay.turns < view.turns:
        move = move_made(rules, view, replay)
        if replay.player != view.viewer and count(replay.legal) > 1:
            fill_view(rules, replay, replay.player, seen)
            fit *= 1.0 if heuristic.choose(rules, seen, 0) == move else OTHER_CARD
        play(rules, replay, move)
    return fit


@kernel
def _tricks_off(rules: Struct, ending: Struct, seat: int, move: int) -> int:
    return 0


_ROLLOUTS = make_rollouts(plan_samples, _imagine, fill_view, heuristic.choose, play, _tricks_off)
SEARCH = Search(moves_to_try, _ROLLOUTS, SAMPLES)
