"""One rule for every file that a command writes: one that exists is refused before the work, without --overwrite."""

from pathlib import Path

import pytest

from ohhell_baselines import solve
from ohhell_cli import main
from recording import SAMPLE

TINY = {"num_players": 2, "num_suits": 2, "ranks_per_suit": 3, "hand_sizes": [1]}
RULES = [f"--rule={name}={value}" for name, value in TINY.items()]
TOURNAMENT = ["tournament", "random", "greedy", "--matches=2", *RULES]
COMMANDS = {
    "--record": ["evaluate", "random", "--matches=2", *RULES],
    "--csv": TOURNAMENT,
    "--heat-map": TOURNAMENT,
    "--out": ["solve", *RULES],
    "--curve": ["solve", *RULES],
    "--gif": ["replay", str(SAMPLE), "--match=1"],
    "--chart": ["bench", "--repeats=1", "--seconds=0", *RULES],
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("flag", COMMANDS)
def test_a_file_is_replaced_only_on_request(flag, capsys):
    Path("mine").write_bytes(b"weights")
    assert main([*COMMANDS[flag], flag, "mine"]) == 2
    printed = capsys.readouterr()
    assert (printed.out, Path("mine").read_bytes()) == ("", b"weights")
    assert "mine already exists: name a new file, or pass --overwrite" in printed.err
    assert main([*COMMANDS[flag], flag, "mine", "--overwrite"]) == 0
    assert len(Path("mine").read_bytes()) > 100
    assert [path.name for path in Path().iterdir()] == ["mine"]


@pytest.mark.parametrize("flag", COMMANDS)
@pytest.mark.parametrize("path", [".", "no/such/folder"])
def test_a_place_that_cannot_be_written_is_refused_before_the_work(flag, path, capsys):
    assert main([*COMMANDS[flag], flag, path, "--overwrite"]) == 2
    printed = capsys.readouterr()
    assert (printed.out, "cannot write" in printed.err) == ("", True)


def test_two_outputs_cannot_share_a_file(capsys):
    assert main([*TOURNAMENT, "--csv", "both", "--heat-map", "./both"]) == 2
    assert "a file of its own" in capsys.readouterr().err


def test_a_file_that_appears_during_the_work_is_kept_beside_the_result():
    with pytest.warns(UserWarning, match=r"the result is in nash\.new-1\.safetensors"):
        solve(out="nash.safetensors", on_progress=lambda _: Path("nash.safetensors").write_text("mine"), **TINY)
    assert Path("nash.safetensors").read_text() == "mine"
    assert main(["exploit", "nash.new-1.safetensors", *RULES]) == 0
