"""The arena, the tournament, and their commands."""

import csv
import json
import multiprocessing
import warnings

import numpy as np
import pytest
from scipy import stats

import ohhell_env as oh
from ohhell_baselines import evaluate, tournament
from ohhell_baselines.arena.statistics import Ratio
from ohhell_cli import main


def lowest_move(view):
    return view.legal_actions[0]


def highest_move(view):
    return view.legal_moves[-1]


@pytest.mark.parametrize("seeds", [2, 4, 6, 9, 40, 500])
def test_the_interval_is_students(seeds):
    samples = np.random.default_rng(seeds).normal(3, 2, seeds)
    ratio = Ratio()
    for piece in np.array_split(samples, 2):
        ratio.add(5 * piece, np.full(len(piece), 5.0))
    expected = stats.t.interval(0.95, seeds - 1, samples.mean(), stats.sem(samples))
    assert ratio.estimate((-50, 50)).interval == pytest.approx(expected)


def test_the_figures_are_those_of_single_games_from_every_seat():
    rules = oh.make_rules("oh_hell", num_players=3, hand_sizes=[2, 1], tie_break="extra_rounds")
    by_seed, by_position, tie_breaks = [], {1: [], 2: [], 3: []}, 0
    for slot in range(40):
        rows, wins = [], []
        for seat in range(3):
            game = oh.Game(rules, seed=5, slot=slot)
            while not game.is_over:
                game.step(
                    (highest_move if game.current_player == seat else lowest_move)(game.view(game.current_player))
                )
            tie_breaks += len(game.sheet) - 2
            wins.append((seat in game.winners) / len(game.winners))
            for line in game.sheet[:2]:
                own = line.points[seat]
                rows.append((own - (sum(line.points) - own) / 2, own, line.bids[seat] == line.tricks[seat]))
                by_position[(seat - line.dealer - 1) % 3 + 1].append(rows[-1][0])
        by_seed.append([*np.mean(rows, axis=0), np.mean(wins)])
    result = evaluate(highest_move, lowest_move, rules, matches=40, seed=5)
    assert tie_breaks > 0
    assert (result.deals, result.rounds) == (80, 240)
    for name, samples in zip(("margin", "points", "bids_made", "wins"), np.transpose(by_seed), strict=True):
        assert getattr(result, name) == pytest.approx(samples.mean())
        upper = stats.t.interval(0.95, 39, samples.mean(), stats.sem(samples))[1]
        if name != "wins":
            assert getattr(result, f"{name}_interval")[1] == pytest.approx(upper, abs=1e-4)
    for position, margins in by_position.items():
        assert result.margin_by_position[position].mean == pytest.approx(np.mean(margins))
    assert np.mean([part.mean for part in result.margin_by_hand_size.values()]) == pytest.approx(result.margin)


def in_threads(num_threads):
    return evaluate("greedy", "random", "oh_hell_short", matches=70, seed=2, num_threads=num_threads)


def test_a_seed_repeats_with_any_number_of_threads():
    assert in_threads(1) == in_threads(3)
    assert in_threads(1).margin != evaluate("greedy", "random", "oh_hell_short", matches=70, seed=3).margin


def test_threads_work_after_a_fork():
    expected = in_threads(2)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # newer Pythons warn of any fork beside threads
        with multiprocessing.get_context("fork").Pool(1) as pool:
            assert pool.apply_async(in_threads, (2,)).get(120) == expected


@pytest.mark.parametrize("game", ["oh_hell_short", "fan_tan"])
def test_recorded_matches_replay_to_the_reported_points(tmp_path, game):
    path = tmp_path / "matches.jsonl"
    result = evaluate("greedy", "random", game, matches=3, record=path)
    records = list(oh.read_records(path))
    assert [record.players.index("greedy") for record in records] == [0, 1, 2, 3] * 3
    points = sum(record.game.scores[record.players.index("greedy")] for record in records)
    assert points / result.rounds == pytest.approx(result.points)
    with pytest.raises(ValueError, match="already exists"):
        evaluate("random", "random", record=path)


def test_an_illegal_move_stops_an_evaluation():
    with pytest.raises(oh.IllegalMoveError, match="cannot play 2C"):
        evaluate(lambda view: 0, "random", matches=1)


def test_evaluate_prints_json_alone(capsys, tmp_path, monkeypatch):
    (tmp_path / "chatty_agent.py").write_text("def play(view):\n    print('hm')\n    return view.legal_moves[0]\n")
    monkeypatch.chdir(tmp_path)
    flags = ["--against", "random", "--matches", "2", "--game", "Parliament", "--rule", "num-rounds=1", "--json"]
    assert main(["evaluate", "chatty_agent:play", *flags]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["margin_interval"][0] <= result["margin"] <= result["margin_interval"][1]
    assert (result["rules"]["preset"], result["rounds"], result["bids_made"]) == ("sevens", 8, None)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["evaluate", "heuristc"], "Did you mean 'heuristic'"),
        (["evaluate", "random", "--matches", "0"], "matches must be from 1"),
        (["evaluate", "random", "--game", "pochas"], "Did you mean 'pocha'"),
        (["evaluate", "random", "--rule", "num_players"], "expected key=value"),
        (["evaluate", "broken_agent:play"], "ZeroDivisionError: division by zero (broken_agent.py, line 2)"),
        (["evaluat"], "Did you mean 'evaluate'"),
        (["tournament", "random"], "two agents or more"),
        (["tournament", "random", "greedy", "--csv", "no/such/folder.csv"], "cannot write"),
    ],
)
def test_a_mistake_gets_a_line_and_status_2(capsys, tmp_path, monkeypatch, arguments, message):
    (tmp_path / "broken_agent.py").write_text("def play(view):\n    return 1 / 0\n")
    monkeypatch.chdir(tmp_path)
    assert main(arguments) == 2
    output = capsys.readouterr()
    assert message in output.err.splitlines()[-1]
    assert not output.out


def test_a_tournament_is_every_ordered_pair():
    results = tournament(["random", "greedy", "heuristic"], matches=2, seed=1)
    assert len({(result.agent, result.against) for result in results}) == len(results) == 6
    assert results[2] == evaluate("greedy", "random", matches=2, seed=1)


def test_a_tournament_exports_names_as_text(capsys, tmp_path, monkeypatch, sample_weights):
    monkeypatch.chdir(tmp_path)
    name = "=1+[red]$\\frac$"
    (tmp_path / name).write_bytes(sample_weights.read_bytes())
    flags = ["--matches", "3", "--rule", "hand_sizes=2,3", "--breakdown", "--csv", "t.csv", "--heat-map", "t.png"]
    assert main(["tournament", name, "greedy", *flags]) == 0
    printed = capsys.readouterr().out
    assert name in printed
    assert "hand size 3" in printed
    with open("t.csv", newline="") as file:
        first = next(csv.DictReader(file))
    assert (first["agent"], first["figure"]) == (f"'{name}", "margin")
    assert float(first["mean"]) == evaluate(name, "greedy", matches=3, hand_sizes=[2, 3]).margin
    assert (tmp_path / "t.png").read_bytes().startswith(b"\x89PNG")


def test_bench_reports_rates_and_ratios(capsys, tmp_path):
    assert main(["bench", "--repeats", "1", "--seconds", "0", "--json", "--chart", str(tmp_path / "speed.png")]) == 0
    report = json.loads(capsys.readouterr().out)
    ours, theirs = report["rates"]["batch_relative"], report["rates"]["open_spiel_core"]
    assert report["ratios"]["batch_relative / open_spiel_core"]["median"] == ours["median"] / theirs["median"]
    assert ours["features"] == oh.env(encoding="relative").layout.size
    assert (tmp_path / "speed.png").read_bytes().startswith(b"\x89PNG")
