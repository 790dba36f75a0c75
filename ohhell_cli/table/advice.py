"""Advice for a real table, from what a person types. The person is seat 0, which the page calls player 1."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from ohhell_cli.table.names import YOU, Player
from ohhell_cli.table.roster import Roster
from ohhell_cli.table.save_format import YOUR_SEAT
from ohhell_cli.table.scene import scene_from_view
from ohhell_cli.table.typed_moves import TypingError, alike_cards, typed_cards, typed_moves, without_last_entry
from ohhell_cli.table.wording import for_a_player, page_of
from ohhell_env import Rules, View, make_view
from ohhell_env.core.rules import deck_of, sides_of
from ohhell_env.plumbing.checks import shown, whole_number
from ohhell_env.plumbing.refusals import BadTypeError, BadValueError

# The arguments of `make_view`, as its errors name them and as the page does.
_FIELD_WORDS = {
    "'turned' is missing": "the turned card is missing",
    "leave 'turned' out": "leave the turned card empty",
    "known_hands needs one": "enter one",
    "leave known_hands out": "leave the cards on foreheads empty",
    "name that seat as starter": "choose who did",
    "but hand has": "but your hand has",
    "name it in hand": "enter it as your hand",
    "which drawn must name": "which you must enter among the cards drawn",
    "drawn has": "the list of cards drawn has",
    "the number of cards in hand": "the number of cards in your hand",
    "hand is as it was dealt": "enter your hand as it was dealt",
    "the standing has": "somebody has",
}
_FIELD_NAMES = {
    "hand": "your hand",
    "turned": "the turned card",
    "foreheads": "the cards on foreheads",
    "drawn": "the cards that you drew",
    "moves": "the moves",
}


def questions(rules: Rules) -> dict[str, Any]:
    """Which fields this game needs, and the cards and moves to tap."""
    deck, needs = deck_of(rules), page_of(rules).advice_fields(rules)
    hidden_bid = ["bid ?"] * needs.get("hidden_bids", False)
    return {
        "needless": [name for name in ("turned", "foreheads", "drawn", "starter") if not needs.get(name)],
        "suits": [[rank + suit for rank in deck.ranks] for suit in deck.suits],
        "suitless": [cards[0] for cards in alike_cards(rules).values()],
        "other_moves": [*rules.moves[deck.size :], *hidden_bid],
    }


def scene(rules: Rules, fields: Mapping[str, Any]) -> dict[str, Any]:
    """The page asks as the person types, so a position that does not work yet is an answer and no error."""
    try:
        view = _typed_view(rules, fields)
    except TypingError as error:
        return {"problem": str(error)}
    except ValueError as error:
        return {"problem": _in_the_pages_words(rules, str(error))}
    players = [Player(YOU if seat == YOUR_SEAT else f"Player {seat + 1}") for seat in range(rules.num_players)]
    return scene_from_view(view, players, YOUR_SEAT) | {"sheet": [], "winners": []}


def opinion(rules: Rules, fields: Mapping[str, Any], roster: Roster) -> dict[str, Any]:
    view = _typed_view(rules, fields)
    if view.current_player != YOUR_SEAT:
        raise BadValueError("you have no move to make")
    return roster.load(fields.get("agent"), view.rules).opinion(view)


def undone(rules: Rules, fields: Mapping[str, Any]) -> dict[str, Any]:
    """A field's `text`, without its last card or move."""
    return {"text": without_last_entry(rules, _text(fields, "text"))}


def next_deal(rules: Rules, fields: Mapping[str, Any]) -> dict[str, Any]:
    """The texts of the next round's number and scores. Scores that cannot be worked out are left empty."""
    try:
        view = _typed_view(rules, fields)
    except ValueError:
        view = None
    number, had_scores = _text(fields, "round").strip(), bool(_text(fields, "scores").strip())
    following = int(number) + 1 if re.fullmatch(r"\d{1,8}", number) else None
    if (view and view.phase == "over") or (following and following > rules.num_rounds):
        return {"round": "1" if following else "", "scores": "", "news": "That was the last round: a new match begins."}
    scores, news = "", None
    if view and view.current_player is None and (had_scores or view.round == 0):
        scores = " ".join(str(view.scores[seats[0]]) for seats in sorted(sides_of(rules)))
    elif had_scores:
        news = "That round was not entered to its end, so enter the new scores yourself."
    return {"round": str(following or ""), "scores": scores, "news": news}


def _typed_view(rules: Rules, fields: Mapping[str, Any]) -> View:
    hand, turned, foreheads, drawn = (
        _typed(typed_cards, rules, fields, name) for name in ("hand", "turned", "foreheads", "drawn")
    )
    if not hand and not foreheads:
        raise BadValueError("enter your hand as it was dealt, with the cards that you have played since")
    if len(turned) > 1 or len(foreheads) not in (0, rules.num_players - 1):
        raise BadValueError(
            "only one card is turned" if turned[1:] else "enter one forehead card for each other player"
        )
    rules = page_of(rules).with_room_for(rules, len(hand))
    moves, standing = _typed(typed_moves, rules, fields, "moves"), _standing(rules, fields)

    def view_after(made: list[str]) -> View:
        return make_view(
            rules,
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
    return view_after(moves)


def _typed(read: Callable[[Rules, str], list[str]], rules: Rules, fields: Mapping[str, Any], name: str) -> list[str]:
    try:
        return read(rules, _text(fields, name))
    except TypingError as error:
        raise TypingError(f"in {_FIELD_NAMES[name]}, {error}") from None


def _text(fields: Mapping[str, Any], name: str) -> str:
    text = fields.get(name, "")
    if not isinstance(text, str):
        raise BadTypeError(f"{name} must be text, not {shown(text)}")
    return text


def _standing(rules: Rules, fields: Mapping[str, Any]) -> dict[str, Any]:
    def numbers(name: str, count: int, wanted: str) -> list[int]:
        words = re.findall(r"[^\s,;]+", _text(fields, name).replace("\N{MINUS SIGN}", "-"))
        if len(words) not in (0, count) or not all(re.fullmatch(r"[-+]?\d{1,8}", word) for word in words):
            raise BadValueError(f"the {name} must be {wanted}")
        return [int(word) for word in words]

    standing: dict[str, Any] = {}
    if number := numbers("round", 1, "a whole number, such as 1"):
        standing["round"] = whole_number("the round", number[0], 1, rules.num_rounds) - 1
    elif page_of(rules).advice_fields(rules).get("round"):
        raise BadValueError("trump changes from round to round, so enter the number of this round, such as 1")
    sides = sorted(sides_of(rules))  # in the order of play, from your own
    whose = "one for each team, yours first" if rules.teams else "yours first"
    example = " ".join(str(10 * side) for side in range(len(sides)))
    if scores := numbers("scores", len(sides), f"{len(sides)} whole numbers, {whose}, such as {example}"):
        by_seat = {seat: score for seats, score in zip(sides, scores, strict=True) for seat in seats}
        standing["scores"] = [by_seat[seat] for seat in range(rules.num_players)]
    return standing


def _in_the_pages_words(rules: Rules, message: str) -> str:
    for argument, words in _FIELD_WORDS.items():
        message = message.replace(argument, words)
    message = re.sub(r"seat (\d+)", lambda seat: f"player {int(seat[1]) + 1}{' (you)' * (seat[1] == '0')}", message)
    return for_a_player(rules, message.replace("play bid", "bid"))
