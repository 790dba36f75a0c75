"""The range of tricks within which a hand can steer, with its wizards and jesters, and against the others' wizards."""

from ohhell_baselines.scripted.tricks import hand_strength as suits
from ohhell_baselines.scripted.tricks.points import Estimate, Reach, added, scaled
from ohhell_baselines.scripted.tricks.suits import Holding, Threats
from ohhell_env.kernels.compile import Struct, kernel
from ohhell_env.kernels.intrinsics import count


@kernel
def reach_of(
    rules: Struct, coefs: Struct, threats: Threats, hand: int, trumps: Holding, sides: Holding, on_lead: bool
) -> Reach:
    """`trumps` and `sides` are the hand's suits, judged."""
    reach = Reach(0, Estimate(0.0, 0.0), Estimate(0.0, 0.0))
    if trumps.length + sides.length:
        reach = suits.reach_of(coefs, trumps, sides, on_lead)
    wizards, jesters, tricks = count(hand & rules.wizards), count(hand & rules.jesters), threats.tricks
    # For one trick, how many wizards to expect among the others' cards.
    rivals = count(threats.out & rules.wizards) * (rules.num_players - 1) / count(threats.out)

    most = scaled(reach.most, 1 / (1 + coefs.wizards_take * rivals))
    fewest = scaled(reach.fewest, 1 / (1 + coefs.wizards_relieve * rivals + coefs.jesters_relieve * jesters))
    most = Estimate(most.mean + coefs.jesters_wait * jesters * most.mean / tricks, most.variance)

    # A wizard loses only under another: by chance when it is one of our last cards, or on purpose.
    own = Estimate(float(wizards), 0.0)
    most = added(most, scaled(own, 1 / (1 + coefs.wizard_is_late * rivals * (not on_lead) / tricks**2)), 1)
    fewest = added(fewest, scaled(own, 1 / (1 + coefs.wizard_is_thrown * rivals * (tricks - on_lead))), 1)
    return Reach(0 if rivals else reach.sure + wizards, fewest, most)
