"""The presets and options of the trick games."""

from dataclasses import asdict
from typing import Any, ClassVar, Self

import numpy as np

from ohhell_env.core.cards import FRENCH_SUITS, SPANISH_SUITS, Deck, squeezed
from ohhell_env.core.rules import EPISODE, TEAMS, Option, Rules, sides_of
from ohhell_env.core.state import NONE
from ohhell_env.core.teams import is_listed
from ohhell_env.families.tricks.formula import RoundShapes, tabulate
from ohhell_env.families.tricks.scoring import SCORINGS, Scoring, checked_scoring, nearest_coefficients
from ohhell_env.families.tricks.state import MAX_HAND, RULES, TURNED
from ohhell_env.plumbing.checks import shown, whole_number
from ohhell_env.plumbing.limits import MAX_ROUNDS, check_rounds_to_target
from ohhell_env.plumbing.refusals import BadTypeError, BadValueError
from ohhell_env.plumbing.settings import setting

SCHEDULES = ("down_up", "up_down", "down", "up", "pocha", "full")
_FRENCH = Deck(FRENCH_SUITS, tuple("23456789TJQKA"))
_SPANISH = Deck(SPANISH_SUITS, ("2", "4", "5", "6", "7", "10", "11", "12", "3", "1"))
_SPANISH_WITH_LOW_THREE = Deck(SPANISH_SUITS, ("2", "3", "4", "5", "6", "7", "10", "11", "12", "1"))

_OH_HELL = {
    "deck": _FRENCH,
    "player_range": (2, 10),
    "usual_hand": 10,  # or as many as leave a card to turn
    "num_players": 4,
    "schedule": "down_up",
    "trump": "turned",
    "full_deal_trump": "none",
    "usual_hook": True,
    "hook_from": 1,
    "hook_leader_only": False,
    "high_three": True,
    "target_score": None,
    "bidding": "in_turn",
    "forehead": False,
    "must_head": False,
    "must_trump": False,
    "head_after_ruff": True,
    "scoring": "exact",
    "sweep_bonus": False,
    "tie_break": "shared",
}
_PODRIDA = _OH_HELL | {
    "player_range": (3, 10),
    "usual_hand": None,  # the whole deck
    "schedule": "pocha",
    "full_deal_trump": "dealer_card",
    "must_head": True,
    "must_trump": True,
    "scoring": "pocha",
    "tie_break": "extra_rounds",
}


class TrickRules(Rules):
    """The rules of a trick game: a `preset` with its `options`. Each option is an attribute, with its default filled
    in.
    """

    family = "tricks"
    _MAX_HAND: ClassVar[int] = MAX_HAND
    _PRESETS = {  # noqa: RUF012
        "oh_hell": _OH_HELL,
        "oh_hell_short": _OH_HELL | {"usual_hand": 7},
        "pocha": _PODRIDA | {"deck": _SPANISH, "player_range": (3, 8), "without_twos": (3, 6)},
        "podrida": _PODRIDA,
    }
    _OPTIONS = {  # noqa: RUF012
        "num_players": Option("2 to 10; pocha 3 to 8; podrida 3 to 10"),
        "teams": TEAMS,
        "schedule": Option(", ".join(SCHEDULES), changes_play=False, choices=SCHEDULES),
        "max_hand": Option(f"the largest hand: what the deck allows, {MAX_HAND} at most", changes_play=False),
        "hand_sizes": Option("a list, in place of schedule and max_hand", "list", changes_play=False),
        "episode": EPISODE,
        "target_score": Option("the match also ends once a score reaches this", changes_play=False),
        "num_suits": Option("1 to 4"),
        "ranks_per_suit": Option("1 to a whole suit; the strongest ranks are kept"),
        "high_three": Option(
            "whether the Spanish three ranks second, and not between the two and the four", "switch", changes_play=False
        ),
        "trump": Option("turned, or a list of suits, none and turned to cycle through", "list"),
        "full_deal_trump": Option("when no card is left to turn: none, dealer_card", choices=("none", "dealer_card")),
        "hook": Option("whether the dealer may not make the bids add up to the hand size", "switch"),
        "hook_from": Option("the hook binds only in rounds of this many cards or more"),
        "hook_leader_only": Option(
            "whether the hook binds only a dealer who leads alone, and never bars 0", "switch", reads_standing=True
        ),
        "bidding": Option(
            "in_turn; hidden: shown together; secret: shown after the round", choices=("in_turn", "hidden", "secret")
        ),
        "forehead": Option("whether one-card rounds are bid seeing every card but your own", "switch"),
        "must_head": Option("whether you must beat the best card of the suit led if you can", "switch"),
        "must_trump": Option("whether, unable to follow, you must play a winning trump if you can", "switch"),
        "head_after_ruff": Option("whether must_head still binds once the trick is trumped", "switch"),
        "scoring": Option(f"{', '.join(SCORINGS)}, the coefficients of a Scoring, or a formula"),
        "double_suit": Option("a suit: rounds with this trump count double"),
        "sweep_bonus": Option("whether bidding and taking all of five or more tricks counts double", "switch"),
        "tie_break": Option("shared, extra_rounds", changes_play=False, choices=("shared", "extra_rounds")),
    }

    schedule: str
    max_hand: int
    hand_sizes: tuple[int, ...]
    num_suits: int
    ranks_per_suit: int
    high_three: bool
    trump: str | tuple[str, ...]
    full_deal_trump: str
    hook: bool
    hook_from: int
    hook_leader_only: bool
    bidding: str
    forehead: bool
    must_head: bool
    must_trump: bool
    head_after_ruff: bool
    scoring: str | Scoring
    double_suit: str | None
    sweep_bonus: bool
    tie_break: str

    def _settle(self, options: dict[str, Any]) -> None:
        self._settle_deck(options)
        self._settle_rounds(options)
        with setting("trump"):
            self.trump = self._checked_trump(options["trump"])
        self._settle_hook(options)
        with setting("hook_from"):
            self.hook_from = whole_number("hook_from", options["hook_from"], 1, self._MAX_HAND)
        with setting("scoring"):
            self.scoring = checked_scoring(options["scoring"], round_shapes(self))
        with setting("double_suit"):
            doubled = options.get("double_suit")
            # A suit that a smaller deck leaves out is never trump, which is harmless.
            self.double_suit = None if _is_none(doubled) else options["deck"].suit_letter("double_suit", doubled)

    def _settle_hook(self, options: dict[str, Any]) -> None:
        if "hook" not in options:
            self.hook = self.hook_leader_only or (options["usual_hook"] and self.bidding == "in_turn")
        asking = "hook_leader_only" if self.hook_leader_only else "hook"
        with setting(asking):
            if self.hook_leader_only and not self.hook:
                raise BadValueError("hook_leader_only=True turns the hook on, so it clashes with hook=False")
            if self.hook and self.bidding != "in_turn":
                raise BadValueError(
                    f"{asking}=True clashes with bidding={self.bidding!r}: the dealer cannot see the other bids"
                )

    def _settle_deck(self, options: dict[str, Any]) -> None:
        whole = options["deck"]
        if whole.is_spanish and not self.high_three:
            whole = _SPANISH_WITH_LOW_THREE
        with setting("num_suits"):
            self.num_suits = whole_number("num_suits", options.get("num_suits", 4), 1, 4)
        with setting("ranks_per_suit"):
            usual = len(whole.ranks) - (self.num_players in options.get("without_twos", ()))
            ranks = options.get("ranks_per_suit", usual)
            self.ranks_per_suit = whole_number("ranks_per_suit", ranks, 1, len(whole.ranks))
            self._deck = Deck(whole.suits[: self.num_suits], whole.ranks[-self.ranks_per_suit :], whole.suitless)
            if self._deck.size < self.num_players:
                raise BadValueError(
                    f"num_suits={self.num_suits} and ranks_per_suit={self.ranks_per_suit} make "
                    f"{self._deck.size} cards, too few for num_players={self.num_players}"
                )

    def _settle_rounds(self, options: dict[str, Any]) -> None:
        if options.get("max_hand") is not None:
            with setting("max_hand"):
                largest = self._checked_hand("max_hand", options["max_hand"])
        elif options["usual_hand"]:
            largest = max(1, min(options["usual_hand"], (self._deck.size - 1) // self.num_players))
        else:
            largest = self._deck.size // self.num_players
        if options.get("hand_sizes") is None:
            self.hand_sizes = _hand_sizes(self.schedule, largest, self.num_players)
        else:
            with setting("hand_sizes"):
                sizes = _checked_list("hand_sizes", options["hand_sizes"])
                self.hand_sizes = tuple(self._checked_hand("hand_sizes", size) for size in sizes)
                if self.target_score:
                    check_rounds_to_target(len(sizes))
        self.max_hand = max(self.hand_sizes)
        self.num_rounds = len(self.hand_sizes)

    def _checked_hand(self, option: str, value: object) -> int:
        size = whole_number(option, value, 1, self._MAX_HAND)
        if size * self.num_players > self._deck.size:
            raise BadValueError(
                f"{option} asks for {size} cards each, which with num_players={self.num_players} takes "
                f"{size * self.num_players}, but the deck has {self._deck.size} "
                f"(num_suits={self.num_suits}, ranks_per_suit={self.ranks_per_suit}): "
                f"{self._deck.size // self.num_players} each at most"
            )
        return size

    def _checked_trump(self, value: object) -> str | tuple[str, ...]:
        cycle = [value] if isinstance(value, str) else _checked_list("trump", value)
        try:
            trumps = tuple(map(self._checked_trump_of_a_round, cycle))
        except ValueError as error:
            raise BadValueError(
                f"{error} trump is 'turned', or a list of 'turned', 'none' and the deck's suits "
                f"(num_suits={self.num_suits})."
            ) from None
        return "turned" if set(trumps) == {"turned"} else trumps

    def _checked_trump_of_a_round(self, value: object) -> str:
        if isinstance(value, str) and squeezed(value) == "turned":
            return "turned"
        return "none" if _is_none(value) else self._deck.suit_letter("trump", value)

    def replace(self, /, **options: Any) -> Self:
        # An explicit list would silently outrank the new schedule.
        if options.keys() & {"schedule", "max_hand"}:
            options.setdefault("hand_sizes", None)
        return super().replace(**options)

    @property
    def _other_moves(self) -> tuple[str, ...]:
        return tuple(f"bid {bid}" for bid in range(self.max_hand + 1))

    def _kernel_fields(self) -> tuple[np.dtype[Any], dict[str, Any]]:
        suit_ids: dict[str | None, int] = {suit: index for index, suit in enumerate(self._deck.suits)}
        cycle = [TURNED if trump == "turned" else suit_ids.get(trump, NONE) for trump in trump_cycle(self)]
        coefficients, are_exact = nearest_coefficients(self.scoring, round_shapes(self))
        switches = ("hook", "hook_leader_only", "forehead", "must_head", "must_trump", "head_after_ruff", "sweep_bonus")
        return RULES, {
            **{name: getattr(self, name) for name in switches},
            **asdict(coefficients),
            "has_formula": not are_exact,
            "formula_points": 0 if are_exact else tabulate(self.scoring, round_shapes(self)),
            "hook_from": self.hook_from,
            "max_hand": self.max_hand,
            "hand_sizes": list(self.hand_sizes),
            "trump_cycle": cycle,
            "cycle_length": len(cycle),
            "dealer_shows": self.full_deal_trump == "dealer_card",
            "hidden_bids": self.bidding != "in_turn",
            "secret_bids": self.bidding == "secret",
            "double_suit": suit_ids.get(self.double_suit, NONE),
            "extra_rounds": self.tie_break == "extra_rounds",
        }


def round_shapes(rules: TrickRules) -> RoundShapes:
    """A tie-break's hand size is among them."""
    sizes = rules.hand_sizes + (1,) * (rules.tie_break == "extra_rounds")
    return RoundShapes(frozenset(sizes), len(sides_of(rules)[0]))


def trump_cycle(rules: TrickRules) -> tuple[str, ...]:
    return (rules.trump,) if isinstance(rules.trump, str) else rules.trump


def _hand_sizes(schedule: str, largest: int, players: int) -> tuple[int, ...]:
    up = tuple(range(1, largest + 1))
    down = up[::-1]
    return {
        "down_up": down + up[1:],
        "up_down": up + down[1:],
        "down": down,
        "up": up,
        "pocha": up[:-1] + (largest,) * players + down[1:],
        "full": (largest,) * players,
    }[schedule]


def _is_none(suit: object) -> bool:
    return suit is None or (isinstance(suit, str) and squeezed(suit) == "none")


def _checked_list(option: str, value: object) -> list[Any]:
    if not is_listed(value):
        raise BadTypeError(f"{option} must be a list, not {shown(value)}")
    items: Any = value
    whole_number(f"the length of {option}", len(items), 1, MAX_ROUNDS)
    return list(items)
