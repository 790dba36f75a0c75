"""Advice for a real table, from what a person types. The person is seat 0, which the page calls player 1."""

import re
from collections.abc import Mapping
from typing import Any

from ohhell_cli.table.names import YOU, Player
from ohhell_cli.table.roster import Roster
from ohhell_cli.table.save_format import YOUR_SEAT
from ohhell_cli.table.scene import scene_from_view, sides_in
from ohhell_cli.table.typed_moves import TypingError, alike_cards, without_last_entry
from ohhell_cli.table.typed_position import (
    BOXES,
    last_round,
    rules_for_hand,
    scores_as_typed,
    text_in,
    typed_standing,
    typed_view,
)
from ohhell_cli.table.wording import for_a_player, page_of
from ohhell_env import Rules
from ohhell_env.core.rules import deck_of
from ohhell_env.plumbing.refusals import BadValueError, RefusalError

# The arguments of `make_view`, as its errors name them and as the page does.
_FIELD_WORDS = {
    "'turned' is missing": "the turned card is missing",
    "leave 'turned' out": "leave the turned card empty",
    "known_hands needs one": "enter one",
    "leave known_hands out": "leave the cards on foreheads empty",
    "name that seat as starter": "choose who did",
    "this round has": "the round with this number has",
    "but hand has": "but your hand has",
    "name it in hand": "enter it as your hand",
    "which drawn must name": "which you must enter among the cards drawn",
    "drawn has": "the list of cards drawn has",
    "the number of cards in hand": "the number of cards in your hand",
    "hand is as it was dealt": "enter your hand as it was dealt",
    "the standing has": "somebody has",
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
        view = typed_view(rules, fields)
    except RefusalError as error:
        return _problem(rules, error)
    players = [Player(YOU if seat == YOUR_SEAT else f"Player {seat + 1}") for seat in range(rules.num_players)]
    answer: dict[str, Any] = scene_from_view(view, players, YOUR_SEAT) | {"sheet": [], "winners": []}
    if view.current_player is None and _scores_unseen_cards(rules):  # the view's points come from a guess at those
        before = typed_standing(rules, fields).get("scores", [0] * rules.num_players)
        seats = [seat | {"score": score} for seat, score in zip(answer["seats"], before, strict=True)]
        return answer | {"phase": "scored", "seats": seats, "sides": sides_in(rules, players, before)}
    return answer


def opinion(rules: Rules, fields: Mapping[str, Any], roster: Roster) -> dict[str, Any]:
    view = typed_view(rules, fields)
    if view.current_player != YOUR_SEAT:
        raise BadValueError("you have no move to make")
    return roster.load(fields.get("agent"), view.rules).opinion(view)


def undone(rules: Rules, fields: Mapping[str, Any]) -> dict[str, Any]:
    """A field's `text`, without its last card or move."""
    return {"text": without_last_entry(rules, text_in(fields, "text"))}


def next_deal(rules: Rules, fields: Mapping[str, Any]) -> dict[str, Any]:
    """The next round's number and scores, with any news about them. What cannot be read is a problem, as in `scene`."""
    try:
        # With every box empty, the person is passing over a round.
        view = typed_view(rules, fields) if any(text_in(fields, name).strip() for name in BOXES) else None
        rules = view.rules if view else rules_for_hand(rules, fields)
        standing = typed_standing(rules, fields)
    except RefusalError as error:
        return _problem(rules, error)
    # The round's number, or 0 if nothing tells it.
    number, typed_scores = view.round + 1 if view else standing.get("round", -1) + 1, text_in(fields, "scores").strip()
    if view and view.current_player is None and not _scores_unseen_cards(rules):
        is_last, scores = view.phase == "over", scores_as_typed(view)
        news = [f"The scores were blank, so they count from round {number}."] * (number > 1 and not typed_scores)
    else:
        is_last, scores = number >= rules.num_rounds or rules.episode == "round", ""
        is_whole = view and view.current_player is None
        cause = "is scored by cards that you have not seen" if is_whole else "was not entered to its end"
        news = [f"That round {cause}, so enter the new scores yourself. They were {typed_scores}."] * bool(typed_scores)
        news += [f"For a tie-break, enter round {number + 1}."] * (rules.num_rounds <= number < last_round(rules))
    if is_last:
        ending = f"The match ended with the scores {scores}, and" if scores else "That was the last round, so"
        news.insert(0, f"{ending} a new match begins.")
        return {"round": "1" if "round" in standing else "", "scores": "", "largest_hand": None, "news": " ".join(news)}
    following, largest = str(number + 1) if number else "", rules.to_dict().get("max_hand")
    return {"round": following, "scores": scores, "largest_hand": largest, "news": " ".join(news)}


def _scores_unseen_cards(rules: Rules) -> bool:
    return bool(rules.to_dict().get("scoring") == "pips")


def _problem(rules: Rules, error: RefusalError) -> dict[str, str]:
    return {"problem": str(error) if isinstance(error, TypingError) else _in_the_pages_words(rules, str(error))}


def _in_the_pages_words(rules: Rules, message: str) -> str:
    for argument, words in _FIELD_WORDS.items():
        message = message.replace(argument, words)
    message = re.sub(r"seat (\d+)", lambda seat: f"player {int(seat[1]) + 1}{' (you)' * (seat[1] == '0')}", message)
    return for_a_player(rules, message.replace("play bid", "bid"))
