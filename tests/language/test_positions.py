"""`positions`, `grade` and `ohhell positions`."""

import json
import math

import numpy as np
import pytest

import ohhell_env as oh
from ohhell_baselines import grade, move_values, positions, trl_reward
from ohhell_baselines.graded_positions import graded_views
from ohhell_cli import main

QUICK = {"hand_sizes": [3], "samples": 32}
ROW = {"moves": ["9H", "TH", "AS"], "values": [1.5, -2.0, 3.0]}


@pytest.mark.parametrize(
    ("reply", "mark"),
    [
        ("Move: AS", 0),
        ("The nine.\nMove: 9♥", -1.5),
        ([{"role": "assistant", "content": "<think>Move: AS</think>10h"}], -5),
        ("Move: KH", -6),
        ("Move: AS\nMove: 9H", -6),
        ("<think>Move: AS", -6),
        ([{"role": "assistant", "content": None}], -6),
    ],
)
def test_a_grade_is_the_margin_given_up_and_no_move_is_worst(reply, mark):
    assert [grade(reply, ROW)] == trl_reward([reply], [ROW["moves"]], [ROW["values"]], prompts=[""]) == [mark]


@pytest.mark.parametrize(
    ("reply", "row", "cause"),
    [
        (None, ROW, "a reply must be text"),
        ("AS", {"moves": ["AS"]}, "a row needs moves"),
        ("AS", ROW | {"values": [1]}, "a row needs moves"),
        ("AS", {"moves": ["AS", "5o"], "values": [1, 2]}, "one game's moves"),
    ],
)
def test_what_cannot_be_graded_is_refused(reply, row, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        grade(reply, row)


TABLES = [oh.make_rules(preset, episode="round") for preset in oh.PRESETS]
TABLES += [oh.make_rules("wizard", num_players=3, hand_sizes=[20]), oh.make_rules(teams=2, hand_sizes=[3])]


@pytest.mark.parametrize("rules", TABLES, ids=str)
def test_a_row_is_its_view_and_grade_reads_a_reply_as_the_view_does(rules):
    for view, row in graded_views(rules, 3, seed=0, samples=16):
        if row is None:
            continue
        assert json.loads(json.dumps(row, allow_nan=False)) == row and grade(row["completion"], row) == 0
        assert (row["prompt"], row["moves"]) == ([{"role": "user", "content": view.describe()}], view.legal_moves)
        losses = {move: value - max(row["values"]) for move, value in zip(row["moves"], row["values"], strict=True)}
        for reply in (*(f"Move: {move.lower()}" for move in rules.moves), "wizard", "jester", "1", "ace of clubs"):
            try:
                assert grade(reply, row) == losses[view.read_move(reply)]
            except oh.IllegalMoveError:
                assert grade(reply, row) == pytest.approx(min(losses.values()) - 1)


@pytest.fixture(scope="module")
def tried():
    return list(graded_views(oh.make_rules(hand_sizes=[6, 5, 4]), 1000, seed=1, samples=32))


def test_better_agents_get_better_grades_with_intervals_apart(tried):
    views, rows = zip(*((view, row) for view, row in tried if row), strict=True)
    intervals = []
    for name in ("neural", "greedy", "random"):
        actions = oh.load_agent(name, views[0].rules, seed=0).act(oh.Views.of(views))
        marks = [grade(views[0].rules.moves[action], row) for action, row in zip(actions, rows, strict=True)]
        error = 1.96 * np.std(marks, ddof=1) / math.sqrt(len(marks))
        intervals += [np.mean(marks) + error, np.mean(marks) - error]
    assert intervals == sorted(intervals, reverse=True)


def test_the_positions_that_are_kept_are_those_whose_choice_matters_on_other_deals_too(tried):
    views, rows = zip(*tried[:150], strict=True)
    means, is_kept = move_values(views, samples=128, seed=5).means, np.array([row is not None for row in rows])
    spreads = np.nanmax(means, axis=1) - np.nanmin(means, axis=1)
    assert np.median(spreads[is_kept]) > 4 * np.median(spreads[~is_kept]) and spreads[is_kept].min() > 0
    assert {view.phase for view in views} == {"bidding", "playing"} and {view.round for view in views} == {0, 1, 2}


def test_a_seed_fixes_the_rows_and_a_larger_count_begins_with_them():
    steps = []
    rows = positions(count=40, on_progress=steps.append, **QUICK)
    assert (len(rows), sum(steps)) == (40, 40) and positions(count=5, **QUICK) == rows[:5]
    assert not any(row in rows for row in positions(count=5, seed=1, **QUICK))


def test_a_game_in_which_nothing_matters_is_refused():
    with pytest.raises(ValueError, match="no choice mattered"):
        positions(hand_sizes=[1], scoring="bid - bid", samples=2)


def test_a_model_is_refused_as_the_agent_before_it_is_asked():
    with pytest.raises(ValueError, match="too costly"):
        positions(agent=oh.LanguageAgent(lambda prompt: 1 / 0, backoff=0))


def test_the_command_writes_those_rows_says_the_share_and_keeps_a_file_that_exists(tmp_path, capsys):
    out = tmp_path / "rows.jsonl"
    words = ["positions", "--rule", "hand_sizes=3", "--samples", "32", "--position-alone", "--out", str(out)]
    assert main([*words, "--count", "20"]) == 0
    tried = len(list(graded_views(oh.make_rules(hand_sizes=[3]), 20, 0, samples=32)))
    assert f"mattered in {20 / tried:.0%} of the {tried} tried" in capsys.readouterr().out
    assert main([*words, "--count", "1"]) == main([*words, "--count", "0", "--overwrite"]) == main(["positions"]) == 2
    rows = [json.loads(line) for line in out.read_text().splitlines()]
    assert rows == positions(count=20, with_rules=False, **QUICK) and "rules" not in rows[0]["prompt"][0]["content"]
    assert list(tmp_path.iterdir()) == [out]
