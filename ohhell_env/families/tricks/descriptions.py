"""The rules of the trick games, and a round of one, in sentences."""

from collections.abc import Sequence

from ohhell_env.core.cards import SUIT_NAMES
from ohhell_env.core.descriptions import (
    counted,
    dealing_sentence,
    deck_sentence,
    in_a_list,
    moves_by_name,
    names_for,
    winning_sentences,
)
from ohhell_env.core.family import Descriptions, Preset
from ohhell_env.core.page import HouseRule
from ohhell_env.core.rules import deck_of, sides_of
from ohhell_env.families.tricks.options import TrickRules, trump_cycle
from ohhell_env.families.tricks.points import MAX_EXTRA_ROUNDS, SWEEP_HAND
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
_HIDING = {"hidden": "all have bid", "secret": "the round is over"}
_IN_TEAMS = (
    "A team's bid is the sum of its members' bids, and its tricks are the sum of theirs. Only the team makes or misses "
    "its bid. It is scored as one player would be, and each member gets all of those points."
)


def house_rules(rules: TrickRules) -> dict[str, HouseRule]:
    suits = deck_of(rules).suits
    trumps = (("turned", "The suit of the turned card"), ([*suits[::-1], "none"], "Each suit in turn, then none"))
    doubled = ((None, "Never"), *((suit, f"When {SUIT_NAMES[suit]} are trump") for suit in suits))
    ties = (("shared", "Shared"), ("extra_rounds", "Played off in rounds of one card"))
    hooked_rounds = f", in rounds of {rules.hook_from} cards or more" * (rules.hook_from > 1)
    return {
        "scoring": HouseRule("Scoring", tuple((name, _scoring_label(each)) for name, each in SCORINGS.items())),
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


def _scoring_label(scoring: Scoring) -> str:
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
    rules: TrickRules, *, cards: Sequence[str] = (), turning: Sequence[str] = (), taking: Sequence[str] = ()
) -> list[str]:
    """A relative may say more of its cards and of the turned one, and has its own way of following and of taking."""
    if rules.episode == "round":
        sizes = f"The number of cards in each hand is {in_a_list(sorted(set(rules.hand_sizes)), 'or')}."
    else:
        sizes = f"The number of cards in each hand, round by round: {', '.join(map(str, rules.hand_sizes))}."
    extra_rounds = (
        "If the last round leaves a tie for first place, everybody plays extra rounds of one card until there is none. "
        f"After {MAX_EXTRA_ROUNDS} of them it is shared."
    )
    return [
        deck_sentence(rules),
        *cards,
        f"From low to high, the ranks are {' '.join(deck_of(rules).ranks)}.",
        dealing_sentence(rules, "everybody a hand of cards, which the others cannot see"),
        sizes,
        "A round is played in tricks, until the hands are empty. In a trick, each player in turn plays one card face "
        "up, and one of them takes the trick.",
        *_trump(rules, turning),
        *_bidding(rules),
        "The first player of a trick leads it, with any card. The player after the dealer leads the first trick, and "
        "whoever takes a trick leads the next.",
        *(taking or _taking(rules)),
        *_scoring(rules),
        *winning_sentences(rules, extra_rounds * (rules.tie_break == "extra_rounds")),
    ]


def _trump(rules: TrickRules, turning: Sequence[str]) -> list[str]:
    lines, when = ["A round may have a trump suit, whose cards beat those of the other suits."], "After the deal"
    if rules.trump != "turned":
        listed = [SUIT_NAMES.get(suit, suit) for suit in rules.trump]
        if rules.episode == "round":
            lines.append(f"Trump is {in_a_list(list(dict.fromkeys(listed)), 'or')}.")
        else:
            lines.append(f"Trump, round by round and repeating: {', '.join(listed)}.")
        when = 'Where that says "turned", after the deal'
    if "turned" not in trump_cycle(rules):
        return lines
    lines += [f"{when} one more card is turned face up. Its suit is trump, and nobody plays it.", *turning]
    if rules.max_hand * rules.num_players == deck_of(rules).size:
        shown = "the dealer shows a card from their hand in its place, and keeps it to play"
        instead = shown if rules.full_deal_trump == "dealer_card" else "there is no trump"
        lines.append(f"When the whole deck is dealt, no card is left to turn, and {instead}.")
    return lines


def _bidding(rules: TrickRules) -> list[str]:
    lines = [
        "Before the first trick, each player in turn bids, starting after the dealer. Your bid says how many tricks "
        "you will take, from 0 to the number of your cards."
    ]
    if rules.bidding in _HIDING:
        lines.append(f"Nobody sees another player's bid until {_HIDING[rules.bidding]}.")
    if rules.hook:
        rounds = f", in rounds of {rules.hook_from} cards or more" * (rules.hook_from > 1)
        lines.append(f"The dealer bids last, and may not make all the bids add up to the number of tricks{rounds}.")
    if rules.hook_leader_only:
        leader = "whose team has more points than every other" if rules.teams else "with more points than anybody else"
        lines.append(f"That binds only a dealer {leader}, and it never forbids a bid of 0.")
    if rules.forehead:
        lines.append("In a round of one card, you see everybody else's card, but not your own until all have bid.")
    return lines


def _taking(rules: TrickRules) -> list[str]:
    trumped = "even if" if rules.head_after_ruff else "unless"
    heading = (
        "If you hold a card of that suit that is higher than all those of that suit in the trick, you must play such a "
        f"card, {trumped} somebody without that suit has played a trump."
    )
    trumping = "you must play a trump that is higher than every trump in the trick. If you cannot, " * rules.must_trump
    return [
        "The others must follow suit: if you hold a card of the suit that was led, you must play one.",
        *[heading] * rules.must_head,
        f"If you hold no card of that suit, {trumping}you may play any card.",
        "The highest trump in the trick takes it. If it has no trump, the highest card of the suit led takes it.",
    ]


def _scoring(rules: TrickRules) -> list[str]:
    lines = ["Your bid is made if you take exactly that many tricks, and missed if you take more or fewer."]
    lines += [_IN_TEAMS] * bool(rules.teams)
    scoring = SCORINGS.get(rules.scoring, rules.scoring) if isinstance(rules.scoring, str) else rules.scoring
    if isinstance(scoring, str):
        lines.append(
            f"A round scores by the formula `{scoring}`, which reads as in Python. In it, bid is your bid, tricks is "
            "how many you took, off is how many you are over or under, which is never negative, and hand_size is the "
            "number of cards in a hand."
        )
    else:
        made = scoring.made_per_bid, " for each trick taken"
        squared = scoring.made_per_bid_squared, " times the square of the bid"
        taken = scoring.missed_per_trick, " for each trick taken"
        off = scoring.missed_per_difference, " for each trick over or under the bid"
        lines.append(f"A made bid scores {_sum_in_words((scoring.made, ''), made, squared)}.")
        lines.append(f"A missed bid scores {_sum_in_words((scoring.missed, ''), taken, off)}.")
    if rules.double_suit in deck_of(rules).suits:  # one that the deck lacks has no effect
        lines.append(f"When {SUIT_NAMES[rules.double_suit]} are trump, the round's points are doubled, losses too.")
    if rules.sweep_bonus:
        lines.append(
            f"In a round of {SWEEP_HAND} tricks or more, bidding and taking them all doubles your points for it"
            f"{', on top of any other doubling' * (rules.double_suit is not None)}."
        )
    return lines


def _sum_in_words(*terms: tuple[int, str]) -> str:
    words = ", plus ".join(f"{counted(number, 'point')}{unit}" for number, unit in terms if number)
    return words.replace("plus -", "minus ") or "nothing"


def team_lines(view: TrickView) -> list[str]:
    if not view.rules.teams:
        return []
    bids, tricks = view.team_bids, view.team_tricks
    return [
        f"Team {team} {'' if bids[seat] is None else f'bid {bids[seat]}, and '}has taken {tricks[seat]}."
        for team, (seat, *_) in enumerate(sides_of(view.rules))
    ]


def round_so_far(view: TrickView) -> list[str]:
    trump, turned = view.trump, view.turned
    return round_under(view, f"Trump: {SUIT_NAMES[trump] if trump else 'none'}{f', set by {turned}' * bool(turned)}.")


def round_under(view: TrickView, about_trump: str) -> list[str]:
    players, names, dealer, bids = view.rules.num_players, names_for(view), view.dealer, view.bids
    lines = [f"{counted(view.hand_size, 'card')} each. {about_trump}"]
    bidders = has_bid(view) if view.rules.bidding != "in_turn" else [False] * players
    for seat in (*range(dealer + 1, players), *range(dealer + 1)):
        if bids[seat] is not None or bidders[seat]:
            lines.append(f"{names[seat].capitalize()} bid {'in secret' if bids[seat] is None else bids[seat]}.")
    return lines + _trick_lines(view) + team_lines(view)


def _trick_lines(view: TrickView) -> list[str]:
    if view.phase not in ("playing", "over"):
        return []
    players, names, cards = view.rules.num_players, names_for(view), deck_of(view.rules).spellings
    plays, lines, taken = [play for play in view.history if play[1] in cards], [], [0] * players
    takers = [*(seat for seat, _ in plays[players::players]), view.leader]
    for number, start in enumerate(range(0, len(plays), players)):
        lines.append(f"Trick {number + 1}: {moves_by_name(names, plays[start : start + players])}.")
        if start + players <= len(plays):
            taken[taker := takers[number]] += 1
            lines[-1] += f" {names[taker].capitalize()} took it ({taken[taker]} so far)."
    if not len(plays) % players and view.legal_actions:
        lines.append(f"You lead trick {len(lines) + 1}.")
    return lines


DESCRIPTIONS = Descriptions(PRESETS, house_rules, how_to_play, round_so_far)
