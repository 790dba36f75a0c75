"""Positions whose outcome a card player can check by eye."""

import pytest

import ohhell_env as oh
from reference import new_match
from reference.cards import suit
from walks import finished


def game_after(preset, hands, moves, **options):
    """A one-round game in which seat 0 starts, after some moves."""
    deal = {"dealer": len(hands) - 1, "hands": hands}
    game = oh.Game(preset, deals=[deal], num_players=len(hands), episode="round", **options)
    for move in moves:
        game.step(move)
    return game


def trick_game(preset, trump, table, hand, **options):
    """Four players. The table has been played, and the next seat holds the hand."""
    table, hand = table.split(), hand.split()
    size = len(hand) or 1
    # The other cards are of a suit that is neither led nor trump, so that whatever is on the table was legal.
    spare = [card for card in new_match(preset).deck if suit(card) not in (trump, suit(table[0]))]
    spare = [card for card in spare if card not in table + hand and suit(card).isalpha()]
    hands = [*([card] for card in table), hand, [], []][:4]
    hands = [cards + [spare.pop() for _ in range(size - len(cards))] for cards in hands]
    return game_after(preset, hands, ["bid 0"] * 4 + table, trump=[trump], hand_sizes=[size], **options)


@pytest.mark.parametrize(
    ("size", "bids", "allowed"),
    [(5, [1, 2, 0], [0, 1, 3, 4, 5]), (5, [3, 1, 2], [0, 1, 2, 3, 4, 5]), (1, [0, 0, 0], [0])],
)
def test_the_hook(size, bids, allowed):
    game = oh.Game("oh_hell", seed=0, hand_sizes=[size])
    for bid in bids:
        game.step(f"bid {bid}")
    assert game.legal_moves() == [f"bid {bid}" for bid in allowed]


@pytest.mark.parametrize(("table", "hand", "legal"), [("9H", "KH 2H AS", "KH 2H"), ("9H", "2S 4D", "2S 4D")])
def test_following_in_oh_hell_with_spades_trump(table, hand, legal):
    assert set(trick_game("oh_hell", "S", table, hand).legal_moves()) == set(legal.split())


@pytest.mark.parametrize(("trick", "winner"), [("9H AH 2S AD", "2S"), ("3H AD 2H KC", "3H")])
def test_the_winner_of_a_trick_with_spades_trump(trick, winner):
    assert trick_game("oh_hell", "S", trick, "").sheet[0].tricks == [card == winner for card in trick.split()]


@pytest.mark.parametrize(
    ("table", "hand", "legal"),
    [
        ("12c", "3c 7c 1o", "3c"),
        ("7c 1c", "3c 4c 2o", "3c 4c"),
        ("7c 12c", "10c 3c 2c", "3c"),
        ("7c 2o", "1c 4c 5o", "1c"),
        ("1c", "2o 12o 1e", "2o 12o"),
        ("7c 10o", "4o 3o 1e", "3o"),
        ("7c 10o", "4o 1e 5b", "4o 1e 5b"),
        ("10o", "4o 2o 1c", "4o 2o"),
    ],
)
def test_the_duties_of_pocha_with_coins_trump(table, hand, legal):
    assert set(trick_game("pocha", "o", table, hand).legal_moves()) == set(legal.split())


def test_a_trumped_trick_need_not_be_headed_with_head_after_ruff_off():
    assert set(trick_game("pocha", "o", "7c 2o", "1c 4c 5o", head_after_ruff=False).legal_moves()) == {"1c", "4c"}


@pytest.mark.parametrize(
    ("trick", "winner"),
    [("W1 AH W2 2C", "W1"), ("J1 5C 9C AD", "9C"), ("J1 J2 J3 2C", "2C"), ("J3 J1 J2 J4", "J3"), ("5C AH W3 W1", "W3")],
)
def test_the_winner_of_a_trick_in_wizard_with_hearts_trump(trick, winner):
    assert trick_game("wizard", "H", trick, "").sheet[0].tricks == [card == winner for card in trick.split()]


@pytest.mark.parametrize(
    ("table", "hand", "legal"),
    [
        ("J1 5C", "9C AD W1 J2", "9C W1 J2"),
        ("J1 W1 5C", "9C AD", "9C AD"),
        ("5C W1", "9C AD", "9C"),
        ("5C", "AD W1", "AD W1"),
    ],
)
def test_following_in_wizard_with_hearts_trump(table, hand, legal):
    assert set(trick_game("wizard", "H", table, hand).legal_moves()) == set(legal.split())


def wizard_with(turned):
    return oh.Game("wizard", num_players=3, deals=[{"dealer": 2, "hands": [["AS"], ["2H"], ["3C"]], "turned": turned}])


def test_a_turned_jester_means_no_trump():
    view = wizard_with("J2").view(0)
    assert (view.phase, view.trump, view.legal_moves) == ("bidding", None, ["bid 0", "bid 1"])


@pytest.mark.parametrize("typed", ["trump H", " TRUMP  h", "trump ♥\ufe0f", "Trump hearts"])
def test_on_a_turned_wizard_the_dealer_names_trump_before_anyone_bids(typed):
    game = wizard_with("w2")
    assert (game.phase, game.current_player) == ("trump", 2)
    assert game.legal_moves() == ["trump C", "trump D", "trump H", "trump S"]
    for move in ("bid 0", "3C"):
        with pytest.raises(oh.IllegalMoveError, match="the dealer must first name trump"):
            game.step(move)
    game.step(typed)
    assert (game.phase, game.current_player, game.history) == ("bidding", 0, [(2, "trump H")])
    with pytest.raises(oh.IllegalMoveError, match="trump is named only when a wizard is turned, once"):
        game.step("trump S")
    for move in ("bid 0", "bid 1", "bid 1", "AS", "2H", "3C"):
        game.step(move)
    assert (game.sheet[0].trump, game.sheet[0].points) == ("H", [20, 30, -10])


@pytest.mark.parametrize(("size", "allowed"), [(2, [0, 1, 2]), (3, [0, 1, 3])])
def test_the_hook_binds_only_from_hook_from(size, allowed):
    game = oh.Game("oh_hell", seed=0, hand_sizes=[size], hook_from=3)
    for bid in (1, 0, 0):
        game.step(f"bid {bid}")
    assert game.legal_moves() == [f"bid {bid}" for bid in allowed]


def test_a_list_of_trumps_may_turn_a_card_in_some_rounds():
    game = finished(oh.Game("oh_hell", seed=0, hand_sizes=[2] * 4, trump=["turned", "turned", "none"]))
    assert ["turned" in deal for deal in game.deals] == [True, True, False, True]
    assert [line.trump for line in game.sheet] == [deal.get("turned", [None])[-1] for deal in game.deals]


@pytest.mark.parametrize(("high_three", "winner"), [(True, "3c"), (False, "4c")])
def test_a_low_three_lies_between_the_two_and_the_four(high_three, winner):
    trick = "2c 3c 4c 1e"
    result = trick_game("pocha", "o", trick, "", high_three=high_three).sheet[0]
    assert result.tricks == [card == winner for card in trick.split()]


def points_of_seat_zero(preset, bid, tricks, size=4, **options):
    """All cards are clubs or coins, and seat 0 holds the highest `tricks` of them, and otherwise the lowest."""
    players = 2 if preset == "oh_hell" else 3
    cards = new_match(preset, num_suits=1, ranks_per_suit=size * players).deck[: size * players]
    own = cards[: size - tricks] + cards[len(cards) - tricks :]
    others = [card for card in cards if card not in own]
    hands = [own, *(others[start :: players - 1] for start in range(players - 1))]
    options = {"hand_sizes": [size], "hook": False, "trump": [suit(cards[0])], "ranks_per_suit": len(cards)} | options
    game = game_after(preset, hands, [f"bid {bid}"], **options)
    while not game.is_over:
        game.step(game.legal_moves()[-1 if game.current_player == 0 else 0])
    assert game.sheet[0].tricks[0] == tricks
    return game.scores[0]


@pytest.mark.parametrize(
    ("preset", "bid", "tricks", "points"),
    [
        ("oh_hell", 0, 0, 10),
        ("oh_hell", 3, 3, 13),
        ("oh_hell", 2, 3, 0),
        ("pocha", 0, 0, 10),
        ("pocha", 3, 3, 25),
        ("pocha", 3, 1, -10),
        ("pocha", 0, 2, -10),
        ("wizard", 0, 0, 20),
        ("wizard", 2, 2, 40),
        ("wizard", 1, 3, -20),
    ],
)
def test_the_points_for_a_bid(preset, bid, tricks, points):
    assert points_of_seat_zero(preset, bid, tricks, size=3) == points


SQUARE = "10 + bid if off == 0 else -off ** 2"
ZERO = "(5 + hand_size if bid == 0 else 10 + bid) if off == 0 else 0"
SIZE = "hand_size + bid if tricks == bid else 0"


@pytest.mark.parametrize(
    ("formula", "bid", "tricks", "points"),
    [(SQUARE, 0, 3, -9), (SQUARE, 2, 2, 12), (ZERO, 0, 0, 9), (ZERO, 1, 1, 11), (SIZE, 3, 3, 7), (SIZE, 3, 2, 0)],
)
def test_the_points_by_a_formula_with_four_cards(formula, bid, tricks, points):
    assert points_of_seat_zero("oh_hell", bid, tricks, scoring=formula) == points


@pytest.mark.parametrize(
    ("size", "bid", "tricks", "options", "points"),
    [(5, 5, 5, {}, 30), (4, 4, 4, {}, 14), (5, 4, 4, {}, 14), (5, 4, 5, {}, 0), (5, 5, 5, {"double_suit": "C"}, 60)],
)
def test_the_sweep_bonus_needs_every_trick_of_five_or_more(size, bid, tricks, options, points):
    assert points_of_seat_zero("oh_hell", bid, tricks, size, sweep_bonus=True, **options) == points


def cinquillo_after(laid, next_hand=""):
    """Four players lay the cards in turn. The next of them holds `next_hand`, and else cards far from the fives."""
    laid = laid.split()
    hands = [laid[seat::4] for seat in range(4)]
    hands[len(laid) % 4] += next_hand.split()
    spare = [card for card in new_match("cinquillo").deck if not any(card in hand for hand in hands)]
    spare.sort(key=lambda card: card[:-1] in ("1", "2", "11", "12"))
    for seat in range(len(laid), len(laid) + 4):
        hands[seat % 4] += [spare.pop() for _ in range(10 - len(hands[seat % 4]))]
    return game_after("cinquillo", hands, laid)


def test_cinquillo_opens_with_the_five_of_coins():
    assert cinquillo_after("", "5o 5c 6o").legal_moves() == ["5o"]


@pytest.mark.parametrize(
    ("preset", "card", "next_cards"), [("sevens", "7H", "7C 7D 6H 8H 7S"), ("cinquillo", "6o", "5o 7o 6c 6e 6b")]
)
def test_the_holder_of_the_opening_card_opens_and_its_rank_starts_every_row(preset, card, next_cards):
    for seed in range(4):
        game = oh.Game(preset, seed=seed, opening_card=card.lower())
        assert card in game.hand(game.current_player) and game.legal_moves() == [card]
        game.step(card)
        assert game.view(0).playable == next_cards.split()


def test_a_fourth_pass_by_choice_is_illegal_and_forced_passes_do_not_count():
    deck = new_match("cinquillo").deck
    own = ["5o", "6o", "7o", "10o", "11o", "12o", "4o", "3o", "2o", "1b"]
    stuck = ["1o", "1c", "2c", "3c", "11c", "12c", "1e", "2e", "11e", "12e"]
    rest = [card for card in deck if card not in own + stuck]
    game = game_after("cinquillo", [own, stuck, rest[:10], rest[10:]], [], free_pass=True, free_passes=3)
    assert {"5c", "5e"} <= set(game.hand(2)) and "5b" in game.hand(3)
    for card in own[:3]:
        for move in (card, "pass", "pass", "pass"):
            game.step(move)
    game.step(own[3])
    game.step("pass")
    with pytest.raises(oh.IllegalMoveError, match=r"no free pass left \(free_passes=3\)"):
        game.step("pass")
    for move in ("5c", "5b", "4o", "pass", "4c", "4b", "3o"):
        game.step(move)
    assert (game.view(1).passes[1], game.legal_moves()) == (5, ["3c", "pass"])


def test_the_cards_that_fit_the_rows():
    game = cinquillo_after("5o 4o 3o 6o 7o 10o 5c 4c 6c 5e")
    assert game.view(0).playable == ["2o", "11o", "3c", "7c", "4e", "6e", "5b"]


def test_the_knight_does_not_follow_the_seven():
    assert cinquillo_after("5o 6o 7o", "11o 6c").legal_moves() == ["pass"]


@pytest.mark.parametrize(
    ("scoring", "teams", "starter", "passes", "cards_left", "points"),
    [
        ("points", None, 0, [0, 1, 0, 3], [0, 2, 1, 4], [12, 0, 0, 0]),
        ("pips", None, 0, [0, 1, 0, 3], [0, 2, 1, 4], [0, -3, -3, -31]),  # 1b 2b; 3b; 4b 10b 11b 12b
        ("chips", None, 2, [0, 3, 2, 1], [0, 4, 2, 1], [16, -8, -5, -3]),
        ("points", 2, 0, [0, 1, 0, 3], [0, 2, 1, 4], [11, 0, 11, 0]),
        ("chips", [0, 1, 1, 0], 2, [0, 3, 2, 1], [0, 4, 2, 1], [13, -13, -13, 13]),  # seats 1 to 3 in another order
    ],
)
def test_going_out_against_one_two_and_four_cards(scoring, teams, starter, passes, cards_left, points):
    cards = [rank + letter for letter in "oceb" for rank in ("5", "6", "7", "10", "11", "12", "4", "3", "2", "1")]
    hands, moves, seat = [[], [], [], []], [], starter
    while len(hands[0]) < 10:
        lap = len(moves) // 4
        moves.append("pass" if 1 <= lap <= passes[seat] else cards.pop(0))
        hands[seat] += [move for move in moves[-1:] if move != "pass"]
        seat = (seat + 1) % 4
    hands = [hand + [cards.pop() for _ in range(10 - len(hand))] for hand in hands]
    result = game_after("cinquillo", hands, moves, scoring=scoring, teams=teams, free_pass=True).sheet[0]
    assert (result.cards_left, result.passes, result.points) == (cards_left, passes, points)
