"""`LanguageAgent`, and evaluations that resume."""

import json
import os
import random
import shutil
import signal
import threading

import pytest

import ohhell_env as oh
from models import fickle, legal_moves_in
from ohhell_baselines import evaluate
from ohhell_cli import main
from ohhell_env.agents.importing import import_attribute
from pages import ROOT

SHORT = {"hand_sizes": [3, 2], "matches": 4, "on_illegal": "replace"}


class Logged:
    def __init__(self, reply=fickle):
        self.reply, self.prompts = reply, []

    def __call__(self, prompt):
        self.prompts.append(prompt)
        return self.reply(prompt)


def first_view():
    game = oh.Game(seed=0)
    return game.view(game.current_player)


def test_it_asks_again_with_the_reason_and_waits_longer_after_each_error(monkeypatch):
    replies, waits = iter([OSError("429"), "Move: bid 11", OSError("503"), "Move: bid 2"]), []
    monkeypatch.setattr(
        threading.Event,
        "wait",
        lambda event, seconds=None, wait=threading.Event.wait: waits.append(seconds) if seconds else wait(event),
    )

    def reply(prompt):
        if isinstance(answer := next(replies), Exception):
            raise answer
        return answer

    ask, view = Logged(reply), first_view()
    assert view.rules.moves[oh.LanguageAgent(ask, retries=3, backoff=5).choose(view)] == "bid 2"
    assert (ask.prompts[:2], waits) == ([view.describe()] * 2, [5, 10])
    assert ask.prompts[2].startswith(view.describe()) and "names no move: 'bid 11'" in ask.prompts[2]


def test_it_asks_nothing_when_one_move_is_legal():
    game, ask = oh.Game("sevens", seed=0), Logged()
    assert game.move_name(oh.LanguageAgent(ask).choose(game.view(game.current_player))) == "7D"
    assert ask.prompts == []


def test_the_result_counts_what_was_asked_and_is_the_same_at_any_concurrency():
    ask = Logged()
    result = evaluate(oh.LanguageAgent(ask, retries=1, concurrency=8), **SHORT)
    again = [prompt for prompt in ask.prompts if "was refused" in prompt]
    assert (result.calls, result.retries, result.decisions) == (len(ask.prompts), len(again), result.calls - len(again))
    assert result.illegal_moves == sum(fickle(prompt) == "Bananas." for prompt in again) > 0
    assert evaluate(oh.LanguageAgent(Logged(), retries=1, concurrency=1), **SHORT) == result


def test_calls_for_different_matches_run_at_once_up_to_the_limit():
    together, threads = threading.Barrier(4, timeout=20), set()

    def ask(prompt):
        threads.add(threading.get_ident())
        together.wait()
        return legal_moves_in(prompt)[0]

    agent = oh.LanguageAgent(ask, retries=0, concurrency=4)
    assert evaluate(agent, matches=3, hand_sizes=[1], hook=False).calls == 12
    assert len(threads) == 4


def test_nonsense_is_an_illegal_move_and_an_outage_is_never_scored():
    with pytest.raises(oh.IllegalMoveError, match=r"the agent 'Logged' failed.*names no move"):
        evaluate(oh.LanguageAgent(Logged(lambda prompt: "no")), matches=1)
    ask = Logged(lambda prompt: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        evaluate(oh.LanguageAgent(ask, backoff=0, concurrency=1), **SHORT)
    assert len(ask.prompts) == 3


def resumed(path, ask, **changes):
    return evaluate(oh.LanguageAgent(ask, 0, 4, name="model"), **{"record": path, "resume": True} | SHORT | changes)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it kills a forked process")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_killed_ten_times_it_ends_as_an_unbroken_one_and_repeats_only_the_calls_in_flight(tmp_path):
    unbroken, chance, log = resumed(tmp_path / "whole.jsonl", fickle, matches=40), random.Random(0), tmp_path / "calls"

    def until_killed(prompt):
        with log.open("a") as file:
            file.write(json.dumps(prompt) + "\n")
        if next(fates):
            os.kill(os.getpid(), signal.SIGKILL)
        return fickle(prompt)

    for _ in range(10):
        fates = iter([False] * chance.randrange(unbroken.calls // 10) + [True] * 9)
        if not (child := os.fork()):
            try:
                resumed(tmp_path / "broken.jsonl", until_killed, matches=40)
            finally:
                os._exit(0)
        assert os.waitpid(child, 0)[1] == signal.SIGKILL
    fates = iter(bool, None)
    assert resumed(tmp_path / "broken.jsonl", until_killed, matches=40) == unbroken
    assert (tmp_path / "broken.jsonl").read_bytes() == (tmp_path / "whole.jsonl").read_bytes()
    assert 10 <= len(log.read_text().splitlines()) - unbroken.calls <= 10 * 4


@pytest.mark.parametrize("cut", [0, 20, -3, -300])
def test_files_that_are_cut_off_in_mid_line_resume(tmp_path, cut):
    path, ask = tmp_path / "model.jsonl", Logged()
    whole, decisions = resumed(path, fickle), tmp_path / "model.jsonl.decisions"
    for file in (path, decisions):
        file.write_bytes(file.read_bytes()[:cut])
    kept = max(decisions.read_text().count("\n") - 1, 0)
    assert resumed(path, ask) == whole
    assert (len(ask.prompts), len(list(oh.read_records(path)))) == (whole.calls - kept, 16)


def test_stored_decisions_are_not_paid_for_again_and_more_matches_pay_for_the_rest(tmp_path):
    shutil.copy(ROOT / "tests" / "samples" / "decisions_v1.jsonl", tmp_path / "model.jsonl.decisions")
    (path := tmp_path / "model.jsonl").touch()
    ask = Logged()
    first = resumed(path, ask)
    assert (ask.prompts, first.seed, first.reused, first.illegal_moves > 0) == ([], 0, 64, True)
    assert first.margin == pytest.approx(-29 / 12)  # as version 0.2 gives it, with its first legal moves as stand-ins
    assert resumed(path, ask) == first
    assert resumed(path, ask, matches=6).calls == first.calls + len(ask.prompts)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"seed": 1}, "seed was 5318947206113, not 1"),
        ({"against": "greedy"}, "against was 'heuristic', not 'greedy'"),
        ({"hook": False}, "house_rules was"),
        ({"overwrite": True}, "cannot be given with overwrite"),
        ({"resume": False}, "already exists"),
    ],
)
def test_another_evaluation_than_the_files_is_refused_and_changes_nothing(tmp_path, change, cause):
    resumed(tmp_path / "model.jsonl", fickle)
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    with pytest.raises(ValueError, match=cause):
        resumed(tmp_path / "model.jsonl", fickle, **change)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_a_record_and_its_decisions_are_not_used_apart(tmp_path):
    resumed(path := tmp_path / "model.jsonl", fickle)
    path.rename(tmp_path / "other.jsonl")
    with pytest.raises(ValueError, match="is gone, but its decisions are in"):
        resumed(path, fickle)
    with pytest.raises(ValueError, match="cannot be resumed"):
        resumed(tmp_path / "other.jsonl", fickle)


def test_any_agent_of_your_own_resumes_from_the_command_line(tmp_path, capsys):
    agent = tmp_path / "mine.py"
    agent.write_text(
        "asked = []\ndef last(view):\n    asked.append(0)\n"
        "    assert len(asked) != 30\n    return view.legal_moves[-1]\n"
    )
    words = ["evaluate", f"{agent}:last", "--matches", "2", "--rule", "hand_sizes=5,5", "--json"]
    assert main([*words, "--record", str(tmp_path / "all.jsonl"), "--resume"]) == 2
    assert main([*words, "--record", str(tmp_path / "all.jsonl"), "--resume"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert len(import_attribute(f"{agent}:asked", "the list")) == result["decisions"] + 1
