"""The rules of the trick games, and a round of one, in sentences."""

from collections.abc import Sequence

from ohhell_env.core.cards import SUIT_NAMES
from ohhell_env.core.descriptions import deck_sentence, moves_in_words
from ohhell_env.core.family import Descriptions, Preset
from ohhell_env.core.page import HouseRule
from ohhell_env.core.rules import deck_of, sides_of
from ohhell_env.families.tricks.options import TrickRules, trump_cycle
from ohhell_env.families.tricks.scoring import SCORINGS, Scoring
from ohhell_env.families.tricks.view import TrickView, has_bid

_OTHER_NAMES = (
    "Blackout",
    "Oh Pshaw",
    "Oh Well",
    "Up and Down the River",
    "Nomination Whist",
    "Contract Whist",
    "Elevator",
)
PRESETS = {
    "oh_hell": Preset("Oh Hell", "Bid the tricks that you will take, then take exactly that many.", _OTHER_NAMES),
    "oh_hell_short": Preset("Short Oh Hell", "Oh Hell with smaller hands, and so fewer rounds."),
    "pocha": Preset(
        "Pocha",
        "The Spanish cousin of Oh Hell: beat the table if you can, and pay for a miss.",
        ("juego de las bazas",),
    ),
    "podrida": Preset("Podrida", "Pocha with the French deck."),
}
_BIDDINGS = (
    ("in_turn", "In turn"),
    ("hidden", "Hidden until all have bid"),
    ("secret", "Secret until the round is over"),
)
_IN_TEAMS = "A team's bid and tricks are the sums of its members', and the team is scored as one player would be."
_TAKING = ("Follow suit if you can. The highest trump takes the trick, or else the highest card of the suit led.",)


def house_rules(rules: TrickRules) -> dict[str, HouseRule]:
    suits = deck_of(rules).suits
    trumps = (("turned", "The suit of the turned card"), ([*suits[::-1], "none"], "Each suit in turn, then none"))
    doubled = ((None, "Never"), *((suit, f"When {SUIT_NAMES[suit]} are trump") for suit in suits))
    ties = (("shared", "Shared"), ("extra_rounds", "Played off in rounds of one card"))
    hooked_rounds = f", in rounds of {rules.hook_from} cards or more" * (rules.hook_from > 1)
    return {
        "scoring": HouseRule("Scoring", tuple((name, _scoring(each)) for name, each in SCORINGS.items())),
        "trump": HouseRule("Trump", (*trumps, (["none"], "None"))),
        "bidding": HouseRule("Bidding", _BIDDINGS),
        "double_suit": HouseRule("Double points", doubled),
        "tie_break": HouseRule("A tie for first", ties),
        "hook": HouseRule(f"The dealer may not make the bids add up to the tricks{hooked_rounds}"),
        "hook_leader_only": HouseRule(
            "That restriction binds only a dealer who leads the match alone, and never bars 0"
        ),
        "must_head": HouseRule("Following suit, you must beat the best card of that suit if you can"),
        "must_trump": HouseRule("Unable to follow, you must play a winning trump if you can"),
        "forehead": HouseRule("With one card, you bid seeing every card but your own"),
        "sweep_bonus": HouseRule("Bidding and taking all of five or more tricks counts double"),
    }


def _scoring(scoring: str | Scoring) -> str:
    if isinstance(scoring, str):
        terms = (
            "bid is your bid, tricks those that you took, off their difference, and hand_size the cards dealt to each"
        )
        return _scoring(SCORINGS[scoring]) if scoring in SCORINGS else f"by the formula `{scoring}`, where {terms}"

    def total(*terms: tuple[int, str]) -> str:
        return " + ".join(f"{number}{unit}" for number, unit in terms if number).replace("+ -", "- ") or "nothing"

    made = total(
        (scoring.made, ""), (scoring.made_per_bid, " a trick"), (scoring.made_per_bid_squared, " x the bid squared")
    )
    missed = total(
        (scoring.missed, ""),
        (scoring.missed_per_trick, " a trick"),
        (scoring.missed_per_difference, " a trick over or under"),
    )
    return f"{made} if the bid is made, or else {missed}"


def how_to_play(
    rules: TrickRules, *, cards: Sequence[str] = (), turning: Sequence[str] = (), taking: Sequence[str] = _TAKING
) -> list[str]:
    """A relative may say more of its cards and of the turned one, and has its own way of taking a trick."""
    deck, values, common = deck_of(rules), rules.to_dict(), house_rules(rules)

    def stated(*names: str) -> list[str]:
        """A doubled suit that the deck lacks has no effect."""
        applies = [name for name in names if values[name] and (name != "double_suit" or values[name] in deck.suits)]
        return [common[name].sentence(values[name]) for name in applies]

    sizes = ", ".join(map(str, rules.hand_sizes))
    is_match = rules.episode == "match"
    return [
        deck_sentence(rules),
        *cards,
        f"From low to high, the cards rank {' '.join(deck.ranks)}.",
        f"The cards dealt to each player, round by round: {sizes}." if is_match else "One round is played.",
        *_trump(rules, turning),
        "Starting after the dealer, each player bids how many tricks they will take.",
        *stated("bidding", "hook", "hook_leader_only", "forehead"),
        "The player after the dealer leads the first trick, and the winner of a trick leads the next.",
        *taking,
        *stated("must_head"),
        *["That duty ends once the trick is trumped."] * (rules.must_head and not rules.head_after_ruff),
        *stated("must_trump"),
        *[_IN_TEAMS] * bool(rules.teams),
        f"A round scores {_scoring(rules.scoring)}.",
        *stated("double_suit", "sweep_bonus"),
        "The highest total wins.",
        *stated("tie_break") * is_match,
        *[f"The match ends at once after a round in which somebody reaches {rules.target_score} points."]
        * (is_match and rules.target_score is not None),
    ]


def _trump(rules: TrickRules, turning: Sequence[str]) -> list[str]:
    lines, when = [], "After the deal"
    if rules.trump != "turned":
        listed = ", ".join(SUIT_NAMES.get(suit, suit) for suit in rules.trump)
        lines, when = [f"Trump, round by round and repeating: {listed}."], 'Where that says "turned", after the deal'
    if "turned" not in trump_cycle(rules):
        return lines
    lines += [f"{when} a card is turned up. Its suit is trump, and it takes no part in play.", *turning]
    if rules.max_hand * rules.num_players == deck_of(rules).size:
        is_shown = rules.full_deal_trump == "dealer_card"
        instead = "the dealer shows one card, whose suit is trump, and keeps it" if is_shown else "there is no trump"
        lines.append(f"When the whole deck is dealt, {instead}.")
    return lines


def team_lines(view: TrickView) -> list[str]:
    bids, tricks = view.team_bids, view.team_tricks
    return [
        f"Team {team} {'' if bids[seat] is None else f'bid {bids[seat]}, and '}has taken {tricks[seat]}."
        for team, (seat, *_) in enumerate(sides_of(view.rules) if view.rules.teams else ())
    ]


def round_so_far(view: TrickView) -> list[str]:
    trump = f"Trump: {SUIT_NAMES[view.trump] if view.trump else 'none'}."
    return round_under(view, trump + (f" It was set by {view.turned}." if view.turned else ""))


def round_under(view: TrickView, about_trump: str) -> list[str]:
    players, lines = view.rules.num_players, [f"Cards dealt to each: {view.hand_size}.", about_trump]
    for seat in ((view.dealer + place + 1) % players for place in range(players)):
        bid, no_bid = view.bids[seat], "has bid in secret" if has_bid(view)[seat] else "has not bid yet"
        lines.append(f"Seat {seat} {no_bid if bid is None else f'bid {bid}, and has taken {view.tricks[seat]}'}.")
    lines += team_lines(view)
    plays = [(seat, move) for seat, move in view.history if move in deck_of(view.rules).names]
    leaders = [*(seat for seat, _ in plays[players::players]), view.leader]
    for number, start in enumerate(range(0, len(plays), players)):
        trick = plays[start : start + players]
        outcome = f"won by seat {leaders[number]}" if len(trick) == players else "on the table"
        lines.append(f"Trick {number + 1}, {outcome}: {moves_in_words(trick)}.")
    return lines


DESCRIPTIONS = Descriptions(PRESETS, house_rules, how_to_play, round_so_far)
