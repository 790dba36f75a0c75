import json

import pytest

from ohhell_cli import main


@pytest.fixture(autouse=True)
def tiny(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tiny.toml").write_text("num_players = 2\nnum_suits = 2\nranks_per_suit = 3\nhand_sizes = [2]\n")


def test_exploit_prints_a_table_or_json(capsys):
    assert main(["exploit", "random", "--game", "tiny.toml"]) == 0
    assert "NashConv: 11.025 points of margin" in capsys.readouterr().out
    assert main(["exploit", "random", "--game", "tiny.toml", "--rule", "hand_sizes=1", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["gains"], result["information_states"]) == (pytest.approx([3.15, 3.15]), 60)


def test_solve_saves_an_agent_and_a_curve(tmp_path, capsys):
    flags = ["--game", "tiny.toml", "--minutes", "1", "--out", "nash.safetensors"]
    assert main(["solve", *flags, "--curve", "curve.png", "--json"]) == 0
    solved = json.loads(capsys.readouterr().out)
    assert solved["nash_conv"] == solved["curve"][-1]["nash_conv"] <= 0.001
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")
    assert main(["exploit", "nash.safetensors", "--game", "tiny.toml", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["nash_conv"] == pytest.approx(solved["nash_conv"], abs=1e-6)
    assert main(["solve", *flags]) == 2
    assert "already exists" in capsys.readouterr().err
    assert main(["evaluate", "nash.safetensors"]) == 2
    assert "was solved for num_players=2" in capsys.readouterr().err


@pytest.mark.parametrize("command", [["exploit", "random"], ["solve"]])
def test_a_large_game_gets_one_line(command, capsys):
    assert main(command) == 2
    (line,) = capsys.readouterr().err.splitlines()[-1:]
    assert line.startswith("error: this game is too large")
