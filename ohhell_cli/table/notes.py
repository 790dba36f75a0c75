"""What is special about a round, in sentences for the felt."""

from collections.abc import Iterator, Sequence

from ohhell_cli.table.names import YOU
from ohhell_cli.table.wording import card_words
from ohhell_env import TrickRules, TrickView, View
from ohhell_env.core.cards import SUIT_NAMES
from ohhell_env.core.rules import deck_of
from ohhell_env.wizard.options import JESTERS, WIZARDS


def notes_on(view: View, names: Sequence[str]) -> list[str]:
    if not isinstance(view, TrickView):
        return []
    assert isinstance(view.rules, TrickRules)
    names = ["you" if name == YOU else name for name in names]  # no sentence starts with one
    return [*_tie_break(view, names), *_trump(view, view.rules, names[view.dealer])]


def _tie_break(view: TrickView, names: Sequence[str]) -> Iterator[str]:
    is_scored = view.current_player is None
    if view.phase == "over" or view.round + is_scored < view.rules.num_rounds:
        return
    *others, last = [name for name, score in zip(names, view.scores, strict=True) if score == max(view.scores)]
    level = f"{', '.join(others)} and {last} are level at the top"
    if is_scored:
        yield f"A tie-break round follows, since {level}."
    else:
        yield f"Tie-break: {level}. All play one card until somebody leads alone."


def _trump(view: TrickView, rules: TrickRules, dealer: str) -> Iterator[str]:
    is_full_deal = view.hand_size * rules.num_players == deck_of(rules).size
    if is_full_deal and view.turned:
        yield f"No card was left to turn, so {dealer} showed {card_words(rules, view.turned)} for trump, and kept it."
    elif is_full_deal and rules.trump == "turned":
        yield "No card was left to turn, so there is no trump."
    if view.turned in WIZARDS:
        naming = f"{dealer} named {SUIT_NAMES[view.trump]}" if view.trump else "the dealer names trump"
        yield f"A wizard was turned, so {naming}."
    if view.turned in JESTERS:
        yield "A jester was turned, so there is no trump."
    if view.trump and view.trump == rules.double_suit:
        yield f"{SUIT_NAMES[view.trump].capitalize()} are trump, so this round counts double, gains and losses alike."
