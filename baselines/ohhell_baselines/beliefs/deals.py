"""The deals that explain the play, from views alone."""

import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from ohhell_baselines.beliefs.chains import chains_from, keys_under
from ohhell_baselines.beliefs.model import Model, Workspace
from ohhell_env import Batch, View, Views, load_agent
from ohhell_env.agents.loading import AgentLike
from ohhell_env.api.batch import games_of
from ohhell_env.core.family import family_of
from ohhell_env.core.rules import struct_of
from ohhell_env.core.structs import as_bytes
from ohhell_env.core.view import states_of
from ohhell_env.engine.threads import checked_threads
from ohhell_env.kernels.compile import Array, Index
from ohhell_env.kernels.random import derive_each, streams_of
from ohhell_env.plumbing.checks import seed_or_fresh, whole_number

MAX_SAMPLES = 100_000
_WARM_UP = 12  # strides
_FEWEST_CHAINS = 4  # one alone may not find the deals with the fewest misses
_PATIENCE = 6  # times the steps that a chain would take if it spent all its time at its fewest misses


def likely_deals(
    views: Views | Iterable[View],
    agent: AgentLike = "heuristic",
    samples: int = 256,
    seed: int | None = None,
    *,
    num_threads: int = 1,
    on_progress: Callable[[int], object] | None = None,
    **keywords: Any,
) -> Batch:
    """Draws deals that fit each view, in proportion to the chance that `agent` would have made the others' moves.

    The batch has `samples` games for the first view, then for the next. They come from Markov chains, so they are not
    independent, and one may come twice. If no deal explains every move, they are those that explain the most.

    Args:
        views: A list of views under the same rules, or `Views`.
        agent: Anything that `load_agent` takes. Its chances are those of its `predict` if it draws from that, and
            otherwise it must be deterministic. It is shown each position as a new match, without earlier rounds.
        samples: How many deals to draw for each view.
        seed: Fixes the draws. Without one they are fresh.
        num_threads: Threads for a built-in agent, which share the views. The result is the same for any number.
        on_progress: Called with each further number of views that are finished.
        **keywords: Those of `Batch.from_views`, such as `encoding`.
    """
    seen, seed, samples = Views.of(views), seed_or_fresh(seed), whole_number("samples", samples, 1, MAX_SAMPLES)
    model = Model(load_agent(agent, seen.rules, 0), seen.rules)
    threads = model.usable_threads(checked_threads(num_threads))
    batch = Batch.from_views(seen, samples, seed, num_threads=num_threads, **keywords)
    games, keys = games_of(batch), keys_for(seed, len(seen))

    def draw(workspace: Workspace, rows: slice) -> None:
        deals, _ = draw_deals(workspace, states_of(seen)[rows], keys[rows], samples)
        even = games.states[rows.start * samples : rows.stop * samples]
        for name in ("stream", "points", "scores", "is_over"):  # under `pips`, a replay scores the cards left over anew
            deals[name] = even[name]
        as_bytes(even)[:] = as_bytes(deals)

    for rows, _ in model.in_pieces(draw, len(seen), samples, threads):
        if on_progress:
            on_progress(rows.stop - rows.start)
    over = np.flatnonzero(games.states["is_over"])  # a finished match keeps its last round a second time
    games.history.counts[over] -= 1
    games.history.keep(games.states, over)
    return batch


def keys_for(seed: int, views: int) -> Index:
    """Apart from those that deal the later rounds."""
    return derive_each(streams_of(seed, np.arange(views)), -1)


def draw_deals(workspace: Workspace, views: Array, keys: Index, samples: int) -> tuple[Array, Index]:
    """The deals of all the views end to end, and (views, samples), the chain from which each came.

    A view's chains take turns, so that its first few deals are a fair share of them all.
    """
    rules, count = workspace.rules, max(math.isqrt(samples), _FEWEST_CHAINS)
    own_keys, starts = keys_under(keys, np.arange(count)), np.empty((len(views), count), views.dtype)
    family_of(rules).loops.resample(struct_of(rules), views, own_keys.reshape(starts.shape), starts)
    chains = chains_from(starts.ravel(), ~own_keys, 1 << views["viewer"].astype(np.int64).repeat(count))
    length = -(-samples // count)
    chains["is_from_view"], chains["warm_up"] = True, _WARM_UP * chains["stride"]
    chains["most_steps"] = _PATIENCE * (_WARM_UP + length) * chains["stride"]
    drawn, chains = workspace.run_chains(chains, starts.ravel(), length).ravel(), chains.reshape(starts.shape)

    # A chain that stopped short, or never found the fewest misses, is made up for by repeats.
    kept = chains["kept"] * (chains["fewest_misses"] == chains["fewest_misses"].min(axis=1, keepdims=True))
    is_kept = (np.arange(length)[:, None] < kept[:, None]).reshape(len(views), -1)
    places = np.arange(samples) % is_kept.sum(axis=1, keepdims=True)
    turns, sources = np.divmod(np.take_along_axis(np.argsort(~is_kept, axis=1, kind="stable"), places, axis=1), count)
    index = (np.arange(len(views))[:, None] * count + sources) * length + turns
    return as_bytes(drawn)[index.ravel()].view(views.dtype), sources
