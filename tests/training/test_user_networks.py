"""A network of the user's own, from its first check to the arena."""

import shutil
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch

import ohhell_env as oh
from nets import Awkward, Mlp, Small, Strided, spoilt
from ohhell_baselines import evaluate
from ohhell_cli import main
from ohhell_cli.table.roster import Roster
from ohhell_training import TrainConfig, read_config, train
from ohhell_training.network import Network
from ohhell_training.optimizer import hidden_matrices
from pages import ROOT
from runs import before_iteration, counters_of, weights_of

SMALL = ["--num-rounds", "32", "--num-minibatches", "2", "--num-threads", "1", "--eval-matches", "0"]


@pytest.fixture
def own(tiny):
    return lambda *out, **settings: tiny(*out, width=TrainConfig.width, depth=TrainConfig.depth, **settings)


def first_views(game="oh_hell", **options):
    batch = oh.Batch(game, 16, seed=0, **options)
    batch.reset()
    return batch.views()


def test_a_plain_mlp_learns_and_plays_in_the_arena_and_at_the_table(own):
    run = train(own(network=Mlp, num_rounds=256, num_minibatches=8, decisions=60_000))
    assert evaluate(f"{run}:network=nets:Mlp", "random", matches=32, seed=3).margin_interval[0] > 1.5
    views, roster = first_views(), Roster([f"{run}:network=nets:Mlp"], oh.make_rules())
    hint = roster.load(roster.default, views.rules).opinion(views[0])
    probabilities, values = oh.load_agent(run, network=Mlp).predict(views)
    assert hint["moves"][0]["number"] == pytest.approx(probabilities[0].max(), abs=1e-5)
    assert values.shape == (16,) and values.std() > 0.1


def test_it_is_killed_and_resumes_to_the_weights_of_an_unbroken_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("my_nets.py").write_text((ROOT / "tests" / "nets.py").read_text())
    flags = [*SMALL, "--network", "my_nets.py:Mlp", "--decisions", "6e3", "--save-every", "0"]
    with subprocess.Popen([sys.executable, ROOT / "training" / "train.py", *flags, "--out", "run"]) as process:
        while process.poll() is None and not (Path("run/metrics.jsonl").exists() and counters_of("run")["iteration"]):
            time.sleep(0.01)
        process.kill()
    assert 0 < counters_of("run")["decisions"] < 6000
    assert main(["train", "--out", "run", "--resume", "--network", "my_nets.py:Mlp"]) == 0
    assert capsys.readouterr().out.endswith("ohhell evaluate run:network=my_nets.py:Mlp\n")
    assert main(["train", *flags, "--out", "unbroken"]) == 0
    assert weights_of("run") == weights_of("unbroken")


def test_an_awkward_one_resumes_exactly_among_opponents_and_evaluations(own, monkeypatch):
    settings = {"network": Awkward, "opponents": ("self", "past", "greedy"), "num_minibatches": 12, "num_rounds": 4}
    settings |= {"eval_matches": 1, "decisions": 150}
    state = torch.get_rng_state()
    unbroken, config = train(own("unbroken", **settings)), own(**settings)
    assert torch.equal(torch.get_rng_state(), state)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        before_iteration(patch, 2, lambda _: signal.raise_signal(signal.SIGTERM))
        train(config)
    torch.rand(1)
    assert weights_of(train(replace(config, resume=True))) == weights_of(unbroken)
    assert "margin" in counters_of(unbroken)["metrics"][-1]


def test_parameters_that_are_not_contiguous_resume_exactly(own, monkeypatch):
    unbroken, config = train(own("unbroken", network=Strided)), own(network=Strided)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        before_iteration(patch, 1, lambda _: signal.raise_signal(signal.SIGTERM))
        train(config)
    assert weights_of(config.out) != weights_of(unbroken)
    assert weights_of(train(replace(config, resume=True))) == weights_of(unbroken)


def test_embeddings_heads_and_wide_or_frozen_matrices_are_not_for_soap():
    network = Awkward(first := oh.Batch("oh_hell", 1, encoding="relative").layout)
    chosen = hidden_matrices(network, first.num_actions)
    assert [name for name, each in network.named_parameters() if any(each is one for one in chosen)] == [
        "first.weight",
        "unused.weight",
    ]


@pytest.mark.parametrize(
    ("network", "message"),
    [
        (spoilt(lambda logits, values: (logits[:, 1:], values)), r"\(rows, 70\) and \(rows,\).*gave \(3, 69\)"),
        (spoilt(lambda logits, values: (logits, values[:, None])), r"\(rows,\).*and \(3, 1\)"),
        (spoilt(lambda logits, values: logits), r"must return two tensors.*\(rows, 70\)"),
        (spoilt(lambda logits, values: (logits, values * np.nan)), r"not finite.*\(rows, 70\)"),
        (spoilt(lambda logits, values: (logits + np.inf, values)), "not finite"),
        (spoilt(lambda logits, values: (logits.detach(), values)), "cannot learn"),
        (torch.nn.Linear, "Linear' failed as it was made from a layout"),
        (dict, "subclass of torch.nn.Module"),
        ("nets:Mpl", "Did you mean 'Mlp'"),
        ("nets", "module:Class"),
    ],
)
def test_a_wrong_network_is_refused_before_training(own, tmp_path, network, message):
    with pytest.raises((ValueError, TypeError), match=message):
        train(own(network=network))
    assert not (tmp_path / "run").exists()


def test_a_network_that_raises_gets_one_line_with_its_place(tmp_path, capsys):
    source = (ROOT / "tests" / "nets.py").read_text().replace("nn.Linear(layout.size, 128)", "nn.Linear(7, 128)")
    (tmp_path / "narrow.py").write_text(source)
    assert main(["train", "--network", f"{tmp_path}/narrow.py:Mlp", "--out", str(tmp_path / "run")]) == 2
    assert "Mlp' raised RuntimeError: mat1 and mat2" in (errors := capsys.readouterr().err)
    assert "(narrow.py, line 14)" in errors


def test_no_file_causes_an_import_and_the_error_has_the_words_to_type(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("secret_nets.py").write_text("from nets import Mlp")
    assert main(["train", *SMALL, "--network", "secret_nets:Mlp", "--decisions", "1", "--out", "run"]) == 0
    del sys.modules["secret_nets"]
    for command, words in (
        (["evaluate", "run"], "run:network=secret_nets:Mlp"),
        (["train", "--out", "run", "--resume"], "--network secret_nets:Mlp"),
        (["train", "--config", "run/config.toml"], "--network secret_nets:Mlp"),
        (["train", "--init", "run"], "--network secret_nets:Mlp"),
    ):
        assert main(command) == 2
        assert capsys.readouterr().err.endswith(f" {words}\n")
    with pytest.raises(ValueError, match="--network secret_nets:Mlp"):
        train(TrainConfig(out="run", resume=True))
    assert "secret_nets" not in sys.modules
    assert main(["evaluate", "run:network=secret_nets:Mlp", "--matches", "1"]) == 0
    assert read_config("run/config.toml", network=Mlp).num_rounds == 32


def test_weights_and_a_class_that_do_not_belong_together_are_refused(own, tiny):
    run = train(own(network=Mlp, decisions=1))
    with pytest.raises(ValueError, match="do not fit Awkward: Missing key"):
        oh.load_agent(run, network=Awkward)
    with pytest.raises(ValueError, match="network was Mlp, not Awkward"):
        train(own(network=Awkward, resume=True))
    with pytest.raises(ValueError, match="has the built-in network"):
        train(own("other", network=Mlp, init="neural"))
    with pytest.warns(UserWarning, match="of your own does not use width or depth or tells"):
        train(tiny("other", network=Mlp, tells=True, decisions=1))


def test_our_network_trains_the_same_when_it_is_named_as_a_users(own):
    settings = {"decisions": 1000, "precision": "float32"}
    ours, named = train(own("ours", **settings)), train(own(network=Network, **settings))
    assert weights_of(named) == weights_of(ours)
    views = first_views()
    for mine, expected in zip(
        oh.load_agent(named, network=Network).predict(views), oh.load_agent(ours).predict(views), strict=True
    ):
        np.testing.assert_allclose(mine, expected, atol=1e-4)


@pytest.mark.parametrize("network", [None, Mlp])
def test_weights_for_relative_start_a_run_on_match_and_play_the_same(own, network):
    first = train(own("first", network=network))
    second = train(own("second", network=network, init=first, encoding="match", learning_rate=1e-12, decisions=1))
    views = first_views(standing={"round": 7, "scores": [50, 0, 20, 80]})
    before, after = (oh.load_agent(run, network=network).predict(views) for run in (first, second))
    np.testing.assert_allclose(after.probabilities, before.probabilities, atol=1e-4)
    third = train(own(network=network, init=second, decisions=1))
    assert read_config(third / "config.toml", network=network).encoding == "match"
    with pytest.raises(ValueError, match=r"takes the match encoding, .* which relative does not begin with"):
        train(own("fourth", network=network, init=second, encoding="relative"))


@pytest.mark.parametrize("network", [None, Mlp])
def test_a_run_on_absolute_plays_at_rules_of_its_own_size(own, network):
    run = train(own(network=network, encoding="absolute", decisions=1))
    agent, views = oh.load_agent(run, network=network), first_views()
    assert all(action in view.legal_actions for action, view in zip(agent.act(views), views, strict=True))
    with pytest.raises(ValueError, match="for 4 players, with 451 features and 63 actions, and these rules give 392"):
        oh.load_agent(run, oh.make_rules(num_players=3), network=network)
    with pytest.raises(ValueError, match="these rules give 392"):
        agent.act(first_views(num_players=3))


@pytest.mark.parametrize(("game", "precision"), [("oh_hell", "auto"), ("pocha", "bfloat16")])
def test_the_transformer_example_trains_and_plays(own, game, precision):
    network = f"{ROOT}/examples/transformer.py:Transformer"
    settings = {"game": game, "precision": precision, "rule": ("episode=round", "hand_sizes=1,3")}
    run = train(own(network=network, encoding="absolute", decisions=500, **settings))
    views = first_views(game, hand_sizes=[1, 3])
    np.testing.assert_allclose(oh.load_agent(run, views.rules, network=network).predict(views)[0].sum(axis=1), 1, 1e-5)


def test_the_sample_weights_of_format_3_give_their_pinned_chances_and_their_run_resumes(tmp_path):
    run = shutil.copytree(ROOT / "tests" / "samples" / "run-own-network", tmp_path / "run")
    game = oh.Game(seed=0, hand_sizes=[1, 2], num_players=2, num_suits=2, ranks_per_suit=3)
    opinion = oh.load_agent(run, game.rules, network=Small).opinion(game.view(game.current_player))
    assert list(opinion.numbers.values()) == pytest.approx([0.5283, 0.4717], abs=1e-4)
    before = counters_of(run)
    train(read_config(run / "config.toml", network=Small, out=run, resume=True, decisions=before["decisions"] + 1))
    assert counters_of(run)["iteration"] == before["iteration"] + 1
