"""No response holds anything that the person's seat may not know."""

import json
import re

import pytest

from cli.table.serving import SEED, Seat, connected, is_over, is_your_turn
from ohhell_env import Game, make_rules
from ohhell_env.core.rules import deck_of
from ohhell_env.records.record import parse_record

TABLES = {
    "oh hell": make_rules("oh_hell", hand_sizes=[3, 1, 2]),
    "forehead and hidden bids": make_rules("oh_hell", hand_sizes=[1, 2, 1], forehead=True, bidding="hidden"),
    "the dealer's shown card": make_rules("pocha", num_players=3, ranks_per_suit=3, hand_sizes=[4, 4, 4]),
    "wizard": make_rules(
        "wizard", num_players=3, num_suits=2, ranks_per_suit=2, hand_sizes=[2, 1, 3, 1, 2, 4], forehead=True
    ),
    "partners with secret bids": make_rules("oh_hell", teams=2, hand_sizes=[2, 1], bidding="secret"),
    "rows": make_rules("sevens", num_players=7, num_rounds=1),
    "a stock": make_rules("cinquillo", num_players=2, num_rounds=2),
}


def cards_named(text, rules):
    """By name or in words."""
    names = deck_of(rules).names
    in_words = {card for card in names if card not in deck_of(rules).suitless and deck_of(rules).spoken(card) in text}
    return set(re.findall(r"[\w-]+", text)) & set(names) | in_words


def visible_cards(rules, deal, moves):
    """Worked out from the whole deal, without the engine's views."""
    hands = deal["hands"]
    visible = {*hands[0], deal.get("turned"), *(move for _, move in moves)}
    if rules.family == "rows":
        passers = [seat for seat, move in moves if move == "pass"]
        drawn = {card for seat, card in zip(passers, deal.get("stock", []), strict=False) if seat == 0}
        return visible | drawn | {rules.opening_card}  # which the rules name, wherever it is
    if rules.forehead and len(hands[0]) == 1:
        visible |= {card for hand in hands for card in hand}
        bids = [move for _, move in moves if move.startswith("bid")]
        return visible - set(hands[0]) if len(bids) < rules.num_players else visible
    return visible


@pytest.mark.parametrize("rules", TABLES.values(), ids=TABLES)
def test_no_response_of_a_match_names_a_hidden_card(rules, saves):
    """Two servers take turns, so each has to read the match from its file, as after a restart."""
    with connected(rules=rules, saves=saves) as client, connected(saves=saves, seed=SEED + 1) as other:
        seat, heard = Seat(client, [None] + ["random"] * (rules.num_players - 1)), []
        while True:
            seat.client = other if seat.turn % 4 > 1 else client
            assert seat.post("scene").json() == seat.scene
            if seat.turn % 8 == 2 and not is_over(seat.scene):
                seat.responses.append(seat.client.post("saves").text)
                for action in ("costs", "review/scene", "review/opinion"):
                    assert "only once it is over" in seat.post(action, turn=0, agent="random").text
            seat.post("opinion", turn=seat.turn, agent="random")
            for move in seat.barred[:1] if is_your_turn(seat.scene) else rules.moves[-1:]:
                assert seat.post("play", turn=seat.turn, move=move).status_code == 400
            heard.append((seat.scene, " ".join(seat.responses)))
            seat.responses.clear()
            if is_over(seat.scene):
                break
            seat.step()
        played = json.loads(seat.post("record").json()["line"])

    assert rules.family != "wizard" or "trump" in [scene["phase"] for scene, _ in heard]
    bidding = getattr(rules, "bidding", None)
    moments = [(deal, deal["moves"][:made]) for deal in played["rounds"] for made in range(len(deal["moves"]) + 1)]
    for (deal, moves), (scene, text) in zip(moments, heard, strict=True):
        assert set(scene["seats"][0]["cards"]) <= cards_named(text, rules) <= visible_cards(rules, deal, moves)
        if scene["phase"] in {"hidden": ["bidding"], "secret": ["bidding", "playing"]}.get(bidding, []):
            assert {*scene["bids"][1:], *scene["team_bids"][1:]} == {None}
            assert scene["balance"] == ["Bids", "Hidden"] or all(bidder == 0 for bidder, _ in moves)


@pytest.mark.parametrize("rules", [make_rules("pocha", max_hand=3), make_rules("cinquillo", target_score=99)], ids=str)
def test_a_record_in_mid_match_holds_the_finished_rounds_only(rules):
    with connected(rules=rules) as client:
        seat = Seat(client)
        assert "finished rounds only" in seat.post("record").json()["error"]
        seat.play_until(lambda scene: scene["phase"] == "scored")
        between_rounds = seat.post("record").json()["line"]
        seat.play_until(is_your_turn).step()
        assert seat.post("record").json()["line"] == between_rounds

    record = parse_record(between_rounds)
    assert len(json.loads(between_rounds)["rounds"]) == 1
    assert record.game.deals[:1] == Game(rules, seed=SEED).deals
    assert (record.game.rules, record.game.is_over, record.game.winners) == (rules, False, [])
    assert record.game.scores == [each["score"] for each in seat.scene["seats"]]
    assert record.players == ("You", "Bruno (random)", "Cleo (random)", "Dario (random)")


@pytest.mark.parametrize("bot", ["cli.table.bots:crashing", "cli.table.bots:cheating"])
def test_a_failing_bot_shows_its_cards_to_the_terminal_only(bot, caplog):
    with connected(bot) as client:
        seat = Seat(client, [None, bot, bot, bot]).play_until(lambda scene: scene["to_move"] != 0)
        response = seat.post("advance", turn=seat.turn)
        assert seat.post("scene").json() == seat.scene
    assert response.status_code == 502
    assert bot in response.text
    assert not cards_named(response.text, make_rules())
    assert cards_named(caplog.text, make_rules())
