"""Training meets the standing wherever it may be read, and a run knows its functions by what they give there."""

import functools
import hashlib
import itertools
import shutil
import warnings

import numpy as np
import pytest
import torch

import ohhell_env as oh
from nets import Slight
from ohhell_baselines.neural.function_note import FunctionNote, features_trial, reward_trial
from ohhell_baselines.neural.scales import reward_scale
from ohhell_baselines.neural.trial_matches import trial_results, trial_views
from ohhell_training import TrainConfig, load_network, train
from ohhell_training.ppo import collect
from own_ideas import Counting, made_bids, missed_bids, score_so_far
from pages import ROOT
from runs import Watcher, before_iteration, counters_of, learner_for, play, weights_of

SAMPLES, SHORT = ROOT / "tests" / "samples", oh.make_rules(hand_sizes=[2, 2, 2])
SAMPLE_TABLE = SHORT.replace(num_players=2, num_suits=2, ranks_per_suit=3, hook_leader_only=True)
CODE_OF_SAMPLES = {"network": Slight, "features": score_so_far, "reward": made_bids}


def named_as(original, function):
    def edited(given):
        return function(given)

    edited.__name__ = original.__name__
    return edited


def test_a_rule_that_reads_the_standing_binds_in_training(tiny):
    def barred_bids(**rule):
        masks = play(learner_for(tiny(game=SHORT, rule=rule)), 300).inputs.masks
        return int((masks[:, 52:].sum(dim=1) == 2).sum())

    assert barred_bids(hook_leader_only=True) > 5
    assert barred_bids(hook_leader_only=True, episode="round") == barred_bids(hook=False) == 0


def test_single_rounds_that_were_asked_for_are_still_evaluated_where_the_rule_binds(tiny):
    run = train(tiny(game=SHORT, rule={"hook_leader_only": True, "episode": "round"}, eval_matches=3, decisions=1))
    assert "wins" in counters_of(run)["metrics"][-1]


@pytest.mark.parametrize(("rule", "rounds"), [({}, {0, 1, 2}), ({"episode": "round"}, {0})])
@pytest.mark.parametrize("setting", ["reward", "features", "opponents", "partner"])
def test_a_users_function_meets_whole_matches_unless_episode_says_otherwise(tiny, setting, rule, rounds):
    seen, watcher = set(), Watcher()
    own = {
        "reward": lambda results: seen.update(results["round"].tolist()) or results["points"],
        "features": lambda views: seen.update(views.round.tolist()) or views.scores,
        "opponents": [watcher],
        "partner": [watcher],
    }
    learner = learner_for(tiny(game=SHORT, rule=rule | {"teams": 2}, **{setting: own[setting]}))
    seen.clear()
    play(learner, 30)
    assert max(seen or watcher.rounds_seen.values()) == max(rounds)


@pytest.mark.parametrize(("opponent", "episode"), [("champion", "match"), ("neural", "round"), ("heuristic", "round")])
def test_of_our_agents_only_one_that_reads_history_needs_matches(tiny, opponent, episode):
    assert learner_for(tiny(opponents=opponent)).tasks[0].played.episode == episode


@pytest.mark.parametrize(("encoding", "episode"), [("match", "match"), ("absolute", "match"), ("relative", "round")])
def test_a_run_that_observes_the_standing_needs_matches_in_any_seat(tiny, encoding, episode):
    table = SHORT.replace(teams=2)
    run = train(tiny("old", game=table, encoding=encoding, decisions=1))
    for seat in ({"opponents": run}, {"partner": run}, {"opponents": f"variation:of=greedy,bids={run}"}):
        assert learner_for(tiny(game=table, **seat)).tasks[0].played.episode == episode


def test_a_reward_that_pays_only_at_the_end_counts_for_every_round(tiny):
    def last_scores(results):
        return results["scores"] * results["is_over"][:, None]

    def first_rounds_to_come(reward):
        ((batch, sheet),), noise = (learner := learner_for(tiny(game=SHORT, reward=reward))).deal(60)
        collect(learner.policy(), [(batch, sheet)], 1, noise)
        return sheet.episodes()[1][:, 0] * reward_scale(SHORT, reward)

    assert first_rounds_to_come(last_scores).max() > 20  # more than any one round pays
    assert first_rounds_to_come(made_bids).max() == pytest.approx(1)


def test_the_scale_of_a_reward_that_pays_only_late_does_not_matter():
    scales = [
        reward_scale(SHORT, lambda r, size=size: size * r["points"] * (r["round"] == 2)[:, None]) for size in (1, 8)
    ]
    assert scales[1] == pytest.approx(8 * scales[0])


def test_a_released_run_resumes_with_its_episodes_and_is_unchecked_once(tmp_path, monkeypatch):
    run, episodes = shutil.copytree(SAMPLES / "run-own-functions", tmp_path / "run"), set()
    before = counters_of(run)

    def resume(decisions, **code):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            train(TrainConfig(out=run, resume=True, decisions=decisions, **CODE_OF_SAMPLES | code))
        return [str(each.message) for each in caught if "unchecked" in str(each.message)]

    oh.load_agent(run, SAMPLE_TABLE, network=Slight, features=score_so_far)
    with pytest.raises(ValueError, match="without its own function"):
        resume(1000)
    for number in range(before["iteration"], before["iteration"] + 30):
        before_iteration(monkeypatch, number, lambda learner: episodes.add(learner.tasks[0].played.episode))
    assert len(resume(500, iterate=Counting)) == 4
    assert "class Counting" in (run / "iterate.txt").read_text()
    assert resume(1000, iterate=Counting) == []
    assert episodes == {"round"}
    with pytest.raises(ValueError, match="the reward function now gives other numbers"):
        resume(2000, iterate=Counting, reward=named_as(made_bids, missed_bids))


def test_the_sample_of_todays_formats_knows_its_functions_and_has_its_state(tmp_path):
    run = shutil.copytree(SAMPLES / "run-v4", tmp_path / "run")
    before = counters_of(run)
    with pytest.raises(ValueError, match="now gives other numbers"):
        oh.load_agent(run, SAMPLE_TABLE, network=Slight, features=lambda views: -score_so_far(views))
    with warnings.catch_warnings(action="error"):
        train(
            TrainConfig(out=run, resume=True, decisions=before["decisions"] + 1, iterate=Counting(2), **CODE_OF_SAMPLES)
        )
    assert counters_of(run)["metrics"][-1]["total"] == 2 * (before["iteration"] + 1)


def test_edits_that_keep_a_functions_spread_or_its_first_round_are_refused(tiny):
    run = train(tiny(features=score_so_far, reward=made_bids, decisions=1))
    before, negated = weights_of(run), named_as(score_so_far, lambda views: -views.rotated(views.scores))
    with pytest.raises(ValueError, match="now gives other numbers"):
        oh.load_agent(run, features=negated)
    with pytest.raises(ValueError, match="the features function now gives other numbers"):
        train(tiny(features=negated, reward=made_bids, resume=True))
    for edit in (missed_bids, lambda results: made_bids(results) * (1 + results["is_over"][:, None])):
        with pytest.raises(ValueError, match="the reward function now gives other numbers"):
            train(tiny(features=score_so_far, reward=named_as(made_bids, edit), resume=True))
    assert weights_of(run) == before


def test_an_edit_that_shows_only_in_a_later_game_of_a_mix_is_refused(tiny):
    def features(views, edit=0):
        return views.round[:, None] + edit * (views.rules.num_players == 3)

    def reward(results, edit=0):
        return results["points"] + edit * (results["points"].shape[1] == 3)

    run = {"mix": ("oh_hell", "oh_hell num_players=3"), "rule": "hand_sizes=1,2", "resume": True}
    train(tiny(**run | {"resume": False}, features=features, reward=reward, decisions=1))
    for name, function in {"features": features, "reward": reward}.items():
        code = {"features": features, "reward": reward, name: named_as(function, functools.partial(function, edit=1))}
        with pytest.raises(ValueError, match=f"the {name} function now gives other numbers in game 2 of mix"):
            train(tiny(**run, **code))
    train(tiny(**run, features=features, reward=reward, decisions=500))


def test_a_class_whose_forward_pass_was_edited_neither_loads_nor_resumes_but_may_start_a_run(tiny, monkeypatch):
    settings = {"game": SHORT, "network": Slight, "width": None, "depth": None}
    run = train(tiny(**settings, decisions=1))
    load_network(run, SHORT, network=Slight).save(copy := run.parent / "copy.safetensors")
    before, forward = weights_of(run), Slight.forward
    monkeypatch.setattr(Slight, "forward", lambda self, observations, masks: forward(self, 2 * observations, masks))
    for load in (functools.partial(oh.load_agent, run), functools.partial(load_network, copy)):
        with pytest.raises(ValueError, match="now gives other numbers from its weights"):
            load(SHORT, network=Slight)
    with pytest.raises(ValueError, match="the network's class now gives other numbers"):
        train(tiny(**settings, resume=True))
    assert weights_of(run) == before
    oh.load_agent(train(tiny("next", **settings, init=run, decisions=1)), SHORT, network=Slight)


def test_a_network_that_draws_as_it_plays_is_not_taken_for_an_edited_one(tiny, monkeypatch):
    forward = Slight.forward
    monkeypatch.setattr(
        Slight, "forward", lambda self, seen, masks: forward(self, seen + torch.randn_like(seen), masks)
    )
    run = train(tiny(game=SHORT, network=Slight, width=None, depth=None, decisions=1))
    with torch.random.fork_rng():
        torch.manual_seed(1)
        assert oh.load_agent(run, SHORT, network=Slight).act(trial_views(SHORT)).shape == (256,)


def test_the_last_bits_of_a_float_do_not_count_and_one_position_does():
    def sines(views, error=0.0):
        return np.sin(np.c_[views.scores, 0 * views.seat]) * [1e-3, 1, 1e3, 1e9, 1] * (1 + error) + error / 10

    note = FunctionNote.of(features_trial(sines, SHORT))
    assert note.difference(features_trial(lambda views: sines(views, 1e-6), SHORT)) is None
    nudge = np.zeros((256, 5))
    nudge[100, 1] = 0.01
    nudged = features_trial(lambda views: sines(views) + nudge[: len(views)], SHORT)
    assert note.difference(nudged) == "other numbers"
    assert note.difference(features_trial(lambda views: sines(views)[:, 1:], SHORT)) == "4 numbers in place of 5"


@pytest.mark.parametrize("seed", range(8))
def test_a_random_function_is_known_by_the_columns_that_are_not(seed):
    generator = np.random.default_rng(seed)

    def noisy(views, sign=1):
        rare, coin = generator.random(len(views)) < 1 / 256, np.full(len(views), generator.random() < 0.5)
        return np.c_[generator.random(len(views)), rare, coin, sign * views.round]

    note = FunctionNote.of(features_trial(noisy, SHORT))
    assert note.difference(features_trial(noisy, SHORT)) is None
    assert note.difference(features_trial(lambda views: noisy(views, -1), SHORT)) == "other numbers"
    all_noise = reward_trial(lambda results: generator.random(results["points"].shape), SHORT)
    assert FunctionNote.of(all_noise).difference(all_noise) is None


@pytest.mark.parametrize(
    ("preset", "digest"), [("oh_hell", "3370ebbdfe34"), ("wizard", "d568417d6085"), ("sevens", "7752508778ad")]
)
def test_the_trials_cover_whole_matches_and_never_change(preset, digest):
    rules = oh.make_rules(preset, episode="round")
    views, results = trial_views(rules), trial_results(rules)
    assert set(views.round) == set(results["round"]) == set(range(rules.num_rounds))
    assert all(len(view.earlier_rounds) == view.round for view in views)
    assert results["is_over"].sum() == 64
    numbers = itertools.chain(results["scores"].flat, views.hand.flat, views.scores.flat)
    assert hashlib.sha256(repr(list(map(int, numbers))).encode()).hexdigest()[:12] == digest
