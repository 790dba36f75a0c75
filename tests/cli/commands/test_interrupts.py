"""Ctrl-C ends a command that would run for hours, and leaves whole files."""

import signal
import subprocess
import sys
import time

import pytest

import ohhell_env as oh


@pytest.mark.parametrize("num_threads", ["1", "2"])
def test_an_interrupted_evaluation_leaves_whole_records(tmp_path, num_threads):
    path = tmp_path / "matches.jsonl"
    flags = ["--matches", "1000000", "--rule", "hand_sizes=3,2", "--num-threads", num_threads, "--record", str(path)]
    command = [sys.executable, "-m", "ohhell_cli", "evaluate", "random", "--against", "random", *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while not (path.exists() and path.stat().st_size) and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        complaints = process.stderr.read()
    assert (process.returncode, complaints.splitlines()[-1]) == (130, "interrupted")
    assert len(list(oh.read_records(path))) == path.read_text().count("\n") > 0
