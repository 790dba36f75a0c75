"""What the browser table asks of a family of games. Every answer is a plain value."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple


class HouseRule(NamedTuple):
    label: str  # of a switch, what holds when it is on
    choices: tuple[tuple[object, str], ...] = ()  # (value, words); none for a switch


class Page(ABC):
    targets: tuple[int, ...]  # the values of `target_score` that the form offers

    @abstractmethod
    def felt(self, view: Any) -> dict[str, Any]:
        """What lies on the table. Its `layout` tells the page's script how to draw that."""

    @abstractmethod
    def offered_moves(self, view: Any) -> list[str]:
        """Those that the seat to move may press, legal or not."""

    @abstractmethod
    def team_numbers(self, rules: Any, result: Any) -> dict[str, list[int]]:
        """What the score sheet shows beside a round's points. Each seat has its team's total, or else its own."""

    def notes(self, view: Any, names: Sequence[str]) -> Iterable[str]:
        """What is special about the round."""
        return ()

    @abstractmethod
    def more_house_rules(self, rules: Any) -> dict[str, HouseRule]:
        """Those that need a few values picked for a form."""

    @abstractmethod
    def options_in_effect(self, rules: Any) -> dict[str, bool]:
        """For each option that depends on another, whether it makes a difference at this table."""

    def without_clashes(self, rules: Any, options: dict[str, Any]) -> dict[str, Any]:
        """The form's `options`, in the order chosen, with any that would clash giving way to the later choice."""
        return options

    @abstractmethod
    def short_match(self, rules: Any) -> dict[str, Any]:
        """The options of a shorter match."""

    @abstractmethod
    def length(self, rules: Any) -> str:
        """Of a whole match, in words."""

    def formula(self, rules: Any) -> str | None:
        """Empty under any other scoring, and None in a game that takes no formula."""
        return None

    @abstractmethod
    def advice_fields(self, rules: Any) -> dict[str, bool]:
        """Whether a person at a real table must enter: round, turned, foreheads, drawn, starter, hidden_bids."""

    def with_room_for(self, rules: Any, hand: int) -> Any:
        """The rules of a real table at which a seat was dealt this many cards."""
        return rules
