"""`ohhell replay`."""

import errno
import os
import re
import subprocess
import sys

import pytest
from PIL import Image

import ohhell_env as oh
from ohhell_cli import app, main
from ohhell_env.api.replay import end_of_round
from ohhell_env.records.record import record_line
from recording import SAMPLE, played

FIRST_ROUND = """\
Match 1: oh_hell (num_players=3, hand_sizes=[2, 1]). Scores 0, 10, 11. Won by seat 2 (heuristic).

Round 1 of 2: 2 cards each, clubs are trump (4C turned)
                              Bids  Tricks  Points  Score  Hand
  seat 0 (Ana)                1     2       0       0      6D AD
  seat 1 (Íñigo)              1     0       0       0      JH  5S
  seat 2 (heuristic), dealer  1     0       0       0      KD  AS
  0: bid 1  1: bid 1  2: bid 1
  0: AD     1: 5S     2: KD
  0: 6D     1: JH     2: AS
"""


def test_every_match_is_shown(capsys):
    assert main(["replay", str(SAMPLE)]) == 0
    printed = capsys.readouterr()
    assert printed.out.startswith(FIRST_ROUND)
    assert "Match 2: cinquillo (num_players=2, num_rounds=1). Scores 9, 0. Won by seat 0." in printed.out
    assert re.search(r"Match 3: pocha \(num_players=3, .*\)\. Scores 0, 0, 0\. Unfinished\.", printed.out)
    assert not printed.err


def test_one_match_in_brief(capsys):
    assert main(["replay", str(SAMPLE), "--match", "2", "--brief"]) == 0
    assert capsys.readouterr().out == "Match 2: cinquillo (num_players=2, num_rounds=1). Scores 9, 0. Won by seat 0.\n"


@pytest.mark.parametrize("moves", [0, 8])
def test_a_match_that_stops_at_a_deal(capsys, tmp_path, moves):
    oh.write_records(tmp_path / "a.jsonl", [played(hand_sizes=[1, 2], moves=moves)])
    assert main(["replay", str(tmp_path / "a.jsonl"), "--gif", str(tmp_path / "a.gif")]) == 0
    assert capsys.readouterr().out.count("Round ") == 1 + moves // 8
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.n_frames == moves + 1 + moves // 8


def test_an_animation_never_replaces_a_file(capsys, tmp_path):
    (tmp_path / "a.gif").write_text("kept")
    assert main(["replay", str(SAMPLE), "--gif", str(tmp_path / "a.gif")]) == 2
    assert "already exists" in capsys.readouterr().err
    assert (tmp_path / "a.gif").read_text() == "kept"


@pytest.mark.parametrize(
    ("text", "flags", "status", "message"),
    [
        (SAMPLE.read_text().replace('[0,"6e"]', '[0,"1c"]'), [], 2, "line 2: round 1, move 4: seat 0 cannot play 1c"),
        (SAMPLE.read_text()[:-30], [], 0, "line 3: the last line was cut off"),
        (SAMPLE.read_text(), ["--match", "4"], 2, "there is no match 4"),
        (SAMPLE.read_text(), ["--match", "0"], 2, "--match must be from 1"),
        ("", [], 2, "holds no whole record"),
    ],
    ids=["illegal", "cut off", "past the end", "zero", "empty"],
)
@pytest.mark.filterwarnings("always")
def test_a_fault_gets_one_line_on_standard_error(capsys, tmp_path, text, flags, status, message):
    (tmp_path / "a.jsonl").write_text(text)
    assert main(["replay", str(tmp_path / "a.jsonl"), *flags]) == status
    [line] = capsys.readouterr().err.splitlines()
    assert message in line


def test_names_stay_text(capsys, tmp_path):
    names = ["[bold red]Ana[/]", "\x1b]0;title\x07\x9b2J", "two\nlines\u202e", "\ud800"]
    oh.write_records(tmp_path / "a.jsonl", [oh.Record(played(hand_sizes=[1]), names)])
    assert main(["replay", str(tmp_path / "a.jsonl")]) == 0
    printed = capsys.readouterr().out
    assert printed.replace("\n", "").isprintable()
    assert "[bold red]Ana[/]" in printed
    assert r"two\nlines\u202e" in printed


def test_an_ascii_console_and_a_closed_pipe(tmp_path):
    (tmp_path / "many.jsonl").write_text(SAMPLE.read_text() * 500)
    command = [sys.executable, "-m", "ohhell_cli", "replay", str(tmp_path / "many.jsonl")]
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        start = process.stdout.read(600)
        process.stdout.close()
        errors = process.stderr.read()
    assert rb"\xcd\xf1igo" in start
    assert (process.returncode, b"rror" in errors) == (141, False)


def test_a_named_trump_has_a_line_of_its_own(capsys, tmp_path):
    game = oh.Game("wizard", num_players=3, deals=[{"dealer": 2, "hands": [["AS"], ["J1"], ["3C"]], "turned": "W1"}])
    for move in ("trump C", "bid 0", "bid 0", "bid 1"):
        game.step(move)
    oh.write_records(tmp_path / "a.jsonl", [game])
    assert main(["replay", str(tmp_path / "a.jsonl")]) == 0
    assert capsys.readouterr().out.endswith("\n  2: trump C\n  0: bid 0    1: bid 0  2: bid 1\n\n")


@pytest.mark.parametrize(
    ("system", "file", "is_closed"), [("win32", None, True), ("win32", "a?b", False), ("linux", None, False)]
)
def test_an_invalid_argument_is_a_closed_pipe_only_on_windows_and_without_a_file(system, file, is_closed, monkeypatch):
    monkeypatch.setattr(sys, "platform", system)
    assert app._is_closed_pipe(OSError(errno.EINVAL, "Invalid argument", file)) == is_closed


def test_a_record_that_stops_between_rounds_gains_no_deal_when_it_is_shown_or_written_again(tmp_path, capsys):
    line = record_line(end_of_round(played(hand_sizes=[1, 2], moves=8), 0)) + "\n"
    (tmp_path / "a.jsonl").write_text(line)
    assert main(["replay", str(tmp_path / "a.jsonl"), "--gif", str(tmp_path / "a.gif")]) == 0
    assert re.findall(r"Round \d", capsys.readouterr().out) == ["Round 1"]
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.n_frames == 8 + 1
    oh.write_records(tmp_path / "b.jsonl", oh.read_records(tmp_path / "a.jsonl"))
    assert (tmp_path / "b.jsonl").read_text() == line
