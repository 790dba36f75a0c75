"""Cards and moves as people type them in a row: "A♠ 10h", "5 of coins, king of cups", "2 1 bid 0 wizard"."""

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

from ohhell_env import PRESETS, Rules, make_rules
from ohhell_env.api.typed_round import HIDDEN_BID
from ohhell_env.core.cards import KIND_OF, SUIT_NAMES, squeezed, suit_spellings
from ohhell_env.core.replies import move_spellings
from ohhell_env.core.rules import deck_of
from ohhell_env.plumbing.checks import shown
from ohhell_env.plumbing.refusals import BadValueError

_SYMBOLS = "".join(symbol for suit in SUIT_NAMES for symbol in suit_spellings(suit)[2:])
_PHRASE = re.compile(r"""[^,;:./|\n()\[\]'"]+""")
_WORD = re.compile(rf"[^\s{_SYMBOLS}]*[{_SYMBOLS}][\ufe0e\ufe0f]?|\S+")  # a suit's symbol ends one, as in "A♠K♠"
_FILLERS = ("the", "and", "then")
_LONGEST_NAME = 3  # words


class TypingError(BadValueError):
    """Its message is already in a player's words, and quotes theirs."""


class _Entry(NamedTuple):
    start: int  # its place in the text
    text: str
    move: str | None  # None if this game has no such move


def typed_moves(rules: Rules, text: str) -> list[str]:
    """The name of each move. A wizard or a jester without its number is a key of `alike_cards`."""
    return _read(rules, text, takes_moves=True)


def typed_cards(rules: Rules, text: str) -> list[str]:
    return _read(rules, text, takes_moves=False)


def without_last_entry(rules: Rules, text: str) -> str:
    starts = [entry.start for entry in _entries(rules, text)]
    return text[: starts[-1]].rstrip(" \t\n,;") if starts[1:] else ""


def alike_cards(rules: Rules) -> dict[str, list[str]]:
    """The deck's wizards and its jesters. Nobody at a real table knows which of them was played."""
    kinds: dict[str, list[str]] = {}
    for card in deck_of(rules).suitless:
        kinds.setdefault(KIND_OF[card], []).append(card)
    return kinds


def _read(rules: Rules, text: str, *, takes_moves: bool) -> list[str]:
    moves = []
    for _, typed, move in _entries(rules, text):
        if move is None or not (takes_moves or _is_card(move)):
            raise TypingError(f"{_fault_in(rules, typed, takes_moves)}. {_examples(rules, takes_moves)}")
        moves.append(move)
    return moves


def _entries(rules: Rules, text: str) -> Iterator[_Entry]:
    """An entry is the longest run of words that names a move of any game, so "2 of coins" is never a bid of 2."""
    for phrase in _PHRASE.finditer(text):
        words, filler = list(_WORD.finditer(text, *phrase.span())), None
        while words:
            start = words[0].start() if filler is None else filler
            if words[0][0].lower() in _FILLERS:
                filler = start
                del words[0]
                continue
            length = _entry_length(rules, [word[0] for word in words])
            typed = text[words[0].start() : words[length - 1].end()]
            yield _Entry(start, typed, _names(rules).get(squeezed(typed)))
            words, filler = words[length:], None


def _entry_length(rules: Rules, words: list[str]) -> int:
    for length in range(min(len(words), _LONGEST_NAME), 1, -1):
        spaced = " ".join(words[:length])
        is_a_name = squeezed(spaced) in _names(rules) or squeezed(spaced) in _names_in_any_game()
        if is_a_name and not re.search(r"\d \d", spaced):  # "1 0" is two bids
            return length
    # A misspelt name is still one entry, so that a refusal quotes all of it.
    if words[1:] and words[1].lower() == "of":
        return min(len(words), _LONGEST_NAME)
    return min(len(words), 2) if words[0].lower() in ("bid", "trump") else 1


def _is_card(move: str) -> bool:
    return move != "pass" and " " not in move


def _fault_in(rules: Rules, typed: str, takes_moves: bool) -> str:
    word = squeezed(typed)
    if takes_moves and re.fullmatch(r"(bid)?\d+", word):
        bids = [move for move in rules.moves if move.startswith("bid")]
        cause = f"no hand has more than {len(bids) - 1} cards" if bids else "this game has none"
        return f"{shown(typed)} cannot be a bid, since {cause}"
    if _is_card(_names_in_any_game().get(word, "pass")):
        return f"{shown(typed)} is not in this game's deck"
    if any(f"{word}of{SUIT_NAMES[suit]}" in _names(rules) for suit in deck_of(rules).suits):
        return f"{shown(typed)} needs its suit"
    return f"{shown(typed)} is no {'card or move of this game' if takes_moves else 'card'}"


def _examples(rules: Rules, takes_moves: bool) -> str:
    deck = deck_of(rules)
    first, last = deck.ranks[0] + deck.suits[0], deck.ranks[-1] + deck.suits[-1]
    other_moves = rules.moves[deck.size :][:2][-1:] if takes_moves else ()
    examples = [*other_moves, first, deck.spoken(last).removeprefix("the ")]
    return f"For example, type: {', '.join(examples)}"


@functools.lru_cache(maxsize=16)
def _names(rules: Rules) -> dict[str, str]:
    """The move that each spelling, squeezed, stands for."""
    names = {"?": HIDDEN_BID, squeezed(HIDDEN_BID): HIDDEN_BID} if "bid 0" in rules.moves else {}
    for spelling, actions in move_spellings(rules).items():
        move = rules.moves[min(actions)]
        names[spelling] = KIND_OF[move] if move in KIND_OF and KIND_OF[move] in spelling else move
    for spelling, move in list(names.items()):
        if move[-1] in SUIT_NAMES and spelling.endswith(ending := f"of{SUIT_NAMES[move[-1]]}"):
            suits = (*suit_spellings(move[-1]), SUIT_NAMES[move[-1]].removesuffix("s"))
            for suit in suits:
                for link in ("", "of"):
                    names.setdefault(spelling.removesuffix(ending) + link + suit, move)
    return names


@functools.cache
def _names_in_any_game() -> dict[str, str]:
    return {spelling: move for preset in PRESETS for spelling, move in _names(make_rules(preset)).items()}
