"""The agent `chat`, and the example that uses it, against stand-in services on loopback."""

import email.utils
import os
import pickle
import re
import runpy
import shutil
import sys
import threading
import time

import pytest

import ohhell_env as oh
from models import completion, failure, fickle, service
from ohhell_baselines import evaluate
from ohhell_cli import main
from ohhell_env.agents.agent import name_of
from ohhell_env.agents.loading import names_code
from pages import ROOT

GAME = oh.Game(seed=0)
VIEW = GAME.view(GAME.current_player)
BID = completion("Move: bid 2")


@pytest.fixture(autouse=True)
def no_real_keys(monkeypatch):
    for name in [name for name in os.environ if name.startswith(("OPENAI_", "LLM_"))]:
        monkeypatch.delenv(name)


def in_turn(*answers):
    left = iter(answers)
    return service(lambda prompt: next(left))


def chosen(server, options=""):
    return VIEW.rules.moves[oh.load_agent(f"chat:model=m,url={server.url},backoff=0{options}").choose(VIEW)]


def test_it_sends_the_prompt_and_only_the_settings_that_were_given():
    with in_turn(BID, BID) as server:
        assert chosen(server) == chosen(server, ",temperature=0,max_completion_tokens=9") == "bid 2"
    plain = {"model": "m", "messages": [{"role": "user", "content": VIEW.describe()}]}
    assert [call.body for call in server.calls] == [plain, plain | {"temperature": 0, "max_completion_tokens": 9}]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (completion("Move: bid 1", "length"), "cut off at the token limit"),
        (completion(None, "length"), "cut off at the token limit"),
        (completion(None, "tool_calls"), "missing.*'tool_calls'"),
        (completion(None, refusal="No gambling"), "refused: 'No gambling'"),
        (completion("Move: bid 1", "content_filter"), "withheld.*'content_filter'"),
        (failure(400, "temperature is unsupported"), "status 400: 'temperature is unsupported'"),
        (failure(401, "no key"), "status 401: 'no key'"),
        (failure(429, Retry_After="86400"), "a wait of 86,400 seconds"),
    ],
)
def test_a_failure_that_would_repeat_names_its_cause_and_is_not_retried_scored_or_saved(answer, cause, tmp_path):
    with service(lambda prompt: answer) as server, pytest.raises(ValueError, match=cause):
        agent = f"chat:model=m,url={server.url},concurrency=1"
        evaluate(agent, matches=1, hand_sizes=[2], on_illegal="replace", record=tmp_path / "m", resume=True)
    assert len(server.calls) == len((tmp_path / "m.decisions").read_text().splitlines()) == 1


def test_it_waits_as_long_as_the_service_asks(monkeypatch):
    waits, wait = [], threading.Event.wait
    monkeypatch.setattr(
        threading.Event, "wait", lambda event, seconds=None: waits.append(seconds) if seconds else wait(event, seconds)
    )
    date = email.utils.formatdate(time.time() + 300, usegmt=True)
    with in_turn(failure(429, Retry_After="7"), failure(503, Retry_After=date), failure(500), BID) as server:
        assert chosen(server, ",retries=3") == "bid 2"
    assert waits == [7, pytest.approx(270, abs=30)]


@pytest.mark.parametrize("answer", [failure(503), (200, {}, "<html>"), (200, {}, {"choices": []})])
def test_a_service_that_keeps_failing_is_one_line_on_the_command_line(answer, capsys):
    with service(lambda prompt: answer) as server:
        assert main(["evaluate", f"chat:model=m,url={server.url},backoff=0,concurrency=1", "--matches", "1"]) == 2
    assert len(server.calls) == 3
    assert re.search(rf"^error: .*{server.url} answered", capsys.readouterr().err, re.MULTILINE)


def test_a_key_goes_only_to_the_service_that_it_is_for(monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "LLM_API_KEY", "OWN"):
        monkeypatch.setenv(name, f"secret-{name}")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "authorization: secret-a\nX-Key: secret-b")
    with service() as other, service() as home, service() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        monkeypatch.setenv("no_proxy", "")
        chosen(other), chosen(other, ",key_variable=OWN")
        monkeypatch.setenv("OPENAI_BASE_URL", home.url)
        chosen(other), chosen(home)
        with pytest.raises(ValueError, match="OPENAI_BASE_URL is set"):
            oh.load_agent("chat:model=m")
    assert [re.findall(r"secret-\w+", str(call.headers)) for call in other.calls] == [[], ["secret-OWN"], []]
    assert (home.calls[0].headers["Authorization"], proxy.calls) == ("Bearer secret-OPENAI_API_KEY", [])


def test_no_redirect_is_followed_and_no_error_name_or_pickle_has_the_key(monkeypatch):
    monkeypatch.setenv("OWN", "secret")
    with service() as other, in_turn(failure(307, "secret?", Location=f"{other.url}/chat/completions"), BID) as server:
        agent = oh.load_agent("chat", model="m", url=server.url, key_variable="OWN")
        with pytest.raises(ValueError, match=r"status 307: '\(the key\)\?'"):
            agent.choose(VIEW)
        assert VIEW.rules.moves[pickle.loads(pickle.dumps(agent)).choose(VIEW)] == "bid 2"
    assert other.calls == [] and b"secret" not in pickle.dumps(agent)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("model=m", "OPENAI_API_KEY must hold the key"),
        ("model=m,url=localhost:8080", "a whole address"),
        ("model=m,url=http://localhost:port", "a whole address"),
        ("model=m,url=http://me:secret@localhost/v1", "no password"),
        ("model=m,url=http://localhost/v1?key=secret", "no password or query"),
        ("model=m,url=http://localhost,key_variable=secret", "that key_variable names"),
        ("model=m,url=http://localhost,api_key=secret", "unknown ChatAgent option 'api_key'"),
        ("model=m,url=http://localhost,top_p=2", "top_p must be from 0 to 1"),
        ("model=3.10,url=http://localhost", "Quote one"),
        ("url=http://localhost", "model"),
    ],
)
def test_bad_settings_are_refused_before_any_call(options, cause):
    with pytest.raises((ValueError, TypeError), match=cause) as refusal:
        oh.load_agent(f"chat:{options}")
    assert "secret" not in str(refusal.value)


def test_without_the_extra_it_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    with pytest.raises(ImportError, match=re.escape('pip install ".[chat]"')):
        oh.load_agent("chat:model=m,url=http://localhost")


def test_the_name_holds_every_setting_that_changes_an_answer_and_loads_the_same_agent():
    def name(**changes):
        return name_of(oh.load_agent("chat", **{"model": "m:8b", "url": "http://localhost/v1"} | changes))

    changes = {"model": "n", "url": "http://localhost:1", "temperature": 0, "top_p": 0.5, "retries": 0}
    changes |= {"reasoning_effort": "low", "max_completion_tokens": 9}
    assert len({name(), *(name(**{key: value}) for key, value in changes.items())}) == len(changes) + 1
    assert name(concurrency=1, backoff=0, timeout=5) == name() == name_of(oh.load_agent(name()))


def test_a_stored_file_never_makes_a_call(tmp_path, capsys):
    with service() as server:
        agent = f"chat:model=m,url={server.url}"
        assert all(map(names_code, [agent, f" Chat :{agent[5:]}", f"variation:of={agent}", f"responder:to={agent}"]))
        (tmp_path / "c.toml").write_text(f'opponents = ["{agent}"]')
        assert main(["train", "--config", str(tmp_path / "c.toml"), "--out", str(tmp_path / "run")]) == 2
    assert "name it yourself" in capsys.readouterr().err
    assert server.calls == [] and not names_code("chat")  # which can only be a folder


def printed_by_the_example(capsys, server, **settings):
    runpy.run_path(str(ROOT / "examples" / "language_model.py"))["main"](server.url, backoff=0, **settings)
    return capsys.readouterr().out


def test_the_example_measures_through_refusals_and_nonsense_and_is_not_paid_twice(capsys, tmp_path, monkeypatch):
    monkeypatch.setenv("LLM_API_KEY", "mine")
    settings, seen = {"model": "m", "record": tmp_path / "m.jsonl", "matches": 2}, set()
    with service(
        lambda prompt: completion(fickle(prompt)) if prompt in seen else seen.add(prompt) or failure(429)
    ) as s:
        first, second = (printed_by_the_example(capsys, s, **settings) for _ in range(2))
        with pytest.raises(ValueError, match="cannot resume"):
            printed_by_the_example(capsys, s, **settings, max_tokens=5)
    decisions, calls, retries, replaced = map(int, re.findall(r"\d+", first.splitlines()[1]))
    assert (first, calls, retries) == (second, len(s.calls), calls - decisions)
    assert calls > 2 * decisions > 2 * replaced > 0
    assert {call.headers["Authorization"] for call in s.calls} == {"Bearer mine"}


def test_the_example_resumes_the_decisions_of_version_1(capsys, tmp_path):
    shutil.copy(ROOT / "tests" / "samples" / "decisions_v1.jsonl", tmp_path / "m.jsonl.decisions")
    (tmp_path / "m.jsonl").touch()
    settings = {"model": "model", "record": tmp_path / "m.jsonl", "matches": 4, "hand_sizes": (3, 2)}
    with service() as server:
        assert printed_by_the_example(capsys, server, **settings) == printed_by_the_example(capsys, server, **settings)
    assert server.calls == []
