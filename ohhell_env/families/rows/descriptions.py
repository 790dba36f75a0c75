"""The rules of the row games, and a round of one, in sentences."""

import itertools

from ohhell_env.core.cards import SUIT_NAMES
from ohhell_env.core.descriptions import (
    counted,
    dealing_sentence,
    deck_sentence,
    moves_by_name,
    names_for,
    numbers_by_name,
    winning_sentences,
)
from ohhell_env.core.family import Descriptions, Preset
from ohhell_env.core.page import HouseRule
from ohhell_env.core.rules import deck_of
from ohhell_env.families.rows.options import RowRules, stock_size
from ohhell_env.families.rows.points import GOING_OUT
from ohhell_env.families.rows.state import TWO_PLAYER_HAND
from ohhell_env.families.rows.view import RowView

PRESETS = {
    "cinquillo": Preset(
        "Cinquillo", "Build a row of each suit out from the five, and empty your hand first.", ("cinquet",)
    ),
    "sevens": Preset(
        "Sevens", "Build a row of each suit out from the seven, and empty your hand first.", ("Parliament",)
    ),
    "fan_tan": Preset("Fan Tan", "Sevens for chips: every pass feeds the pot."),
}
_SCORINGS = (
    ("points", "The winner gets 5 + the cards left"),
    ("points_penalty", "The winner gets 5 + the cards left; others lose theirs"),
    ("chips", "Antes, passes and cards left make the winner's pot"),
    ("wins", "The winner gets 1"),
    ("pips", "The others lose their cards' places in the row, from 1 for the lowest"),
)
_GOING_OUT = f"The winner scores {GOING_OUT} points, plus 1 for each card left in the losers' hands."
_PAYMENTS = {
    "points": f"{_GOING_OUT} The losers score nothing.",
    "points_penalty": f"{_GOING_OUT} Each loser scores -1 for each card that they still hold.",
    "chips": (
        "Everybody pays into a pot: 1 point to begin, or 2 if dealt fewer cards than somebody else, and 1 for each "
        "pass. Each loser also pays 1 for each card that they still hold. The winner takes the whole pot, and your "
        "score is what you take less what you paid."
    ),
    "wins": "The winner scores 1 point, and the losers nothing.",
    "pips": (
        "The winner scores nothing. Each loser scores minus the places in the row of the cards that they still hold: "
        "the first rank of a row costs 1 point, the second costs 2, and so on."
    ),
}
_IN_TEAMS = (
    "A player wins the round for their whole team, and the cards that their partners still hold count as none. A team "
    "is scored as one player who had all its members' cards and payments, and each member gets all of those points."
)


def house_rules(rules: RowRules) -> dict[str, HouseRule]:
    middle, suit = rules.opening_card[:-1], SUIT_NAMES[rules.opening_card[-1]]
    times = {None: "", 1: ", once a round"}.get(rules.free_passes, f", {rules.free_passes} times a round")
    return {
        "scoring": HouseRule("Scoring", _SCORINGS),
        "opening": HouseRule("Opening", (("card", f"The {middle} of {suit}"), ("any", f"Any {middle}"))),
        "free_pass": HouseRule(f"You may pass while able to play{times}"),
        "ace_high": HouseRule("The ace lies above the king"),
    }


def how_to_play(rules: RowRules) -> list[str]:
    middle, stock = rules.opening_card[:-1], stock_size(rules)
    hands = f"{TWO_PLAYER_HAND} cards to each" if stock else "all the cards, one at a time, starting after the dealer"
    return [
        deck_sentence(rules),
        dealing_sentence(rules, hands),
        "The cards that you hold are your hand, which the others cannot see.",
        *[f"The other {stock} cards lie face down, as the stock."] * (stock > 0),
        f"Cards are played face up into a row for each suit, in this order: {' '.join(deck_of(rules).ranks)}.",
        f"On your turn, play one card. It must be of rank {middle}, which opens the row of its suit, or else come just "
        "before or just after the cards of its suit that are in the row. A row does not wrap round.",
        *_starting(rules),
        *_passing(rules),
        *["When you pass, you draw a card from the stock if any is left, and your turn ends."] * (stock > 0),
        "The first player to empty their hand wins the round, which ends at once.",
        _PAYMENTS[rules.scoring],
        *[_IN_TEAMS] * bool(rules.teams),
        *[f"A match has {'at most ' * bool(rules.target_score)}{counted(rules.num_rounds, 'round')}."]
        * (rules.episode == "match"),
        *winning_sentences(rules),
    ]


def _starting(rules: RowRules) -> list[str]:
    if rules.opening != "card":
        return ["The player after the dealer has the first turn."]
    missing = "If it is in the stock, the player after the dealer has the first turn, which is like any other."
    return [
        f"Whoever holds {rules.opening_card} has the first turn, and must play it.",
        *[missing] * bool(stock_size(rules)),
    ]


def _passing(rules: RowRules) -> list[str]:
    forced = "If you can play no card, you pass, and the turn moves on."
    if not rules.free_pass or rules.free_passes == 0:
        return [f"If you can play a card, you must. {forced}"]
    limit = f", but only {counted(rules.free_passes, 'time')} in a round" if rules.free_passes else ""
    return [
        f"{forced} You may also pass although you could play{limit}.",
        "Once everybody has passed in a row, whoever can play a card must, until one is played.",
    ]


def round_so_far(view: RowView) -> list[str]:
    rules, names, history, seat, left = view.rules, names_for(view), view.history, view.seat, view.cards_left
    lines = []
    if deck_of(rules).size % rules.num_players:
        played = [mover for mover, move in history if move != "pass"]
        lines.append(f"Cards dealt: {numbers_by_name(names, (n + played.count(each) for each, n in enumerate(left)))}.")
    # A line starts at each of the viewer's own moves, so at its turns no line is half done.
    starts = [turn for turn, (mover, _) in enumerate(history) if mover == seat or not turn]
    for start, end in itertools.pairwise([*starts, len(history)]):
        lines.append(f"From turn {start + 1}: {moves_by_name(names, history[start:end])}.")
    lines += [f"The row of {SUIT_NAMES[suit]}: {' '.join(row) or 'not open'}." for suit, row in view.rows.items()]
    lines.append(f"Cards left: {numbers_by_name(names, left)}.")
    if rules.scoring == "chips":
        lines.append(f"Passes: {numbers_by_name(names, view.passes)}.")
    if stock_size(rules):
        lines.append(f"Cards in the stock: {view.stock_left}. You have drawn: {' '.join(view.drawn) or 'none'}.")
    return lines


DESCRIPTIONS = Descriptions(PRESETS, house_rules, how_to_play, round_so_far)
