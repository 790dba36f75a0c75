"""The server's side of the table: its form, its refusals and its limits."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from cli.table import bots
from cli.table.serving import PATIENCE, Seat, connected, dealt, is_over, is_your_turn, saved
from ohhell_cli.table.app import MAX_RECORD_BYTES, MAX_REQUEST_BYTES
from ohhell_cli.table.lobby import MAX_OPEN
from ohhell_cli.table.roster import USUAL_AGENT
from ohhell_env import PRESETS, Game, make_rules, read_records
from ohhell_env.core.rules import deck_of
from ohhell_env.records.record import parse_record, record_line
from pages import ROOT


@pytest.fixture(scope="module")
def client():
    with connected("cli.table.bots:Valuing", "cli.table.bots:slow") as client:
        yield client


def test_every_choice_that_the_form_offers_is_accepted(client):
    for preset in PRESETS:
        form = client.post("form", json={"preset": preset}).json()
        assert [choice["value"] for choice in form["preset"]["choices"]] == list(PRESETS)
        assert [choice["value"] for choice in form["length"]["choices"]] == ["long", "short"]
        for name, field in ({name: form[name] for name in ("num_players", "teams")} | form["house_rules"]).items():
            for value in [choice["value"] for choice in field["choices"]] or [not field["value"]]:
                changed = client.post("form", json={"preset": preset, "options": {name: value}}).json()
                assert (changed | changed["house_rules"])[name]["value"] == value


def test_the_short_game_starts_at_seven_cards(client):
    scene = Seat(client, length="short").scene
    assert (scene["heading"], scene["hand_size"]) == ("Round 1 of 13", 7)


def test_the_command_line_sets_the_form_but_not_the_classic_game():
    with connected("greedy", rules=make_rules(num_players=3, hand_sizes=[2], scoring={"made": 7})) as client:
        form = client.post("form", json={}).json()
        assert form["num_players"]["value"] == 3
        assert form["house_rules"]["scoring"]["choices"][-1]["value"]["made"] == 7
        assert [choice["words"] for choice in form["length"]["choices"]] == ["Long: 1 round, up to 2 cards"]
        assert client.post("agents").json()["default"] == "greedy"
        assert Seat(client, preset="oh_hell", is_classic=True).scene["heading"] == "Round 1 of 19"


@pytest.mark.parametrize("preset", ["oh_hell", "wizard", "fan_tan"])
def test_champion_plays_and_advises_unless_another_agent_is_named(preset):
    with connected() as client:
        assert client.post("form", json={"preset": preset}).json()["agent"] == "champion"
        seat = Seat(client, [None] + ["champion"] * 3, preset=preset)
        seat.play_until(lambda scene: scene["sheet"] and is_your_turn(scene))
        assert seat.post("opinion", turn=seat.turn, agent=seat.scene["adviser"]).json()["choice"] in seat.legal
        typed = {"hand": "AS", "turned": "2S", "round": "10", "scores": "50 40 30 20", "agent": "champion"}
        assert client.post("advice/opinion", json=typed).json()["choice"] == "bid 1"


@pytest.mark.parametrize("options", [{"teams": 2}, {"num_players": 10}], ids=str)
def test_champion_plays_and_advises_in_teams_and_at_ten_seats(client, options):
    seat = Seat(client, [None] + ["champion"] * (options.get("num_players", 4) - 1), options=options)
    seat.play_until(lambda scene: scene["phase"] == "playing" and is_your_turn(scene))
    assert seat.post("opinion", turn=seat.turn, agent="champion").json()["choice"] in seat.legal


def test_hidden_bids_take_the_hook_out_of_the_form(client):
    form = client.post("form", json={"options": {"hook": True, "bidding": "hidden"}}).json()
    assert not {"hook", "hook_from", "high_three"} & form["house_rules"].keys()


@pytest.mark.parametrize("preset", PRESETS)
def test_no_sentence_has_a_cards_code_or_an_options_name(preset):
    rules = make_rules(preset, episode="round")
    rules = rules.replace(free_pass=True, free_passes=1) if rules.family == "rows" else rules
    with connected(rules=rules) as client:
        seat = Seat(client)
        sentences = [*seat.scene["about"]]
        while not is_over(seat.scene):
            sentences += [*seat.scene["notes"], *(offer["why_not"] or "" for offer in seat.scene["moves"])]
            if "pass" in seat.legal:
                seat.scene = seat.post("play", turn=seat.turn, move="pass").json()
            else:
                seat.step()
    text = " ".join(sentences)
    assert not set(re.findall(r"\w+", text)) & {*deck_of(rules).names, "T"}
    assert not re.search("[=`_]", text)


@pytest.mark.parametrize("players", [2, 4, 7])
def test_what_fan_tans_players_have_paid_is_what_they_are_scored(client, players):
    choices = {"preset": "fan_tan", "length": "short", "options": {"num_players": players}}
    seat = Seat(client, ["random"] * players, **choices)
    hands = [len(each["cards"]) for each in seat.scene["seats"]]
    assert seat.scene["paid"] == [1 + (size < max(hands)) for size in hands]
    paid, (result,) = seat.play_until(is_over).scene["paid"], seat.scene["sheet"]
    assert result["points"] == [sum(paid) * (each == result["winner"]) - paid[each] for each in range(players)]


@pytest.mark.filterwarnings("ignore:.*trained")
def test_a_run_is_the_default_only_in_its_own_family():
    with connected(str(ROOT / "tests" / "samples" / "run-v3"), rules="sevens") as client:
        agents = [
            client.post("form", json={"preset": each}).json()["agent"] for each in ("oh_hell", "sevens", "wizard")
        ]
    assert agents == ["run-v3", USUAL_AGENT, USUAL_AGENT]


def test_a_constructor_that_raises_is_the_agents_fault(caplog):
    with connected("cli.table.bots:Fussy") as client:
        assert client.post("form", json={}).json()["agent"] == "cli.table.bots:Fussy"
        assert client.post("form", json={"preset": "pocha"}).json()["agent"] == USUAL_AGENT
        seat = Seat(client, preset="pocha").play_until(is_your_turn)
        hint = seat.post("opinion", turn=seat.turn, agent="cli.table.bots:Fussy")
    assert hint.status_code == 400
    assert re.search("Fussy cannot play this game.*only Oh Hell", hint.text)
    assert re.search(r'(?s)Traceback.*bots\.py", line \d+, in __init__', caplog.text)


def test_the_coach_finds_the_move_that_threw_the_round_away(tmp_path):
    # The ace of trumps always takes its trick, so a bid of 0 gives up 11 points.
    saved(tmp_path, dealt("oh_hell", "AS | 2H | 3H", "2S", 0, hook=False), bot="heuristic")
    with connected(saves=tmp_path) as client:
        seat = Seat(client, key="mine").play_until(is_over)
        (costly,) = seat.post("costs").json()["moves"]
    assert (costly["turn"], costly["move"], costly["better"]) == (2, "bid 0", "bid 1")
    assert costly["cost"] == pytest.approx(11)


@pytest.mark.parametrize(
    ("preset", "options"),
    [
        ("pocha", {"hand_sizes": [2, 3, 2, 3], "high_three": False, "hook_from": 3, "trump": ["turned", "none"]}),
        ("oh_hell", {"hand_sizes": [2, 3, 2], "scoring": "6 // (hand_size - 1) - off ** 2", "target_score": 99}),
        ("sevens", {"num_rounds": 3, "opening_card": "KH", "scoring": "pips", "free_pass": True, "free_passes": 1}),
    ],
)
def test_house_rules_that_only_the_command_line_has_are_played_and_downloaded(preset, options):
    with connected(rules=make_rules(preset, **options)) as client:
        assert client.post("form", json={}).json()["preset"]["value"] == preset
        seat = Seat(client).play_until(lambda scene: len(scene["sheet"]) == 2)
        game = parse_record(seat.post("record").json()["line"]).game
        assert game.scores == [each["score"] for each in seat.scene["seats"]]
        assert len(seat.play_until(is_over).scene["sheet"]) >= 3


def test_an_illegal_repeated_or_stale_move_changes_nothing(client):
    seat = Seat(client)
    seat.play_until(lambda scene: scene["phase"] == "playing" and seat.barred)
    turn, legal, barred = seat.turn, seat.legal[0], seat.barred[0]
    for action, fields, status, cause in [
        ("play", {"turn": turn, "move": barred}, 400, "you must follow suit"),
        ("play", {"turn": turn, "move": "bid 0"}, 400, "the bidding is over"),
        ("play", {"turn": turn, "move": 3}, 400, "a move is a name"),
        ("play", {"move": legal}, 400, "the turn must be a whole number"),
        ("play", {"turn": turn - 1, "move": legal}, 409, "moved on"),
        ("advance", {"turn": turn}, 400, "it is your turn"),
        ("opinion", {"turn": turn + 1, "agent": "random"}, 409, "moved on"),
    ]:
        response = seat.post(action, **fields)
        assert (response.status_code, cause in response.text) == (status, True), response.text
        assert seat.post("scene").json() == seat.scene

    with ThreadPoolExecutor(4) as pool:
        repeats = list(pool.map(lambda _: seat.post("play", turn=turn, move=legal).status_code, range(4)))
    assert repeats == [200] * 4  # each is told of the one move that was made
    assert seat.post("scene").json()["turn"] == turn + 1


def test_nobody_moves_for_a_bot_or_after_the_end(client):
    seat = Seat(client, [None, "random"], preset="cinquillo", length="short", options={"num_players": 2})
    seat.play_until(lambda scene: scene["to_move"] == 1)
    assert seat.post("play", turn=seat.turn, move="pass").json() == {"error": "it is not your turn"}
    seat.play_until(is_over)
    assert seat.post("advance", turn=seat.turn).json() == {"error": "the match is over"}


@pytest.mark.parametrize("name", ["cli.table.bots:crashing", ".", "search:samples=1", ["random"], 3])
def test_the_page_cannot_name_a_path_a_module_or_an_option(client, name):
    seat = Seat(client).play_until(is_your_turn)
    assert "unknown agent" in seat.post("opinion", turn=seat.turn, agent=name).text
    assert "unknown agent" in client.post("matches", json={"players": [None, name, name, name]}).text


def test_the_page_cannot_name_a_rules_file(client, tmp_path):
    (tmp_path / "rules.toml").write_text("num_players = 3")
    assert "unknown preset" in client.post("form", json={"preset": str(tmp_path / "rules.toml")}).text


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("form", b"\xff{", 400, "must be a JSON object"),
        ("form", "[]", 400, "must be a JSON object"),
        ("form", "[" * 5000, 400, "nest"),
        ("form", '{"options": 3}', 400, "the options must be"),
        ("form", '{"options": {"hand_sizes": [1]}}', 400, "unknown house rule"),
        ("form", '{"options": {"num_players": 11}}', 400, "from 2 to 10"),
        ("form", '{"length": "\\ud800"}', 400, "unknown length"),
        ("form", " " * MAX_REQUEST_BYTES + "{}", 413, "8,192 bytes"),
        ("matches", '{"players": [null]}', 400, "a list of 4"),
        ("matches", '{"players": [null, null, null, null]}', 400, "unknown agent"),
        ("matches/gone/scene", "{}", 404, "closed"),
        ("reviews", "hello", 400, "JSON"),
        ("reviews", '[{"record": 1}]', 400, "not a JSON object"),
        ("reviews", " " * (MAX_RECORD_BYTES + 1), 413, "1,048,576 bytes"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_bad_requests_are_told_the_cause(client, path, body, status, cause):
    response = client.post(path, content=body)
    assert response.status_code == status
    assert cause in response.json()["error"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:9", "Origin": "http://localhost:9"}, 200),
        ({"Host": "[::1]:9"}, 200),
        ({"Host": "other.test"}, 403),
        ({"Host": "localhost.other.test"}, 403),
        ({"Host": "192.0.2.1"}, 403),
        ({"Origin": "http://other.test"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:9", "Origin": "http://localhost:10"}, 403),
    ],
    ids=str,
)
def test_a_foreign_host_or_origin_is_refused(client, headers, status):
    assert client.post("agents", headers=headers).status_code == status
    assert client.get(client.base_url.join("/"), headers=headers).status_code == status


@pytest.mark.parametrize("kind", [ValueError, TypeError])
def test_a_fault_of_ours_is_not_answered_as_the_users_mistake(kind, monkeypatch, caplog):
    def broken(*arguments, **keywords):
        raise kind("a slip of ours")

    monkeypatch.setattr("ohhell_cli.table.typed_position.make_view", broken)
    with connected() as client:
        for path in ("scene", "opinion", "next-deal"):
            response = client.post(f"advice/{path}", json={"hand": "AS"}, headers={"Connection": "close"})
            assert (response.status_code, "slip" in response.text) == (500, False)
    assert caplog.text.count(f"{kind.__name__}: a slip of ours") == 3


def test_a_field_of_the_wrong_kind_is_the_users_mistake(client):
    typed = {"hand": "AS", "turned": "2S", "round": "2", "agent": "random", "options": {"num_players": 4}}
    options = ["num_players", "teams", *client.post("form", json={}).json()["house_rules"]]
    for value in (None, True, -1, 10**30, 0.5, "x", [], [[]], [0, "a"], {"a": []}):
        for name in (*typed, "preset", "length", "dealer", "starter", "scores", "moves", "largest_hand"):
            assert client.post("advice/next-deal", json=typed | {name: value}).status_code < 500, (name, value)
        for name in options:
            changed = {"options": {"num_players": 4, name: value}}
            assert client.post("form", json=changed).status_code < 500, (name, value)


def test_listening_everywhere_admits_addresses_but_not_names():
    with connected(host="0.0.0.0") as client:
        assert client.post("agents", headers={"Host": "192.0.2.1:8000"}).status_code == 200
        assert client.post("agents", headers={"Host": "other.test:8000"}).status_code == 403


def test_without_its_token_a_table_shows_and_removes_nothing(saves):
    saved(saves, Game(seed=0))
    with connected(token="sesame", saves=saves) as client:
        for query in ({}, {"token": ""}, {"token": "sesam"}, {"token": "sésame"}):
            for path in ("saves", "matches/mine/scene", "matches/mine/remove"):
                response = client.post(path, params=query)
                assert (response.status_code, "needs its token" in response.text) == (403, True)
        assert (saves / "mine.json").exists()
        assert client.get(client.base_url.join("/?token=sesame")).status_code == 200
        assert client.post("matches/mine/scene").status_code == 200
        assert client.post("matches/mine/remove", headers={"Origin": "http://other.test"}).status_code == 403


def test_a_saved_match_reads_as_a_record(saves):
    game = dealt("oh_hell", "AS | 2H", "2S", 0, ["bid 0"])
    saved(saves, game)
    (record,) = read_records(saves / "mine.json")
    assert (record.game.deals, record.game.history, record.players) == (game.deals, game.history, ("human", "random"))


def test_teams_give_way_to_a_number_of_players_that_cannot_form_them(client):
    forms = [client.post("form", json={"options": {"teams": 2, "num_players": each}}).json() for each in (5, 6)]
    assert [form["sides"] for form in forms] == [[[0], [1], [2], [3], [4]], [[0, 2, 4], [1, 3, 5]]]


def test_the_page_may_load_nothing_from_elsewhere(client):
    assert client.get(client.base_url.join("/")).headers["content-security-policy"].startswith("default-src 'self';")


def test_one_record_too_many_closes_the_one_idle_longest(client):
    line = record_line(Game("sevens", seed=0))

    def open_record():
        return client.post("reviews", content=line).json()["id"]

    def status_of(review):
        return client.post(f"reviews/{review}/scene", json={"turn": 0}).status_code

    in_use, idle, *others = [open_record() for _ in range(MAX_OPEN)]
    status_of(in_use)
    open_record()
    assert [status_of(review) for review in (in_use, idle, others[0])] == [200, 404, 200]


def test_a_slow_bot_stalls_neither_another_table_nor_a_reload(client):
    waiting = Seat(client, ["cli.table.bots:slow"] * 4)
    with ThreadPoolExecutor(1) as pool:
        try:
            thinking = pool.submit(waiting.step)
            assert bots.is_thinking.wait(PATIENCE)
            Seat(client).play_until(is_your_turn).step()
            assert waiting.post("scene").json()["turn"] == 0
            assert not thinking.done()
        finally:
            bots.may_answer.set()
    assert waiting.turn == 1


def test_a_hint_ranks_every_legal_move(client):
    seat = Seat(client).play_until(is_your_turn)
    opinion = seat.post("opinion", turn=seat.turn, agent="cli.table.bots:Valuing").json()
    assert (opinion["measure"], opinion["choice"]) == ("value", seat.legal[-1])
    assert [each["move"] for each in opinion["moves"]] == seat.legal[::-1]


def test_a_review_shows_what_a_watcher_saw():
    with connected(rules=make_rules("pocha", hand_sizes=[2, 1, 2])) as client:
        seat, scenes = Seat(client, ["random"] * 4), []
        while not is_over(seat.scene):
            scenes.append(seat.scene)
            seat.step()
        line, review = seat.post("record").json()["line"], f"matches/{seat.id}/review"
        shown = [client.post(f"{review}/scene", json={"turn": turn}).json() for turn in range(seat.turn + 1)]
        assert client.post(f"{review}/scene", json={"turn": seat.turn + 1}).status_code == 400
    for scene, again in zip([*scenes, seat.scene], shown, strict=True):
        del scene["unsaved"]
        assert scene.items() <= again.items()
    moves = [move for deal in json.loads(line)["rounds"] for _, move in deal["moves"]]
    assert [scene["next_move"] for scene in shown if scene["next_move"]] == moves


def test_an_unfinished_record_without_names_can_be_reviewed(client):
    review = client.post("reviews", content=record_line(Game("sevens", seed=0))).json()["id"]
    scene = client.post(f"reviews/{review}/scene", json={"turn": 0}).json()
    assert (scene["last_turn"], scene["next_move"]) == (0, None)
    assert client.post(f"reviews/{review}/opinion", json={"turn": 0, "agent": "random"}).json()["choice"] == "7D"
