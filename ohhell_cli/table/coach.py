"""The moves that cost a seat most, as `search` judges them from what that seat knew."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from ohhell_baselines import SearchAgent
from ohhell_env import Rules, View
from ohhell_env.core.position_text import heading

SHOWN = 5
SHORTLIST = 10
CAREFUL_SAMPLES = 2048
LEAST_COST = 0.01  # points


class _Verdict(NamedTuple):
    turn: int
    view: View
    move: str
    better: str
    cost: float


def costliest_moves(rules: Rules, moves: Iterable[tuple[int, View, str]]) -> list[dict[str, Any]]:
    """The worst of many estimates owes much to luck, so the shortlist is judged again, on other deals."""
    choices = [(turn, view, move) for turn, view, move in moves if len(view.legal_actions) > 1]
    shortlist = _worst_first(SearchAgent(rules, seed=0), choices)[:SHORTLIST]
    careful = SearchAgent(rules, seed=1, samples=CAREFUL_SAMPLES)
    return [
        {"turn": turn, "heading": heading(view), "move": move, "better": better, "cost": cost}
        for turn, view, move, better, cost in _worst_first(careful, [verdict[:3] for verdict in shortlist])[:SHOWN]
    ]


def _worst_first(judge: SearchAgent, moves: list[tuple[int, View, str]]) -> list[_Verdict]:
    verdicts = []
    for turn, view, move in moves:
        best, _, margins = judge.opinion(view)
        cost = margins[best] - margins[view.rules.moves.index(move)]
        if cost >= LEAST_COST:
            verdicts.append(_Verdict(turn, view, move, view.rules.moves[best], cost))
    return sorted(verdicts, key=lambda verdict: -verdict.cost)
