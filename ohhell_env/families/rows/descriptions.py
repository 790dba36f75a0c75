"""The rules of the row games, and a round of one, in sentences."""

from ohhell_env.core.cards import SUIT_NAMES
from ohhell_env.core.descriptions import deck_sentence, moves_in_words
from ohhell_env.core.family import Descriptions, Preset
from ohhell_env.core.page import HouseRule
from ohhell_env.core.rules import deck_of, presets_of
from ohhell_env.families.rows.options import RowRules, stock_size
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
    common, middle, stock = house_rules(rules), rules.opening_card[:-1], stock_size(rules)
    starter = "Whoever holds it must start with it" if rules.opening == "card" else "The player after the dealer starts"
    is_usual = middle == presets_of(rules)[rules.preset]["opening_card"][:-1]
    lines = [
        *[f"At this table the rows start from the {middle} instead."] * (not is_usual),
        deck_sentence(rules),
        f"Each is dealt {TWO_PLAYER_HAND} cards, and the rest are a stock." if stock else "All the cards are dealt.",
        f"On your turn, open a suit's row with its {middle}, or lay the next card at either end of an open row.",
        f"Rows run {' '.join(deck_of(rules).ranks)}.",
        f"{common['opening'].sentence(rules.opening)} {starter}.",
        *["If it is in the stock, the player after the dealer starts."] * (stock > 0 and rules.opening == "card"),
    ]
    if rules.free_pass and rules.free_passes != 0:
        lines.append(f"{common['free_pass'].label}. Once all have passed in a row, whoever can play must.")
    else:
        lines.append("If you can play you must. If you cannot, pass.")
    lines += ["A pass draws a card while the stock lasts."] * (stock > 0)
    lines += ["The first empty hand wins the round.", common["scoring"].sentence(rules.scoring)]
    if rules.teams:
        lines.append(
            "It wins for its team. A team is scored as one player, and the winning team's cards count as none."
        )
    if rules.scoring == "chips":
        lines.append("Each antes 1, or 2 if dealt fewer cards than another, and pays 1 a pass and 1 a card left.")
    if rules.episode == "round":
        return [*lines, "One round is played."]
    target = f", or until somebody has {rules.target_score} points" if rules.target_score else ""
    return [*lines, f"Rounds to play: {rules.num_rounds}{target}. The highest total wins, and a tie is shared."]


def round_so_far(view: RowView) -> list[str]:
    lines = [f"The row of {SUIT_NAMES[suit]}: {' '.join(row) or 'not open'}." for suit, row in view.rows.items()]
    lines.append(f"Moves so far: {moves_in_words(view.history) or 'none'}.")
    if stock_size(view.rules):
        lines.append(f"Cards in the stock: {view.stock_left}. You have drawn: {' '.join(view.drawn) or 'none'}.")
    return lines


DESCRIPTIONS = Descriptions(PRESETS, house_rules, how_to_play, round_so_far)
