"""A run's folder among other programs, and settings that must not be lost on the way to it."""

import contextlib
import errno
import itertools
import os
import shutil
import socket
import subprocess
import sys
import tomllib
import warnings
from dataclasses import replace
from pathlib import Path

import oslex
import pytest
import torch

import ohhell_env as oh
from ohhell_baselines.neural.weights import Weights
from ohhell_cli import main
from ohhell_training import TrainConfig, train
from ohhell_training.config_files import config_files_of
from ohhell_training.run.folder import claimed_folder
from own_ideas import Faulty, made_bids
from runs import before_iteration, counters_of, weights_of

SMALL = ["--num-rounds", "8", "--eval-matches", "0", "--num-threads", "1"]


def test_a_second_trainer_is_kept_out_of_a_folder_in_use(tiny, monkeypatch):
    config = tiny()

    def intrude(learner):
        monkeypatch.undo()
        with pytest.raises(ValueError, match="in use by another trainer"):
            train(replace(config, resume=True))

    before_iteration(monkeypatch, 1, intrude)
    assert weights_of(train(config)) == weights_of(train(tiny("alone")))


def test_runs_that_start_together_get_a_folder_each(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with claimed_folder(TrainConfig()) as first, claimed_folder(TrainConfig()) as second:
        assert (first.name, second.name) == ("run-1", "run-2")


def test_a_strangers_folder_is_left_as_it_is(tiny, tmp_path):
    (tmp_path / "run").mkdir()
    (tmp_path / "run" / ".notes").touch()
    with pytest.raises(ValueError, match="is not empty"):
        train(tiny(resume=True))
    assert os.listdir(tmp_path / "run") == [".notes"]


def contents_of(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("flags", [[], ["--resume"], ["--overwrite"]])
@pytest.mark.parametrize("other", ["metrics.jsonl", "run.json", "checkpoint.safetensors", "tensorboard/events"])
def test_a_config_of_the_users_own_does_not_make_its_folder_a_run(tmp_path, capsys, flags, other):
    (tmp_path / "config.toml").write_text("# My notes\ndecisions = 1\nwidth = 8\ndepth = 1")
    (tmp_path / other).parent.mkdir(exist_ok=True)
    (tmp_path / other).write_text("{}")
    before = contents_of(tmp_path)
    assert main(["train", *SMALL, "--config", str(tmp_path / "config.toml"), "--out", str(tmp_path), *flags]) == 2
    assert "config.toml" in capsys.readouterr().err
    assert contents_of(tmp_path) == before


USERS_FILES = ["notes.txt", "rules-mine.toml", "rules-2.toml", ".results.csv.1a2b.partial", "exploitability.png"]


def test_overwrite_replaces_a_run_and_keeps_every_other_file(tiny):
    run = train(tiny(decisions=1, eval_matches=1))
    for name in (*USERS_FILES, "tensorboard/notes"):
        (run / name).write_text("mine")
    train(tiny(seed=1, overwrite=True))
    assert weights_of(run) == weights_of(train(tiny("fresh", seed=1)))
    assert not (run / "curve.png").exists()
    assert {name for name, text in contents_of(run).items() if text == b"mine"} == {*USERS_FILES, "tensorboard/notes"}
    assert counters_of(train(tiny(seed=2, overwrite=True, decisions=1)))["iteration"] == 1


def lasting_files_of(run):
    return {name: content for name, content in contents_of(run).items() if not name.startswith((".next", "run.lock"))}


@pytest.mark.parametrize("iteration", [0, 2])
@pytest.mark.parametrize("failure", ["reward", "disk"])
def test_the_old_run_stays_until_the_new_one_has_saved(tiny, monkeypatch, failure, iteration):
    run, reward = train(tiny(decisions=1, eval_matches=1)), Faulty(made_bids)
    before = contents_of(run)

    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    def fail(learner):
        assert lasting_files_of(run) == before  # which is what a kill would leave
        monkeypatch.setattr(*(os, "fsync", full) if failure == "disk" else (reward, "fault", "raises"))

    before_iteration(monkeypatch, iteration, fail)
    with pytest.raises((OSError, ZeroDivisionError)):
        train(tiny(overwrite=True, reward=reward, rule="hand_sizes=3"))
    assert contents_of(run) == before


def test_a_kill_at_any_step_of_the_replacement_leaves_one_whole_run(tiny, tmp_path, monkeypatch):
    old, new = train(tiny("old", decisions=1)), weights_of(train(tiny("new", decisions=1, seed=1)))
    outcomes = []
    for survived in itertools.count():
        run, steps = shutil.copytree(old, tmp_path / f"run{survived}"), iter(range(survived))

        def or_die(step, steps=steps):
            return lambda *given: sys.exit() if next(steps, None) is None else step(*given)

        def endanger(learner, or_die=or_die):
            for name in ("rename", "replace", "unlink"):
                monkeypatch.setattr(Path, name, or_die(getattr(Path, name)))

        before_iteration(monkeypatch, 0, endanger)
        with contextlib.suppress(SystemExit):
            train(tiny(run.name, decisions=1, seed=1, overwrite=True))
            break
        monkeypatch.undo()
        with pytest.warns(UserWarning, match="has spent this budget"):
            outcomes.append([weights_of(old), new].index(weights_of(train(TrainConfig(out=run, resume=True)))))
        assert not list(run.glob(".*"))
    assert outcomes == sorted(outcomes) and outcomes.count(0) >= 3 and outcomes.count(1) >= 10


@pytest.mark.skipif(sys.platform == "win32", reason="it has no flock")
@pytest.mark.parametrize("lack", [errno.ENOSYS, errno.ENOLCK])
def test_without_flock_a_live_trainer_is_respected_and_a_killed_one_is_not(tiny, monkeypatch, lack):
    def flock(*given):
        raise OSError(lack, os.strerror(lack))

    run = train(tiny(decisions=1))
    monkeypatch.setattr("fcntl.flock", flock)
    monkeypatch.setattr("ohhell_env.plumbing.locks.LEASE_SECONDS", 1.0)
    with claimed_folder(tiny(resume=True)):
        lease = (run / "run.lease").read_text()
        with pytest.raises(ValueError, match="in use by another trainer"):
            train(tiny(resume=True))
    assert socket.gethostname() in lease
    (run / "run.lease").write_text(lease.replace(socket.gethostname(), "another-machine"))
    assert counters_of(train(tiny(resume=True, decisions=1000)))["decisions"] >= 1000


def test_a_run_that_fails_at_once_deletes_only_what_it_made(tiny, tmp_path, monkeypatch):
    (tmp_path / "run").mkdir()
    for name in USERS_FILES:
        (tmp_path / "run" / name).write_text("mine")
    before_iteration(monkeypatch, 0, lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        train(tiny(overwrite=True))
    assert contents_of(tmp_path / "run").keys() - {"run.lock"} == set(USERS_FILES)


def test_a_resume_does_not_draw_over_a_picture_that_the_user_put_there(tiny):
    run = train(tiny(decisions=1))
    (run / "curve.png").write_text("mine")
    with pytest.raises(ValueError, match=r"curve\.png, which this run did not make"):
        train(tiny(resume=True, eval_matches=1))
    assert (run / "curve.png").read_text() == "mine"


@pytest.mark.parametrize("setting", [{"init": "{}"}, {"opponents": "variation:of={}/weights.safetensors"}])
def test_overwrite_never_deletes_what_the_new_run_reads(tiny, setting):
    run = train(tiny(decisions=1))
    before = contents_of(run)
    with pytest.raises(ValueError, match="which this run needs"):
        train(tiny(overwrite=True, **{name: value.format(run) for name, value in setting.items()}))
    assert contents_of(run) == before


def test_a_resume_tells_apart_paths_that_differ_only_in_case_or_hyphens(tiny, tmp_path):
    rivals = [train(tiny(name, decisions=1)) for name in ("Rival-1", "rival_1")]
    train(tiny(opponents=rivals[0], decisions=1))
    with pytest.raises(ValueError, match="opponents was"):
        train(tiny(opponents=rivals[1], resume=True))


def test_resuming_says_when_it_starts_afresh_or_has_nothing_left_to_do(tiny):
    with pytest.warns(UserWarning, match="no run to resume in .*run, so a new one starts"):
        train(tiny(resume=True, decisions=1))
    with pytest.warns(UserWarning, match="has spent this budget already"):
        train(tiny(resume=True, decisions=1))


@pytest.mark.parametrize(
    ("flags", "shape", "warning"),
    [
        ([], (16, 1), ""),
        (["--width", "24"], (24, 1), ""),
        (["--width", "64"], (64, 1), ""),
        (["--depth", "2", "--width", "8"], (16, 2), "width 8 is not used"),
    ],
)
def test_a_size_given_with_init_is_used_or_said_not_to_be(tiny, tmp_path, capsys, flags, shape, warning):
    command = [
        "train",
        *SMALL,
        "--init",
        str(train(tiny("first", decisions=1))),
        "--out",
        str(tmp_path / "run"),
        *flags,
    ]
    for more in (["--decisions", "1"], ["--decisions", "400", "--resume"]):
        with warnings.catch_warnings():
            warnings.simplefilter("always")
            assert main([*command, *more]) == 0
        weights, errors = Weights.load(tmp_path / "run", oh.make_rules()), capsys.readouterr().err
        assert (weights.width, weights.depth) == shape
        assert warning in errors if warning else "warning" not in errors


def test_a_game_beside_a_mix_is_said_not_to_be_used(tmp_path, capsys):
    flags = ["--game", "fan_tan", "--mix", "sevens num_players=3", "--decisions", "1", "--out", str(tmp_path / "run")]
    assert main(["train", *SMALL, *flags]) == 0
    printed = capsys.readouterr()
    assert "game 'fan_tan' is not used" in printed.err
    assert printed.out.endswith("--game sevens --rule num_players=3\n")


@pytest.mark.parametrize("table", [["--game", "house.toml"], ["--mix", "house.toml hook=off", "pocha"]])
def test_a_run_resumes_from_another_folder(tiny, tmp_path, monkeypatch, table):
    train(tiny("rival", decisions=1))
    monkeypatch.chdir(tmp_path)
    Path("house.toml").write_text("num_players = 3")
    assert main(["train", *SMALL, *table, "--opponents", "rival", "--decisions", "1", "--out", "run"]) == 0
    monkeypatch.chdir("run")
    for decisions in (100, 200):
        assert main(["train", "--out", ".", "--resume", "--decisions", str(decisions)]) == 0
        assert counters_of(".")["decisions"] >= decisions


@pytest.mark.parametrize("house", ['num_players = 3\nscoring = "penalty"', 'preset = "sevens"\nace_high = true'])
def test_a_released_run_resumes_without_its_rules_file(tiny, tmp_path, house):
    (tmp_path / "house.toml").write_text(house)
    run = train(tiny(game=tmp_path / "house.toml", decisions=1))
    (run / "rules-1.toml").unlink()  # the release kept no copy
    assert main(["train", "--out", str(run), "--resume", "--decisions", "1000"]) == 0
    assert counters_of(run)["decisions"] >= 1000


def test_resuming_compares_what_settings_mean(tiny, tmp_path):
    train(tiny(rule=("num_players=5", "hook=off"), opponents=("self", "greedy"), decisions=1))
    (tmp_path / "house.toml").write_text("hook = false")
    same = {"game": tmp_path / "house.toml", "opponents": ("Self", "GREEDY"), "resume": True}
    assert counters_of(train(tiny(**same, rule=("num_players = 5",))))["decisions"] >= 3000
    with pytest.raises(ValueError, match="num_players was 5, not 6"):
        train(tiny(**same, rule=("num_players = 6",)))


def test_a_lack_of_memory_gets_one_line_and_leaves_nothing_in_the_way(tmp_path, monkeypatch, capsys):
    command = ["train", *SMALL, "--decisions", "1", "--out", str(tmp_path / "run")]
    with monkeypatch.context() as patch:
        before_iteration(patch, 0, lambda _: torch.empty(2**60, dtype=torch.uint8))
        assert main(command) == 2
    assert capsys.readouterr().err.splitlines()[-1].startswith("error: not enough memory: an iteration of 8 rounds")
    assert main([*command, "--width", "8"]) == 0


def hold_open(monkeypatch, name, times):
    """As on Windows, where a file that is open cannot be replaced."""
    rename, refusals = Path.replace, iter(range(times))

    def rename_unless_held(source, target):
        if target.name == name and target.exists() and next(refusals, None) is not None:
            raise PermissionError(errno.EACCES, "Access is denied")
        return rename(source, target)

    monkeypatch.setattr(Path, "replace", rename_unless_held)
    monkeypatch.setattr("ohhell_env.plumbing.files._PAUSES", (0, 0, 0))


@pytest.mark.parametrize(
    ("name", "times"),
    [("curve.png", 10**6), ("metrics.jsonl", 10**6), ("weights.safetensors", 5), ("checkpoint.safetensors", 5)],
)
def test_looking_at_a_file_never_stops_a_run(tiny, monkeypatch, name, times):
    expected = weights_of(train(tiny("unwatched", decisions=1500)))
    before_iteration(monkeypatch, 0, lambda _: hold_open(monkeypatch, name, times))
    with pytest.warns(UserWarning, match=f"{name} is out of date"):
        assert weights_of(train(tiny(decisions=1500, save_every=0, eval_matches=2))) == expected


def test_the_last_save_waits_for_a_reader(tiny, monkeypatch):
    before_iteration(monkeypatch, 0, lambda _: hold_open(monkeypatch, "checkpoint.safetensors", 2))
    assert counters_of(train(tiny(decisions=1)))["iteration"] == 1


def test_torch_is_imported_with_threads_that_do_not_spin(tmp_path):
    (tmp_path / "torch.py").write_text("import os; raise SystemExit(os.environ['OMP_WAIT_POLICY'])")
    script = "import ohhell_training as t; t.train(t.TrainConfig())"
    env = {name: value for name, value in os.environ.items() if name != "OMP_WAIT_POLICY"}
    result = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=env, capture_output=True, text=True)
    assert result.stderr.split()[-1] == "PASSIVE"


def test_a_runs_config_has_paths_in_full_and_names_as_they_are(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("rival", "bots", "greedy"):
        Path(folder).mkdir()
    Path("my.py").touch()
    paths, names = ("rival", "rival:network=bots:Net", "my.py:agent"), ("bots:agent", "greedy", "search:samples=4")
    saved = tomllib.loads(config_files_of(TrainConfig(opponents=(*paths, *names)))["config.toml"].decode())
    assert saved["opponents"] == [*(f"{Path.cwd()}/{path}" for path in paths), *names]


def test_a_run_resumes_from_anywhere_with_paths_inside_its_opponents_names(tiny, tmp_path, monkeypatch, capsys):
    train(tiny("rival", decisions=1))
    monkeypatch.chdir(tmp_path)
    Path("my.py").write_text("def first(view):\n    return view.legal_actions[0]\n")
    against = ["--opponents", "variation:of=rival, overbids=0.5, bids = rival", "variation:of=greedy", "my.py:first"]
    assert main(["train", *SMALL, *against, "--decisions", "1", "--out", "run"]) == 0
    assert main(["train", *SMALL, *against, "--decisions", "100", "--out", "run", "--resume"]) == 0
    monkeypatch.chdir("run")
    assert main(["train", "--out", ".", "--resume"]) == 2
    again = oslex.split(capsys.readouterr().err.rpartition(" add ")[2])
    assert main(["train", "--out", ".", "--resume", "--decisions", "1000", *again]) == 0
    assert counters_of(".")["decisions"] >= 1000
