"""The soak runs, briefly."""

import mmap
import runpy
from collections import Counter

import pytest

from pages import ROOT


def test_a_short_soak_finds_nothing_but_would_find_a_leak(capsys):
    soak = runpy.run_path(str(ROOT / "benchmarks" / "soak.py"))["main"]
    names, decisions = soak.__globals__, 14 * 4 * 150
    names.update(NUM_GAMES=4, STEPS_PER_BATCH=150, MOST_GROWTH_MB=float("inf"))
    soak(decisions)  # this one compiles, which takes memory
    names.update(MOST_GROWTH_MB=4)
    capsys.readouterr()
    soak(decisions)
    printed = capsys.readouterr().out
    assert printed.startswith("8,400 decisions")
    assert "Cards were conserved" in printed

    kept = []

    def leaking(*_):
        kept.append(mmap.mmap(-1, 2**21))  # fresh pages, where `bytes` could reuse some that were freed
        kept[-1].write(b"x" * 2**21)
        return Counter()

    names["soak_batch"] = leaking
    with pytest.raises(AssertionError, match="memory is not flat"):
        soak(decisions)
