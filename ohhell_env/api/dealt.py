"""What a round deals, and many deals at once from an array of hands."""

import functools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ohhell_env.api.game import Game, match_of
from ohhell_env.core.family import family_of
from ohhell_env.core.rules import Rules, deck_of
from ohhell_env.engine.game_array import GameArray
from ohhell_env.plumbing.checks import whole_number
from ohhell_env.plumbing.limits import MAX_GAMES
from ohhell_env.plumbing.refusals import BadValueError


class DealShape(NamedTuple):
    """What all the deals of one round have in common."""

    round: int | None  # its place in the schedule; None in a row game, whose rounds are all alike
    hand_sizes: tuple[int, ...]  # from the seat after the dealer to the dealer
    turns_a_card: bool  # from the cards left over or, if there are none, from the dealer's hand
    stock_size: int
    num_cards: int

    @property
    def left_over(self) -> int:
        return self.num_cards - sum(self.hand_sizes)

    @property
    def num_deals(self) -> int:
        """For one dealer. They are equally likely."""
        hands = math.perm(self.num_cards, sum(self.hand_sizes)) // math.prod(map(math.factorial, self.hand_sizes))
        turned = (self.left_over or self.hand_sizes[-1]) if self.turns_a_card else 1
        return hands * turned * math.factorial(self.stock_size)


@functools.lru_cache(maxsize=64)
def deal_shapes(rules: Rules) -> tuple[DealShape, ...]:
    """One for each round that `episode="round"` may draw. They are read from deals that the engine makes."""
    match, shapes = rules.replace(episode="match"), []
    has_schedule = "round" in Game(rules, seed=0, episode="round").deals[0]
    for number in range(rules.num_rounds) if has_schedule else [None]:
        (deal,) = Game(match, seed=0, standing={"round": number or 0}).deals
        sizes = tuple(np.roll([len(hand) for hand in deal["hands"]], -1 - deal["dealer"]).tolist())
        shapes.append(DealShape(number, sizes, "turned" in deal, len(deal.get("stock", ())), deck_of(rules).size))
    return tuple(shapes)


def games_with_hands(
    rules: Rules, hands: ArrayLike, dealer: int, turned: str | None, number: int, *, history: bool
) -> GameArray:
    """The engine deals the first. In a trick game nothing else at the start depends on the hands, so it is copied."""
    if not family_of(rules).opens_alike:
        raise BadValueError(f"from_hands deals trick games only; for {rules.preset} use from_games")
    held, shape = np.asarray(hands), (rules.num_players, deck_of(rules).size)
    if held.dtype != np.bool_ or held.shape[1:] != shape:
        raise BadValueError(f"hands must be booleans of shape (games, {shape[0]}, {shape[1]}), as Batch.hands() gives")
    whole_number("the number of games", len(held), 1, MAX_GAMES)
    names = [[rules.moves[card] for card in np.flatnonzero(hand)] for hand in held[0]]
    deal = {"dealer": dealer, "hands": names, "turned": turned, "round": number}
    first = Game(rules, seed=0, deals=[deal], standing={"round": number} if rules.episode == "match" else None)

    sets = held @ (1 << np.arange(shape[1]))
    dealt, shown = np.bitwise_or.reduce(sets, axis=1), 0 if turned is None else 1 << first.action_id(turned)
    for problem, is_wrong in {
        f"has a hand without {len(names[0])} cards": (np.bitwise_count(sets) != len(names[0])).any(axis=1),
        "deals a card twice": np.bitwise_count(dealt) != len(names[0]) * shape[0],
        f"puts the turned card, {turned}, in a hand where it cannot be": ((sets ^ sets[0]) & shown).any(axis=1),
    }.items():
        if is_wrong.any():
            raise BadValueError(f"hands[{is_wrong.argmax()}] {problem}")
    games = GameArray.of_matches([match_of(first)], history).take(np.zeros(len(held), np.int64))
    games.states["hands"][:, : shape[0]] = sets
    return games
