"""Cards and moves as people type them in a row: "A♠ 10h", "5 of coins, king of cups", "2 1 bid 0 wizard"."""

import functools
import re

from ohhell_env import Rules
from ohhell_env.api.typed_round import HIDDEN_BID
from ohhell_env.core.cards import JESTERS, WIZARDS, squeezed
from ohhell_env.core.replies import move_spellings
from ohhell_env.core.rules import deck_of
from ohhell_env.plumbing.checks import shown

# The wizards are alike, and so are the jesters. Nobody at a real table knows which of the four was played.
ALIKE = {"wizard": WIZARDS, "jester": JESTERS}
_LONGEST_NAME = 3  # words


def typed_moves(rules: Rules, text: str) -> list[str]:
    """The name of each move. A wizard or a jester without its number is a key of ALIKE."""
    names, moves = _names(rules), []
    for phrase in re.split(r"[,;.\n]", text):
        words = [word for word in phrase.split() if word.lower() not in ("the", "and")]
        while words:
            for length in range(min(len(words), _LONGEST_NAME), 0, -1):
                spaced = " ".join(words[:length])
                typed, joins_numbers = squeezed(spaced), re.search(r"\d \d", spaced)  # "1 0" is two bids
                if not joins_numbers and typed in names:
                    break
            else:
                raise ValueError(f"{shown(words[0])} is no card or move of this game")
            moves.append(names[typed])
            del words[:length]
    return moves


def typed_cards(rules: Rules, text: str) -> list[str]:
    cards = typed_moves(rules, text)
    for card in cards:
        if card not in deck_of(rules).names and card not in ALIKE:
            raise ValueError(f"{shown(card.removeprefix('bid '))} is no card")
    return cards


@functools.lru_cache(maxsize=16)
def _names(rules: Rules) -> dict[str, str]:
    """The move that each spelling, squeezed, stands for."""
    names = {"?": HIDDEN_BID, squeezed(HIDDEN_BID): HIDDEN_BID}
    for spelling, actions in move_spellings(rules).items():
        names[spelling] = spelling.removeprefix("a") if len(actions) > 1 else rules.moves[min(actions)]
    return names
