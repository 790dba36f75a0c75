"""Temperatures, pools, payoffs and groups of runs."""

import json
from collections import Counter

import numpy as np
import pytest
from open_spiel.python.algorithms.projected_replicator_dynamics import projected_replicator_dynamics

import ohhell_env as oh
from ohhell_baselines import compare, evaluate, exploitability, payoffs, tournament
from ohhell_baselines.arena.statistics import difference_of_groups, weighted_sum
from ohhell_cli import main
from ohhell_env.agents.loading import split_group

SHORT = {"hand_sizes": [4, 3]}


@pytest.mark.parametrize("name", ["neural", "champion"])
def test_a_temperature_draws_from_the_flattened_probabilities(name):
    game = oh.Game(seed=0)
    views = oh.Views.of([game.view(game.current_player)] * 3000)
    own, warm = (oh.load_agent(name + option, seed=0) for option in ("", ":temperature=3"))
    flattened = own.predict(views[:1]).probabilities[0] ** (1 / 3)
    expected = flattened / flattened.sum()
    assert np.allclose(warm.predict(views[:1]).probabilities[0], expected, atol=1e-4)
    assert np.allclose(np.bincount(warm.act(views), minlength=len(expected)) / 3000, expected, atol=0.03)
    assert expected.max() < 0.7


def test_a_seed_gives_the_same_draws_with_any_number_of_threads():
    one, two, other = (
        evaluate("neural:temperature=1", "neural:temperature=1", matches=70, seed=seed, num_threads=threads, **SHORT)
        for seed, threads in ((0, 1), (0, 2), (1, 1))
    )
    assert one == two
    assert not one.is_self_play and one.margin != other.margin
    with pytest.raises(ValueError, match="temperature must be from 0"):
        oh.load_agent("neural:temperature=-1")


@pytest.mark.parametrize("teams", [None, 2])
def test_a_pool_as_the_entrant_is_drawn_once_a_match_and_alike_opponents_share_a_style(tmp_path, teams):
    ours, theirs = {"greedy": 1, "heuristic": 3}, {"random": 1, "variation:of=random": 1}
    evaluate(ours, theirs, alike=1, matches=200, hand_sizes=[1], teams=teams, record=tmp_path / "all.jsonl")
    tables = [frozenset(record.players) for record in oh.read_records(tmp_path / "all.jsonl")]
    places = teams or 4
    assert {len(table) for table in tables} == {2}
    assert all(table == tables[number - number % places] for number, table in enumerate(tables))
    drawn = Counter(name for table in tables[::places] for name in table)
    assert (drawn["heuristic"], drawn["random"]) == pytest.approx((150, 100), abs=20)


def test_payoffs_go_straight_into_a_meta_solver():
    results = tournament(
        {"weak": "random", "mixed": {"random": 1, "greedy": 1}, "best": "heuristic"}, num_players=2, matches=40
    )
    names, margins = payoffs(results)
    assert names == ["weak", "mixed", "best"]
    assert (margins[2, 0], margins.trace()) == (results[4].margin, 0)
    shares, _ = projected_replicator_dynamics([margins, margins.T], prd_iterations=3000, prd_dt=0.01)
    assert shares.argmax() == 2
    with pytest.raises(ValueError, match="one result for each ordered pair"):
        payoffs(results[1:])
    with pytest.raises(TypeError, match="a dict gives each agent a name"):
        tournament({"random": 1, "greedy": 3})


def test_a_pools_exploitability_is_that_of_whole_policies_and_not_of_single_moves():
    def lowest(view):
        return view.legal_actions[0]

    def highest(view):
        return view.legal_actions[-1]

    table = {"num_players": 2, "num_suits": 1, "ranks_per_suit": 5, "hand_sizes": [2], "hook": False, "points": "score"}
    mixed = exploitability({lowest: 1, highest: 3}, **table)
    table.pop("points")
    played = evaluate({lowest: 1, highest: 3}, {lowest: 1, highest: 3}, matches=4000, **table)
    assert played.points_interval[0] < np.mean(mixed.values) < played.points_interval[1]
    assert exploitability({lowest: 2}, **table).gains == exploitability(lowest, **table).gains


@pytest.mark.parametrize(("of_runs", "shared", "limit"), [(1, 0, "runs"), (0.3, 3, "deals"), (0, 0, "deals")])
def test_three_runs_a_side_without_a_true_difference_seem_to_differ_one_time_in_twenty(of_runs, shared, limit):
    generator, found, limits = np.random.default_rng(0), 0, Counter()
    for _ in range(3000):
        deals, styles = generator.normal(0, 2, 50), generator.normal(0, shared, (2, 1, 50))
        groups = deals + styles + generator.normal(0, of_runs, (2, 3, 1)) + generator.normal(0, 1, (2, 3, 50))
        (low, high), limited_by = difference_of_groups(*groups, (-50, 50))
        found += not low < 0 < high
        limits[limited_by] += 1
    assert 0.03 < found / 3000 < 0.065
    assert limits[limit] > 2400


def test_groups_are_compared_in_python_and_on_the_command_line(capsys):
    runs = [f"variation:random_cards={share}" for share in (0, 0.5, 1)]
    result = compare(runs, "random", matches=150, **SHORT)
    assert result.difference == pytest.approx(np.mean([each.margin for each in result.a]) - result.b.margin)
    single = compare(runs[1], "random", matches=150, **SHORT)
    assert np.ptp(result.difference_interval) > 2 * np.ptp(single.difference_interval)
    assert (result.limited_by, single.limited_by) == ("runs", None)

    words = ["compare", "+".join(runs), "random", "--matches", "150", "--rule", "hand_sizes=4,3"]
    assert main([*words, "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == result.to_dict()
    assert main(words) == 0
    assert "More runs would narrow it most" in capsys.readouterr().out
    with pytest.raises(ValueError, match="two different runs or more"):
        compare(["greedy"], "random")


def test_groups_that_never_win_still_have_an_interval_for_wins():
    (low, high), _ = difference_of_groups(np.zeros((2, 20)), np.zeros((3, 20)), (-1, 1), is_share_of_wins=True)
    fixed = weighted_sum([(1, np.zeros(20), np.ones(20))], (-1, 1), is_share_of_wins=True)
    assert (low, high) == pytest.approx(fixed.interval) and high > 0.1


def test_a_plus_joins_runs_but_stays_in_a_formula_or_a_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a+b").mkdir()
    (tmp_path / "c+d.py").touch()
    formula = "variation:scoring=10 + bid if off == 0 else 1+tricks"
    for whole in ("a+b", "a+b:temperature=1", "c+d.py:agent", formula):
        assert split_group(whole) == [whole]
    assert split_group("1+2 + 3") == ["1", "2", "3"]
    assert split_group(f"{formula}+greedy+{formula}") == [formula, "greedy", formula]
