"""What a person types about a real table becomes the view that their seat would have."""

import pytest

from ohhell_cli.table import advice
from ohhell_cli.table.names import players_in_match
from ohhell_cli.table.scene import scene_from_view
from ohhell_cli.table.typed_moves import typed_moves
from ohhell_env import Game, make_rules
from ohhell_env.core.rules import deck_of


@pytest.mark.parametrize(
    ("preset", "text", "moves"),
    [
        ("oh_hell", "1 0 bid 10,BID2; ?", ["bid 1", "bid 0", "bid 10", "bid 2", "bid ?"]),
        ("oh_hell", "0 1 10h A ♠️ as\nthe Queen of clubs and 2 d", ["bid 0", "bid 1", "TH", "AS", "AS", "QC", "2D"]),
        ("pocha", "1 2o 12o, king of cups 1 of swords 3🪙", ["bid 1", "2o", "12o", "12c", "1e", "3o"]),
        (
            "wizard",
            "trump hearts, spades 2 Wizard a jester w3",
            ["trump H", "trump S", "bid 2", "wizard", "jester", "W3"],
        ),
        ("sevens", " 7d  Pass ", ["7D", "pass"]),
    ],
)
def test_moves_are_read_as_people_type_them(preset, text, moves):
    assert typed_moves(make_rules(preset), text) == moves


@pytest.mark.parametrize(
    "rules",
    [
        make_rules("wizard", num_suits=2, ranks_per_suit=5, hand_sizes=[2, 4]),
        make_rules("pocha", hand_sizes=[1, 10]),
        make_rules("cinquillo", num_players=2, num_rounds=2),
    ],
    ids=lambda rules: rules.preset,
)
def test_a_typed_position_is_shown_as_it_is_at_the_table(rules):
    def in_words(moves):
        return ", ".join(deck_of(rules).spoken(move) if move in deck_of(rules).names else move for move in moves)

    def facts(scene):
        """The wizards are alike, and so are the jesters."""
        hand, moves = scene["seats"][0]["cards"], [offer["move"] for offer in scene["moves"] if not offer["why_not"]]
        others = [scene.get(name) for name in ("heading", "bids", "tricks", "trump", "rows", "stock")]
        return in_words(hand), in_words(moves), [seat["score"] for seat in scene["seats"]], others

    game, compared = Game(rules, seed=3), 0
    while not game.is_over:
        if game.current_player == 0:
            view, deal = game.view(0), game.deals[-1]
            fields = {
                "dealer": view.dealer,
                "hand": in_words(deal["hands"][0]),
                "turned": in_words([deal["turned"]] if "turned" in deal else []),
                "drawn": in_words(getattr(view, "drawn", [])),
                "moves": in_words(move for _, move in view.history),
                "round": str(view.round + 1),
                "scores": " ".join(map(str, view.scores)),
            }
            real = scene_from_view(view, players_in_match([""] * rules.num_players, 0), 0)
            assert facts(advice.scene(rules, fields)) == facts(real)
            compared += 1
        game.step(game.legal_moves()[-1])
    assert compared >= 8


def test_a_hand_may_be_larger_than_the_games_usual_ones():
    hand = " ".join(f"{rank}S" for rank in "23456789TJQK")
    scene = advice.scene(make_rules(), {"hand": hand, "turned": "2H", "dealer": 2, "moves": "12"})
    assert (scene["hand_size"], scene["bids"][3]) == (12, 12)


def test_cards_on_foreheads():
    fields = {"foreheads": "wizard 9D", "turned": "wizard", "dealer": 0, "moves": "clubs 1 0"}
    scene = advice.scene(make_rules("wizard", num_players=3, forehead=True), fields)
    assert (scene["trump"], scene["to_move"], scene["seats"][2]["cards"]) == ("C", 0, ["9D"])


@pytest.mark.parametrize(
    ("preset", "fields", "problem"),
    [
        ("oh_hell", {"hand": "AS 1H"}, "in your hand, '1H' is no card. For example, type: 2C, ace of spades"),
        ("oh_hell", {"hand": "AS 2"}, "'2' needs its suit"),
        ("oh_hell", {"hand": "ace of spdes"}, "'ace of spdes' is no card"),
        ("oh_hell", {"hand": "king of cups"}, "'king of cups' is not in this game's deck"),
        ("oh_hell", {"hand": "AS", "turned": "2H", "moves": "bid 99"}, "in the moves, 'bid 99' cannot be a bid"),
        ("oh_hell", {"hand": "AS as", "turned": "2H"}, "the ace of spades is dealt twice"),
        ("oh_hell", {"hand": "AS", "turned": "2H 3H"}, "only one card is turned"),
        ("oh_hell", {"hand": "AS", "turned": "2H", "scores": "1 2"}, "4 whole numbers, yours first"),
        ("oh_hell", {"hand": "AS", "turned": "2H", "round": "20"}, "from 1 to 19"),
        ("pocha", {"hand": "1o", "turned": "5o", "moves": "0 0 0 0 1o 5o"}, "player 2 cannot play the 5 of coins"),
        ("wizard", {"hand": "wizard " * 5}, "too many wizards: the deck has only 4"),
        ("sevens", {"hand": "7D"}, "player 1 (you) is dealt 13 cards, but your hand has 1"),
    ],
)
def test_a_position_that_cannot_be_is_explained_in_a_players_words(preset, fields, problem):
    assert problem in advice.scene(make_rules(preset), fields)["problem"]


@pytest.mark.parametrize(
    ("typed", "left"),
    [("1 0 bid 2", "1 0"), ("AS, the king of hearts ", "AS"), ("2 h and 10 d", "2 h"), ("bid 2", ""), ("", "")],
)
def test_undo_takes_back_one_whole_entry(typed, left):
    assert advice.undone(make_rules(), {"text": typed}) == {"text": left}


@pytest.mark.parametrize(
    ("fields", "following"),
    [
        ({"round": "1", "moves": "1 0 0 1 AS 3S 4S 5S"}, ("2", "11 0")),
        ({"round": "2", "scores": "11 0", "moves": "1 0 0 1 AS 3S 4S 5S"}, ("3", "22 0")),
        ({"round": "2", "scores": "11 0", "moves": "1 0"}, ("3", "")),
        ({"round": "3", "scores": "22 0", "moves": "1 0 0 1 AS 3S 4S 5S"}, ("1", "")),
    ],
)
def test_the_next_deal_never_keeps_the_old_scores(fields, following):
    answer = advice.next_deal(make_rules(teams=2, hand_sizes=[1] * 3), fields | {"hand": "AS", "turned": "2S"})
    assert (answer["round"], answer["scores"]) == following


@pytest.mark.parametrize("rules", [make_rules(), make_rules(max_hand=12)], ids=["usual", "twelve cards"])
def test_the_next_deal_keeps_count_through_a_whole_match(rules):
    game, carried = Game(rules, seed=0), {}
    while not game.is_over:
        deal, number, moves = game.deals[-1], game.round, []
        while game.round == number and not game.is_over:
            moves.append(game.legal_moves()[0])
            game.step(moves[-1])
        cards = {"hand": " ".join(deal["hands"][0]), "turned": deal["turned"], "moves": " ".join(moves)}
        fields = carried | cards | {"dealer": deal["dealer"]}
        assert advice.scene(make_rules(), fields)["heading"] == f"Round {number + 1} of {rules.num_rounds}"
        carried = advice.next_deal(make_rules(), fields)
    assert carried["news"].startswith(f"The match ended with the scores {' '.join(map(str, game.scores))},")
    assert (carried["round"], carried["scores"], carried["largest_hand"]) == ("1", "", None)


def test_points_for_cards_that_were_never_seen_are_not_made_up():
    game = Game("sevens", seed=0, scoring="pips", num_rounds=2)
    while game.round == 0:
        game.step(game.legal_moves()[0])
    deal, moves = game.deals[0], " ".join(move for _, move in game.history)
    fields = {"hand": " ".join(deal["hands"][0]), "dealer": deal["dealer"], "moves": moves, "scores": "1 2 3 4"}
    fields["starter"] = game.history[0][0]
    assert [seat["score"] for seat in advice.scene(game.rules, fields)["seats"]] == [1, 2, 3, 4]
    following = advice.next_deal(game.rules, fields)
    assert (following["scores"], following["news"].endswith("were 1 2 3 4.")) == ("", True)
