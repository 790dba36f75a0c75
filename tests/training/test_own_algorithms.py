"""`iterate`, and the baselines that a paper needs: textbook PPO and MMD."""

import functools
import runpy
import subprocess
import sys
import time
import tomllib
from pathlib import Path

import numpy as np
import oslex
import pytest
import torch
from safetensors.numpy import load, save

from ohhell_cli import main
from ohhell_training import TrainConfig, ppo, read_config, train
from ohhell_training.run.own_state import packed, unpacked
from ohhell_training.run.source_text import difference, text_of
from own_ideas import Counting
from pages import ROOT
from runs import counters_of, learner_for, play, weights_of

MMD, TEXTBOOK = f"{ROOT / 'examples' / 'mmd.py'}:Mmd", ROOT / "training" / "configs" / "textbook_ppo.toml"
SMALL = ["--num-rounds", "32", "--num-minibatches", "2", "--num-threads", "1", "--eval-matches", "0", "--width", "16"]


@pytest.fixture
def written(tmp_path):
    """Writes a file with one edit, runs it, and gives its `iterate`."""

    def write(source, old="", new=""):
        assert old in source
        (tmp_path / "mine.py").write_text(source.replace(old, new) + "\n" * len(writes))  # its size shows a change
        writes.append(new)
        return runpy.run_path(str(tmp_path / "mine.py"), run_name="__main__")["iterate"]

    writes = []
    return write


PPO = Path(ppo.__file__).read_text()


def test_a_changed_copy_of_ppo_takes_its_place_and_a_callback_gets_every_row(tiny, written):
    same, rows = train(tiny("same", decisions=800), iterate=written(PPO)), []
    iterate = written(PPO.replace('"entropy":', '"my_entropy":'), "- ent_coef * entropy", "+ 9 * entropy")
    changed = train(tiny("changed", eval_matches=1, decisions=800), iterate=iterate, callback=rows.append)
    assert weights_of(same) == weights_of(train(tiny(decisions=800))) != weights_of(changed)
    assert rows == counters_of(changed)["metrics"]
    assert {"my_entropy", "margin"} <= rows[-1].keys()
    with pytest.raises(ValueError, match=r"add --iterate \w+:iterate"):
        train(tiny("changed", resume=True))
    with pytest.raises(ValueError, match="iterate was the built-in one"):
        train(tiny(resume=True), iterate=iterate)


def test_a_run_keeps_the_text_of_its_loss_and_a_refused_resume_shows_the_difference(tiny, written):
    run = train(tiny(decisions=1), iterate=written(PPO))
    kept = (run / "iterate.txt").read_text()
    assert PPO[PPO.index("@torch.no_grad()") : PPO.index("\n\ndef sample_actions")] in kept
    for old, new in (
        ("advantage = reward + ", "advantage = -reward + "),  # behind a decorator
        ("- ent_coef", "+ ent_coef"),
        ("VALUE_PULL = 0.3", "VALUE_PULL = 0.4"),
    ):
        with pytest.raises(ValueError, match="iterate is not the code") as refusal:
            train(tiny(resume=True), iterate=written(PPO, old, new))
        assert [line[0] for line in str(refusal.value).splitlines() if old in line or new in line] == ["-", "+"]
    assert (run / "iterate.txt").read_text() == kept
    train(tiny(resume=True), iterate=written(PPO, "    returns =", "    # A remark.\n\n    returns ="))
    assert counters_of(run)["decisions"] >= 3000


SCRIPT = """
import functools, math
from math import exp, floor as rounded
import helpers
from helpers import shrunk

RATE = float("0.5")
TABLE = {"a": 1}
TABLE["b"] = 2
history, calls = [], 0

def timed(function):
    return lambda *given: function(*given) + 0

class Base:
    power = 2
    def raised(self, x):
        return x ** self.power

class Loss(Base):
    def __call__(self, x):
        return self.raised(x) * RATE

@timed
def inner(x):
    return TABLE["b"] * rounded(x) + helpers.grown(x) + shrunk(x)

def made(scale, shift):
    def loss(config, extra, shift=shift, bound=0):
        global calls
        calls += 1
        history.append(config)
        return scale * Loss()(inner(config)) + shift + extra(bound)
    unused = "first"
    return loss

if __name__ == "__main__":
    config = dict(resume=False)
    iterate = functools.partial(made(3, 4), extra=lambda x: x + 5, bound=6)
"""
HELPERS = "def grown(x):\n    return x * 7\n\n\ndef shrunk(x):\n    return x / 8\n"


@pytest.mark.parametrize(
    ("old", "new", "counts"),
    [
        *((old, new, True) for old, new in [('"0.5"', '"0.6"'), ('"a": 1', '"a": 9'), ('["b"] = 2', '["b"] = 9')]),
        *((old, new, True) for old, new in [("+ 0", "+ 9"), ("power = 2", "power = 9"), ("floor as", "ceil as")]),
        *((old, new, True) for old, new in [("(3,", "(9,"), (" 4)", " 9)"), ("+ 5", "+ 9"), ("=6", "=9")]),
        *((old, new, True) for old, new in [("* 7", "* 9"), ("/ 8", "/ 9"), ('TABLE["b"] *', 'TABLE["a"] *')]),
        *((old, new, False) for old, new in [("=False", "=True"), ("first", "other"), ("exp, ", ""), ("\n\n", "\n")]),
    ],
)
def test_the_text_has_all_that_the_algorithm_reads_and_nothing_else(written, tmp_path, monkeypatch, old, new, counts):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    texts = []
    for edit in (("", ""), (old, new)):
        (tmp_path / "helpers.py").write_text(HELPERS.replace(*edit))
        iterate = written(SCRIPT.replace(*edit))
        del sys.modules["helpers"]
        texts.append(text_of(iterate))
        iterate(1)  # what a run changes does not count
    assert bool(difference(texts[0], text_of(iterate))) == bool(difference(*texts)) == counts


def test_code_without_a_file_trains_and_is_said_not_to_be_checked(tiny):
    with pytest.warns(UserWarning, match="iterate is in no file"):
        run = train(tiny(decisions=1, iterate=eval("lambda *given: ppo.iterate(*given)")))
    assert counters_of(run)["iteration"] == 1


def scaled(policy, optimizer, batches, config, progress, noise, scale=1):
    return ppo.iterate(policy, optimizer, batches, config, progress, noise)[0], {"total": scale}


@pytest.mark.parametrize(
    ("iterate", "saved"),
    [
        ("own_ideas:Counting: step = 3", "own_ideas:Counting:step=3"),
        (Counting(3), "own_ideas:Counting:step=3"),
        (functools.partial(scaled, scale=3), f"{__name__}:scaled:scale=3"),
        (f"{__name__}:scaled:scale=3", f"{__name__}:scaled:scale=3"),
    ],
)
def test_the_settings_reach_the_algorithm_and_the_saved_config(tiny, iterate, saved):
    run = train(tiny(iterate=iterate, decisions=1))
    assert tomllib.loads((run / "config.toml").read_text())["iterate"] == saved
    assert counters_of(run)["metrics"][0]["total"] == 3
    with pytest.raises(ValueError, match=r"iterate was \w+:\w+=3, not \w+:\w+=4"):
        train(tiny(iterate=saved.replace("3", "4"), resume=True))


class Forgetful(Counting):
    load_state_dict = property()


class Hoarding(Counting):
    def state_dict(self):
        return {"rules": {1, 2}}


@pytest.mark.parametrize(
    ("iterate", "cause"),
    [
        ("own_ideas:Counting:stop=1", "Did you mean 'step'"),
        (f"{__name__}:scaled:noise=1", "unknown setting of"),
        ("own_ideas", "iterate should be a function, a class"),
        ("own_ideas:np", "must be a function, or a class with __call__"),
        (Forgetful, "needs both state_dict and load_state_dict"),
        (Hoarding, r"cannot be saved, because it holds \{1, 2\}"),
    ],
)
def test_a_wrong_algorithm_is_refused_before_training(tiny, tmp_path, iterate, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        train(tiny(iterate=iterate))
    assert {path.name for path in tmp_path.glob("run/*")} <= {"run.lock"}


def test_a_state_comes_back_as_it_was():
    layer = torch.nn.Linear(2, 3)
    optimizer = torch.optim.Adam(layer.parameters())
    layer(torch.ones(2)).sum().backward()
    optimizer.step()
    state = {
        "adam": optimizer.state_dict(),
        (1, "a"): [None, np.arange(6).reshape(2, 3).T, layer.weight.data.bfloat16()],
    }
    stored = packed(state, arrays := {})
    assert repr(unpacked(stored, load(save(arrays)))) == repr(state)


def test_mmd_is_killed_and_resumes_to_the_weights_of_an_unbroken_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    own = ["--iterate", f"{MMD}:kl_coef=0.4,magnet_coef=1"]
    flags = ["--config", str(TEXTBOOK), *SMALL, *own, "--decisions", "12e3", "--save-every", "0"]
    with subprocess.Popen([sys.executable, ROOT / "training" / "train.py", *flags, "--out", "run"]) as process:
        while process.poll() is None and not (
            Path("run/metrics.jsonl").exists() and counters_of("run")["iteration"] > 1
        ):
            time.sleep(0.005)
        process.kill()
    assert 0 < counters_of("run")["decisions"] < 12_000
    assert main(["train", "--out", "run", "--resume"]) == 2
    assert oslex.split(capsys.readouterr().err.rpartition(" add ")[2]) == own
    assert main(["train", "--out", "run", "--resume", *own]) == 0
    assert main(["train", *flags, "--out", "unbroken"]) == 0
    assert weights_of("run") == weights_of("unbroken")


@pytest.mark.parametrize("term", ["kl_coef=20,magnet_coef=0", "kl_coef=0,magnet_coef=20"])
def test_each_term_of_mmd_holds_the_policy_back_and_without_them_it_is_ppo(tiny, term):
    settings = {"decisions": 1, "num_epochs": 8, "clip_coef": 10, "optimizer": "adam", "precision": "float32"}
    plain = train(tiny("plain", **settings))
    assert weights_of(train(tiny("none", iterate=f"{MMD}:kl_coef=0,magnet_coef=0", **settings))) == weights_of(plain)
    held, free = (counters_of(run)["metrics"][0] for run in (train(tiny(iterate=f"{MMD}:{term}", **settings)), plain))
    assert held["approx_kl"] < free["approx_kl"] / 3


def test_a_frozen_policy_stays_as_it_was_or_takes_other_parameters(tiny):
    learner = learner_for(tiny(precision="float32"))
    first, frozen = {name: each.clone() for name, each in learner.network.named_parameters()}, learner.policy().frozen()
    learner.iterate()
    inputs, policy = play(learner, 8).inputs, learner.policy()
    assert torch.equal(frozen(inputs), policy.frozen(first)(inputs))
    assert not torch.equal(frozen(inputs), policy(inputs)[0])


@pytest.mark.parametrize(
    ("optimizer", "anneal_lr", "pace"), [("adam", False, 1), ("adam", True, 0.75), ("soap", False, 0.5)]
)
def test_the_first_step_of_adam_moves_a_head_by_its_learning_rate(tiny, optimizer, anneal_lr, pace):
    learner = learner_for(tiny(optimizer=optimizer, anneal_lr=anneal_lr, num_epochs=1, num_minibatches=1))
    learner.counters.decisions = learner.config.decisions // 4
    learner.iterate()
    assert abs(learner.network.value.bias.item()) == pytest.approx(pace * learner.config.learning_rate, rel=1e-3)
    assert ("soap" in learner.optimizer.parts) == (optimizer == "soap")


def test_the_recipe_is_textbook_ppo_and_its_discount_is_used(tmp_path):
    recipe = read_config(TEXTBOOK)
    assert (recipe.optimizer, recipe.sample_share, recipe.barrier_coef) == ("adam", 1, 0)
    small = {"decisions": 1, "num_rounds": 32, "eval_matches": 0, "num_threads": 1}
    runs = [train(read_config(TEXTBOOK, out=tmp_path / str(gamma), gamma=gamma, **small)) for gamma in (0.5, 1)]
    assert weights_of(runs[0]) != weights_of(runs[1])


def test_iterate_is_given_once():
    with pytest.raises(ValueError, match="iterate is given twice"):
        train(TrainConfig(iterate=Counting), iterate=scaled)
