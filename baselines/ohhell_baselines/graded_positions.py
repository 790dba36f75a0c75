"""Single decisions with the value of every move, as rows on which to train a language model."""

import itertools
import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ohhell_baselines.beliefs.values import move_values
from ohhell_env import Agent, Batch, Game, Rules, View, load_agent, make_rules
from ohhell_env.agents.asking import asking_of
from ohhell_env.agents.loading import AgentLike
from ohhell_env.engine.presets import RulesLike
from ohhell_env.plumbing.checks import seed_or_fresh, switch, whole_number
from ohhell_env.plumbing.refusals import BadValueError

Row = dict[str, Any]
MAX_POSITIONS = 10_000_000
_MATCHES_AT_ONCE, _VIEWS_AT_ONCE = 256, 32
_ERRORS_APART = 2  # how far the worst move must lie below the best
_DECIMALS = 3
_LONGEST_DROUGHT = 2048  # matches in a row without a position to keep


def positions(
    game: RulesLike = "oh_hell",
    *,
    count: int = 1000,
    seed: int = 0,
    agent: AgentLike = "heuristic",
    samples: int = 256,
    with_rules: bool = True,
    on_progress: Callable[[int], object] | None = None,
    **options: Any,
) -> list[Row]:
    """Returns decisions in which the choice matters, each from another match, as JSON objects for `grade`.

    A row has `prompt` and `completion`, which are chat messages, the legal `moves`, and their `values`. Those are the
    margins of `move_values`, and the completion names the best. A decision is kept if its best and its worst move
    are more than two standard errors apart.

    Args:
        game: A preset, a rules file or a rules object.
        count: How many rows to return. A larger count begins with the rows of a smaller one.
        seed: Fixes the deals and all draws. Use another for the rows that you test on.
        agent: Plays the matches, and is the agent of `move_values`.
        samples: How many deals each move is tried on.
        with_rules: Whether a prompt is `view.describe()`, or the position alone.
        on_progress: Called with each further number of rows that are made.
        **options: The game's options, such as `hand_sizes=[3]`.
    """
    rows = []
    for _, row in graded_views(make_rules(game, **options), count, seed, agent, samples, with_rules):
        if row:
            rows.append(row)
            if on_progress:
                on_progress(1)
    return rows


def graded_views(
    rules: Rules, count: int, seed: int, agent: AgentLike = "heuristic", samples: int = 256, with_rules: bool = True
) -> Iterator[tuple[View, Row | None]]:
    """Each decision that is tried, with its row if it is kept, until `count` are."""
    missing, seed = whole_number("count", count, 1, MAX_POSITIONS), seed_or_fresh(seed)
    with_rules, player, chance = (
        switch("with_rules", with_rules),
        load_agent(agent, rules, seed),
        np.random.default_rng(seed),
    )
    move_values([Game(rules, seed=0).view(0)], player, samples)  # refuses a costly agent before it plays any match
    last_kept = 0
    for slot in itertools.count(0, _MATCHES_AT_ONCE):
        if slot - last_kept > _LONGEST_DROUGHT:
            raise BadValueError(
                f"no choice mattered in {_LONGEST_DROUGHT:,} matches in a row: try larger hands or more samples"
            )
        views = _decisions(rules, player, seed, slot, chance)
        for first in range(0, len(views), _VIEWS_AT_ONCE):
            some = views[first : first + _VIEWS_AT_ONCE]
            means, errors = move_values(some, player, samples, int(chance.integers(2**63)))
            for view, values, error in zip(some, means, errors, strict=True):
                best, worst = np.nanargmax(values), np.nanargmin(values)
                if (
                    values[best] - values[worst]
                    <= _ERRORS_APART * math.hypot(error[best], error[worst]) + 10**-_DECIMALS
                ):
                    yield view, None
                    continue
                yield view, _row(view, values[view.legal_actions].round(_DECIMALS).tolist(), with_rules)
                last_kept, missing = slot, missing - 1
                if not missing:
                    return


def _row(view: View, values: list[float], with_rules: bool) -> Row:
    moves = view.legal_moves
    return {
        "prompt": [{"role": "user", "content": view.describe(rules=with_rules)}],
        "completion": [{"role": "assistant", "content": f"Move: {moves[values.index(max(values))]}"}],
        "moves": moves,
        "values": values,
    }


def _decisions(rules: Rules, agent: Agent, seed: int, slot: int, chance: np.random.Generator) -> list[View]:
    """One from each of some matches, drawn evenly from those in which there is a choice."""
    batch = Batch(rules, _MATCHES_AT_ONCE, seed=seed, first_slot=slot, autoreset=False, copy=False)
    asking, met, drawn = asking_of(agent), np.zeros(_MATCHES_AT_ONCE, np.int64), dict[int, View]()
    batch.reset()
    while (choices := (views := batch.views()).legal_actions.sum(axis=1)).any():
        met += choices > 1
        for match in np.flatnonzero((choices > 1) & (chance.random(len(met)) * met < 1)).tolist():
            drawn[match] = views[match]
        with asking.blamed(views):
            actions = asking.act(views)
        batch.step(actions)
    return [drawn[match] for match in sorted(drawn)]
