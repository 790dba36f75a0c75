"""The policy and value network. `ohhell_baselines` runs the same one in NumPy."""

import torch
from torch import Tensor, nn

from ohhell_baselines._tensors import Tensors
from ohhell_baselines._weights import NORM_EPSILON
from ohhell_env._codec import Codec

MASKED = -1e9  # not -inf, which makes the entropy's 0 * log 0 a NaN


class Block(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width, NORM_EPSILON)
        self.first = nn.Linear(width, width)
        self.second = nn.Linear(width, width)

    def forward(self, hidden: Tensor) -> Tensor:
        change: Tensor = self.second(torch.relu(self.first(self.norm(hidden))))
        return hidden + change


class Network(nn.Module):
    def __init__(self, codec: Codec, width: int, depth: int, *, in_bfloat16: bool = False) -> None:
        super().__init__()
        self.in_bfloat16 = in_bfloat16
        self.embed = nn.Linear(codec.size, width)
        self.blocks = nn.Sequential(*(Block(width) for _ in range(depth)))
        self.norm = nn.LayerNorm(width, NORM_EPSILON)
        self.policy = nn.Linear(width, codec.num_actions)
        self.value = nn.Linear(width, 1)
        for head in (self.policy, self.value):  # start with even chances, and no opinion of a position
            nn.init.normal_(head.weight, std=0.001)
            nn.init.zeros_(head.bias)

    def forward(self, observations: Tensor, masks: Tensor) -> tuple[Tensor, Tensor]:
        """Log-probabilities (rows, actions) and values (rows,)."""
        # Matrix kernels are slow on ragged widths, and on a CPU each new number of rows compiles its own.
        rows, features = observations.shape
        padded = nn.functional.pad(observations, (0, -features % 16, 0, -rows % 64))
        embedding = nn.functional.pad(self.embed.weight, (0, -features % 16))
        with torch.autocast(observations.device.type, torch.bfloat16, enabled=self.in_bfloat16):
            hidden = self.norm(self.blocks(nn.functional.linear(padded, embedding, self.embed.bias)))
        hidden = hidden[:rows].float()  # the heads need more digits than bfloat16 has
        logits = torch.where(masks, self.policy(hidden), MASKED)
        return torch.log_softmax(logits, dim=1), self.value(hidden).squeeze(1)

    def to_tensors(self) -> Tensors:
        return {name: tensor.numpy(force=True).copy() for name, tensor in self.state_dict().items()}

    def load_tensors(self, tensors: Tensors) -> None:
        self.load_state_dict({name: torch.tensor(tensor) for name, tensor in tensors.items()})
