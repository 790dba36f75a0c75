"""Each example, and each page about the libraries, on the real library."""

import re
import runpy
import sys

import gymnasium
import pytest

from pages import LIBRARY_PAGES, ROOT, run_page


def test_gymnasium_is_the_oldest_that_we_support():
    assert gymnasium.__version__ == "1.2.2"


@pytest.mark.parametrize("library", ["sb3", "torchrl", "tianshou", "rllib"])
@pytest.mark.parametrize("game", ["oh_hell", "pocha", "fan_tan"])
def test_the_learner_sees_every_point_and_reaches_the_arena(library, game, monkeypatch, capsys):
    script = str(ROOT / "examples" / f"train_{library}.py")
    monkeypatch.setattr(sys, "argv", [script, "--game", game, "--steps", "4096", "--matches", "2"])
    runpy.run_path(script, run_name="__main__")
    output = capsys.readouterr().out
    seen, scored, illegal = re.search(r"seen (-?\d+), points scored (-?\d+), illegal moves (\d+)", output).groups()
    assert int(seen) == int(scored) != 0
    assert int(illegal) == 0
    assert "margin against random" in output


@pytest.mark.parametrize("page", LIBRARY_PAGES, ids=lambda page: page.name)
def test_the_pages_code_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_page(page)
