"""Positions for the agents' tests: written out card by card, or reached by random play."""

import random

import numpy as np

import ohhell_env as oh
from ohhell_env.core.view import states_of

HOUSE_RULES = [
    ("oh_hell", {"num_players": 2, "hand_sizes": [17, 1]}),
    ("oh_hell", {"num_players": 7, "hand_sizes": [7, 2]}),
    ("oh_hell", {"hand_sizes": [13, 3], "bidding": "hidden"}),
    ("oh_hell", {"hand_sizes": [1, 1, 2], "forehead": True}),
    ("oh_hell", {"hand_sizes": [1, 1], "forehead": True, "bidding": "hidden"}),
    ("oh_hell", {"hand_sizes": [5, 2], "trump": ["none"], "sweep_bonus": True, "scoring": "squared"}),
    ("oh_hell", {"hand_sizes": [3, 1], "num_players": 2, "num_suits": 1, "ranks_per_suit": 6}),
    ("oh_hell", {"hand_sizes": [4], "scoring": oh.Scoring(made=0, made_per_bid=0)}),
    ("oh_hell", {"hand_sizes": [4], "scoring": oh.Scoring(made=-1000, missed_per_difference=1000)}),
    ("pocha", {"hand_sizes": [10, 2], "double_suit": "o", "head_after_ruff": False, "tie_break": "shared"}),
    ("pocha", {"hand_sizes": [1], "ranks_per_suit": 1, "forehead": True, "tie_break": "shared"}),
    ("podrida", {"hand_sizes": [17], "num_players": 3, "must_head": False, "tie_break": "shared"}),
    ("cinquillo", {"num_rounds": 1}),
    ("cinquillo", {"num_rounds": 1, "num_players": 2, "free_pass": True}),
    ("sevens", {"num_rounds": 1, "num_players": 7, "free_pass": True, "ace_high": True, "scoring": "wins"}),
    ("fan_tan", {"num_rounds": 1, "num_players": 2}),
    ("oh_hell", {"hand_sizes": [4, 2, 1], "hook_from": 3, "trump": ["turned", "S"], "scoring": "bid - off ** 2"}),
    ("sevens", {"num_rounds": 1, "opening_card": "KH", "scoring": "pips", "free_pass": True, "free_passes": 1}),
    ("cinquillo", {"num_rounds": 1, "num_players": 2, "opening_card": "1e", "free_pass": True, "free_passes": 2}),
    ("wizard", {"num_players": 3, "hand_sizes": [20, 1]}),
    ("wizard", {"num_players": 6, "hand_sizes": [10, 2], "hook": True, "full_deal_trump": "dealer_card"}),
    (
        "wizard",
        {"hand_sizes": [1, 2, 3] * 3, "num_suits": 2, "ranks_per_suit": 3, "forehead": True, "bidding": "hidden"},
    ),
]


def random_positions(preset, options, seed=0):
    """Each position of a match of random moves."""
    game, chance = oh.Game(preset, seed=seed, **options), random.Random(seed)
    while not game.is_over:
        yield game
        game.step(chance.choice(game.legal_actions()))


def together(*views):
    return oh.Views(
        views[0].rules, np.concatenate([states_of(view) for view in views], dtype=states_of(views[0]).dtype)
    )


def views_of_a_match(preset, options):
    return oh.Views.of(game.view(game.current_player) for game in random_positions(preset, options))


def trick_view(hands, turned, moves, preset="oh_hell", **options):
    """The mover's view after these moves. Seat 0 bids and leads first, and a number is a bid."""
    cards = [hand.split() for hand in hands.split("|")]
    deal = {"dealer": len(cards) - 1, "hands": cards, "turned": turned}
    game = oh.Game(preset, seed=0, num_players=len(cards), hand_sizes=[len(cards[0])], deals=[deal], **options)
    for move in moves.split():
        game.step(f"bid {move}" if move.isdigit() else move)
    return game.view(game.current_player)


def move_of(agent, view):
    return view.rules.moves[oh.load_agent(agent, view.rules, seed=0).choose(view)]


def row_view(hand, moves, **options):
    """Two players: seat 0 has `hand`, and the other has what it is to lay."""
    deck = oh.make_rules("cinquillo").moves[:-1]
    others = [move for move in moves.split() if move not in hand.split()]
    rest = [card for card in deck if card not in hand.split() + others]
    hands = [hand.split(), others + rest[: 10 - len(others)]]
    deal = {"dealer": 1, "hands": hands, "stock": rest[10 - len(others) :]}
    game = oh.Game("cinquillo", seed=0, num_players=2, deals=[deal], **options)
    for move in moves.split():
        game.step(move)
    return game.view(0)
