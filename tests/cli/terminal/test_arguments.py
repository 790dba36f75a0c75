"""Flags as people type them."""

import io
import json
import sys

import docstring_parser
import pytest

from ohhell_cli import main
from ohhell_training import TrainConfig

QUICK = ["random", "--against", "random", "--rule", "hand_sizes=1", "--json"]


@pytest.mark.parametrize("typed", ["1e3", "1,000", "1_000", "1000.0"])
def test_a_whole_number_may_be_typed_in_any_usual_way(capsys, typed):
    assert main(["evaluate", *QUICK, "--matches", "1", "--seed", typed]) == 0
    assert json.loads(capsys.readouterr().out)["seed"] == 1000


def test_a_repeated_list_adds_up(capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    assert main(["play", "--opponents", "random", "--hint", "random", "--opponents", "greedy", "random"]) == 0
    assert "against random (seat 1), greedy (seat 2), random (seat 3)" in capsys.readouterr().out


@pytest.mark.filterwarnings("always")
def test_a_repeated_value_is_not_dropped_in_silence(capsys):
    assert main(["evaluate", *QUICK, "--matches=5", "--matches", "2"]) == 0
    printed = capsys.readouterr()
    assert json.loads(printed.out)["matches"] == 2
    assert "--matches is given more than once" in printed.err


def test_an_agent_may_be_named_after_the_flags(capsys):
    assert main(["evaluate", "--against", "random", "--matches", "1", "greedy"]) == 0
    assert main(["evaluate", "--matches", "1", "--against", "random", "greedy"]) == 0
    assert capsys.readouterr().out.count("greedy against 3 x random") == 2


@pytest.mark.parametrize("words", ["greedy --against random heuristic", "greedy --against=random --seed 0 heuristic"])
def test_two_agents_keep_their_order_among_the_flags(capsys, words):
    assert main(["compare", "--matches", "1", "--json", *words.split()]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["a"]["agent"], result["b"]["agent"]) == ("greedy", "heuristic")


def test_the_trainers_help_is_short_and_the_rest_is_under_a_flag(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    pages = []
    for flag in ("--help", "--help-all"):
        with pytest.raises(SystemExit, match="0"):
            main(["train", flag])
        pages.append(capsys.readouterr().out)
    assert len(pages[0].splitlines()) <= 50
    assert all(flag in pages[0] for flag in ("--out", "--minutes", "--rule", "--config", "--help-all"))
    assert all(f"--{name.replace('_', '-')}" in pages[1] for name in TrainConfig.__annotations__)
    explained = [each.arg_name for each in docstring_parser.parse(TrainConfig.__doc__).params]
    assert explained == list(TrainConfig.__annotations__)


@pytest.mark.parametrize(
    ("command", "broken"),
    [
        ("games", "ohhell_cli.commands.games.columns"),
        ("games --game house.toml", "ohhell_env.engine.presets.options_from_text"),
        ("train --config run.toml", "ohhell_training.config.rules_from_flags"),
        ("train --mix pocha", "ohhell_training.config.rules_from_flags"),
        ("evaluate greedy --matches 1", "ohhell_baselines.GreedyAgent._choose_each"),
        *(
            (name, f"ohhell_cli.commands.{name}.rules_from_flags")
            for name in ("tournament", "solve", "play", "serve", "bench")
        ),
    ],
)
@pytest.mark.parametrize(("misused", "kind"), [(abs, TypeError), ("{:q}{:q}".format, (TypeError, ValueError))])
def test_a_fault_of_ours_keeps_its_traceback(tmp_path, monkeypatch, command, broken, misused, kind):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "house.toml").write_text("hook = false")
    (tmp_path / "run.toml").write_text("seed = 1")
    monkeypatch.setattr(broken, misused)
    with pytest.raises(kind):
        main(command.split())


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("evaluate random --num-players 5", "write --rule num_players=5"),
        ("train --num_players=5", "write --rule num_players=5"),
        ("play --no-hook", "write --rule hook=false"),
        ("evaluate random --matchs 5", "Did you mean '--matches'"),
        ("evaluate random --matches 1.5", "--matches: must be a whole number"),
        ("train --minutes five", "--minutes: must be a number"),
        ("train --decisions 1e999999999", "--decisions: must be a whole number"),
        ("evaluate random --seed", "--seed: expected one argument"),
        ("evaluate", "ohhell evaluate --help"),
        ("evaluate random greedy", "greedy"),
        ("evaluate missing.py", "there is no file missing.py"),
        ("evaluate random --against random greedy --weights 1", "one number for each of 2"),
    ],
)
def test_a_mistake_gets_one_line(capsys, command, message):
    assert main(command.split()) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
