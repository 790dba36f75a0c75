"""How large a game is, estimated before any work is done on it."""

import numpy as np

from ohhell_env import Batch, Rules, TrickRules
from ohhell_env.games.dealt import deal_shapes

MAX_ENDINGS = 200_000_000  # each takes 8 bytes
_PROBES = 256


def estimated_endings(rules: Rules) -> float:
    """The ways in which a round can be dealt and played."""
    shapes = deal_shapes(rules)
    lines = {size: _lines_of_play(rules, size) for size in {shape.hand_sizes[0] for shape in shapes}}
    return rules.num_players * sum(shape.num_deals * lines[shape.hand_sizes[0]] for shape in shapes)


def _lines_of_play(rules: Rules, hand_size: int) -> float:
    """Of an average deal, by Knuth's estimate: the product of the numbers of choices along a random line."""
    one_round = rules.replace(hand_sizes=[hand_size]) if isinstance(rules, TrickRules) else rules
    batch = Batch(one_round, _PROBES, seed=0, autoreset=False, episode="round")
    step, lines, generator = batch.reset(), np.ones(_PROBES), np.random.default_rng(0)
    while not step.done.all():
        lines *= np.maximum(step.action_mask.sum(axis=1), 1)
        step = batch.step((generator.random(step.action_mask.shape) * step.action_mask).argmax(axis=1))
    return float(lines.mean())


def check_is_small(rules: Rules) -> None:
    endings = estimated_endings(rules)
    if endings <= MAX_ENDINGS:
        return
    remedy = "No option shrinks a row game enough, so take a trick game with a small deck"
    if isinstance(rules, TrickRules):
        remedy = (
            f"Shrink it with hand_sizes (now up to {rules.max_hand}), ranks_per_suit ({rules.ranks_per_suit}), "
            f"num_suits ({rules.num_suits}) or num_players ({rules.num_players})"
        )
    raise ValueError(
        f"this game is too large for an exact answer: a round of {rules.preset} has about {endings:.1e} endings, and "
        f"the limit is {MAX_ENDINGS:.0e}. {remedy}, such as oh_hell with num_players=2, num_suits=3, ranks_per_suit=4 "
        "and hand_sizes=[2]"
    )
