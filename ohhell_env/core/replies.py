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
from ohhell_env.plumbing.refusals import BadTypeError, BadValueError

_NUMBERS = (
    "zero one two three four five six seven eight nine ten "
    "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty"
)
_NUMBER_WORDS = {str(number): word for number, word in enumerate(_NUMBERS.split())}

# A chat template may open the thoughts itself, so only their end is needed.
_THOUGHTS_END = re.compile(r"</think(?:ing)?>|<\|channel\|>final<\|message\|>", re.IGNORECASE)
_THOUGHTS_START = re.compile(r"<think(?:ing)?>|<\|channel\|>analysis", re.IGNORECASE)
_MARKS = [  # in the order in which they may lie inside each other
    re.compile(pattern, re.IGNORECASE | re.MULTILINE)
    for pattern in (
        r"\\boxed ?\{([^}]*)",
        r"""["']move["']\s*:\s*("(?:[^"\\]|\\.)*"|[^,}\n]*)""",
        r"<answer>((?s:.*?))(?:</answer>|\Z)",
        r"(?:^[ \t#>-]{0,9}|[.!?] {1,9})(?:my )?(?:final )?move ?:\s*(.*)",
    )
]
# Models end their thinking with marks that we do not know, so no more than a line of plain words may follow an answer.
_REMARK = re.compile(r"(?:(?!move ?:)[\w ,.;:!?%'()\u2019\u2660-\u2667\ufe0f-])*", re.IGNORECASE)
_LATER_KEYS = re.compile(r"""\s*,\s*["'][^}]*\}""")  # of a JSON object
_LONGEST_MOVE = 24  # characters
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


def _is_last_word(rules: Rules, text: str, actions: set[int]) -> bool:
    """Whether nothing after the last mark could take its answer back."""
    rest = text[max((found.end() for mark in _MARKS for found in mark.finditer(text)), default=len(text)) :]
    rest = rest[keys.end() if (keys := _LATER_KEYS.match(rest)) else 0 :].lstrip(" \t\n.!}\\])").rstrip()
    ending = rest.rstrip(_QUOTES + ".!")[-_LONGEST_MOVE:]
    # A word such as "has" is no ace of spades, but a mark whose symbols were dropped runs into a name: "finalKH".
    starts = [0, *(found.end() for found in re.finditer(r"\W|[a-z](?=[A-Z\d])", ending))]
    last_named = next(filter(None, (_actions_for(rules, ending[start:]) for start in starts)), actions)
    return bool(_REMARK.fullmatch(rest) and last_named & actions)


def _text_of(reply: object) -> str:
    if not isinstance(reply, str):
        raise BadTypeError(f"a reply must be text, not {shown(reply)}. That is no mistake of the model's")
    return reply


def checked_reply(reply: object) -> str:
    """For an evaluation, which must not score what the service or its limit did to a reply."""
    text = _text_of(reply)
    if _THOUGHTS_START.search(_THOUGHTS_END.split(text)[-1]):
        raise BadValueError("the reply ends in the middle of its thinking, so it was cut off: raise the token limit")
    return text


@functools.lru_cache(maxsize=16)
def _plain_replies(rules: Rules) -> dict[str, set[int]]:
    """Those that a trained model gives nearly always."""
    return {reply: _actions_marked(rules, reply) for reply in (f"Move: {move}" for move in rules.moves)}


def actions_named(rules: Rules, reply: object) -> set[int]:
    """What a reply's answer may stand for, legal or not."""
    return _plain_replies(rules).get(_text_of(reply)) or _actions_marked(rules, _text_of(reply))


def _actions_marked(rules: Rules, reply: str) -> set[int]:
    text = _THOUGHTS_START.split(_THOUGHTS_END.split(reply)[-1])[0]
    text = _FORMATTING.sub(" ", text.replace("*", "")).replace("\xa0", " ")
    answers = list(_answers_in(text)) or [text]
    meanings = [_actions_for(rules, answer) for answer in answers]
    if not all(meanings):
        unread = answers[meanings.index(set())].strip()
        raise ReplyError(f'the reply names no move: {shown(unread)}. End it with a line of "Move:" and the move alone')
    if not (actions := set.intersection(*meanings)):
        several = ", ".join(list(dict.fromkeys(rules.moves[min(each)] for each in meanings))[:8])
        raise ReplyError(f"the reply's answers disagree ({several}), so give only one")
    if not _is_last_word(rules, text, actions):
        raise ReplyError('the reply goes on after its answer. End it with a line of "Move:" and the move alone')
    return actions


def _action_in(rules: Rules, states: Array, reply: object) -> int:
    actions = actions_named(rules, reply)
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
