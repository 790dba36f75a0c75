"""The heuristic player of the trick games."""

from ohhell_baselines._tricks.bidding import choose_bid
from ohhell_baselines._tricks.card_play import choose_card
from ohhell_baselines._tricks.weights import weights_for
from ohhell_env._kernels.compile import Record, kernel


@kernel
def choose(rules: Record, view: Record, key: int) -> int:
    weights = weights_for(rules)
    if view.bidding:
        return int(rules.num_cards + choose_bid(rules, view, weights))
    return choose_card(rules, view, weights)
