"""Whatever an agent raises or returns, the error names the agent and the position."""

import io
import sys
import traceback

import pytest

import ohhell_env as oh
from ohhell_baselines import GreedyAgent, evaluate
from ohhell_cli import main
from seats import play_episode

ERRORS = ["StopIteration()", "BrokenPipeError(32, 'pipe')", "SystemExit(0)", "KeyError('x')", "EOFError()", "OSError()"]
FAULTS = [*(f"raise {error}" for error in ERRORS), "return None", "return 'ZZ'", "return 0", "return 10**30"]
RULES = oh.make_rules(hand_sizes=[2])


def source_of(fault):
    return f"def clumsy(view):\n    {fault}\n"


def in_a_vector(agent):
    envs = oh.SeatVectorEnv(RULES, 8, opponents=agent)
    envs.reset(seed=0)


PLACES = {
    "agent": lambda agent: evaluate(agent, "random", RULES, matches=2),
    "opponent": lambda agent: evaluate("random", ["random", agent, "greedy"], RULES, matches=2),
    "environment": lambda agent: play_episode(oh.SeatEnv(RULES, opponents=agent), 0),
    "vector": in_a_vector,
    "play-out": lambda agent: oh.Game(RULES).play_out(agent),
}


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("place", PLACES)
def test_in_python(place, fault):
    exec(source_of(fault), names := {})
    with pytest.raises(Exception, match=r"(?s)'clumsy'.*at seat \d in round 1 of oh_hell, holding \w\w \w\w") as caught:
        PLACES[place](names["clumsy"])
    assert not isinstance(caught.value, StopIteration)


def test_an_error_keeps_its_type_and_a_batch_gives_a_position():
    class Batched:
        def act(self, views):
            return {}["missing"]

    with pytest.raises(KeyError) as caught:
        evaluate(Batched, "random", RULES, matches=5)
    assert caught.value.args == ("missing",)
    assert "'Batched' raised this in one of 20 positions, the first" in "".join(
        traceback.format_exception(caught.value)
    )


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "stdin", io.StringIO("hint\n0\n1\n" * 3))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield tmp_path
    sys.modules.pop("mine", None)


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize(
    "command",
    [
        "evaluate mine:clumsy --against random",
        "tournament mine:clumsy random",
        "compare random mine:clumsy --against random",
        "play --opponents mine:clumsy --hint random",
        "play --opponents random --hint mine:clumsy",
    ],
)
def test_in_a_command(folder, capsys, command, fault):
    (folder / "mine.py").write_text(source_of(fault))
    assert main([*command.split(), "--rule", "hand_sizes=2", "--seed", "1"]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "'mine:clumsy'" in line
    assert "in round 1 of oh_hell" in line
    assert ("mine.py, line 2" in line) == fault.startswith("raise")


@pytest.mark.parametrize("error", ERRORS)
@pytest.mark.parametrize("source", ["raise {}", "class Mine:\n    def __init__(self):\n        raise {}"])
def test_as_it_is_imported_or_made(folder, capsys, source, error):
    (folder / "mine.py").write_text(source.format(error))
    assert main(["evaluate", "mine:Mine"]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert f"Mine' raised {error.partition('(')[0]}" in line


def test_a_subclass_of_a_built_in_agent_is_asked_in_its_own_way():
    class Timid(GreedyAgent):
        def choose(self, view):
            return view.legal_actions[0] if view.phase == "bidding" else super().choose(view)

    class Batched(Timid):
        def act(self, views):
            return [self.choose(view) for view in views]

    greedy = GreedyAgent()

    def timid(view):
        return view.legal_actions[0] if view.phase == "bidding" else greedy.choose(view)

    margins = [evaluate(agent, "random", RULES, matches=20).margin for agent in (Timid, timid, greedy)]
    assert evaluate(Batched, "random", RULES, matches=20).margin == margins[0] == margins[1] != margins[2]
    games = [oh.Game(RULES, seed=seed) for seed in range(5)]
    assert [game.play_out(Timid) for game in games] == [game.play_out(timid) for game in games]
