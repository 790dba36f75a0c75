"""The way back through a round, which may have begun with the naming of trump."""

from ohhell_env.core.state import NONE
from ohhell_env.families.tricks import replay as tricks
from ohhell_env.families.wizard.play import begin_round
from ohhell_env.kernels.compile import Struct, kernel


@kernel
def rewind(rules: Struct, later: Struct, state: Struct) -> None:
    tricks.deal_again(rules, later, state)
    begin_round(rules, state, later.turned)


@kernel
def move_made(rules: Struct, later: Struct, state: Struct) -> int:
    if not state.naming:
        return tricks.move_made(rules, later, state)
    return NONE if later.naming else int(rules.first_naming + later.trump)
