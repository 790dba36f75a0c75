"""`information_state` is equal exactly when the seat's knowledge, as the reference has it, is equal."""

import pytest

import ohhell_env as oh
from setups import Setup
from walks import paired_positions

TINY = {"num_players": 3, "num_suits": 2, "ranks_per_suit": 3, "hand_sizes": [1, 2], "episode": "round"}


@pytest.mark.parametrize(
    "setup",
    [
        Setup("oh_hell", TINY),
        Setup("oh_hell", TINY | {"bidding": "hidden", "trump": ["C", "none"], "hand_sizes": [1, 1]}),
        Setup("oh_hell", TINY | {"forehead": True}),
        Setup("pocha", TINY),
    ],
    ids=str,
)
def test_on_a_tiny_deck_the_keys_pair_off_with_what_the_seat_knows(setup):
    seen = [
        (game.information_state(0), match.round.knowledge_of(0))
        for seed in range(250)
        for game, match in paired_positions(setup, seed)
    ]
    keys, knowledge = zip(*seen, strict=True)
    assert len(set(keys)) == len(set(knowledge)) == len(set(seen)) < len(seen)


def key_after(game, moves, seat):
    game = game.clone()
    for move in moves:
        game.step(move)
    return game.information_state(seat)


def test_the_order_of_the_moves_counts_in_a_row_game():
    game = oh.Game("cinquillo", seed=0, free_pass=True, opening="any")
    five = next(card for card in game.hand(game.current_player) if card[0] == "5")
    lap = ["pass"] * 3
    assert key_after(game, [five, *lap], 0) != key_after(game, ["pass", *lap, five], 0)


def test_a_seat_remembers_which_cards_it_drew_and_in_what_order():
    rules = oh.make_rules("cinquillo", num_players=2, free_pass=True, opening="any")
    deal = oh.Game(rules, seed=0).deals[0]
    first, drawer = deal["stock"][0], 1 - deal["dealer"]
    hands = [list(hand) for hand in deal["hands"]]
    held, hands[drawer][0] = hands[drawer][0], first
    swapped = deal | {"hands": hands, "stock": [held, *deal["stock"][1:]]}
    games = [oh.Game(rules, deals=[each]) for each in (deal, swapped)]
    assert key_after(games[0], ["pass"], drawer) != key_after(games[1], ["pass"], drawer)
    assert key_after(games[0], ["pass"], 1 - drawer) == key_after(games[1], ["pass"], 1 - drawer)


def test_the_key_leaves_out_the_standing_and_a_view_does_not():
    rules = oh.make_rules("oh_hell", num_players=2, hand_sizes=[1, 1], hook=False)
    games = [oh.Game(rules, seed=0) for _ in range(2)]
    for bid, game in enumerate(games):
        for move in (f"bid {bid}", "bid 0"):
            game.step(move)
        while game.round == 0:
            game.step(game.legal_actions()[0])
    assert games[0].information_state(0) == games[1].information_state(0)
    assert games[0].view(0) != games[1].view(0)
