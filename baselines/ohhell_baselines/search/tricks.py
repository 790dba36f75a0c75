"""Search in the trick games, which favours the deals that explain the bids."""

from collections.abc import Callable

from ohhell_baselines.registry import Policy, Rollouts, Search
from ohhell_baselines.scripted.tricks import heuristic
from ohhell_baselines.scripted.tricks.bidding import choose_bid
from ohhell_baselines.scripted.tricks.coefficients import coefficients_for
from ohhell_baselines.scripted.tricks.counting import distinct_moves
from ohhell_baselines.search.rollouts import make_rollouts
from ohhell_env.core.teams import side_total
from ohhell_env.families.tricks.play import play
from ohhell_env.families.tricks.replay import rewind
from ohhell_env.families.tricks.sampling import TrickPlan, plan_samples, sample
from ohhell_env.families.tricks.view import fill_view, known_bids
from ohhell_env.kernels.bits import contains
from ohhell_env.kernels.compile import Array, Struct, kernel
from ohhell_env.kernels.intrinsics import copy_struct, count, spare_like
from ohhell_env.kernels.random import derive, draw_fraction

SAMPLES = 256
DEALS_PER_SAMPLE = 8  # judging a deal costs far less than playing it out
ONE_TRICK_OFF = 0.15  # how likely a bid is, beside the heuristic's own, for each trick between them


def make_trick_rollouts(
    sample: Callable[[Struct, Struct, TrickPlan, int, Struct], None],
    open_like: Callable[[Struct, Struct, Struct], None],
    likely_bid: Callable[[Struct, Struct], int],
    policy: Policy,
    play: Callable[[Struct, Struct, int], None],
) -> Rollouts:
    """`open_like` fills in the state in which a deal stood before its first bid."""

    @kernel
    def replay_bidding(rules: Struct, view: Struct, deal: Struct) -> float:
        """How well the deal explains the bids that are known. Those still hidden are set to suit their hands."""
        replay, seen = spare_like(view), spare_like(view)
        open_like(rules, deal, replay)
        fit = 1.0
        for _ in range(count(view.bidders)):
            seat = replay.player
            if seat != view.viewer:
                fill_view(rules, replay, seat, seen)
                bid = likely_bid(rules, seen)
                if not contains(known_bids(rules, view, view.viewer), seat):
                    deal.bids[seat] = bid
                fit *= ONE_TRICK_OFF ** abs(deal.bids[seat] - bid)
            play(rules, replay, rules.num_cards + deal.bids[seat])
        return fit

    @kernel
    def imagine(rules: Struct, view: Struct, plan: TrickPlan, key: int, deal: Struct) -> float:
        """Draws several deals and keeps one, by its fit. It stands for them all, so its weight is their sum."""
        drawn, total = spare_like(view), 0.0
        for attempt in range(DEALS_PER_SAMPLE):
            sample(rules, view, plan, derive(key, 2 * attempt), drawn)
            fit = replay_bidding(rules, view, drawn)
            total += fit
            if draw_fraction(key, 2 * attempt + 1) * total < fit:
                copy_struct(drawn, deal)
        return total

    return make_rollouts(plan_samples, imagine, fill_view, policy, play, _tricks_off)


@kernel
def _tricks_off(rules: Struct, ending: Struct, seat: int, move: int) -> int:
    off = abs(side_total(rules, ending.tricks, seat) - side_total(rules, ending.bids, seat))
    return int(off) if move == rules.num_cards + ending.bids[seat] else 0


@kernel
def _moves_to_try(rules_array: Array, views: Array) -> int:
    return distinct_moves(rules_array[0], views[0])


@kernel
def _likely_bid(rules: Struct, view: Struct) -> int:
    return choose_bid(rules, view, coefficients_for(rules))


SEARCH = Search(_moves_to_try, make_trick_rollouts(sample, rewind, _likely_bid, heuristic.choose, play), SAMPLES)
