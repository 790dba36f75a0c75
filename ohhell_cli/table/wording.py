"""The games and their house rules, in words for a person who has not read the docs."""

from typing import NamedTuple

from ohhell_env import RowRules, Rules, TrickRules
from ohhell_env.core.cards import SUIT_NAMES
from ohhell_env.core.rules import deck_of
from ohhell_env.rows.options import opener_of, stock_size


class Preset(NamedTuple):
    title: str
    summary: str


class HouseRule(NamedTuple):
    label: str  # of a switch, what holds when it is on
    choices: tuple[tuple[object, str], ...] = ()  # (value, words); none for a switch


PRESETS = {
    "oh_hell": Preset("Oh Hell", "Bid the tricks that you will take, then take exactly that many."),
    "oh_hell_short": Preset("Short Oh Hell", "Oh Hell with smaller hands, and so fewer rounds."),
    "pocha": Preset("Pocha", "The Spanish cousin of Oh Hell: beat the table if you can, and pay for a miss."),
    "podrida": Preset("Podrida", "Pocha with the French deck."),
    "cinquillo": Preset("Cinquillo", "Build a row of each suit out from the five, and empty your hand first."),
    "sevens": Preset("Sevens", "Build a row of each suit out from the seven, and empty your hand first."),
    "fan_tan": Preset("Fan Tan", "Sevens for chips: every pass feeds the pot."),
}

_TRICK_SCORINGS = (
    ("exact", "10 + the bid if made, or else nothing"),
    ("per_trick", "10 + the bid if made, or else 1 a trick"),
    ("penalty", "10 + the bid if made, or else -1 a trick out"),
    ("squared", "10 + the bid squared if made, or else nothing"),
    ("pocha", "10 + 5 a trick if made, or else -5 a trick out"),
)
_ROW_SCORINGS = (
    ("points", "The winner gets 5 + the cards left"),
    ("points_penalty", "The winner gets 5 + the cards left; others lose theirs"),
    ("chips", "Antes, passes and cards left make the winner's pot"),
    ("wins", "The winner gets 1"),
)


def house_rules(rules: Rules) -> dict[str, HouseRule]:
    """The common options of the rules' family, by name."""
    if isinstance(rules, RowRules):
        middle, suit = opener_of(rules)[:-1], SUIT_NAMES[opener_of(rules)[-1]]
        return {
            "scoring": HouseRule("Scoring", _ROW_SCORINGS),
            "opening": HouseRule("Opening", (("card", f"The {middle} of {suit}"), ("any", f"Any {middle}"))),
            "free_pass": HouseRule("You may pass while able to play"),
            "ace_high": HouseRule("The ace lies above the king"),
        }
    suits = deck_of(rules).suits
    trumps = (("turned", "The suit of the turned card"), ([*suits[::-1], "none"], "Each suit in turn, then none"))
    doubled = ((None, "Never"), *((suit, f"When {SUIT_NAMES[suit]} are trump") for suit in suits))
    return {
        "scoring": HouseRule("Scoring", _TRICK_SCORINGS),
        "trump": HouseRule("Trump", (*trumps, (["none"], "None"))),
        "bidding": HouseRule("Bidding", (("in_turn", "In turn"), ("hidden", "Hidden until all have bid"))),
        "double_suit": HouseRule("Double points", doubled),
        "tie_break": HouseRule("A tie for first", (("shared", "Shared"), ("extra_rounds", "Played off"))),
        "hook": HouseRule("The dealer may not make the bids add up to the tricks"),
        "must_head": HouseRule("Following suit, you must beat the best card of that suit if you can"),
        "must_trump": HouseRule("Unable to follow, you must play a winning trump if you can"),
        "forehead": HouseRule("With one card, you bid seeing every card but your own"),
        "sweep_bonus": HouseRule("Bidding and taking all of five or more tricks counts double"),
    }


def length_of(rules: Rules) -> str:
    if rules.episode == "round":
        return "one round"
    if isinstance(rules, RowRules) and rules.target_score:
        return f"to {rules.target_score} points"
    rounds = "1 round" if rules.num_rounds == 1 else f"{rules.num_rounds} rounds"
    return f"{rounds}, up to {rules.max_hand} cards" if isinstance(rules, TrickRules) and rules.max_hand > 1 else rounds


def how_to_play(rules: Rules) -> list[str]:
    ranks = " ".join(deck_of(rules).ranks).replace("T", "10")
    if isinstance(rules, TrickRules):
        lines = [
            "Follow suit if you can. The highest trump takes the trick, or else the highest card of the suit led.",
            f"From low to high, the cards rank {ranks}.",
        ]
    else:
        lines = [f"Open a row, or lay the next card at either end of one. Rows run {ranks}.", "If you cannot, pass."]
        if isinstance(rules, RowRules) and stock_size(rules):
            lines.append("A pass draws a card while the stock lasts.")
    values = rules.to_dict()
    for name, rule in house_rules(rules).items():
        if not values[name]:
            continue
        if rule.choices:
            words = next((words for value, words in rule.choices if value == values[name]), str(values[name]))
            lines.append(f"{rule.label}: {words.lower()}.")
        else:
            lines.append(f"{rule.label}.")
    return [PRESETS[rules.preset].summary, *lines]
