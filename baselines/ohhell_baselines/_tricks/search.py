"""Search in the trick games, which favours the deals that explain the bids."""

from ohhell_baselines._rollouts import make_rollouts
from ohhell_baselines._tricks import heuristic
from ohhell_baselines._tricks.bidding import choose_bid
from ohhell_baselines._tricks.counting import distinct_moves
from ohhell_baselines._tricks.weights import weights_for
from ohhell_env._kernels.bits import contains
from ohhell_env._kernels.chance import derive, draw_fraction
from ohhell_env._kernels.compile import Array, Record, kernel
from ohhell_env._kernels.intrinsics import clear_record, copy_record, count
from ohhell_env._sampling import Plan
from ohhell_env._state import ROUND_START
from ohhell_env.tricks.play import begin_round, play
from ohhell_env.tricks.sampling import plan_samples, sample
from ohhell_env.tricks.view import fill_view, known_bids

SAMPLES = 256
DEALS_PER_SAMPLE = 8  # judging a deal costs far less than playing it out
ONE_TRICK_OFF = 0.15  # how likely a bid is, beside the heuristic's own, for each trick between them


@kernel
def moves_to_try(settings: Array, views: Array) -> int:
    return distinct_moves(settings[0], views[0])


@kernel
def _imagine(rules: Record, view: Record, plan: Plan, key: int, deal: Record, spare: Array) -> float:
    """Draws several deals and keeps one, by its fit. It stands for them all, so its weight is their sum."""
    total = 0.0
    for attempt in range(DEALS_PER_SAMPLE):
        sample(rules, view, plan, derive(key, 2 * attempt), spare[0])
        fit = _replay_bidding(rules, view, spare[0], spare[1], spare[2])
        total += fit
        if draw_fraction(key, 2 * attempt + 1) * total < fit:
            copy_record(spare[0], deal)
    return total


@kernel
def _replay_bidding(rules: Record, view: Record, deal: Record, replay: Record, seen: Record) -> float:
    """How well the deal explains the bids that are known. Those still hidden are set to suit their hands."""
    copy_record(deal, replay)
    clear_record(replay, ROUND_START)
    replay.stage, replay.hand_size = deal.stage, deal.hand_size
    for seat in range(rules.num_players):
        replay.hands[seat] = deal.hands[seat] | deal.played_by[seat]
    begin_round(rules, replay, deal.turned)
    fit = 1.0
    for _ in range(count(view.bidders)):
        seat = replay.player
        if seat != view.viewer:
            fill_view(rules, replay, seat, seen)
            likely_bid = choose_bid(rules, seen, weights_for(rules))
            if not contains(known_bids(rules, view, view.viewer), seat):
                deal.bids[seat] = likely_bid
            fit *= ONE_TRICK_OFF ** abs(deal.bids[seat] - likely_bid)
        play(rules, replay, rules.num_cards + deal.bids[seat])
    return fit


roll_out = make_rollouts(plan_samples, _imagine, fill_view, heuristic.choose, play)
