"""Reads a move out of free-form text, such as a language model's reply. What is ambiguous is refused."""

import functools
import re

from ohhell_env.core.cards import SUIT_NAMES
from ohhell_env.core.errors import NoMoveError
from ohhell_env.core.family import family_of
from ohhell_env.core.lone import legal_actions
from ohhell_env.core.rules import Rules, action_id, deck_of, is_a_move
from ohhell_env.kernels.compile import Array
from ohhell_env.plumbing.checks import shown

_NUMBERS = (
    "zero one two three four five six seven eight nine ten "
    "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty"
)
_NUMBER_WORDS = {str(number): word for number, word in enumerate(_NUMBERS.split())}
_RANK_WORDS = _NUMBER_WORDS | {"T": "ten|10", "J": "jack", "Q": "queen", "K": "king", "A": "ace"}
_SPANISH_RANK_WORDS = _NUMBER_WORDS | {"1": "one|ace", "10": "ten|jack", "11": "eleven|knight", "12": "twelve|king"}
_LABEL = re.compile(r"\b(?:move|answer|action|choice)[\"' ]{0,3}(?::|=|is\b)[\s:]{0,9}", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s|\n")
_RULED_OUT = re.compile(
    r"(?:\b(?:not|cannot|never|avoid|instead of|rather than)|n['\u2019]t)\b[^,;:.!?\n]{0,40}", re.IGNORECASE
)
_QUOTES = " \t\"'.!,;()[]{}<>\u201c\u201d"


@functools.lru_cache(maxsize=16)
def _mentions(rules: Rules) -> re.Pattern[str]:
    """Group n + 1 matches a mention of action n. Letters alone count in capitals only, since "as" is a word."""
    deck, patterns = deck_of(rules), []
    for action, name in enumerate(rules.moves):
        spellings = [
            re.escape(typed) for typed, card in deck.spellings.items() if card == action and not typed.isalpha()
        ]
        if name[:-1] in deck.ranks and name[-1] in deck.suits:
            rank = (_SPANISH_RANK_WORDS if deck.is_spanish else _RANK_WORDS)[name[:-1]]
            spellings += [f"(?-i:{name})", f"(?:{name[:-1]}|{rank}) of {SUIT_NAMES[name[-1]]}"]
        else:
            verb, _, what = name.partition(" ")
            word = _NUMBER_WORDS.get(what) or SUIT_NAMES.get(what)
            gap = " ?" if what.isdigit() else " "  # "trumps" does not name spades
            spellings.append(f"{verb}(?:ding)?(?: of| is|:)?{gap}(?:{what}|{word})" if what else name)
        patterns.append(f"({'|'.join(spellings)})")
    return re.compile(rf"(?<!\w)(?<!\d[.-])(?:{'|'.join(patterns)})(?!\w|\.\d)", re.IGNORECASE)


def _moves_in(rules: Rules, text: str) -> list[int]:
    """The different moves that a piece of text names, and does not rule out."""
    bare = text.strip().strip(_QUOTES)
    for typed in (bare, f"bid {bare}", f"trump {bare}"):
        if len(bare) < 20 and is_a_move(rules, typed):
            return [action_id(rules, typed)]
    found = _mentions(rules).finditer(_RULED_OUT.sub(" ", text))
    return list(dict.fromkeys((match.lastindex or 0) - 1 for match in found))


def read_move(rules: Rules, states: Array, reply: object) -> str:
    """The move after the last "Move:", or else in the last sentence that names any. `states` is the mover's view."""
    if not isinstance(reply, str):
        raise NoMoveError(f"a reply must be text, not {shown(reply)}")
    legal = legal_actions(states)
    if not legal:
        raise ValueError(f"seat {states[0].viewer} has no move to make")
    advice = f"Legal moves: {', '.join(rules.moves[action] for action in legal)}"
    text = re.sub(r"[*`$\ufe0e\ufe0f\ufeff]", "", reply).replace("\xa0", " ").replace("_", " ")
    *before, labelled = _LABEL.split(text)
    sentences = _SENTENCE_END.split(labelled)[:1] if before else reversed(_SENTENCE_END.split(text))
    named = next(filter(None, (_moves_in(rules, sentence) for sentence in sentences)), [])
    if not named:
        raise NoMoveError(f"the reply names no move: {shown(labelled)}. {advice}")
    if len(named) > 1:
        several = ", ".join(rules.moves[action] for action in named[:8])
        raise NoMoveError(f'the reply names several moves ({several}), so end it with "Move:" and one. {advice}')
    if named[0] not in legal:
        why = family_of(rules).why_illegal(rules, states, named[0])
        raise NoMoveError(f"the reply names {rules.moves[named[0]]}, but {why}. {advice}")
    return rules.moves[named[0]]
