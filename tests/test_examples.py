"""The examples for researchers, briefly. Those on RL libraries are in tests/integrations."""

import re
import runpy

import pytest
from matplotlib.image import imread

from pages import ROOT


def printed_by(example, capsys, **arguments):
    runpy.run_path(str(ROOT / "examples" / f"{example}.py"))["main"](**arguments)
    return capsys.readouterr().out


def test_the_belief_model_beats_a_constant_guess(capsys):
    line = r"log loss for each seat and card: (\d\.\d{4}), against (\d\.\d{4}) for a constant guess\n"
    learnt, guessed = map(float, re.fullmatch(line, printed_by("belief_model", capsys, steps=200)).groups())
    assert 0 < learnt < 0.95 * guessed


def test_the_recurrent_agent_drops_every_state(capsys):
    assert printed_by("recurrent_agent", capsys, matches=2) == "played 152 rounds, and still remembers 0 matches\n"


def test_three_checkpoints_are_compared_and_drawn(capsys, tmp_path):
    printed = printed_by("compare_checkpoints", capsys, decisions=2000, matches=3, out=tmp_path / "figure.png")
    line = r"{} decisions less 2,000 decisions: [+-]\d+\.\d\d ± \d+\.\d\d\n"
    assert re.fullmatch(line.format("4,000") + line.format("8,000"), printed)
    picture = imread(tmp_path / "figure.png")
    assert picture.shape[:2] == (308, 990)
    colours = set(map(tuple, (255 * picture[..., :3]).round().reshape(-1, 3).tolist()))
    assert {(31, 119, 180), (255, 127, 14)} <= colours  # the points of the two panels


def test_the_comparison_keeps_a_figure_that_exists(capsys, tmp_path):
    (figure := tmp_path / "figure.png").write_text("mine")
    with pytest.raises(SystemExit, match=r"figure\.png already exists"):
        printed_by("compare_checkpoints", capsys, out=figure)
    assert figure.read_text() == "mine"


def test_the_search_on_a_network_reports_its_margin_inside_its_interval(capsys):
    line = r"margin against heuristic: (\S+) \((\S+) to (\S+)\) over 2 deals\n"
    margin, low, high = map(float, re.fullmatch(line, printed_by("neural_search", capsys, matches=2)).groups())
    assert low < margin < high


def margin_in(printed):
    return float(re.search(r"margin against \w+: (\S+) ", printed)[1])


def test_deep_monte_carlo_trains_and_is_measured(capsys):
    printed = printed_by("deep_monte_carlo", capsys, minutes=0.02, matches=2)
    assert re.fullmatch(r"margin against greedy: \S+ \(\S+ to \S+\) over 38 deals\n", printed)


def test_a_clone_learns_the_moves_and_the_hidden_hands(capsys):
    printed = printed_by("behaviour_cloning", capsys, played=40, epochs=4, matches=10)
    learnt, guessed = map(float, re.findall(r"\d\.\d{3}\b", printed))
    assert learnt < guessed
    assert margin_in(printed) > -2  # random play has -3.7


def test_a_league_becomes_harder_to_exploit(capsys):
    printed = printed_by("league", capsys, generations=3, decisions=15_000, matches=300)
    first, _, third = map(float, re.findall(r"NashConv (\S+),", printed))
    assert third < first
