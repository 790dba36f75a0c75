"""Cards and moves as people type them in a row: "A♠ 10h", "5 of coins, king of cups", "2 1 bid 0 wizard"."""

import re

from ohhell_cli.table.wording import card_words
from ohhell_env import Rules
from ohhell_env.core.cards import SUIT_NAMES, squeezed
from ohhell_env.core.rules import action_id, deck_of, is_a_move
from ohhell_env.games.typed_round import HIDDEN_BID
from ohhell_env.plumbing.checks import shown
from ohhell_env.wizard.options import JESTERS, WIZARDS

# The wizards are alike, and so are the jesters. Nobody at a real table knows which of the four was played.
ALIKE = {"wizard": WIZARDS, "jester": JESTERS}
_LONGEST_NAME = 3  # words


def typed_moves(rules: Rules, text: str) -> list[str]:
    """The name of each move. A wizard or a jester without its number is a key of ALIKE."""
    spellings, moves = _other_spellings(rules), []
    for phrase in re.split(r"[,;.\n]", text):
        words = [word for word in phrase.split() if word.lower() not in ("the", "and")]
        while words:
            for length in range(min(len(words), _LONGEST_NAME), 0, -1):
                spaced = " ".join(words[:length])
                typed, joins_numbers = squeezed(spaced), re.search(r"\d \d", spaced)  # "1 0" is two bids
                if not joins_numbers and (is_a_move(rules, typed) or typed in spellings):
                    break
            else:
                raise ValueError(f"{shown(words[0])} is no card or move of this game")
            moves.append(spellings.get(typed) or rules.moves[action_id(rules, typed)])
            del words[:length]
    return moves


def typed_cards(rules: Rules, text: str) -> list[str]:
    cards = typed_moves(rules, text)
    for card in cards:
        if card not in deck_of(rules).names and card not in ALIKE:
            raise ValueError(f"{shown(card.removeprefix('bid '))} is no card")
    return cards


def _other_spellings(rules: Rules) -> dict[str, str]:
    """Those that the engine does not read, squeezed."""
    deck = deck_of(rules)
    spellings = {"?": HIDDEN_BID, squeezed(HIDDEN_BID): HIDDEN_BID}
    for move in rules.moves[deck.size :]:
        kind, _, what = move.partition(" ")
        if what:
            spellings[what if kind == "bid" else SUIT_NAMES[what]] = move
    for card in deck.names:
        if card in deck.suitless:
            kind = next(kind for kind, cards in ALIKE.items() if card in cards)
            spellings |= {kind: kind, f"a{kind}": kind}
        else:
            spellings[squeezed(card_words(rules, card).removeprefix("the"))] = card
            spellings[squeezed(f"{card[:-1]} of {SUIT_NAMES[card[-1]]}")] = card
    return spellings
