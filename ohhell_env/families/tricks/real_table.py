"""What `make_view` asks of a trick game."""

from collections.abc import Mapping

from ohhell_env.core.family import RealTable
from ohhell_env.families.tricks.options import TrickRules, trump_cycle
from ohhell_env.plumbing.checks import whole_number
from ohhell_env.plumbing.refusals import BadValueError


class RealTrickTable(RealTable):
    def round_of(self, rules: TrickRules, hand: int, named: int | None) -> int:
        """A whole match starts at the first round that fits, as long as that says nothing of trump."""
        size = whole_number("the number of cards in hand", hand or int(rules.forehead), 1, rules.max_hand)
        if named is not None:
            return named
        fitting, cycle = [number for number, each in enumerate(rules.hand_sizes) if each == size], trump_cycle(rules)
        if not fitting:
            raise BadValueError(f"no round has {size} cards each: hand is as it was dealt, with the cards played since")
        if len(fitting if rules.episode == "round" else {cycle[number % len(cycle)] for number in fitting}) > 1:
            example = f'standing={{"round": {fitting[-1]}}}'
            raise BadValueError(f"more than one round has {size} cards each, so name the round, as in {example}")
        return fitting[0]

    def check_known(self, rules: TrickRules, seat: int, known: Mapping[int, list[int]], due: int) -> None:
        if (own := len(known[seat]) or 1) != due:
            raise BadValueError(f"this round has {due} cards each, but hand has {own}")
        if not rules.forehead or due > 1:
            super().check_known(rules, seat, known, due)
        elif [len(cards) for holder, cards in known.items() if holder != seat] != [1] * (rules.num_players - 1):
            raise BadValueError("the cards are on foreheads, so known_hands needs one for each other seat")
