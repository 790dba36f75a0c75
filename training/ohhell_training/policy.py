"""A network as the learning sees it, whether it is ours or the user's: fed from a batch, and masked."""

import contextlib
from typing import cast

import numpy as np
import torch
from torch import Tensor, nn

from ohhell_baselines.neural.profiles.features import profile_features
from ohhell_baselines.neural.user_network import blamed
from ohhell_env import Batch, Step, Views
from ohhell_env.kernels.compile import Index
from ohhell_training.belief import BeliefReader
from ohhell_training.imitation import Teacher
from ohhell_training.inputs import Inputs, InputStore
from ohhell_training.network import Network

MASKED = -1e9  # not -inf, which makes the entropy's 0 * log 0 a NaN
_TRIAL_ROWS = 3


class Policy:
    """For one iteration. `store` is the memory that the last one used."""

    def __init__(
        self,
        network: nn.Module,
        store: InputStore,
        device: torch.device,
        *,
        in_bfloat16: bool,
        teacher: Teacher | None = None,
    ) -> None:
        self.network, self._store, self._device, self._in_bfloat16 = network, store, device, in_bfloat16
        self._ours, self._teacher = network if type(network) is Network else None, teacher
        self.beliefs = None if self._ours is None or self._ours.tells is None else BeliefReader(self._ours.tells)

    def read(self, batch: Batch, step: Step, games: Index) -> Inputs:
        """The inputs for some of the batch's games, on the network's device. They are kept for `take_inputs`."""
        rows, is_gpu = torch.from_numpy(games), self._device.type == "cuda"
        observations = torch.empty(len(games), step.observation.shape[1], dtype=torch.float32, pin_memory=is_gpu)
        torch.index_select(torch.from_numpy(step.observation), 0, rows, out=observations)
        masks = torch.from_numpy(step.action_mask).index_select(0, rows)
        dtype = torch.bfloat16 if self._in_bfloat16 and self._ours else torch.float32
        sent = observations.to(self._device, non_blocking=True).to(dtype)  # travels while the cards are read
        hands = profiles = beliefs = None
        if self._ours:
            if self.beliefs or self._ours.profile:
                views = cast(Views, batch.views()[games])
                beliefs = self.beliefs.read(batch, games, views) if self.beliefs else None
                if self._ours.profile:
                    profiles = torch.from_numpy(profile_features(views)).to(self._device).to(dtype)
            hands = self._ours.hands_in(observations.numpy(), masks.numpy(), beliefs)
        hands = hands and hands._replace(features=hands.features.to(dtype))
        teacher = self._teacher
        targets = torch.from_numpy(teacher.probabilities(batch, games)).to(self._device) if teacher else None
        inputs = Inputs(sent, masks.to(self._device), hands, profiles, targets)
        self._store.append(inputs)
        return inputs

    def take_inputs(self) -> Inputs:
        """All that has been read, in order."""
        return self._store.take()

    def __call__(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        """Log-probabilities (rows, actions) and values (rows,)."""
        masks = inputs.masks
        if not len(masks):  # few networks can take no rows
            return masks.float(), masks[:, 0].float()
        logits, values = self._outputs(inputs)
        values = values.reshape(len(masks))  # a lone row may have been squeezed away
        return torch.where(masks, logits.float(), MASKED).log_softmax(dim=1), values.float()

    def _outputs(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        # Without autocast's cache, the halves of a run can never share a cast of the weights.
        precision = torch.autocast(self._device.type, torch.bfloat16, self._in_bfloat16, cache_enabled=False)
        with precision, contextlib.nullcontext() if self._ours else blamed(type(self.network), "as it ran"):
            if self._ours:
                outputs: tuple[Tensor, Tensor] = self.network(*inputs[:-1])  # all but the teacher's probabilities
            else:  # dropout and the like are on while it learns, and off while it plays
                outputs = self.network.train(torch.is_grad_enabled())(inputs.observations, inputs.masks.clone())
        return outputs

    def check(self, batch: Batch) -> None:
        """Tries the network on a few first positions, as it plays and as it learns."""
        step, name = batch.reset(), f"the network {type(self.network).__name__}"
        inputs = self.read(batch, step, np.arange(_TRIAL_ROWS) % batch.num_games)
        self.take_inputs()
        rows, actions = inputs.masks.shape
        wanted = f"(logits, values), of shapes (rows, {actions}) and (rows,)"
        for learns in (False, True):
            with torch.set_grad_enabled(learns):
                outputs: object = self._outputs(inputs)
            if not isinstance(outputs, tuple | list) or [isinstance(each, Tensor) for each in outputs] != [True] * 2:
                raise TypeError(f"{name} must return two tensors, {wanted}, not {type(outputs).__name__}")
            logits, values = outputs
            if (logits.shape, values.shape) != ((rows, actions), (rows,)):
                found = f"{tuple(logits.shape)} and {tuple(values.shape)}"
                raise ValueError(f"{name} must return {wanted}. For {rows} rows it gave {found}")
            if not (logits[inputs.masks].isfinite().all() and values.isfinite().all()):
                raise ValueError(f"{name} gave outputs that are not finite. It must return finite {wanted}")
        if not logits.requires_grad:
            raise ValueError(f"{name} gave logits that depend on no parameter, so it cannot learn")
