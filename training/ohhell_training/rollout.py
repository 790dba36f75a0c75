"""Plays whole rounds with the network, and keeps its real decisions.

Every iteration deals afresh and plays to the end, so no value is bootstrapped across an update, and
a checkpoint never falls in the middle of a game.
"""

from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ohhell_training.advantages import advantages_by_seat
from ohhell_training.belief import BeliefReader
from ohhell_training.inputs import Inputs, InputStore
from ohhell_training.network import Network
from ohhell_training.tables import Tables


class Rollout(NamedTuple):
    """A row for each decision with more than one legal move."""

    inputs: Inputs
    actions: Tensor
    logprobs: Tensor
    values: Tensor
    advantages: Tensor
    noise: torch.Generator  # drew the actions, and goes on to draw the minibatches
    tallies: NDArray[np.float32] | None = None  # for a network with tells


def sample_actions(logprobs: Tensor, generator: torch.Generator) -> Tensor:
    """The first action whose running total passes a draw. A masked one adds nothing, so it is never the first."""
    totals = logprobs.softmax(dim=1).cumsum(dim=1, dtype=torch.float64)
    draws = torch.rand(len(totals), 1, generator=generator, device=totals.device) * totals[:, -1:]
    return torch.searchsorted(totals, draws, right=True)[:, 0]


@torch.no_grad()
def collect(
    network: Network, all_tables: list[Tables], gae_lambda: float, noise: torch.Generator, store: InputStore
) -> Rollout:
    """The rollout's inputs lie in `store`, in place of the last one's."""
    store.clear()
    device, codec = noise.device, all_tables[0].codec
    capacity, is_gpu = sum(len(tables.games.states) for tables in all_tables), device.type == "cuda"
    staged_observations = torch.empty(capacity, codec.size, pin_memory=is_gpu)
    staged_masks = torch.empty(capacity, codec.num_actions, dtype=torch.bool, pin_memory=is_gpu)
    first_owners = np.cumsum([0, *(len(each.games.states) * each.games.rules.num_players for each in all_tables)])
    reader = None if network.tells is None else BeliefReader(network.tells)
    steps, owners, values = [], [], []
    while True:
        indexes = [tables.advance() for tables in all_tables]
        stops = np.cumsum([len(index) for index in indexes])
        spans = [slice(stop - len(index), stop) for stop, index in zip(stops, indexes, strict=True)]
        owner = np.empty(stops[-1], np.int64)
        for tables, index, rows, first in zip(all_tables, indexes, spans, first_owners, strict=False):
            games = tables.games
            games.observe_into(tables.codec, index, None, staged_observations.numpy()[rows], staged_masks.numpy()[rows])
            owner[rows] = first + index * games.rules.num_players + games.players(index)

        beliefs = reader.read(all_tables, indexes) if reader else None
        inputs = network.inputs_for(staged_observations[: len(owner)], staged_masks[: len(owner)], beliefs)
        store.append(inputs)
        logprobs, value = network(inputs)
        if not (value + logprobs.sum(dim=1)).isfinite().all():  # no action can be drawn from such a row
            raise FloatingPointError("the network's outputs are not finite")
        actions = sample_actions(logprobs, noise)
        steps.append((actions, logprobs.gather(1, actions[:, None])[:, 0], value))
        owners.append(owner)
        values.append(value.numpy(force=True))
        if not len(owner):  # kept as a last, empty step, so that a rollout without decisions has its shapes
            break

        chosen = actions.numpy(force=True)
        for tables, index, rows in zip(all_tables, indexes, spans, strict=True):
            tables.games.play(index, chosen[rows], tables.codec)

    rewards = np.concatenate([tables.rewards() for tables in all_tables])
    advantages = torch.from_numpy(np.concatenate(advantages_by_seat(owners, values, rewards, gae_lambda)))
    joined_steps = map(torch.cat, zip(*steps, strict=True))
    return Rollout._make([store.joined(), *joined_steps, advantages.to(device), noise, reader and reader.tallies])
