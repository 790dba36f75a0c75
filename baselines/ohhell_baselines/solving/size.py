"""How large a game is, estimated before any work is done on it."""

import functools
import math
from typing import NamedTuple

import numpy as np

from ohhell_baselines.registry import players_of
from ohhell_env import Batch, Rules
from ohhell_env.api.dealt import DealShape, deal_shapes
from ohhell_env.core.rules import reads_standing
from ohhell_env.plumbing.checks import shown
from ohhell_env.plumbing.refusals import BadValueError

MAX_ENDINGS = 200_000_000
MAX_GIGABYTES = 4
_PROBES, _SAMPLES = 256, 64
_START_BYTES = 300e6  # Python, the kernels, and the batches of a walk


class Size(NamedTuple):
    endings: float  # the ways in which a round can be dealt and played
    states: float  # information states with a choice


@functools.lru_cache(maxsize=64)
def estimated_size(rules: Rules) -> Size:
    shapes = deal_shapes(rules)
    deals = rules.num_players * sum(shape.num_deals for shape in shapes)
    if deals > MAX_ENDINGS:
        return Size(deals, deals)  # at least, and that is enough to know
    sizes = {shape.hand_sizes: shape for shape in shapes}
    of_a_deal = {hands: np.array(_size_of_a_deal(rules, shape)) for hands, shape in sizes.items()}
    by_shape = [shape.num_deals * of_a_deal[shape.hand_sizes] for shape in shapes]
    return Size(*(rules.num_players * np.sum(by_shape, axis=0)).tolist())


def _size_of_a_deal(rules: Rules, shape: DealShape) -> Size:
    """By Knuth's estimate: a position on a random line stands for the product of the numbers of choices before it.

    An information state is shared among the deals that fit it. Samples can only undercount those, which errs high.
    """
    one_round = rules if shape.round is None else rules.replace(hand_sizes=shape.hand_sizes[:1])
    batch = Batch(one_round, _PROBES, seed=0, autoreset=False, episode="round")
    step, lines, generator = batch.reset(), np.ones(_PROBES), np.random.default_rng(0)
    states = 0.0
    while not step.done.all():
        choices = np.maximum(step.action_mask.sum(axis=1), 1)
        if (rows := np.flatnonzero(choices > 1)).size:
            hands = (
                Batch.from_views(batch.take(rows).views(), _SAMPLES, seed=0).hands().reshape(len(rows), _SAMPLES, -1)
            )
            states += (lines[rows] / [len({deal.tobytes() for deal in each}) for each in hands]).sum() / _PROBES
        lines *= choices
        step = batch.step((generator.random(step.action_mask.shape) * step.action_mask).argmax(axis=1))
    return Size(float(lines.mean()), states)


def estimated_bytes(rules: Rules, *, solves: bool) -> float:
    """The peak of the whole process. The bytes for an ending and for a state are measured, and rounded up."""
    (endings, states), shapes = estimated_size(rules), deal_shapes(rules)
    # Trees are built for one turned card at a time.
    at_once = max(1 / shape.num_cards if shape.turns_a_card else 1 for shape in shapes)
    if solves:
        return _START_BYTES + (8 + 6 * at_once) * endings + 130 * states
    return _START_BYTES + at_once * (22 * endings + 250 * states / rules.num_players)


def checked_amount(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value < math.inf:
        raise BadValueError(f"{name} must be a number, 0 or more, not {shown(value)}")
    return value


def check_is_small(rules: Rules, max_gigabytes: float = MAX_GIGABYTES, *, solves: bool = False) -> None:
    instead = "" if solves else ". `ohhell exploit --lower-bound` measures one seat's gain in any game"
    if rules.teams:
        raise BadValueError(
            "there are no exact answers for teams: each best response here is one seat's, and partners who change "
            "their play together can gain more, so a NashConv of 0 would not mean that a team cannot be exploited"
            + instead
        )
    if reads_standing(rules):
        raise BadValueError(
            "there are no exact answers under hook_leader_only: they are for one round from scores of 0, where nobody "
            "leads and so the hook never binds. Use hook=False for that round" + instead
        )
    most, endings = checked_amount("max_gigabytes", max_gigabytes), estimated_size(rules).endings
    if endings > MAX_ENDINGS:
        problem = f"has about {endings:.1e} endings or more, and the limit is {MAX_ENDINGS:.0e}"
    elif (needed := estimated_bytes(rules, solves=solves) / 1e9) > most:
        problem = f"needs about {needed:.1f} GB of memory, and max_gigabytes (--max-gigabytes) is {most:g}"
    else:
        return
    options = ", ".join(players_of(rules.family).size_options)
    remedy = f"Shrink it with {options}" if options else "No option shrinks it enough, so take a trick game"
    raise BadValueError(
        f"this game is too large for an exact answer: a round of {rules.preset} {problem}. {remedy}, such as oh_hell "
        f"with num_players=2, num_suits=3, ranks_per_suit=4 and hand_sizes=[2]{instead}"
    )
