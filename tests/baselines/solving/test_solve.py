import dataclasses

import numpy as np
import pytest

import ohhell_env as oh
from ohhell_baselines import evaluate, exploitability, solve
from ohhell_baselines.neural.tensors import read_tensors, write_tensors
from ohhell_baselines.solving.tabular import TabularPolicy
from pages import ROOT
from small_games import small

SAMPLE = ROOT / "tests" / "samples" / "table-v1.safetensors"
SAMPLE_RULES = small(hand=2)


def test_nine_cards_are_solved_and_the_saved_table_is_that_solution(tmp_path):
    rules = small(suits=3, hand=2)
    solution = solve(rules, out=tmp_path / "nash.safetensors")
    assert solution.curve[0].nash_conv > 0.1 > 0.001 >= solution.nash_conv == solution.curve[-1].nash_conv
    measured = exploitability(tmp_path / "nash.safetensors", rules)
    assert measured.gains == pytest.approx(solution.gains, abs=1e-6)
    assert measured.information_states == solution.information_states


@pytest.mark.parametrize(
    ("rules", "points"),
    [(small(3, hand=2), "score"), (small(hand=[2, 1, 2, 3]), "margin"), (small(hand=2, bidding="hidden"), "margin")],
    ids=repr,
)
def test_the_figure_that_is_reported_is_that_of_the_agent(rules, points):
    solution = solve(rules, points=points, iterations=5, target=0)
    assert solution.curve[-1].iterations == 5
    assert solution.nash_conv == min(point.nash_conv for point in solution.curve) > 0
    assert exploitability(solution.as_agent(), rules, points=points).gains == pytest.approx(solution.gains, abs=1e-5)


def test_wizard_is_solved_with_its_naming_of_trump():
    rules = small(3, ranks=1, game="wizard", scoring="10 + bid if off == 0 else -tricks")
    solution = solve(rules, iterations=3, target=0)
    # Three dealers and nine cards to hold. Seven states of bidding, or after a turned wizard a naming and twice seven.
    assert solution.information_states == 3 * 9 * (6 * 7 + 4 * (1 + 2 * 7))
    assert exploitability(solution.as_agent(), rules).gains == pytest.approx(solution.gains, abs=1e-5)


def test_the_agent_draws_by_its_probabilities():
    agent, batch = solve(SAMPLE_RULES, iterations=3).as_agent(seed=0), oh.Batch(SAMPLE_RULES, 500, seed=0)
    batch.reset()
    least_sure = agent.predict(batch.views()).probabilities.max(axis=1).argmin()
    views = batch.views()[[least_sure] * 4000]
    chances = agent.predict(views).probabilities[0]
    assert 0 < chances.max() < 0.9
    assert np.bincount(agent.act(views), minlength=len(chances)) / 4000 == pytest.approx(chances, abs=0.03)


def test_the_solution_plays_whole_matches_with_their_tie_breaks():
    rules = small(3, hand=2, game="pocha")
    solution = solve(rules, iterations=30)
    assert evaluate(solution.as_agent(), "random", rules, matches=100, seed=0).margin_interval[0] > 0


def test_the_time_limit_ends_it():
    assert [point.iterations for point in solve(SAMPLE_RULES, minutes=0).curve] == [1]


def test_an_interrupt_keeps_the_best_policy_so_far(tmp_path):
    curve = []

    def interrupt(point):
        curve.append(point.nash_conv)
        if len(curve) == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        solve(SAMPLE_RULES, out=tmp_path / "cut", on_progress=interrupt)
    assert exploitability(tmp_path / "cut", SAMPLE_RULES).nash_conv == pytest.approx(min(curve))


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"out": SAMPLE}, "already exists"),
        ({"out": SAMPLE / "inside"}, "a folder that exists"),
        ({"minutes": -1}, "minutes must be"),
        ({"target": float("nan")}, "target must be"),
        ({"iterations": 0}, "iterations must be"),
        ({"points": "win"}, "unknown points"),
    ],
)
def test_bad_arguments_are_refused_before_the_work(keywords, message):
    with pytest.raises(ValueError, match=message):
        solve("oh_hell", **keywords)


def test_the_stored_sample_is_still_a_solution():
    assert exploitability(SAMPLE, SAMPLE_RULES).nash_conv < 0.001


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        (SAMPLE_RULES.replace(hook=False), "hook=True, and cannot play with hook=False"),
        (small(), r"hand_sizes=\[2\], and cannot play with hand_sizes=\[1\]"),
        (oh.make_rules("sevens"), "preset=oh_hell, and cannot play with preset=sevens"),
    ],
)
def test_a_table_for_other_rules_is_refused_by_name(rules, message):
    with pytest.raises(ValueError, match=f"table-v1.safetensors was solved for {message}"):
        oh.load_agent(SAMPLE, rules)
    game = oh.Game(rules, seed=0)
    with pytest.raises(ValueError, match=r"was solved for|cannot play a game"):
        oh.load_agent(SAMPLE, SAMPLE_RULES).choose(game.view(game.current_player))


def test_rules_that_change_no_round_are_accepted():
    rules = small(hand=2, game="oh_hell_short", episode="round", tie_break="extra_rounds")
    assert exploitability(SAMPLE, rules).nash_conv < 0.001


@pytest.mark.parametrize(
    "damage",
    [
        lambda table: {"keys": table.keys[::-1].copy()},
        lambda table: {"keys": table.keys + 1},
        lambda table: {"counts": table.counts[1:]},
        lambda table: {"probabilities": table.probabilities * 2},
        lambda table: {"probabilities": table.probabilities.astype(np.float64)},
    ],
)
def test_a_damaged_table_is_refused(tmp_path, damage):
    table = TabularPolicy.load(SAMPLE)
    dataclasses.replace(table, **damage(table)).save(tmp_path / "bad", {})
    with pytest.raises(ValueError, match="bad is damaged"):
        exploitability(tmp_path / "bad", SAMPLE_RULES)


def test_a_newer_table_asks_for_an_upgrade(tmp_path):
    write_tensors(tmp_path / "new", "table", 2, *read_tensors(SAMPLE, "table", 1))
    with pytest.raises(ValueError, match=r"table format version '2'.*upgrade"):
        oh.load_agent(tmp_path / "new", SAMPLE_RULES)
