"""Configs as people write them."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ohhell_env as oh
from ohhell_baselines.neural.choices import SHIPPED
from ohhell_baselines.neural.weights import Weights
from ohhell_cli import main
from ohhell_training import TrainConfig, read_config, train
from ohhell_training.config import extras_of, rules_of
from ohhell_training.config_files import config_files_of
from ohhell_training.run.start import starting_point
from ohhell_training.tasks import tasks_for
from pages import ROOT
from runs import counters_of

CLEAN = 'game = "pocha"\ndecisions = 2000\nlearning_rate = 0.002\n[rule]\nnum_players = 5\nhook = false\n'


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n\r\n").encode("utf-16"),
        CLEAN.replace("learning_rate", "  Learning-Rate ").replace("pocha", " Pocha ").encode(),
        CLEAN.replace("2000", '"2000"').replace("0.002", '"2e-3"').replace("5", '"5"').encode(),
        CLEAN.replace("2000", "2e3").replace("false", "False").encode(),
    ],
)
def test_a_config_reads_the_same_however_it_was_saved(tmp_path, saved):
    path = tmp_path / "mi configuración.toml"
    path.write_bytes(saved)
    config = read_config(path)
    assert (config.decisions, config.learning_rate) == (2000, 0.002)
    assert rules_of(config) == (oh.make_rules("pocha", num_players=5, hook=False),)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seed = 1\nlearning_rat = 1", r"line 2: unknown setting 'learning_rat'.*'learning_rate'"),
        ("\nwidth = 1000000", "line 2: width should be less than or equal to 2048, not 1000000"),
        ("gae_lambda = nan", "line 1: gae_lambda should be .* than or equal to"),
        ('learning_rate = "0,001"', "learning_rate should be a valid number, not '0,001'"),
        ("decisions = 1.5", "decisions should be a valid integer, not 1.5"),
        ("width = true", "line 1: width should be a number, not True"),
        ("seed = 1\noverwrite = true", "line 2: a file never deletes a run"),
        ('mix = ["pocha", "sevens"]', "one network plays one family"),
        ('mix = ["pocha num_players=9"]', "num_players in pocha must be from 3 to 8"),
        ('device = "gpu"', "unknown device 'gpu'"),
        ("", "sets nothing"),
        ('seed = 1\ngame = "poker"', "line 2: unknown preset 'poker'"),
        ('seed = 1\ndevice = "seed"', "line 2: unknown device 'seed'"),
        ('seed = 1\n[rule]\nhook = true\nscoring = "hook"', "line 4: unknown scoring 'hook'"),
        ("opponents = []", "opponents is empty"),
        ('opponents = ["self"]\nopponent_weights = [1, 2]', "line 2: opponent_weights needs a number for each of 1"),
        ("opponents = {self = 0}", "one above 0"),
        ("opponents = {self = -1}", "opponent_weights should be greater than or equal to 0"),
        ('reward = "wins"', "Did you mean 'win'"),
        ('encoding = "relativ"', "line 1: unknown encoding"),
        ('encoding = "absolute"\ntells = true', "tells need an encoding that begins with relative"),
        ('encoding = "absolute"\nmix = ["pocha", "oh_hell"]', "differs in size"),
        ("grow = true", "grow needs init"),
        ('tells = true\ngame = "sevens"', "tells are for the trick games, and sevens is not one"),
    ],
)
def test_a_bad_config_names_its_file_and_cause(tmp_path, text, message):
    (tmp_path / "bad.toml").write_text(text)
    with pytest.raises(ValueError, match=rf"bad\.toml.*{message}"):
        read_config(tmp_path / "bad.toml")


@pytest.mark.parametrize(
    "flags",
    [
        ["--opponents", "heuristc"],
        ["--init", "nowhere"],
        ["--device", "cuda:9"],
        ["--minutes", "0"],
        ["--rule", "x=1"],
    ],
)
def test_a_bad_flag_is_refused_before_anything_is_written(tmp_path, capsys, flags):
    assert main(["train", "--out", str(tmp_path / "run"), *flags]) == 2
    assert "error: " in capsys.readouterr().err
    assert not (tmp_path / "run").exists()


def test_flags_go_on_top_of_a_config(tmp_path):
    (tmp_path / "house.toml").write_text('preset = "oh_hell"\nnum_players = 3')
    (tmp_path / "base.toml").write_text('game = "house.toml"\nminutes = 90\nwidth = 8\nseed = 5\neval_matches = 0')
    flags = ["--config", str(tmp_path / "base.toml"), "--decisions", "1", "--seed", "6", "--rule", "hook=off"]
    assert main(["train", *flags, "--num-rounds", "4", "--out", str(tmp_path / "run")]) == 0
    saved = read_config(tmp_path / "run" / "config.toml")
    assert (saved.minutes, saved.decisions, saved.width, saved.seed) == (None, 1, 8, 6)
    assert rules_of(saved) == (oh.make_rules(num_players=3, hook=False),)


def test_each_shipped_network_has_a_recipe_for_its_tables(monkeypatch):
    monkeypatch.chdir(ROOT)
    shipped = sorted(SHIPPED.glob("*.safetensors"))
    assert len(shipped) >= 3
    for path in shipped:
        recipe = read_config(ROOT / "training" / "configs" / f"{path.stem}.toml")
        weights = Weights.load(path, rules_of(recipe)[0])
        assert set(weights.trained_on) == set(rules_of(recipe))
        settled = starting_point(recipe)[0]
        assert (weights.width, weights.depth, weights.encoding) == (settled.width, settled.depth, settled.encoding)
        assert weights.extras == extras_of(settled)


_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8), st.lists, max_leaves=3
)


@settings(max_examples=150)
@given(st.dictionaries(st.sampled_from(list(TrainConfig.__annotations__)), _VALUES, max_size=2))
def test_any_settings_are_refused_or_survive_being_saved(tmp_path, values):
    try:
        config = TrainConfig(**values)
    except (ValueError, TypeError):
        return
    (tmp_path / "saved.toml").write_bytes(config_files_of(config)["config.toml"])
    assert rules_of(read_config(tmp_path / "saved.toml")) == rules_of(config)


def test_a_pool_reads_the_same_as_flags_a_table_or_a_mapping(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("ohhell_training.train", (configs := []).append)
    (tmp_path / "pool.toml").write_text('decisions = 1e6\n[Opponents]\nself = "3"\n"Runs/run-1" = 0.5')
    flags = ["--opponents", "self", "--opponents", "Runs/run-1", "--opponent-weights", "3", "0.5", "--decisions", "1e6"]
    for typed in (flags, ["--config", "pool.toml"], ["--config", "pool.toml", "--opponents", "past", "greedy"]):
        assert main(["train", *typed]) == 0
    assert configs[:2] == [TrainConfig(opponents={"self": 3, "Runs/run-1": 0.5}, decisions=10**6)] * 2
    assert (configs[2].opponents, configs[2].opponent_weights) == (("past", "greedy"), ())


@pytest.mark.parametrize(
    ("flags", "words"),
    [(["--num-players", "5"], "--rule num_players=5"), (["--decisions", "1.5"], "whole number"), (["run"], "run")],
)
def test_a_mistyped_flag_gets_one_line(capsys, flags, words):
    assert main(["train", *flags]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert words in line


def test_a_formula_in_a_mix_may_compare(tiny):
    (rules,) = rules_of(tiny(mix=("oh_hell scoring=10 if off == 0 else 0 num_players=3",)))
    assert (rules.scoring, rules.num_players) == ("10 if off == 0 else 0", 3)


def test_keys_that_are_paths_stay_as_they_are_written(tmp_path):
    lines = [r'"runs\\Run-1" = 2', '"runs/O\'Neil-1" = 2', "Run-1 = 1", "run_1 = 1", "True-Run = 1", "SELF = 1"]
    (tmp_path / "pool.toml").write_text("\n".join(["[Opponents]", *lines]))
    expected = ("runs\\Run-1", "runs/O'Neil-1", "Run-1", "run_1", "True-Run", "self")
    assert read_config(tmp_path / "pool.toml").opponents == expected


def test_a_run_from_neural_trains_under_any_scoring_and_records_it(tiny):
    run = train(
        tiny(init="neural", width=None, depth=None, rule="scoring=10 if off else 0", decisions=1, eval_matches=1)
    )
    rules = oh.make_rules(scoring="10 if off else 0")
    assert Weights.load(run, rules).trained_on == (rules,)
    assert "margin" in counters_of(run)["metrics"][-1]


@pytest.mark.parametrize(
    ("preset", "options"),
    [
        ("pocha", {}),
        ("oh_hell", {"num_players": 6, "teams": 2, "hook": False, "hand_sizes": (1, 2), "trump": ["S", "none"]}),
        ("wizard", {"scoring": "10 if off == 0 else -off", "episode": "round", "teams": [0, 0, 1, 1]}),
        ("oh_hell", {"scoring": oh.Scoring(made=3), "max_hand": np.int64(4)}),
        ("sevens", {"target_score": 30, "ace_high": True}),
    ],
)
def test_game_takes_a_rules_object_and_rule_takes_a_dict(tmp_path, preset, options):
    rules = oh.make_rules(preset, **options)
    for table in ({"game": rules}, {"game": preset, "rule": options}):
        for name, content in config_files_of(config := TrainConfig(**table)).items():
            (tmp_path / name).write_bytes(content)
        assert rules_of(config) == rules_of(read_config(tmp_path / "config.toml")) == (rules,)
        assert tasks_for(config) == tasks_for(read_config(tmp_path / "config.toml"))
    assert rules_of(TrainConfig(game=rules.to_dict())) == (rules,)


def test_a_run_of_a_rules_object_resumes_with_or_without_it(tiny):
    table = {"game": oh.make_rules(teams=2, max_hand=2), "rule": {"num_players": 6}}
    run = train(tiny(**table, decisions=1))
    assert Weights.load(run, oh.make_rules()).trained_on == (oh.make_rules(teams=2, max_hand=2, num_players=6),)
    train(tiny(**table, resume=True, decisions=500))
    assert counters_of(train(TrainConfig(out=run, resume=True, decisions=1500)))["decisions"] >= 1500
    with pytest.raises(ValueError, match="max_hand was 2, not 3"):
        train(tiny(game=oh.make_rules(teams=2, max_hand=3), resume=True))
    with pytest.raises(ValueError, match="rule cannot set teams to None"):
        tiny(rule={"teams": None})


def test_a_numpy_seed_keeps_every_bit():
    for seed in (np.int64(2**62 + 1), np.uint64(2**64 - 1)):
        assert TrainConfig(seed=seed).seed == int(seed)
