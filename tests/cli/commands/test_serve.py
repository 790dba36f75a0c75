"""`ohhell serve` itself."""

import asyncio
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import platformdirs
import pytest

from cli.table.serving import PATIENCE
from ohhell_cli import main
from ohhell_cli.table import listening, roster
from ohhell_cli.table.listening import listen
from ohhell_env import make_rules

STUCK_AGENT = """
import threading

def stuck(view):
    print("thinking", flush=True)
    threading.Event().wait()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_it_serves_on_the_loopback_address_until_interrupted_even_while_a_bot_thinks(tmp_path):
    (tmp_path / "mine.py").write_text(STUCK_AGENT)
    flags = ["mine:stuck", "--port", "0", "--no-open", "--game", "pocha", "--rule", "num_players=5"]
    flags += ["--saves", "matches"]
    with subprocess.Popen(
        [sys.executable, "-m", "ohhell_cli", "serve", *flags],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())[0]
            with httpx.Client(base_url=url, timeout=PATIENCE, trust_env=False) as client:
                assert "<title>Oh Hell</title>" in client.get("/").text
                assert client.post("api/agents").json()["default"] == "mine:stuck"
                form = client.post("api/form", json={}).json()
                assert (form["preset"]["value"], form["num_players"]["value"]) == ("pocha", 5)

                match = client.post("api/matches", json={"players": ["mine:stuck"] * 5}).json()["id"]
                with ThreadPoolExecutor(1) as pool:
                    pool.submit(client.post, f"api/matches/{match}/advance", json={"turn": 0})
                    assert process.stdout.readline() == "thinking\n"
                    process.send_signal(signal.SIGINT)
                    errors = process.communicate(timeout=PATIENCE)[1]
            assert errors.endswith("interrupted\n")
            assert "Traceback" not in errors
        finally:
            process.kill()


def test_a_port_in_use_gets_one_line(capsys):
    with listen("127.0.0.1", 0) as taken:
        port = taken.getsockname()[1]
        assert main(["serve", "--no-open", "--port", str(port)]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert f"port {port} is in use" in line


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--port", "70000"], "--port must be from 0 to 65,535"),
        (["--host", ""], "--host is empty"),
        (["--port", "0", "heuristik"], "Did you mean 'heuristic'"),
        (["--rule", "num_players=11"], "from 2 to 10"),
        (["--saves", __file__], "--saves must be a folder"),
    ],
)
def test_a_bad_flag_is_explained(capsys, flags, cause):
    assert main(["serve", "--no-open", *flags]) == 2
    assert cause in capsys.readouterr().err


def test_matches_are_kept_in_the_users_data_folder(tmp_path, monkeypatch):
    def play_a_match(app, listener, token, opens_browser):
        client = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://localhost")
        asyncio.run(client.post("api/matches", json={"players": ["random"] * 4}))

    monkeypatch.setattr(platformdirs, "user_data_path", lambda name, appauthor: tmp_path / name)
    monkeypatch.setattr(listening, "run", play_a_match)
    assert main(["serve", "--port", "0", "--game", "wizard"]) == 0
    (file,) = (tmp_path / "ohhell-env" / "matches").iterdir()
    assert '"preset":"wizard"' in file.read_text()


@pytest.mark.parametrize(("host", "needs_token"), [("127.0.0.1", False), ("localhost", False), ("0.0.0.0", True)])
def test_a_host_beyond_this_computer_needs_the_printed_token(host, needs_token, tmp_path, monkeypatch, capsys):
    statuses = []

    def ask_without_and_with(server, listeners):
        printed = httpx.URL(re.search(r"http://\S+", capsys.readouterr().out)[0])
        for url in (printed.copy_with(query=None), printed):
            client = httpx.AsyncClient(transport=httpx.ASGITransport(server.config.app))
            statuses.append(asyncio.run(client.get(url)).status_code)

    monkeypatch.setattr(listening.uvicorn.Server, "run", ask_without_and_with)
    assert main(["serve", "--no-open", "--port", "0", "--host", host, "--saves", str(tmp_path)]) == 0
    assert statuses == [403 if needs_token else 200, 200]


def test_a_missing_extra_is_named(capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert main(["serve"]) == 2
    assert 'pip install ".[table]"' in capsys.readouterr().err


def test_folders_are_offered_by_distinct_labels_and_not_by_path(tmp_path, monkeypatch):
    monkeypatch.setattr(roster, "load_agent", lambda *_: None)
    folders = [tmp_path / "a" / "run", tmp_path / "b" / "run", tmp_path / "random"]
    for folder in folders:
        folder.mkdir(parents=True)
    offered = roster.Roster([f"{folder}/" for folder in folders], make_rules())
    assert (offered.labels[-3:], offered.default) == (["run", "run (2)", "random (2)"], "run")
