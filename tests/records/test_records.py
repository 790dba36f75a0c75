"""Records: the round trip, the pinned format, files as people save them, and faults."""

import json
import pickle
import shutil
import tracemalloc

import pytest

import ohhell_env as oh
from ohhell_env.records.record import MAX_LINE_LENGTH, parse_record, record_line
from recording import LATER_SAMPLE, SAMPLE, played

LINES = SAMPLE.read_text().splitlines()
TEXT = SAMPLE.read_text()
TABLES = [
    *((preset, {}) for preset in oh.PRESETS),
    ("oh_hell", {"num_players": 7, "bidding": "hidden", "forehead": True, "hand_sizes": [1, 3]}),
    ("oh_hell", {"trump": ["S", "none"], "scoring": oh.Scoring(made=3), "max_hand": 2, "num_suits": 4}),
    ("pocha", {"num_players": 3, "episode": "round", "double_suit": "o"}),
    ("pocha", {"hand_sizes": [1], "scoring": oh.Scoring(made=0, made_per_bid=0)}),  # every tie-break round
    ("sevens", {"num_players": 2, "free_pass": True, "ace_high": True}),
    ("cinquillo", {"num_players": 6, "target_score": 30}),
    ("pocha", {"high_three": False, "hook_from": 3, "target_score": 40, "trump": ["turned", "o"], "scoring": "-off"}),
    ("sevens", {"num_players": 2, "free_pass": True, "free_passes": 0, "opening_card": "9H", "scoring": "pips"}),
    ("wizard", {"num_suits": 2, "ranks_per_suit": 2, "schedule": "down_up", "full_deal_trump": "dealer_card"}),
]


def lines_of(path):
    return [record_line(record.game, record.players) for record in oh.read_records(path)]


@pytest.mark.parametrize("moves", [None, 0, 9])
@pytest.mark.parametrize(("preset", "options"), TABLES)
def test_a_match_comes_back_the_same(preset, options, moves):
    game = played(preset, 5, moves, **options)
    again = parse_record(record_line(game)).game
    for name in ("rules", "deals", "history", "sheet", "scores", "is_over", "winners", "current_player"):
        assert getattr(again, name) == getattr(game, name), name


def test_a_match_that_stops_at_a_fresh_deal_comes_back():
    game = played(hand_sizes=[1, 2], moves=8)
    assert game.round == 1
    assert parse_record(record_line(game)).game.deals == game.deals


def between_rounds():
    """A game at its second deal, and its record without that deal."""
    game = played(hand_sizes=[1, 2], moves=8)
    fields = json.loads(record_line(game))
    del fields["rounds"][1]
    return game, json.dumps(fields, separators=(",", ":"))


def test_a_record_that_stops_between_rounds_gains_no_deal_in_any_copy():
    dealt, line = between_rounds()
    read = parse_record(line).game
    for game in (read, read.clone(), read.resample(0, seed=0), pickle.loads(pickle.dumps(read))):
        assert (game.current_player, game.is_over, game.round, game.legal_moves()) == (None, False, 0, [])
        assert (game.deals, game.history, game.sheet) == (dealt.deals[:1], dealt.history, dealt.sheet)
        assert record_line(game) == line
    ours, theirs = oh.records_to_arrays([read]), oh.records_to_arrays([dealt])
    assert all((one == other).all() for one, other in zip(ours, theirs, strict=True))
    assert read.play_out() == read.play_out(lambda view: view.legal_moves[0]) == dealt.scores


def test_a_game_between_rounds_says_why_it_cannot_be_played():
    game = parse_record(between_rounds()[1]).game
    for attempt in (lambda: game.step("bid 0"), lambda: game.step(-1), lambda: oh.Batch.from_games([game])):
        with pytest.raises(ValueError, match="stops between two rounds"):
            attempt()


def test_a_record_between_rounds_that_was_pickled_by_0_2_0_opens_without_its_made_up_deal():
    record = pickle.loads(SAMPLE.with_name("record_between_rounds_0.2.0.pickle").read_bytes())
    assert (type(record), record.players) == (oh.Record, ("a", "b", "c", "d"))
    assert record_line(record.game) == between_rounds()[1]


@pytest.mark.parametrize("scoring", ["pips", "chips"])
def test_the_record_of_a_sample_is_readable_or_is_not_written(scoring, tmp_path):
    options = {"scoring": scoring, "num_rounds": 2, "free_pass": True}
    ended = played("sevens", **options)
    in_play = played("sevens", moves=len(ended.history) - 9, **options)
    batch = oh.Batch.from_views([in_play.view(0), ended.view(0)], samples=10, seed=0)
    samples = [*map(batch.game, range(20)), *(ended.resample(0, seed) for seed in range(10))]
    refusals = []
    for number, sample in enumerate(samples):
        path = tmp_path / f"{number}.jsonl"
        try:
            oh.write_records(path, [sample])
        except ValueError as error:
            refusals.append((str(error), path.exists()))
        else:
            assert [record.game.sheet for record in oh.read_records(path)] == [sample.sheet]
    assert bool(refusals) == (scoring == "pips")
    assert all("was sampled after round" in reason and not is_written for reason, is_written in refusals)


def test_version_1_is_read_as_it_was():
    records = list(oh.read_records(SAMPLE))
    assert [record.game.scores for record in records] == [[0, 10, 11], [9, 0], [0, 0, 0]]
    assert [record.players for record in records] == [("Ana", "Íñigo", "heuristic"), None, None]


@pytest.mark.parametrize("sample", [SAMPLE, LATER_SAMPLE])
def test_a_sample_is_written_again_as_it_was_with_every_option_spelt_out(sample, tmp_path):
    oh.write_records(tmp_path / "again.jsonl", oh.read_records(sample))
    before, after = (
        [json.loads(line) for line in path.read_text().splitlines()] for path in (sample, tmp_path / "again.jsonl")
    )
    assert after == [line | {"rules": oh.make_rules(line["rules"]).to_dict()} for line in before]
    assert all(old["rules"].items() <= new["rules"].items() for old, new in zip(before, after, strict=True))


def test_a_line_can_be_read_without_the_engine():
    first_round = json.loads(LINES[0])["rounds"][0]
    assert first_round["hands"][0] == ["6D", "AD"]
    assert first_round["moves"][2:4] == [[2, "bid 1"], [0, "AD"]]
    assert (first_round["dealer"], first_round["turned"], first_round["points"]) == (2, "4C", [0, 0, 0])


def rewritten(change):
    return "".join(json.dumps(change(line)) + "\n" for line in LINES)


SAVED = {
    **{name: TEXT.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")},
    "windows line ends": TEXT.replace("\n", "\r\n").encode(),
    "blank lines and spaces": ("\n \n" + TEXT.replace("\n", " \t\n\n  ")).encode(),
    "no last line end": TEXT.rstrip().encode(),
    "joined files": b"".join((line + "\n").encode("utf-8-sig") for line in LINES),
    "accents unescaped": TEXT.replace("\\u00cd\\u00f1", "Íñ").encode(),
    "case and hyphens": TEXT.replace("num_players", "Num-Players")
    .replace('"moves"', '" MOVES"')
    .replace('"AD"', '" a♦ "')
    .replace("bid 1", "Bid  1")
    .replace("oh_hell", "Oh Hell")
    .encode(),
    "quoted numbers": rewritten(lambda line: json.loads(line, parse_int=str)).replace("true", '"True"').encode(),
    "numbers with a point": rewritten(lambda line: json.loads(line, parse_int=float)).encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, way):
    path = tmp_path / "partidas del año.jsonl"
    path.write_bytes(SAVED[way])
    assert lines_of(path) == lines_of(SAMPLE)


def test_names_stay_as_they_were_written():
    names = ("no", " 7 ", "[red]\n\ud800", '"[' * 40)
    assert parse_record(record_line(played(moves=0), names)).players == names


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('[2,"KD"]', '[2,"AS"]', "round 1, move 6: seat 2 cannot play AS: you must follow suit"),
        ('[1,"4S"]', '[1,"ZZ"]', "round 2, move 4: unknown move 'ZZ'"),
        ('[1,"4S"]', '[2,"4S"]', "round 2, move 4: it is the turn of seat 1, not of seat 2"),
        ('[1,"4S"]', "[1,41]", "round 2, move 4: a move's name must be text"),
        ('[1,"4S"]', '"4S"', "round 2, move 4: a move is a seat and a name"),
        ('[2,"AS"]', '[2,"AS"],[1,"bid 0"]', "round 1, move 10: the round is already over"),
        (',[2,"AS"]]', "]", "round 1: it has points, but its 8 moves do not finish it"),
        (',[2,"AS"]],"points":[0,0,0]', "]", "round 2: round 1 is not finished"),
        ('["6D","AD"]', '["6D","KD"]', "round 1: KD is dealt twice"),
        ('"dealer":0', '"dealer":1', "round 2: the deal passes to seat 0"),
        ('"dealer":2,', "", "round 1: a round must have 'dealer'"),
        ('"points":[0,10,11]', '"points":[0,10,12]', r"round 2: the points are given as \[0, 10, 12\]"),
        ('"scores":[0,10,11]', '"scores":[1,10,11]', r"the scores are given as \[1, 10, 11\]"),
        ('"hand_sizes":[2,1]', '"hand_sizes":[2]', "round 2: the match is already over"),
        ('"hand_sizes":[2,1]', '"hand_sizes":[2,1,1]', "round 3 is missing"),
        ('"is_over":true', '"is_over":false', "is_over is wrong"),
        ('"hook"', '"hok"', "rules: unknown oh_hell option 'hok'. Did you mean 'hook'"),
        ('"scores"', '"score"', "unknown key 'score'. Did you mean 'scores'"),
        ('"scores"', '"Scores":[],"scores"', "'scores' is set twice"),
        ('"Ana",', "", "players has 2 names for 3 seats"),
        ('"Ana"', "7", "a player's name must be text"),
        ('"Ana"', '"An\ufffd"', "the line has characters that cannot be read"),
        ('"version":1', '"version":2,"new":0', "the record has format version 2, .* upgrade ohhell-env"),
        ('"version":1,', "", "a record must have 'version'"),
        ("true}", "true,}", "a record must be one JSON object on one line"),
        ('"Ana"', "[" * 10**5, "brackets nest more than 16 deep"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_is_named_with_its_place(tmp_path, old, new, message):
    assert old in LINES[0]
    path = tmp_path / "bad.jsonl"
    path.write_text(f"{LINES[1]}\n\n{LINES[0].replace(old, new, 1)}", "utf-8")
    records = oh.read_records(path)
    next(records)
    with pytest.raises(ValueError, match=f"bad.jsonl, line 3: {message}"):
        next(records)


def test_a_record_cannot_name_a_file_of_rules(tmp_path):
    (tmp_path / "house.toml").write_text("num_players = 3\nhand_sizes = [2, 1]")
    with pytest.raises(ValueError, match="rules must be a JSON object"):
        parse_record(json.dumps(json.loads(LINES[0]) | {"rules": str(tmp_path / "house.toml")}))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_cut_anywhere_in_the_last_line_costs_only_that_line(tmp_path, encoding):
    path, whole = tmp_path / "cut.jsonl", f"{LINES[2]}\n".encode(encoding)
    content = f"{LINES[2]}\n{LINES[0]}".encode(encoding)
    for length in range(len(whole) + 2, len(content), 1 if encoding == "utf-8" else 7):
        path.write_bytes(content[:length])
        with pytest.warns(UserWarning, match="cut.jsonl, line 2: the last line was cut off"):
            assert len(list(oh.read_records(path))) == 1


def test_a_cut_line_that_is_not_the_last_is_an_error(tmp_path):
    (tmp_path / "cut.jsonl").write_text(f"{LINES[0][:200]}\n{LINES[1]}\n")
    with pytest.raises(ValueError, match="line 1: the line ends in the middle of its record"):
        lines_of(tmp_path / "cut.jsonl")


def test_a_line_past_the_limit_is_refused(tmp_path):
    (tmp_path / "long.jsonl").write_text(" " * (MAX_LINE_LENGTH + 1) + LINES[0])
    with pytest.raises(ValueError, match="line 1: the line is longer than the limit of 8,388,608"):
        lines_of(tmp_path / "long.jsonl")


def test_reading_takes_no_more_memory_for_a_longer_file(tmp_path):
    def peak(count):
        path = tmp_path / f"{count}.jsonl"
        path.write_text((" " * 20_000 + LINES[2] + "\n") * count)
        tracemalloc.start()
        try:
            assert sum(1 for _ in oh.read_records(path)) == count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(200) < 2 * peak(20) + 200_000


def test_writing_never_replaces_a_file(tmp_path):
    (tmp_path / "kept.jsonl").write_text("kept")
    with pytest.raises(ValueError, match="already exists"):
        oh.write_records(tmp_path / "kept.jsonl", [played(moves=1)])
    assert (tmp_path / "kept.jsonl").read_text() == "kept"


def test_a_failure_while_writing_keeps_the_matches_before_it(tmp_path):
    with pytest.raises(TypeError, match="made from a Game"):
        oh.write_records(tmp_path / "a.jsonl", ["a game"])
    with pytest.raises(TypeError, match=r"for one, write \[game\]"):
        oh.write_records(tmp_path / "a.jsonl", played(moves=1))
    assert not list(tmp_path.iterdir())
    with pytest.raises(TypeError):
        oh.write_records(tmp_path / "a.jsonl", [played(moves=1), None])
    with pytest.warns(UserWarning, match="the file is unfinished"):
        assert len(lines_of(tmp_path / "a.jsonl")) == 1


def test_the_file_of_a_writer_that_is_killed_between_two_lines_does_not_look_complete(tmp_path):
    def games():
        for written in range(1, 4):
            yield played(moves=1)
            shutil.copy(tmp_path / "a.jsonl", tmp_path / f"killed-{written}.jsonl")  # all that a kill would leave

    oh.write_records(tmp_path / "a.jsonl", games())
    for written in range(1, 4):
        with pytest.warns(UserWarning, match="the file is unfinished"):
            assert len(lines_of(tmp_path / f"killed-{written}.jsonl")) == written
    assert (tmp_path / "a.jsonl").read_text() == f"{record_line(played(moves=1))}\n" * 3


def test_a_file_is_overwritten_only_once_its_successor_is_whole(tmp_path):
    path = tmp_path / "a.jsonl"
    path.write_text(TEXT)
    with pytest.raises(TypeError, match=r"finished are in .*a\.unfinished-1\.jsonl"):
        oh.write_records(path, [played(moves=1), None], overwrite=True)
    assert path.read_text() == TEXT
    oh.write_records(path, (record for record in oh.read_records(path) if record.players), overwrite=True)
    assert lines_of(path) == lines_of(SAMPLE)[:1]
    assert sorted(each.name for each in tmp_path.iterdir()) == ["a.jsonl", "a.unfinished-1.jsonl"]


def test_a_match_to_a_target_has_200_rounds_at_most_but_longer_ones_that_were_stored_still_open():
    assert oh.make_rules(hand_sizes=[1] * 200, target_score=100_000).num_rounds == 200
    for preset in ("oh_hell", "wizard"):
        with pytest.raises(ValueError, match="200 rounds at most, not 201"):
            oh.make_rules(preset, hand_sizes=[1] * 201, target_score=100_000)
    with pytest.raises(ValueError, match="200 rounds at most"):
        oh.make_rules(hand_sizes=[1] * 201).replace(target_score=5)
    line = json.loads(record_line(played(hand_sizes=[1] * 200, target_score=30)))
    line["rules"]["hand_sizes"] += [1]
    game = parse_record(json.dumps(line)).game
    assert (game.rules.num_rounds, game.is_over) == (201, True)
    assert pickle.loads(pickle.dumps(game)).scores == game.scores


def test_a_game_without_its_earlier_rounds_is_refused():
    with pytest.raises(ValueError, match="earlier rounds are unknown"):
        record_line(played(hand_sizes=[1, 2], moves=9).view(0).resample(seed=0))


def test_the_example_in_the_docs_is_a_record():
    page = (SAMPLE.parents[2] / "docs" / "records.md").read_text("utf-8")
    assert parse_record(page.split("```json")[1].split("```")[0]).game.winners == [1]
