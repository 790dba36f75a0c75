"""Results by seed, paired comparisons, mixed tables, rankings, and agents that are slow or fallible."""

import json
from collections import Counter

import numpy as np
import pytest
from scipy import stats

import ohhell_env as oh
from ohhell_baselines import compare, evaluate, rank, tournament
from ohhell_cli import main

SHORT = oh.make_rules(hand_sizes=[3, 2])


def students(samples):
    return pytest.approx(stats.t.interval(0.95, len(samples) - 1, samples.mean(), stats.sem(samples)), abs=1e-4)


@pytest.mark.parametrize("num_players", [4, 7])
def test_an_agent_among_its_equals_has_exactly_no_margin(num_players):
    result = evaluate("greedy", "greedy", SHORT, matches=50, num_players=num_players)
    assert (result.margin, result.margin_interval) == (0, (0, 0))
    assert result.by_seed["wins"].tolist() == [1 / num_players] * 50


def test_results_by_seed_are_the_samples_and_do_not_depend_on_how_many_there_are():
    many, few = (evaluate("greedy", "random", SHORT, matches=matches) for matches in (150, 40))
    for name in ("margin", "points", "bids_made"):
        assert getattr(many, f"{name}_interval") == students(many.by_seed[name])
        assert np.array_equal(many.by_seed[name][:40], few.by_seed[name])


def test_a_comparison_is_paired():
    result = compare("heuristic", "greedy", {"random": 1, "greedy": 1}, SHORT, matches=60, seed=2)
    assert result.b == evaluate("greedy", {"random": 1, "greedy": 1}, SHORT, matches=60, seed=2)
    assert result.difference_interval == students(result.a.by_seed["margin"] - result.b.by_seed["margin"])
    wins = result.a.by_seed["wins"] - result.b.by_seed["wins"]
    assert result.wins_difference == pytest.approx(wins.mean())
    assert 4 * stats.sem(wins) < np.ptp(result.wins_difference_interval) < 6 * stats.sem(wins)
    assert compare("greedy", "greedy", "random", SHORT, matches=9).difference_interval == (0, 0)


def test_both_sides_meet_the_same_tables_and_records_name_who_sat_where(tmp_path):
    def tables_of(agent):
        evaluate(
            agent,
            ["greedy", {"random": 3, "heuristic": 1}, "random"],
            SHORT,
            matches=40,
            record=tmp_path / agent.__name__,
        )
        records = list(oh.read_records(tmp_path / agent.__name__))
        return [tuple(np.roll(each.players, -each.players.index(agent.__name__))[1:]) for each in records]

    def low(view):
        return view.legal_moves[0]

    def high(view):
        return view.legal_moves[-1]

    tables = tables_of(low)
    assert tables == tables_of(high)
    counts = Counter(tables)
    assert counts.keys() == {("greedy", "random", "random"), ("greedy", "heuristic", "random")}
    assert 15 < counts["greedy", "heuristic", "random"] < 70


def test_a_ranking_has_intervals_over_seeds_and_tells_namesakes_apart():
    results = tournament(
        ["heuristic", lambda view: view.legal_moves[-1], lambda view: view.legal_moves[0]], SHORT, matches=30
    )
    ranks = rank(results)
    assert [each.agent for each in ranks] == ["heuristic", "<lambda> (2)", "<lambda>"]
    assert ranks[0].margin_interval == students((results[0].by_seed["margin"] + results[1].by_seed["margin"]) / 3)
    with pytest.raises(ValueError, match="each ordered pair"):
        rank(results[1:])


@pytest.mark.parametrize("preset", ["oh_hell_short", "sevens"])
def test_a_forced_move_is_not_asked_for(preset):
    choices = []
    evaluate(lambda view: choices.append(len(view.legal_moves)) or view.legal_moves[0], "random", preset, matches=1)
    assert min(choices) == 2


@pytest.mark.parametrize("answer", [None, "I resign", -1, 0])
def test_on_request_an_illegal_move_is_replaced_and_counted(answer):
    def fallible(view):
        return answer if view.phase == "bidding" else view.legal_moves[0]

    def off_the_table(view):
        return "AS" if view.phase == "bidding" else view.legal_moves[0]

    expected = evaluate(off_the_table, "random", SHORT, matches=5, on_illegal="replace")
    result = evaluate(fallible, "random", SHORT, matches=5, on_illegal="replace")
    assert (result.margin, result.illegal_moves, result.opponents_illegal_moves) == (expected.margin, 5 * 4 * 2, 0)
    assert evaluate("random", fallible, SHORT, matches=5, on_illegal="replace").opponents_illegal_moves == 3 * 40


def test_a_reply_that_cannot_be_read_and_a_policy_that_ignores_its_mask_are_replaced_too():
    for agent in (lambda view: view.read_move("Hm."), oh.PolicyAgent(lambda *_: 69, "relative")):
        assert evaluate(agent, "random", SHORT, matches=2, on_illegal="replace").illegal_moves >= 16


def test_threads_that_cannot_be_used_are_not_dropped_in_silence():
    with pytest.warns(UserWarning, match="num_threads has no effect"):
        evaluate(lambda view: view.legal_moves[0], "random", SHORT, matches=1, num_threads=2)


def failing_after(moves):
    left = iter(range(moves))
    return lambda view: view.legal_moves[0 * next(left)]


def test_a_failed_recording_keeps_its_finished_matches_out_of_the_way(tmp_path):
    path = tmp_path / "matches.jsonl"
    with pytest.raises(RuntimeError):
        evaluate(failing_after(0), "random", SHORT, record=path)
    assert not list(tmp_path.iterdir())
    with pytest.raises(RuntimeError, match=r"finished are in .*matches\.unfinished-1\.jsonl"):
        evaluate(failing_after(700), "random", SHORT, matches=128, record=path)
    with pytest.warns(UserWarning, match="the file is unfinished"):
        assert len(list(oh.read_records(tmp_path / "matches.unfinished-1.jsonl"))) == 32 * 4
    assert evaluate("random", "random", SHORT, matches=1, record=path).matches == 1


def test_a_failed_tournament_reports_its_finished_pairs(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(oh, "broken", failing_after(0), raising=False)
    flags = ["--matches", "2", "--json", "--csv", str(tmp_path / "t.csv"), "--heat-map", str(tmp_path / "t.png")]
    assert main(["tournament", "random", "greedy", "ohhell_env:broken", *flags]) == 2
    printed = capsys.readouterr()
    assert [(each["agent"], each["against"]) for each in json.loads(printed.out)["results"]] == [("random", "greedy")]
    assert "random,greedy" in (tmp_path / "t.csv").read_text()
    assert printed.err.splitlines()[-1] == "The 1 of 6 pairs that were finished are reported."


def test_the_compare_command_takes_a_pool(capsys):
    flags = ["heuristic", "greedy", "--against", "random", "greedy", "--weights", "3", "1", "--matches", "4"]
    assert main(["compare", *flags, "--json"]) == 0
    expected = compare("heuristic", "greedy", {"random": 3.0, "greedy": 1.0}, matches=4)
    assert json.loads(capsys.readouterr().out) == expected.to_dict()
    assert main(["compare", *flags]) == 0
    assert f"{expected.difference:+.2f}" in capsys.readouterr().out
