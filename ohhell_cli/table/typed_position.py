"""What a person types about a real table, as the view of their seat."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from ohhell_cli.table.save_format import YOUR_SEAT
from ohhell_cli.table.typed_moves import TypingError, alike_cards, typed_cards, typed_moves
from ohhell_cli.table.wording import page_of
from ohhell_env import Rules, View, make_view
from ohhell_env.core.rules import sides_of
from ohhell_env.core.view import states_of, view_of
from ohhell_env.plumbing.checks import integer, shown, whole_number
from ohhell_env.plumbing.refusals import BadTypeError, BadValueError

_MOST_TIE_BREAKS = 20  # that may be typed, which is more than any real table plays
BOXES = {
    "hand": "your hand",
    "turned": "the turned card",
    "foreheads": "the cards on foreheads",
    "drawn": "the cards that you drew",
    "moves": "the moves",
}


def typed_view(rules: Rules, fields: Mapping[str, Any]) -> View:
    hand, turned, foreheads, drawn = (
        _typed(typed_cards, rules, fields, name) for name in ("hand", "turned", "foreheads", "drawn")
    )
    if not hand and not foreheads:
        raise BadValueError("enter your hand as it was dealt, with the cards that you have played since")
    if len(turned) > 1 or len(foreheads) not in (0, rules.num_players - 1):
        raise BadValueError(
            "only one card is turned" if turned[1:] else "enter one forehead card for each other player"
        )
    rules = rules_for_hand(rules, fields, len(hand))
    moves, standing = _typed(typed_moves, rules, fields, "moves"), typed_standing(rules, fields)
    # No match can be started at a tie-break, so it is played as one more round of the schedule.
    tie_breaks = standing.get("round", 0) + 1 - rules.num_rounds
    played = rules.replace(hand_sizes=rules.to_dict()["hand_sizes"] + [1] * tie_breaks) if tie_breaks > 0 else rules

    def view_after(made: list[str]) -> View:
        return make_view(
            played,
            seat=YOUR_SEAT,
            dealer=fields.get("dealer", rules.num_players - 1),
            hand=hand,
            turned=turned[0] if turned else None,
            moves=made,
            standing=standing,
            known_hands={seat: [card] for seat, card in enumerate(foreheads, 1)},
            drawn=drawn,
            starter=fields.get("starter"),
        )

    # Each wizard and jester gets a number: that of one which its player is known to hold, or else a new one.
    alike = alike_cards(rules)
    for cards in (hand, turned, foreheads, moves):
        for place, card in enumerate(cards):
            if card in alike:
                before = view_after(moves[:place]) if cards is moves else None
                held = before.known_hands[before.current_player or 0] if before else []
                named = {*hand, *turned, *foreheads, *moves}
                fitting = [each for each in alike[card] if each in held] or sorted(set(alike[card]) - named)
                if not fitting:
                    raise BadValueError(f"there are too many {card}s: the deck has only {len(alike[card])}")
                cards[place] = fitting[0]
    view = view_after(moves)
    return view if played is rules else view_of(rules, states_of(view), earlier=b"")


def rules_for_hand(rules: Rules, fields: Mapping[str, Any], hand: int = 0) -> Rules:
    """A table may deal more cards than is usual. After its first round, `largest_hand` says how many it has dealt."""
    is_under_way = (_round_number(fields) or 1) > 1
    largest = integer("largest_hand", fields.get("largest_hand") or 0) if is_under_way else 0
    roomy: Rules = page_of(rules).with_room_for(rules, max(hand, largest))
    return roomy


def last_round(rules: Rules) -> int:
    """The highest number that a round can have, counting tie-breaks."""
    return rules.num_rounds + _MOST_TIE_BREAKS * (rules.to_dict().get("tie_break") == "extra_rounds")


def _typed(read: Callable[[Rules, str], list[str]], rules: Rules, fields: Mapping[str, Any], name: str) -> list[str]:
    try:
        return read(rules, text_in(fields, name))
    except TypingError as error:
        raise TypingError(f"in {BOXES[name]}, {error}") from None


def text_in(fields: Mapping[str, Any], name: str) -> str:
    text = fields.get(name, "")
    if not isinstance(text, str):
        raise BadTypeError(f"{name} must be text, not {shown(text)}")
    return text


def typed_standing(rules: Rules, fields: Mapping[str, Any]) -> dict[str, Any]:
    standing: dict[str, Any] = {}
    if (number := _round_number(fields)) is not None:
        standing["round"] = whole_number("the round", number, 1, last_round(rules)) - 1
    elif page_of(rules).advice_fields(rules).get("round"):
        raise BadValueError("trump changes from round to round, so enter the number of this round, such as 1")
    sides = sorted(sides_of(rules))  # in the order of play, from your own
    whose = "one for each team, yours first" if rules.teams else "yours first"
    example = " ".join(str(10 * side) for side in range(len(sides)))
    if scores := _numbers(fields, "scores", len(sides), f"{len(sides)} whole numbers, {whose}, such as {example}"):
        if (number or 0) > rules.num_rounds and scores.count(max(scores)) == 1:
            raise BadValueError(f"round {number} would be a tie-break, but these scores are not level at the top")
        by_seat = {seat: score for seats, score in zip(sides, scores, strict=True) for seat in seats}
        standing["scores"] = [by_seat[seat] for seat in range(rules.num_players)]
    return standing


def scores_as_typed(view: View) -> str:
    return " ".join(str(view.scores[seats[0]]) for seats in sorted(sides_of(view.rules)))


def _round_number(fields: Mapping[str, Any]) -> int | None:
    return next(iter(_numbers(fields, "round", 1, "a whole number, such as 1")), None)


def _numbers(fields: Mapping[str, Any], name: str, count: int, wanted: str) -> list[int]:
    words = re.findall(r"[^\s,;]+", text_in(fields, name).replace("\N{MINUS SIGN}", "-"))
    if len(words) not in (0, count) or not all(re.fullmatch(r"[-+]?\d{1,8}", word) for word in words):
        raise BadValueError(f"the {name} must be {wanted}")
    return [int(word) for word in words]
