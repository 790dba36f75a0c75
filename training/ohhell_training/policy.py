"""A network as the learning sees it: fed from a batch with the parts that it reads, and masked."""

import contextlib
import copy
from collections.abc import Callable, Mapping, Sequence
from typing import Any, cast

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from ohhell_baselines.neural.belief.tells import BELIEF_WEIGHTS
from ohhell_baselines.neural.cards import Allocate, Cards
from ohhell_baselines.neural.parts import TRUE_HANDS, needs_views, read_parts
from ohhell_baselines.neural.user_network import as_tensors, blamed, critic_reads_of, reads_of
from ohhell_env import Batch, Step, Views
from ohhell_env.api.batch import games_of
from ohhell_env.core.codec import Codec
from ohhell_env.kernels.compile import Index
from ohhell_env.plumbing.refusals import BadTypeError, BadValueError
from ohhell_training.belief import BeliefCounter
from ohhell_training.imitation import Teacher
from ohhell_training.inputs import Inputs, InputStore
from ohhell_training.network import Network
from ohhell_training.tables import Table

MASKED = -1e9  # not -inf, which makes the entropy's 0 * log 0 a NaN
_TRIAL_ROWS = 3
_ROWS_IN_CACHE = 1024  # a CPU plays faster in pieces of about this size


def _pinned(shape: tuple[int, ...]) -> NDArray[np.float32]:
    return torch.empty(shape, pin_memory=True).numpy()


def _end_to_end(pieces: list[Any], empty: Allocate | None) -> Any:
    """Arrays or `Cards`."""
    if len(pieces) == 1:
        return pieces[0]
    if isinstance(pieces[0], Cards):
        sizes, _, actions, features = (_end_to_end(list(each), empty) for each in zip(*pieces, strict=True))
        return Cards(sizes, np.arange(len(sizes)).repeat(sizes), actions, features)
    if empty and pieces[0].dtype == np.float32:
        return np.concatenate(pieces, out=empty((sum(map(len, pieces)), pieces[0].shape[1])))
    return np.concatenate(pieces)


class Policy:
    """For one iteration. `store` is the memory that the last one used, and `sizes` are those of the named parts."""

    def __init__(
        self,
        network: nn.Module,
        store: InputStore,
        device: torch.device,
        encoding: str,
        sizes: dict[str, int],
        *,
        in_bfloat16: bool,
        teacher: Teacher | None = None,
        learns_tells: bool = True,
    ) -> None:
        self.network, self._store, self._device, self._in_bfloat16 = network, store, device, in_bfloat16
        self._encoding, self._sizes, self._teacher, self._learns_tells = encoding, sizes, teacher, learns_tells
        self._reads, self._critic_reads = reads_of(network), critic_reads_of(network)
        self._floats = torch.bfloat16 if in_bfloat16 and getattr(network, "takes_bfloat16", False) else torch.float32
        self._empty = _pinned if device.type == "cuda" else None
        has_tells = "tells" in self._reads + self._critic_reads
        self.beliefs = BeliefCounter(network.get_buffer(BELIEF_WEIGHTS)) if has_tells else None

    def read(self, batch: Batch, step: Step, games: Index) -> Inputs:
        """The inputs for some of the batch's games, on the network's device. They are kept for `take_inputs`."""
        return self._sent([self._arrays(batch, step, games)])

    def read_tables(self, tables: Sequence[Table]) -> Inputs:
        """`read` for the learner's choices at several tables, with their rows end to end."""
        return self._sent([self._arrays(table.batch, table.step, table.games) for table in tables])

    def _sent(self, tables: list[dict[str, Any]]) -> Inputs:
        parts = {
            name: as_tensors(_end_to_end([table[name] for table in tables], self._empty), self._device, self._floats)
            for name in tables[0]
        }
        inputs = Inputs(parts.pop("observations"), parts.pop("masks"), parts)
        self._store.append(inputs)
        return inputs

    def _arrays(self, batch: Batch, step: Step, games: Index) -> dict[str, Any]:
        empty = self._empty
        shape, codec = (len(games), step.observation.shape[1]), Codec(batch.rules, self._encoding)
        observations, masks = empty(shape) if empty else np.empty(shape, np.float32), step.action_mask[games]
        step.observation.take(games, axis=0, out=observations, mode="clip")

        names = [name for name in dict.fromkeys(self._reads + self._critic_reads) if name != TRUE_HANDS]
        views = cast(Views, games_of(batch).views(games) if needs_views(names) or self._teacher else None)
        table = self.beliefs and self.beliefs.table
        read = read_parts(names, codec, observations, masks, views, table, torch.get_num_threads(), empty)
        parts = dict(zip(names, read, strict=True))
        if TRUE_HANDS in self._critic_reads:
            hands = np.zeros((len(games), self._sizes[TRUE_HANDS] // codec.num_cards, codec.num_cards), np.bool_)
            codec.hands(games_of(batch).states, games, hands)
            parts[TRUE_HANDS] = hands.reshape(len(games), self._sizes[TRUE_HANDS]).astype(np.float32)
        if self.beliefs and self._learns_tells:
            self.beliefs.count(batch, games, views)
        if self._teacher:
            self._teacher.note(batch, games, views)
        return {"observations": observations, "masks": masks} | parts

    def take_inputs(self) -> Inputs:
        """All that has been read, in order, and now with the teacher's moves."""
        inputs = self._store.take()
        if self._teacher:
            return inputs._replace(teacher_probs=as_tensors(self._teacher.take_probabilities(), self._device))
        return inputs

    def __call__(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        """Log-probabilities (rows, actions) and values (rows,)."""
        masks = inputs.masks
        if not len(masks):  # few networks can take no rows
            return masks.float(), masks[:, 0].float()
        if len(masks) > 1.5 * _ROWS_IN_CACHE and self._device.type == "cpu" and not torch.is_grad_enabled():
            starts = range(0, len(masks), _ROWS_IN_CACHE)
            logprobs, values = zip(
                *(self(inputs.between(first, first + _ROWS_IN_CACHE)) for first in starts), strict=True
            )
            return torch.cat(logprobs), torch.cat(values)
        logits, estimates = self._outputs(inputs)
        estimates = estimates.reshape(len(masks))  # a lone row may have been squeezed away
        return torch.where(masks, logits.float(), MASKED).log_softmax(dim=1), estimates.float()

    def frozen(self, parameters: Mapping[str, Tensor] | None = None) -> Callable[[Inputs], Tensor]:
        """The log-probabilities of a copy that never learns: as the network is now, or with these parameters."""
        still = copy.copy(self)
        still.network = copy.deepcopy(self.network)
        if parameters is not None:
            still.network.load_state_dict(self.network.state_dict() | dict(parameters))
        return torch.no_grad()(lambda inputs: still(inputs)[0])

    def _outputs(self, inputs: Inputs) -> Any:
        # Without autocast's cache, the halves of a run can never share a cast of the weights.
        precision = torch.autocast(self._device.type, torch.bfloat16, self._in_bfloat16, cache_enabled=False)
        network: Any = self.network
        if network.training != torch.is_grad_enabled():  # dropout and the like are off while it plays
            network.train(torch.is_grad_enabled())
        # A fault in our own network keeps its traceback.
        with precision, contextlib.nullcontext() if type(network) is Network else blamed(type(network), "as it ran"):
            outputs = network(inputs.observations, inputs.masks.clone(), *(inputs.parts[name] for name in self._reads))
            if self._critic_reads:  # it runs after the policy, which so cannot see what the critic does
                logits, hidden = outputs
                return logits, network.critic(hidden, *(inputs.parts[name] for name in self._critic_reads))
        return outputs

    def check(self, batch: Batch) -> None:
        """Tries the network on a few first positions, as it plays and as it learns."""
        step, name = batch.reset(), f"the network {type(self.network).__name__}"
        inputs = self.read(batch, step, np.arange(_TRIAL_ROWS) % batch.num_games)
        self._store.take()
        rows, actions = inputs.masks.shape
        wanted = f"(logits, values), of shapes (rows, {actions}) and (rows,)"
        for learns in (False, True):
            with torch.set_grad_enabled(learns):
                outputs: object = self._outputs(inputs)
            if not isinstance(outputs, tuple | list) or [isinstance(each, Tensor) for each in outputs] != [True] * 2:
                raise BadTypeError(f"{name} must return two tensors, {wanted}, not {type(outputs).__name__}")
            logits, values = outputs
            if (logits.shape, values.shape) != ((rows, actions), (rows,)):
                found = f"{tuple(logits.shape)} and {tuple(values.shape)}"
                raise BadValueError(f"{name} must return {wanted}. For {rows} rows it gave {found}")
            if not (logits[inputs.masks].isfinite().all() and values.isfinite().all()):
                raise BadValueError(f"{name} gave outputs that are not finite. It must return finite {wanted}")
        if not logits.requires_grad:
            raise BadValueError(f"{name} gave logits that depend on no parameter, so it cannot learn")
