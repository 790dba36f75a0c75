"""A small transformer over a round's bids and cards, for the trick games. From this folder:

ohhell train --network transformer:Transformer --encoding absolute --rule episode=round --num-rounds 512 --out run
ohhell evaluate run:network=transformer:Transformer --against random
"""

import math

import torch
from torch import nn

WIDTH, HEADS, LAYERS = 32, 2, 2
OF_A_SEAT = ("dealer", "leader", "has_bid", "bid", "tricks")


class Transformer(nn.Module):
    """A token for each seat, with its bid, and one for each card that has been seen."""

    def __init__(self, layout):
        super().__init__()
        self.shapes = {field.name: field.shape for field in layout.fields}
        (seats, cards), (suits,) = self.shapes["played_by"], self.shapes["trump"]
        self.register_buffer("suit", torch.arange(cards) // (cards // suits))
        self.register_buffer("rank", torch.arange(cards) % (cards // suits) / (cards // suits) * 2 - 1)
        self.place, self.suit_name = nn.Embedding(seats, WIDTH), nn.Embedding(suits, WIDTH)
        for embedding in (self.place, self.suit_name):
            nn.init.normal_(embedding.weight, std=0.1)
        self.seat, self.card = nn.Linear(len(OF_A_SEAT) + 3, WIDTH), nn.Linear(seats + 6, WIDTH)
        layer = nn.TransformerEncoderLayer(WIDTH, HEADS, 2 * WIDTH, dropout=0, batch_first=True, norm_first=True)
        self.body = nn.TransformerEncoder(layer, LAYERS, nn.LayerNorm(WIDTH), enable_nested_tensor=False)
        self.play, self.value = nn.Linear(WIDTH, 1), nn.Linear(WIDTH, 1)
        self.bid = nn.Linear(WIDTH, layout.num_actions - cards)

    def forward(self, observations, masks):
        parts = observations.split([math.prod(shape) for shape in self.shapes.values()], dim=1)
        seen = {name: part.unflatten(1, shape) for (name, shape), part in zip(self.shapes.items(), parts, strict=True)}

        needs = seen["bid"] - seen["tricks"]
        shared = [seen[name].expand_as(needs) for name in ("bidding", "hand_size")]
        seats = self.seat(torch.stack([*(seen[name] for name in OF_A_SEAT), 4 * needs, *shared], 2)) + self.place.weight

        where = [seen["hand"], seen["turned"], seen["table"], *seen["played_by"].unbind(1)]
        cards = torch.stack([*where, seen["turn"], seen["trump"][:, self.suit], self.rank.expand_as(seen["hand"])], 2)
        # The seen cards go first, so that the sequence can stop after the last of them.
        is_seen = sum(where) > 0
        order = is_seen.argsort(dim=1, descending=True, stable=True)[:, : is_seen.sum(dim=1).max()]
        cards = self.card(cards.take_along_dim(order[..., None], 1)) + self.suit_name(self.suit[order])

        padding = torch.cat([torch.zeros_like(needs, dtype=torch.bool), ~is_seen.gather(1, order)], 1)
        tokens = self.body(torch.cat([seats, cards], 1), src_key_padding_mask=padding)
        own, cards = tokens[:, 0], tokens[:, seats.shape[1] :]
        plays = torch.zeros_like(seen["hand"]).scatter(1, order, self.play(cards)[..., 0].float())
        return torch.cat([plays, self.bid(own)], 1), self.value(own)[:, 0]
