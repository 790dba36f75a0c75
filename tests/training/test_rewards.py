"""What the learner is paid, over what episodes, and against whom."""

import numpy as np
import pytest

import ohhell_env as oh
from ohhell_baselines.neural.scales import reward_scale
from ohhell_training import TrainConfig, read_config, train
from ohhell_training.ppo import collect
from ohhell_training.rewards import ScoreSheet, win_chances
from ohhell_training.run.start import starting_point
from runs import Watcher, counters_of, learner_for, play

WATCHED = {"self": 1, "runs:Watcher": 0}  # an opponent that may read history has the batch keep it


def played(config, num_rounds):
    learner = learner_for(config)
    ((batch, sheet),), noise = learner.deal(num_rounds)
    collect(learner.policy(), [(batch, sheet)], 1, noise)
    return batch, sheet


def test_the_chances_to_win_are_those_of_normal_luck():
    scores, luck = np.array([30.0, 22, 22, 5]), np.random.default_rng(0).normal(size=(200_000, 4))
    shares = np.bincount((scores + 9 * luck).argmax(axis=1)) / len(luck)
    assert win_chances(oh.make_rules(num_players=len(scores)), scores, np.array(9.0)) == pytest.approx(
        shares, abs=0.004
    )
    assert win_chances(oh.make_rules(), np.array([7.0, 7, 6, -2]), np.array(0.0)) == pytest.approx([0.5, 0.5, 0, 0])


@pytest.mark.parametrize(
    ("game", "rule"),
    [
        ("oh_hell", ("hand_sizes=1,2,1", "tie_break=extra_rounds")),
        ("sevens", ("free_pass=on", "num_rounds=3")),  # where a round's last move may be a choice
        ("cinquillo", ("target_score=25",)),
    ],
)
def test_over_a_whole_match_the_rewards_add_up_to_its_result(tiny, game, rule):
    for reward in ("score", "margin", "win"):
        batch, sheet = played(tiny(game=game, rule=(*rule, "episode=match"), reward=reward, opponents=WATCHED), 60)
        games = [batch.game(number) for number in range(batch.num_games)]
        assert sheet.rounds.tolist() == [len(each.sheet) for each in games]
        episodes, to_come = sheet.episodes()
        assert len(np.unique(episodes)) == 4 * len(games)
        scores = np.array([each.scores for each in games])
        margins = (4 * scores - scores.sum(axis=1, keepdims=True)) / 3 / reward_scale(batch.rules)
        leads = scores == scores.max(axis=1, keepdims=True)
        wins = (leads / leads.sum(axis=1, keepdims=True) - 1 / 4) / np.sqrt(3 / 16 / sheet.rounds.mean())
        expected = {
            "score": scores / reward_scale(batch.rules, "score"),
            "margin": margins,
            "win": 0.97 * wins + 0.03 * margins,
        }
        np.testing.assert_allclose(to_come[:, 0], expected[reward], atol=1e-4)


def test_the_win_is_paid_round_by_round_and_not_only_at_the_end(tiny):
    batch, sheet = played(tiny(reward="win", rule=("hand_sizes=2,2,2,2",), opponents=WATCHED), 400)
    points = np.array([batch.game(number).sheet[0].points for number in range(batch.num_games)])
    margins, paid = points - points.mean(axis=1, keepdims=True), sheet.episodes()[1][:, 0]
    assert np.corrcoef(margins.ravel(), paid.ravel())[0, 1] > 0.95
    assert 0.5 < paid.std() < 1.2


@pytest.mark.parametrize(
    ("settings", "episode", "whole_matches", "has_values"),
    [
        ({}, "round", False, True),
        ({"reward": "Score"}, "round", False, False),
        ({"reward": "win"}, "match", False, False),
        ({"reward": "win", "rule": ("episode = round",)}, "round", False, False),
        ({"encoding": "match"}, "match", False, True),
        ({"rule": ("Episode=match",)}, "match", True, False),
        ({"mix": ("pocha episode=match",)}, "match", True, False),
        ({"game": "house.toml"}, "match", True, False),
        ({"gamma": 0.9}, "round", False, False),
    ],
)
def test_episodes_follow_the_reward_and_the_encoding_unless_they_are_asked_for(
    tiny, tmp_path, monkeypatch, settings, episode, whole_matches, has_values
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "house.toml").write_text('episode = "match"')
    _, (table,), _ = starting_point(config := tiny(**settings, decisions=1))
    assert (table.played.episode, table.whole_matches) == (episode, whole_matches)
    game = oh.Game(table.given, seed=0)
    prediction = oh.load_agent(train(config), game.rules).predict(oh.Views.of([game.view(game.current_player)]))
    assert (prediction.values is not None) == has_values


def test_a_run_on_win_makes_the_risky_bid_that_a_run_on_margin_does_not(tiny):
    # A made bid is worth 10 and its tricks. Last to bid in the last round, and 11 behind, only a bid of 1 that is made
    # while the other seat misses can draw level. With a low card after a bid of 1, that is a long shot.
    rule = ("num_players=2", "hand_sizes=1,1", "hook=off")
    rules = oh.make_rules(num_players=2, hand_sizes=[1, 1], hook=False)
    batch = oh.Batch(rules, 400, seed=1)
    leaders = batch.reset(standing={"round": 1}).player.copy()
    batch.reset(seed=1, standing={"round": 1, "scores": 11 * np.eye(2, dtype=int)[leaders]})
    batch.step(np.full(400, rules.moves.index("bid 1")))
    views = oh.Views.of([view for view in batch.views() if view.hand[0][-1] != view.trump])
    shares = {}
    for reward in ("win", "margin"):
        settings = {"reward": reward, "encoding": "match", "num_rounds": 2048, "num_minibatches": 8}
        run = train(tiny(reward, rule=rule, opponents=("random",), decisions=160_000, **settings))
        shares[reward] = (oh.load_agent(run, rules).act(views) == rules.moves.index("bid 1")).mean()
    assert shares["margin"] < 0.1 and shares["win"] > 0.9, shares


def test_a_round_of_a_lopsided_match_teaches_about_as_much_as_one_of_a_close_match():
    points, sheet = np.random.default_rng(0).normal(0, 6, (12, 4000, 4)), ScoreSheet(oh.make_rules(), 4000, "win", 0.25)
    points[:8, ::2, 0] += 15
    for each in points:
        sheet.note_rounds(np.arange(4000), {"rewards": each})
    paid = sheet.episodes()[1][:, 10, 0]
    assert 0.6 < paid[::2].std() / paid[1::2].std() < 1.6


def test_each_seat_is_drawn_by_weight(tiny):
    learner = learner_for(tiny(opponents={"greedy": 3, "random": 1, "self": 1, "heuristic": 0}))
    (((batch, _),), _) = learner.deal(2000)
    chart = batch.seating()
    names = np.array([[type(agent).__name__ for agent in row] for row in chart.agents])
    others = names[np.arange(4) != chart.seats[:, None]].reshape(-1, 3)
    shares = [(others == name).mean() for name in ("GreedyAgent", "RandomAgent", "NoneType")]
    assert shares == pytest.approx([0.6, 0.2, 0.2], abs=0.02)
    assert (others == "GreedyAgent").all(axis=1).mean() == pytest.approx(0.6**3, abs=0.03)


def test_an_opponent_with_memory_gets_ids_and_history_and_is_told_to_forget(tiny):
    learner = learner_for(tiny(opponents=("runs:Watcher",), rule=("episode=match", "hand_sizes=2,2,2")))
    play(learner, 12)
    (watcher,) = {each for each in learner.deal(1)[0][0][0].seating().agents.flat if isinstance(each, Watcher)}
    assert list(watcher.rounds_seen.values()) == [2] * 4 * 3
    assert sorted(watcher.forgotten) == sorted(watcher.rounds_seen)


@pytest.mark.parametrize(("settings", "encoding"), [({}, "match"), ({"encoding": "relative"}, "relative")])
def test_a_run_on_win_sees_the_standing_unless_told_otherwise(tiny, settings, encoding):
    for decisions in (1, 1000):
        run = train(tiny(reward="win", rule=("hand_sizes=1,1",), decisions=decisions, resume=decisions > 1, **settings))
        assert read_config(run / "config.toml").encoding == encoding


def test_the_sheet_takes_the_end_of_a_round_from_the_step_and_not_from_its_rewards():
    batch = oh.Batch("oh_hell", 2, seed=0, hand_sizes=[1, 1], scoring="0 * bid")
    sheet, step = ScoreSheet(batch.rules, 2, "score"), batch.reset()
    for move in range(12):
        step = batch.step(step.action_mask.argmax(axis=1))
        sheet.note_step(step._replace(rewards=step.rewards + 1e-6 * (move != 7)))
    assert sheet.rounds.tolist() == [1, 1]


def test_a_margin_share_is_refused_where_it_would_do_nothing(tiny, tmp_path):
    with pytest.raises(ValueError, match="needs reward=win"):
        tiny(margin_share=0.5)
    (recipe := tmp_path / "recipe.toml").write_text('reward = "win"\nmargin_share = 0.5')
    assert read_config(recipe).margin_share == 0.5
    assert read_config(recipe, reward="score").margin_share == TrainConfig.margin_share
    recipe.write_text('reward = "score"\nmargin_share = 0.5')
    with pytest.raises(ValueError, match="needs reward=win"):
        read_config(recipe)


def test_a_stored_run_with_an_unused_margin_share_still_resumes(tiny):
    run = train(tiny(decisions=1))
    config = run / "config.toml"
    config.write_text(config.read_text().replace("margin_share = 0.03", "margin_share = 0.5"))
    assert "margin_share = 0.5" in config.read_text()
    assert read_config(config).reward == "margin"
    assert counters_of(train(TrainConfig(out=run, resume=True, decisions=1000)))["decisions"] >= 1000
