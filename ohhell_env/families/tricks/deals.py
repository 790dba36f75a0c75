"""Deals by name: fixing one, and reading one back."""

from collections.abc import Mapping
from typing import Any

from ohhell_env.core.deals import DealReader
from ohhell_env.core.rules import deck_of, struct_of
from ohhell_env.core.state import NONE, ROUND_START
from ohhell_env.families.tricks.bounds import most_rounds
from ohhell_env.families.tricks.options import TrickRules
from ohhell_env.families.tricks.play import begin_round, is_full_deal, turns_a_card
from ohhell_env.kernels.compile import Array, Struct, kernel
from ohhell_env.kernels.intrinsics import clear_struct
from ohhell_env.plumbing.checks import whole_number
from ohhell_env.plumbing.limits import MAX_PLAYERS
from ohhell_env.plumbing.refusals import BadValueError


def fix_deal(rules: TrickRules, states: Array, deal: Mapping[str, Any]) -> None:
    turned = lay_out(rules, states, deal)
    _begin_round(struct_of(rules), states, turned)


def lay_out(rules: TrickRules, states: Array, deal: Mapping[str, Any]) -> int:
    """Checks a deal and fills the hands. Returns the card that is turned, or NONE."""
    reader = DealReader(rules, deal, ("turned", "round"))
    dealer, hands = reader.dealer(states[0]), reader.hands()
    sizes = [hand.bit_count() for hand in hands]
    stage = _stage(rules, int(states[0]["round"]), sizes[0], deal.get("round"))
    size = rules.hand_sizes[stage] if stage < rules.num_rounds else 1
    if set(sizes) != {size}:
        raise BadValueError(f"this round has {size} cards each, but the hands hold {sizes}")

    turns, is_full = _how_trump_is_set(struct_of(rules), stage, size)
    name = deal.get("turned")
    if turns and name is None:
        raise BadValueError("'turned' is missing: " + ("the dealer shows a card" if is_full else "a card sets trump"))
    if not turns and name is not None:
        raise BadValueError("no card is turned in this round, so leave 'turned' out")
    turned = NONE
    if turns:
        turned = deck_of(rules).card_id(name) if is_full else reader.cards("turned", [name])[0]
        if is_full and not hands[dealer] >> turned & 1:
            raise BadValueError(f"the whole deck is dealt, so 'turned' must be one of the dealer's cards, not {name}")
    states["dealer"] = dealer
    _redeal(states, stage, size, tuple(hands + [0] * (MAX_PLAYERS - len(hands))))
    return turned


def _stage(rules: TrickRules, rounds_played: int, size: int, named: object) -> int:
    """The deal's place in the schedule. A single round takes the first that fits, unless one is named."""
    if rules.episode == "match":
        last = most_rounds(rules) - 1
        if rounds_played > last:
            raise BadValueError(f"a match has {last + 1} rounds at most")
        if named is not None:
            whole_number("round", named, rounds_played, rounds_played)
        return rounds_played
    if named is not None:
        return whole_number("round", named, 0, rules.num_rounds - 1)
    if size not in rules.hand_sizes:
        raise BadValueError(f"no round has {size} cards each; the hand sizes are {sorted(set(rules.hand_sizes))}")
    return rules.hand_sizes.index(size)


@kernel
def _how_trump_is_set(rules_array: Array, stage: int, size: int) -> tuple[bool, bool]:
    return turns_a_card(rules_array[0], stage, size), is_full_deal(rules_array[0], size)


@kernel
def _redeal(states: Array, stage: int, size: int, hands: tuple[int, ...]) -> None:
    state = states[0]
    clear_struct(state, ROUND_START)
    state.stage, state.hand_size = stage, size
    for seat, hand in enumerate(hands):
        state.hands[seat] = hand


@kernel
def _begin_round(rules_array: Array, states: Array, turned: int) -> None:
    begin_round(rules_array[0], states[0], turned)


def deal_of(rules: TrickRules, state: Struct) -> dict[str, Any]:
    hands = (state.hands | state.played_by)[: rules.num_players]
    deal = {"dealer": int(state.dealer), "hands": [deck_of(rules).names_of(hand) for hand in hands]}
    if state.turned != NONE:
        deal["turned"] = rules.moves[state.turned]
    if rules.episode == "round":
        deal["round"] = int(state.stage)
    return deal
