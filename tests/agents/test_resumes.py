"""A resume knows its agents again, and loses nothing that was paid for."""

import functools
import json
import os
import signal
import threading
import time

import pytest

import ohhell_env as oh
from models import legal_moves_in
from ohhell_baselines import SearchAgent, evaluate
from ohhell_cli import main

SHORT = {"hand_sizes": [3], "matches": 2, "resume": True}


def model(place, prompt):
    return legal_moves_in(prompt)[place]


def nth(place, view):
    return view.legal_moves[place]


def made_for(place):
    def agent(view):
        return nth(place, view)

    return agent


class Nth:
    def __init__(self, place):
        self.place = place

    def choose(self, view):
        return nth(self.place, view)


def first(view):
    return nth(0, view)


LOOK_ALIKE = {
    "model": lambda place: oh.LanguageAgent(functools.partial(model, place)),
    "partial": lambda place: functools.partial(nth, place),
    "lambda": lambda place: lambda view: nth(place, view),
    "closure": made_for,
    "object": Nth,
    "method": lambda place: Nth(place).choose,
    "policy": lambda place: oh.PolicyAgent(lambda observation, mask: mask.nonzero()[0][place]),
    "options": lambda place: oh.load_agent("search", samples=2 - place),
    "search": lambda place: SearchAgent(samples=2 - place),
}


@pytest.mark.parametrize("role", ["agent", "against"])
@pytest.mark.parametrize("kind", LOOK_ALIKE)
def test_an_agent_is_never_given_the_decisions_of_its_namesake(tmp_path, kind, role):
    def resumed(agent):
        return evaluate(**{"agent": "greedy", role: agent}, record=tmp_path / "paid.jsonl", **SHORT)

    paid = resumed(one := LOOK_ALIKE[kind](0))
    with pytest.raises(ValueError, match=r"has no name that tells it|was 'search:samples=2', not 'search:samples=3'"):
        resumed(LOOK_ALIKE[kind](-1))
    again = resumed(one)
    assert (again, paid.reused) == (paid, 0) and again.reused >= max(paid.decisions * (role == "agent"), 1)


def test_a_name_claims_the_decisions_of_an_agent_that_had_none(tmp_path):
    settings = SHORT | {"record": tmp_path / "paid.jsonl"}
    paid = evaluate(LOOK_ALIKE["model"](0), **settings)
    assert evaluate(oh.LanguageAgent(lambda prompt: 1 / 0, name="partial"), **settings).reused == paid.decisions
    one, other, third = Nth(0), Nth(0), Nth(-1)
    one.name, other.name, third.name = "lowest", "lowest", "highest"
    settings["record"] = tmp_path / "objects.jsonl"
    assert evaluate(one, **settings).decisions == evaluate(other, **settings).reused
    with pytest.raises(ValueError, match="was 'lowest', not 'highest'"):
        evaluate(third, **settings)


def test_a_function_at_the_top_of_a_file_is_known_by_its_name(tmp_path):
    evaluate(first, record=tmp_path / "paid.jsonl", **SHORT)
    about = json.loads((tmp_path / "paid.jsonl.decisions").read_text().splitlines()[0])
    assert about["identities"] == ["first", None]


def test_the_command_says_what_it_reused_and_takes_the_files_seed(tmp_path, capsys):
    words = ["evaluate", "search:samples=2", "--matches=1", "--rule=hand_sizes=2", f"--record={tmp_path}/s", "--resume"]
    assert main([*words, "--seed=7", "--json"]) == 0
    decisions = json.loads(capsys.readouterr().out)["decisions"]
    assert main(words) == 0
    printed = capsys.readouterr().out
    assert f"{decisions} decisions were reused" in printed and "seed 7:" in printed


def test_a_second_evaluation_of_the_same_files_is_refused(tmp_path):
    settings, refusals = SHORT | {"record": tmp_path / "paid.jsonl"}, []

    def nosy(view):
        for changes in ({}, {"resume": False, "overwrite": True}):
            with pytest.raises(ValueError, match="in use by another evaluation") as caught:
                evaluate(nosy, **settings | changes)
            refusals.append(caught)
        return first(view)

    assert evaluate(nosy, **settings).decisions * 2 == len(refusals)
    assert sorted(each.name for each in tmp_path.iterdir()) == ["paid.jsonl", "paid.jsonl.decisions"]


@pytest.mark.parametrize("by_evaluate", [True, False])
def test_old_decisions_never_replace_a_newer_record(tmp_path, by_evaluate):
    evaluate(first, record=(path := tmp_path / "paid.jsonl"), **SHORT)
    if by_evaluate:
        with pytest.warns(UserWarning, match=r"are now in .*paid\.jsonl\.replaced-1\.decisions"):
            evaluate("greedy", record=path, overwrite=True, matches=1)
    else:
        oh.write_records(path, [oh.Game(seed=0)], overwrite=True)
    newer = path.read_bytes()
    with pytest.raises(ValueError, match=r"cannot be resumed|holds other matches"):
        evaluate(first, record=path, **SHORT)
    assert path.read_bytes() == newer


@pytest.mark.skipif(os.name == "nt", reason="it sends itself a signal")
def test_the_answers_under_way_at_ctrl_c_are_kept(tmp_path):
    together, asked = threading.Barrier(4, timeout=20), []

    def slow(prompt):
        asked.append(prompt)
        if together.wait() == 0:
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        time.sleep(0.5)
        return model(0, prompt)

    settings = SHORT | {"record": tmp_path / "paid.jsonl"}
    with pytest.raises(KeyboardInterrupt):
        evaluate(oh.LanguageAgent(slow, 0, 4, name="m"), **settings)
    later = []
    result = evaluate(oh.LanguageAgent(lambda prompt: later.append(prompt) or model(0, prompt), name="m"), **settings)
    assert len(later) == result.decisions - 4
    assert result.reused == len(asked) == 4


@pytest.mark.parametrize(
    ("reply", "cause"), [(None, "must be text, not None"), (b"1", "must be text"), ("<think>I hold", "was cut off")]
)
def test_a_failure_of_the_service_is_neither_scored_nor_saved(tmp_path, reply, cause):
    settings = SHORT | {"record": tmp_path / "paid.jsonl", "on_illegal": "replace"}
    with pytest.raises((TypeError, ValueError), match=cause):
        evaluate(oh.LanguageAgent(lambda prompt: reply, name="m"), **settings)
    result = evaluate(oh.LanguageAgent(functools.partial(model, 0), name="m"), **settings)
    assert (result.reused, result.illegal_moves) == (0, 0)
    if not isinstance(reply, str):
        with pytest.raises(TypeError, match=cause):
            evaluate(lambda view: view.read_move(reply), matches=1, on_illegal="replace")


def test_errors_cost_the_model_none_of_its_retries():
    calls = []

    def busy(prompt):
        calls.append(prompt)
        if len(calls) % 4 in (1, 2):
            raise OSError("429")
        return model(0, prompt) if "was refused" in prompt else "Hm."

    result = evaluate(oh.LanguageAgent(busy, 2, 1, 0), hand_sizes=[2], matches=1, on_illegal="replace")
    assert (result.illegal_moves, result.calls) == (0, 4 * result.decisions)


def test_the_sample_of_version_2_resumes(tmp_path):
    from pages import ROOT

    (path := tmp_path / "m.jsonl").touch()
    (tmp_path / "m.jsonl.decisions").write_bytes((ROOT / "tests" / "samples" / "decisions_v2.jsonl").read_bytes())
    result = evaluate(oh.LanguageAgent(lambda prompt: 1 / 0, name="m"), record=path, on_illegal="replace", **SHORT)
    assert result.reused == result.decisions > result.illegal_moves > 0
    assert len(list(oh.read_records(path))) == 8


def test_one_illegal_answer_costs_a_batch_no_other(tmp_path):
    class Clumsy:
        name, slips = "clumsy", True

        def act(self, views):
            return [0 if self.slips and row == 0 else view.legal_actions[0] for row, view in enumerate(views)]

    agent, settings = Clumsy(), SHORT | {"record": tmp_path / "paid.jsonl"}
    with pytest.raises(oh.IllegalMoveError, match="broke the rules"):
        evaluate(agent, **settings)
    agent.slips = False
    assert evaluate(agent, **settings).reused == 7


def test_a_strangers_file_is_not_taken_for_decisions_that_were_cut_off(tmp_path):
    (tmp_path / "paid.jsonl").touch()
    (tmp_path / "paid.jsonl.decisions").write_text("my notes")
    with pytest.raises(ValueError, match="no line of an evaluation's decisions"):
        evaluate(first, record=tmp_path / "paid.jsonl", **SHORT)


def test_an_agent_with_memory_is_never_resumed_in_the_middle_of_a_match(tmp_path):
    class Counting:
        name = "counting"

        def __init__(self, lasts=10**9):
            self.turns, self.left = {}, iter(range(lasts))

        def choose(self, view):
            next(self.left)
            self.turns[view.id] = self.turns.get(view.id, 0) + 1
            return view.legal_moves[self.turns[view.id] % len(view.legal_moves)]

        def forget(self, ids):
            pass

    settings = SHORT | {"hand_sizes": [3, 3], "matches": 40}
    whole = evaluate(Counting(), record=tmp_path / "whole.jsonl", **settings)
    with pytest.raises(RuntimeError):
        evaluate(Counting(whole.decisions - 50), record=tmp_path / "broken.jsonl", **settings)
    resumed = evaluate(Counting(), record=tmp_path / "broken.jsonl", **settings)
    assert resumed == whole and resumed.reused > whole.decisions / 2
