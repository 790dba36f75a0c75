"""The examples for researchers, briefly. Those on RL libraries are in tests/integrations."""

import re
import runpy

from pages import ROOT


def printed_by(example, capsys, **arguments):
    runpy.run_path(str(ROOT / "examples" / f"{example}.py"))["main"](**arguments)
    return capsys.readouterr().out


def test_the_belief_model_beats_a_constant_guess(capsys):
    learnt, guessed = map(float, re.findall(r"\d\.\d+", printed_by("belief_model", capsys, steps=200)))
    assert learnt < 0.95 * guessed


def test_the_recurrent_agent_drops_every_state(capsys):
    assert printed_by("recurrent_agent", capsys, matches=2) == "played 152 rounds, and still remembers 0 matches\n"


def test_three_checkpoints_are_compared_and_drawn(capsys, tmp_path):
    printed = printed_by("compare_checkpoints", capsys, decisions=2000, matches=3, out=tmp_path / "figure.png")
    assert len(re.findall(r"less 2,000 decisions: [+-]\d", printed)) == 2
    assert (tmp_path / "figure.png").read_bytes().startswith(b"\x89PNG")


def test_the_search_on_a_network_plays(capsys):
    assert re.fullmatch(r"margin against heuristic: .* over 2 deals\n", printed_by("neural_search", capsys, matches=2))
