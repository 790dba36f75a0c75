"""Wizard's `absolute` encoding: that of the other trick games, over sixty cards, and one field more."""

from ohhell_env.core.family import Encoding
from ohhell_env.core.layout import Field, Layout, SuitOrder
from ohhell_env.families.tricks import absolute as tricks
from ohhell_env.families.wizard.options import WizardRules
from ohhell_env.kernels.compile import Array, Struct, unaliased_kernel


def layout(rules: WizardRules) -> Layout:
    naming = Field("naming", (1,), "1 while the dealer is to name trump")
    return Layout((*tricks.layout(rules).fields, naming), len(rules.moves))


@unaliased_kernel
def observe(rules: Struct, state: Struct, seat: int, order: SuitOrder, out: Array, mask: Array) -> int:
    at = tricks.write_observation(rules, state, seat, out)
    out[at] = state.naming
    choices = rules.num_suits if state.naming else state.hand_size + 1
    tricks.write_mask(rules, state, seat, choices if state.bidding else rules.num_cards, mask)
    return at + 1


ENCODING = Encoding("absolute", 1, layout, observe)
