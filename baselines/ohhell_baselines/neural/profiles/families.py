"""The profiles' kernel for each family that has them."""

from ohhell_baselines.neural.profiles.features import make_profiles
from ohhell_baselines.neural.profiles.traits import make_add_round
from ohhell_baselines.scripted.tricks import greedy, heuristic
from ohhell_baselines.scripted.wizard import greedy as wizard_greedy
from ohhell_baselines.scripted.wizard import heuristic as wizard_heuristic
from ohhell_env.families.tricks.family import FAMILY as TRICKS
from ohhell_env.families.wizard.family import FAMILY as WIZARD
from ohhell_env.kernels.bits import contains
from ohhell_env.kernels.compile import Struct, kernel


@kernel
def _strength_in_wizard(rules: Struct, view: Struct, card: int) -> int:
    if contains(rules.jesters, card):
        return -1
    return int(2 * rules.num_ranks) if contains(rules.wizards, card) else greedy.card_strength(rules, view, card)


TRICK_PROFILES = make_profiles(make_add_round(TRICKS, heuristic.choose, greedy.choose, greedy.card_strength))
WIZARD_PROFILES = make_profiles(
    make_add_round(WIZARD, wizard_heuristic.choose, wizard_greedy.choose, _strength_in_wizard)
)
