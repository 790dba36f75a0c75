"""Training with profiles of the opponents, against a population."""

import numpy as np
import pytest
import torch

import ohhell_env as oh
from ohhell_baselines.neural.weights import Weights
from ohhell_training import read_config, train
from ohhell_training.run.learner import Learner
from ohhell_training.run.start import starting_point
from pages import ROOT
from runs import ALONE, learner_for, play, weights_of

SHORT = ("hand_sizes=3,2,3",)


@pytest.mark.parametrize("game", ["oh_hell", "wizard"])
def test_numpy_and_torch_read_every_part_alike(tiny, game):
    learner = learner_for(tiny(game=game, tells=True, profiles=True, stakes=True, advice=True, rule=SHORT))
    generator = torch.Generator().manual_seed(0)
    for tensor in learner.network.state_dict().values():
        tensor.normal_(std=0.5, generator=generator)
    batch, policy = oh.Batch(learner.tasks[0].played, 4, seed=0, encoding="relative", history=True), learner.policy()
    step = batch.reset()
    for _ in range(30):
        inputs = policy.read(batch, step, np.arange(4))
        logits = torch.from_numpy(learner.weights().outputs(batch.views())[0]).log_softmax(dim=1)
        torch.testing.assert_close(logits[inputs.masks], policy(inputs)[0][inputs.masks], atol=1e-3, rtol=1e-4)
        step = batch.step(step.action_mask.argmax(axis=1))
    for name in ("profiles", "stakes", "advice"):
        without = inputs._replace(parts=inputs.parts | {name: 0 * inputs.parts[name]})
        assert not torch.allclose(policy(inputs)[1], policy(without)[1])


def test_a_minibatch_keeps_each_row_with_its_own_profiles(tiny):
    inputs = play(learner_for(tiny(profiles=True, rule=SHORT)), 30).inputs
    rows = torch.arange(len(inputs.masks)).flip(0)[:20]
    assert not inputs.parts["profiles"][0].any() and inputs.parts["profiles"][-1].any()
    assert torch.equal(inputs.select(rows).parts["profiles"], inputs.parts["profiles"].flip(0)[:20])


def test_the_champions_recipe_starts_out_playing_as_neural_does(tiny, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for rival in ("margin", "score", "response"):
        train(tiny(f"rivals/{rival}", decisions=1))
    config, tables, start = starting_point(read_config(ROOT / "training" / "configs" / "champion_oh_hell.toml"))
    learner, batch = Learner(config, tables, ALONE, start), oh.Batch(num_games=8, seed=0, history=True)
    agent, neural = learner.agent(batch.rules), oh.load_agent("neural")
    batch.reset()
    for _ in range(60):
        moves = neural.act(batch.views())
        assert np.array_equal(agent.act(batch.views()), moves)
        batch.step(moves)


def test_a_run_learns_its_profiles_and_hands_them_on(tiny):
    run = train(tiny(profiles=True, tells=True, rule=SHORT, opponents=("greedy", "variation:overbids=1")))
    later = train(tiny("later", init=str(run), tells_pace=0, rule=SHORT))
    assert Weights.load(later, oh.make_rules()).extras == ("tells", "profiles")
    assert weights_of(later)["profile.weight"] != weights_of(run)["profile.weight"]
    assert weights_of(later)["tells"] == weights_of(run)["tells"]


def test_some_tables_have_one_opponent_in_every_seat(tiny):
    learner = learner_for(tiny(opponents=("greedy", "random"), opponents_alike=0.6))
    chart = learner.deal(4000)[0][0][0].seating()
    kinds = [{type(agent) for agent in row if agent is not None} for row in chart.agents]
    assert np.mean([len(each) == 1 for each in kinds]) == pytest.approx(0.6 + 0.4 / 4, abs=0.03)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"game": "sevens"}, "sevens is not one"),
        ({"rule": "episode=round"}, "leave"),
    ],
)
def test_profiles_are_refused_where_they_cannot_work(tiny, settings, message):
    with pytest.raises(ValueError, match=message):
        tiny(profiles=True, **settings)
