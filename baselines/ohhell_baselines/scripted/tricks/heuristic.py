"""The heuristic player of the trick games."""

from ohhell_baselines.scripted.tricks.bidding import choose_bid
from ohhell_baselines.scripted.tricks.card_play import choose_card
from ohhell_baselines.scripted.tricks.coefficients import coefficients_for
from ohhell_env.kernels.compile import Struct, kernel


@kernel
def choose(rules: Struct, view: Struct, key: int) -> int:
    coefs = coefficients_for(rules)
    if view.bidding:
        return int(rules.num_cards + choose_bid(rules, view, coefs))
    return choose_card(rules, view, coefs)
