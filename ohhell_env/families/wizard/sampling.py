"""Whole states that a seat cannot tell from the one it is in."""

from ohhell_env.families.tricks.sampling import TrickPlan, draw_secrets
from ohhell_env.families.wizard.play import legal_moves
from ohhell_env.kernels.compile import Struct, kernel


@kernel
def sample(rules: Struct, view: Struct, plan: TrickPlan, key: int, state: Struct) -> None:
    draw_secrets(rules, view, plan, key, state)
    if not state.round_is_over:
        state.legal = legal_moves(rules, state)
