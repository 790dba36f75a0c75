"""A match is in its file at every move, and comes back from it."""

import json
import shutil
import sys

import pytest

from cli.table.serving import SEED, Seat, connected, is_over, is_your_turn, saved
from ohhell_cli.table import lobby
from ohhell_env import Game, make_rules
from ohhell_env.core.rules import deck_of
from ohhell_env.records.record import parse_record
from pages import ROOT

SAMPLE = ROOT / "tests" / "samples" / "saved_match_v1.json"


def listed(client):
    return {match["id"]: match for match in client.post("saves").json()["matches"]}


@pytest.mark.parametrize(
    "rules",
    [
        make_rules("wizard", hand_sizes=[1, 2, 2], bidding="hidden", scoring="3 - off"),
        make_rules("pocha", max_hand=3, episode="round"),
        make_rules("cinquillo", num_players=2, target_score=12),
    ],
    ids=lambda rules: rules.preset,
)
def test_a_match_comes_back_at_every_turn_with_the_deals_that_it_would_have_had(rules, saves, monkeypatch):
    monkeypatch.setattr(lobby, "MAX_OPEN", 0)  # so that nothing stays in memory
    with connected(rules=rules, saves=saves) as client:
        players = [None] + ["random"] * (rules.num_players - 1)
        _, key = Seat(client, players), Seat(client, players).id
    with connected(saves=saves, seed=SEED + 1) as client:
        seat = Seat(client, key=key)
        while not is_over(seat.scene):
            seat.step()
            assert seat.post("scene").json() == seat.scene
        played = parse_record(seat.post("record").json()["line"]).game
    unbroken = Game(rules, seed=SEED, episode_number=1)
    for _, move in played.history:
        unbroken.step(move)
    assert (unbroken.deals, unbroken.is_over) == (played.deals, True)


def test_the_sample_of_version_1_opens_and_plays_on(saves):
    saves.mkdir()
    shutil.copy(SAMPLE, saves / "sample.json")
    with connected(saves=saves) as client:
        assert listed(client)["sample"]["heading"] == "Round 2 of 3"
        seat = Seat(client, key="sample")
        assert (seat.scene["title"], seat.scene["phase"], seat.turn) == ("Wizard", "scored", 21)
        assert [each["score"] for each in seat.scene["seats"]] == [10, -30, 50, 40]
        assert seat.play_until(is_your_turn).scene["seats"][0]["cards"] == ["2C", "5D", "J3"]
        seat.play_until(lambda scene: len(scene["sheet"]) == 3)
        assert seat.scene["seats"][0]["score"] == sum(result["points"][0] for result in seat.scene["sheet"])


def with_field(name, value):
    return lambda text: json.dumps(json.loads(text) | {name: value})


def with_a_card_twice(text):
    fields = json.loads(text)
    hands = fields["record"]["rounds"][0]["hands"]
    hands[1][0] = hands[2][0]
    return json.dumps(fields)


DAMAGE = {
    "empty": (lambda text: "", "damaged"),
    "cut off": (lambda text: text[:-40], "damaged"),
    "no object": (lambda text: "[1]", "damaged"),
    "nested": (lambda text: "[" * 10**5, "damaged"),
    "a missing key": (lambda text: text.replace('"seed"', '"sead"'), "damaged"),
    "no seed": (with_field("seed", None), "damaged"),
    "no round has ended": (with_field("awaits_deal", True), "damaged"),
    "a card twice": (with_a_card_twice, "damaged"),
    "newer": (with_field("version", 2), "from a newer release"),
}


def test_a_damaged_match_is_named_without_its_cards_and_harms_no_other(saves):
    with connected(saves=saves) as client:
        seat = Seat(client).play_until(is_your_turn)
        text = (saves / f"{seat.id}.json").read_text()
        for key, (damage, _) in DAMAGE.items():
            (saves / f"{key}.json").write_text(damage(text))
        for key, (damage, cause) in DAMAGE.items():
            problem, opened = listed(client)[key]["problem"], client.post(f"matches/{key}/scene")
            assert f"{key}.json is {cause}" in problem
            assert (opened.status_code, opened.json()["error"]) == (400, problem)
            assert not set(problem.split()) & set(deck_of(make_rules()).names)
            assert (saves / f"{key}.json").read_text() == damage(text)
        assert listed(client)[seat.id]["problem"] is None
        seat.step()


def test_a_file_as_an_editor_saves_it_is_the_same_match(saves):
    with connected(saves=saves) as client:
        seat = Seat(client).play_until(is_your_turn)
        text = json.dumps(json.loads((saves / f"{seat.id}.json").read_text()), indent=2)
        (saves / "edited.json").write_text(text.replace("\n", "\r\n"), "utf-8-sig")
        assert Seat(client, key="edited").scene == seat.scene


def test_an_agent_in_a_saved_match_is_never_imported(saves, monkeypatch):
    monkeypatch.syspath_prepend(saves)
    saved(saves, Game(seed=0), bot="planted:agent")
    (saves / "planted.py").write_text("agent = lambda view: view.legal_actions[0]")
    with connected(saves=saves) as client:
        assert "'planted:agent', which this server does not offer" in listed(client)["mine"]["problem"]
        assert "does not offer" in client.post("matches/mine/scene").text
    assert "planted" not in sys.modules
    with connected("planted:agent", saves=saves) as client:
        Seat(client, key="mine").play_until(lambda scene: scene["phase"] == "playing")
    del sys.modules["planted"]


def test_two_servers_with_one_folder_lose_no_move(saves):
    with connected(saves=saves) as one, connected(saves=saves) as other:
        ahead = Seat(one).play_until(is_your_turn)
        behind = Seat(other, key=ahead.id)
        ahead.step()
        assert behind.post("play", turn=behind.turn, move=behind.legal[-1]).status_code == 409
        assert behind.post("scene").json() == ahead.scene
        behind.post("remove")
        assert ahead.post("advance", turn=ahead.turn).status_code == 404
    assert not list(saves.iterdir())
