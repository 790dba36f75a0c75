"""Networks as users write them, and as they get them wrong."""

import torch
from torch import nn


class Mlp(nn.Module):
    def __init__(self, layout):
        super().__init__()
        self.body = nn.Sequential(nn.Linear(layout.size, 128), nn.ReLU(), nn.Linear(128, 128), nn.ReLU())
        self.policy, self.value = nn.Linear(128, layout.num_actions), nn.Linear(128, 1)

    def forward(self, observations, masks):
        hidden = self.body(observations)
        return self.policy(hidden), self.value(hidden)[:, 0]


class Small(nn.Module):
    def __init__(self, layout):
        super().__init__()
        self.body, self.head = nn.Linear(layout.size, 4), nn.Linear(4, layout.num_actions + 1)

    def forward(self, observations, masks):
        outputs = self.head(self.body(observations).tanh())
        return outputs[:, 1:], outputs[:, 0]


class Slight(Small):
    """Without SOAP, whose moments would make a sample checkpoint large."""

    def hidden_matrices(self):
        return []


class Awkward(nn.Module):
    """Draws at random, counts in buffers, masks for itself, fails on no rows, and has parameters that never learn."""

    def __init__(self, layout):
        super().__init__()
        self.first, self.norm, self.dropout = nn.Linear(layout.size, 12), nn.BatchNorm1d(2), nn.Dropout(0.2)
        self.embedding, self.wide, self.unused = nn.Embedding(2, 12), nn.Linear(12, 1025), nn.Linear(3, 3)
        self.frozen = nn.Linear(12, 12).requires_grad_(False)
        self.head = nn.Linear(1025, layout.num_actions + 1)
        self.register_buffer("causal", nn.Transformer.generate_square_subsequent_mask(3))

    def forward(self, observations, masks):
        hidden = self.norm(self.first(observations).view(len(masks), 2, -1)).flatten(1)
        hidden = self.frozen(self.dropout(hidden)) + self.embedding(masks[:, 0].long())
        outputs = self.head(self.wide(hidden).relu())
        return outputs[:, 1:].masked_fill(~masks, -torch.inf), outputs[:, :1].squeeze()


class Strided(nn.Module):
    """Has parameters that do not lie in memory in C order, under Adam and under SOAP."""

    def __init__(self, layout):
        super().__init__()
        self.first, self.head = nn.Linear(layout.size, 48), nn.Linear(16, layout.num_actions + 1)
        self.convolution = nn.Conv2d(3, 4, 3).to(memory_format=torch.channels_last)
        for layer in (self.first, self.head):
            layer.weight = nn.Parameter(layer.weight.detach().T.contiguous().T)

    def forward(self, observations, masks):
        outputs = self.head(self.convolution(self.first(observations).view(-1, 3, 4, 4)).flatten(1).tanh())
        return outputs[:, 1:], outputs[:, 0]


def spoilt(change):
    class Spoilt(Mlp):
        def forward(self, observations, masks):
            return change(*super().forward(observations, masks))

    return Spoilt


class Reader(nn.Module):
    """Reads every part, and has a critic that sees the true hands."""

    reads, critic_reads = ("tells", "profiles"), ("hands",)

    def __init__(self, layout, sizes):
        super().__init__()
        self.body, self.card = nn.Linear(layout.size + sizes["profiles"], 8), nn.Linear(sizes["tells"], 8)
        self.policy, self.value = nn.Linear(8, layout.num_actions), nn.Linear(8 + sizes["hands"], 1)

    def forward(self, observations, masks, cards, profiles):
        hidden = self.body(torch.hstack([observations, profiles])).index_add(0, cards.rows, self.card(cards.features))
        return self.policy(hidden.tanh()), hidden

    def critic(self, hidden, hands):
        return self.value(torch.hstack([hidden, hands]))[:, 0]
