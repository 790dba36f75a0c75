"""The soak runs, briefly."""

import runpy

from pages import ROOT


def test_a_short_soak_finds_nothing(capsys):
    soak = runpy.run_path(str(ROOT / "benchmarks" / "soak.py"))["main"]
    soak.__globals__.update(NUM_GAMES=4, STEPS_PER_BATCH=150, MOST_GROWTH_MB=1000)  # so short a run compiles to its end
    soak(decisions=14 * 4 * 150)
    printed = capsys.readouterr().out
    assert printed.startswith("8,400 decisions")
    assert "Cards were conserved" in printed
