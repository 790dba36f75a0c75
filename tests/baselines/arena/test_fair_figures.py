"""Figures that would mislead under default settings."""

import json
import shutil

import numpy as np
import pytest
from scipy import stats

import ohhell_env as oh
from ohhell_baselines import collect, compare, cross_play, evaluate, exploitability, payoffs, solve, tournament
from ohhell_baselines.arena.statistics import difference_of_groups
from ohhell_cli import main
from pages import ROOT
from small_games import small

SHORT = oh.make_rules(hand_sizes=[3, 2])


def test_by_default_no_evaluation_deals_the_cards_of_a_data_set():
    data, seen = collect("heuristic", hand_sizes=[5], matches=20), []

    def noting(observation, mask):
        seen.append(observation.tobytes())
        return mask.argmax()

    def positions_known(**seed):
        seen.clear()
        evaluate(oh.PolicyAgent(noting), hand_sizes=[5], matches=20, **seed)
        return len({row.tobytes() for row in data.observation}.intersection(seen))

    assert positions_known() == 0 < 80 <= positions_known(seed=0)
    others = [
        compare("greedy", "random", game=SHORT, matches=1).a,
        *tournament(["greedy", "random"], SHORT, matches=1),
        *cross_play(["greedy"], game=SHORT, teams=2, matches=1),
    ]
    assert {each.seed for each in others} == {evaluate("greedy", game=SHORT, matches=1).seed}


def test_an_agent_that_never_names_a_move_is_no_better_than_random():
    low, high = evaluate(lambda view: None, "random", hand_sizes=[5], matches=400, on_illegal="replace").margin_interval
    assert low < 0 < high < 0.6


@pytest.mark.parametrize("same", ["seed", "weights"])
def test_one_run_twice_is_no_group(tmp_path, same):
    runs = [tmp_path / name for name in "ab"]
    for run, version in zip(runs, ("v1", "v1" if same == "weights" else "v3"), strict=True):
        run.mkdir()
        shutil.copy(ROOT / "tests" / "samples" / f"run-{version}" / "weights.safetensors", run)
        (run / "config.toml").write_text(f"seed = {0 if same == 'seed' else ord(run.name)}")
    with pytest.raises(ValueError, match="one run twice"):
        compare(runs, "greedy", game=SHORT, matches=2)
    if same == "seed":
        (runs[1] / "config.toml").write_text("seed = 1")
        assert compare(runs, "greedy", game=SHORT, matches=2).limited_by


def test_groups_of_unequal_spread_get_no_narrower_interval_than_welchs():
    chance = np.random.default_rng(0)
    for _ in range(200):
        a, b = (chance.normal(0, spread, (3, 1)) + chance.normal(0, 0.2, (3, 50)) for spread in (0.3, 0.02))
        (low, high), _ = difference_of_groups(a, b, (-40, 40))
        welch = stats.ttest_ind(a.mean(axis=1), b.mean(axis=1), equal_var=False).confidence_interval()
        assert low <= welch.low + 1e-9 and high >= welch.high - 1e-9


def test_the_payoffs_of_a_pool_in_teams_add_up_to_nothing():
    entrants = {"mixed": {"heuristic": 1, "random": 1}, "heuristic": "heuristic"}
    _, margins = payoffs(tournament(entrants, teams=2, hand_sizes=[8], matches=6000))
    assert abs(margins[0, 1] + margins[1, 0]) < 0.2 < margins[1, 0] / 5


def test_alpharank_puts_the_best_agent_first():
    from open_spiel.python.egt import alpharank

    names, margins = payoffs(tournament(["random", "heuristic", "greedy"], SHORT, num_players=2, matches=200))
    assert names[alpharank.compute([margins])[2].argmax()] == "heuristic"


def test_a_rule_that_cannot_bind_in_single_rounds_is_refused():
    with pytest.raises(ValueError, match="hook_leader_only never binds in single rounds"):
        evaluate("greedy", hook_leader_only=True, episode="round")


def test_a_batched_policy_is_asked_once_every_game_has_reached_it():
    sizes, progress = [], []

    def policy(observations, masks):
        sizes.append(len(masks))
        return masks.argmax(axis=1)

    evaluate(oh.PolicyAgent(policy, batched=True), game=SHORT, matches=200, on_progress=progress.append)
    assert (len(sizes), sizes[0], progress) == (3 + 2, 800, [100, 100])


def test_every_result_names_our_version(capsys):
    results = [
        evaluate("greedy", game=SHORT, matches=1),
        compare("greedy", "random", game=SHORT, matches=1),
        exploitability("random", small()),
        solve(small(), iterations=1),
    ]
    assert main(["tournament", "greedy", "random", "--matches=1", "--rule=hand_sizes=1", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert {each["package_version"] for each in (printed, *(result.to_dict() for result in results))} == {"0.3.0"}
