"""Plays any agents, and gives their moves as a data set."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ohhell_baselines.arena.entrants import Entrants
from ohhell_baselines.arena.evaluation import MAX_MATCHES
from ohhell_env import Batch, RecordArrays, Rules, make_rules
from ohhell_env.agents.features import FeaturesLike, features_for
from ohhell_env.agents.opponents import Opponents
from ohhell_env.api.batch import games_of
from ohhell_env.api.rewards import Reward, RewardLike
from ohhell_env.core.codec import Codec
from ohhell_env.engine.presets import RulesLike
from ohhell_env.plumbing.checks import seed_or_fresh, whole_number
from ohhell_env.plumbing.refusals import BadValueError
from ohhell_env.records.arrays import Played, arrays_of

_ROUNDS_AT_ONCE = 20_000


def collect(
    agents: Opponents,
    game: RulesLike = "oh_hell",
    *,
    matches: int = 100,
    seed: int = 0,
    encoding: str = "absolute",
    reward: RewardLike = "score",
    features: FeaturesLike = None,
    on_progress: Callable[[int], object] | None = None,
    **options: Any,
) -> RecordArrays:
    """Plays matches, and returns every move of every seat as a row of arrays, as `records_to_arrays` does.

    Args:
        agents: One agent for all the seats, a list with one for each seat, or a pool from which each seat is drawn.
        game: A preset, a rules file or a rules object.
        matches: How many matches to play. Match i has the deals of `Game(game, seed=seed, slot=i)`.
        seed: Fixes the deals and the agents' draws.
        encoding: The form of the observations and the action ids, as in the environments.
        reward: What a round pays: "score", "margin", "win", or a function of its results.
        features: A function of views, whose numbers are appended to the observations.
        on_progress: Called with each further number of matches that are finished.
        **options: The game's options, such as `num_players=5`.
    """
    rules = make_rules(game, **options)
    outputs = Codec(rules, encoding).name, Reward(reward), features_for(features, rules)
    return arrays_of(list(played_matches(agents, rules, matches, seed, on_progress)), *outputs)


def played_matches(
    agents: Opponents, rules: Rules, matches: int, seed: int, on_progress: Callable[[int], object] | None
) -> Iterator[Played]:
    """Those of `collect`, some at a time."""
    matches, seed = whole_number("matches", matches, 1, MAX_MATCHES), seed_or_fresh(seed)
    first: Any = agents
    if isinstance(agents, list | tuple):
        if len(agents) != rules.num_players:
            raise BadValueError(
                f"a list of agents names one for each of the {rules.num_players} seats, not {len(agents)}. "
                'For a pool to draw from, give weights: {"heuristic": 3, "random": 1}'
            )
        first, *agents = agents
    entrants, at_once = Entrants(first, agents, rules, seed), max(_ROUNDS_AT_ONCE // rules.num_rounds, 1)
    for slot in range(0, matches, at_once):
        batch = Batch(rules, min(at_once, matches - slot), seed=seed, first_slot=slot, autoreset=False, copy=False)
        batch.seat(entrants.opponents, 0, entrants.player)
        batch.reset()
        batch.advance()
        names = [[entrants.labels[id(agent)] for agent in table] for table in batch.seating().agents.tolist()]
        yield Played(rules, games_of(batch).history.end_to_end(), np.array(names))
        if on_progress:
            on_progress(batch.num_games)
