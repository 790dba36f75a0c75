"""Reads the move out of a language model's reply. It takes a bare move or a marked answer, and never guesses."""

import contextlib
import functools
import json
import re
from collections import defaultdict
from collections.abc import Iterator

from ohhell_env.core.cards import KIND_OF, SUIT_NAMES, squeezed, suit_spellings
from ohhell_env.core.errors import NoMoveError
from ohhell_env.core.family import family_of
from ohhell_env.core.rules import Rules, deck_of, spellings_of
from ohhell_env.core.single import legal_actions
from ohhell_env.kernels.compile import Array
from ohhell_env.plumbing.checks import shown
from ohhell_env.plumbing.refusals import BadValueError

_NUMBERS = (
    "zero one two three four five six seven eight nine ten "
    "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty"
)
_NUMBER_WORDS = {str(number): word for number, word in enumerate(_NUMBERS.split())}

# A chat template may open the block itself, and a reply that is cut short never closes it.
_THOUGHTS = re.compile(r"<think(?:ing)?>.*?(?:</think(?:ing)?>|\Z)", re.IGNORECASE | re.DOTALL)
_THOUGHTS_END = re.compile(r"</think(?:ing)?>", re.IGNORECASE)
_MARKS = [  # in the order in which they may lie inside each other
    re.compile(pattern, re.IGNORECASE | re.MULTILINE)
    for pattern in (
        r"\\boxed ?\{([^}]*)",
        r"""["']move["']\s*:\s*("(?:[^"\\]|\\.)*"|[^,}\n]*)""",
        r"<answer>((?s:.*?))(?:</answer>|\Z)",
        r"(?:^[ \t#>-]{0,9}|[.!?] {1,9})(?:my )?(?:final )?move ?:\s*(.*)",
    )
]
_FORMATTING = re.compile(r"[*`$_\r\ufeff]|\\(?:text|math)\w*|\\ ")
_QUOTES = " \t\n\"'()[]{}<>\u2018\u2019\u201c\u201d"
_FILLER = re.compile(r"(?:move ?:\s*)?(?:(?:I )?(?:play|lead) |I (?=bid |pass))?(?:the )?", re.IGNORECASE)


class ReplyError(NoMoveError):
    """A reply that gives no legal move. A batch in which it is raised finds the game by `view`."""

    view: Array


@functools.lru_cache(maxsize=16)
def move_spellings(rules: Rules) -> dict[str, set[int]]:
    """The actions that each spelling, squeezed, may stand for. Only "wizard" and "jester" stand for several."""
    deck, meanings = deck_of(rules), defaultdict(set)
    for action, name in enumerate(rules.moves):
        verb, _, what = name.partition(" ")
        spellings = [typed for typed, meant in spellings_of(rules).items() if meant == action]
        if name in deck.suitless:
            spellings += [KIND_OF[name], deck.spoken(name)]
        elif action < deck.size:
            ranks = [name[:-1], deck.spoken_rank(name)]
            ranks += [_NUMBER_WORDS[rank] for rank in ranks if rank in _NUMBER_WORDS]
            spellings += [f"{rank} of {SUIT_NAMES[name[-1]]}" for rank in ranks]
        elif what:
            words = list(suit_spellings(what)) if what in SUIT_NAMES else [what, _NUMBER_WORDS.get(what, what)]
            spellings += [*words, *(f"{verb} {word}" for word in words)]
        for spelling in spellings:
            meanings[squeezed(spelling)].add(action)
    return dict(meanings)


def _answers_in(text: str) -> Iterator[str]:
    """What the marks enclose. Each is unwrapped in turn, so that `Move: \\boxed{KH}` gives KH twice."""
    for mark in _MARKS:
        yield from mark.findall(text)
        text = mark.sub(r"\1", text)


def _actions_for(rules: Rules, answer: str) -> set[int]:
    """Empty unless the whole answer is one move."""
    with contextlib.suppress(ValueError):  # a JSON string may have escapes
        answer = json.loads(answer) if answer.startswith('"') else answer
    bare = answer.lstrip(_QUOTES).rstrip(_QUOTES + ".!")
    return move_spellings(rules).get(squeezed(_FILLER.sub("", bare, 1)), set())


def _action_in(rules: Rules, states: Array, reply: object) -> int:
    if not isinstance(reply, str):
        raise ReplyError(f"a reply must be text, not {shown(reply)}")
    text = _THOUGHTS_END.split(_THOUGHTS.sub("\n", reply))[-1]
    text = _FORMATTING.sub(" ", text.replace("*", "")).replace("\xa0", " ")
    answers = list(_answers_in(text)) or [text]
    meanings = [_actions_for(rules, answer) for answer in answers]
    if not all(meanings):
        unread = answers[meanings.index(set())].strip()
        raise ReplyError(f'the reply names no move: {shown(unread)}. End it with a line of "Move:" and the move alone')
    if not (actions := set.intersection(*meanings)):
        several = ", ".join(list(dict.fromkeys(rules.moves[min(each)] for each in meanings))[:8])
        raise ReplyError(f"the reply's answers disagree ({several}), so give only one")
    if not (legal := actions.intersection(legal_actions(states))):
        why = family_of(rules).why_illegal(rules, states, min(actions))
        raise ReplyError(f"the reply names {rules.moves[min(actions)]}, but {why}")
    return min(legal)


def read_move(rules: Rules, states: Array, reply: object) -> str:
    """`View.read_move`. `states` is the mover's view."""
    if not (legal := legal_actions(states)):
        raise BadValueError(f"seat {states[0].viewer} has no move to make")
    try:
        return rules.moves[_action_in(rules, states, reply)]
    except ReplyError as error:
        error.args, error.view = (f"{error}. Legal moves: {', '.join(rules.moves[each] for each in legal)}",), states
        raise
