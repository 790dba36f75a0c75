"""What the network is told about each card of its hand in Wizard: the features of any trick game, and some more."""

from ohhell_baselines.neural import trick_features as tricks
from ohhell_baselines.neural.feature_io import put, read_bits
from ohhell_env.core.layout import squash
from ohhell_env.families.tricks.relative import AT as TRICKS_AT
from ohhell_env.families.wizard.relative import ALIKE, AT, FIRST_JESTER, FIRST_WIZARD
from ohhell_env.kernels.bits import below, contains
from ohhell_env.kernels.compile import Array, kernel
from ohhell_env.kernels.intrinsics import count, lowest

NUM_FEATURES = tricks.NUM_FEATURES + 16


@kernel
def read_hand(observation: Array) -> int:
    return tricks.read_hand(observation) | read_bits(observation, AT.suitless, 2 * ALIKE) << FIRST_JESTER


@kernel
def describe(observations: Array, masks: Array, rows: Array, out: Array) -> None:
    entry = 0
    while entry < len(rows):
        observation, mask = observations[rows[entry]], masks[rows[entry]]
        situation = tricks.read_situation(TRICKS_AT, observation, read_hand(observation))
        tricks.put_suits(TRICKS_AT, observation, mask, situation, out, entry)
        cards = situation.hand
        while cards:
            card, cards = lowest(cards), cards & (cards - 1)
            if card >= FIRST_JESTER:
                _put_suitless(observation, situation, card, mask[card], out[entry])
            _put_wizardry(observation, situation, card, out[entry])
            entry += 1


@kernel
def _put_suitless(observation: Array, situation: tricks.Situation, card: int, is_legal: bool, out: Array) -> None:
    """What is said of a card's suit, and of its place there, is left at zero."""
    takes_the_trick = card >= FIRST_WIZARD and not observation[AT.wizard_played]
    for feature in range(put(out, 0, (is_legal, takes_the_trick)), tricks.ROUND_FEATURES_AT):
        out[feature] = 0
    tricks.put_round(TRICKS_AT, observation, situation, out, tricks.ROUND_FEATURES_AT)


@kernel
def _put_wizardry(observation: Array, situation: tricks.Situation, card: int, out: Array) -> None:
    jesters, wizards = count(situation.hand >> FIRST_JESTER & below(ALIKE)), count(situation.hand >> FIRST_WIZARD)
    unseen_jesters = count(read_bits(observation, AT.unseen_suitless, ALIKE))
    unseen_wizards = count(read_bits(observation, AT.unseen_suitless + ALIKE, ALIKE))
    needs = round(3 * observation[AT.needs] / (1 - abs(observation[AT.needs])))  # undoes the squashing
    switches = (
        FIRST_JESTER <= card < FIRST_WIZARD,
        card >= FIRST_WIZARD,
        card > FIRST_JESTER and card != FIRST_WIZARD and contains(situation.hand, card - 1),  # a second of its kind
        observation[AT.only_jesters] != 0,
        observation[AT.wizard_played] != 0,
        observation[AT.naming] != 0,
        needs == wizards,
        needs < wizards,
    )
    numbers = (
        jesters / 2,
        wizards / 2,
        unseen_jesters / ALIKE,
        unseen_wizards / ALIKE,
        situation.absent**unseen_wizards,
        situation.absent**unseen_jesters,
        squash(needs - wizards, 2),
        (needs - wizards) / (count(situation.hand) - jesters - wizards + abs(needs - wizards) + 1),
    )
    put(out, put(out, tricks.NUM_FEATURES, switches), numbers)
