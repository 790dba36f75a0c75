"""`load_agent`, and the ways to write an agent of your own."""

import sys

import numpy as np
import pytest

import ohhell_env as oh
from setups import both_encodings
from walks import finished

RULES = oh.make_rules("pocha", hand_sizes=[3])


def last_move_by_name(view):
    return view.legal_moves[-1]


class Chooser:
    def choose(self, view):
        return view.legal_actions[-1]


class Subclass(Chooser, oh.Agent):
    pass


class Batched:
    def act(self, views):
        return [view.legal_actions[-1] for view in views]


class Configured(oh.Agent):
    def __init__(self, rules, seed, depth=1):
        self.given = rules, seed, depth

    def choose(self, view):
        return view.legal_actions[0]


@pytest.mark.parametrize("written", [last_move_by_name, Chooser, Chooser(), Subclass, Subclass(), Batched])
def test_every_form_chooses_for_one_view_and_for_many(written):
    agent, batch = oh.load_agent(written, RULES), oh.Batch(RULES, 3, seed=0)
    batch.reset()
    for _ in range(8):
        expected = [view.legal_actions[-1] for view in batch.views()]
        assert [agent.choose(view) for view in batch.views()] == agent.act(batch.views()).tolist() == expected
        batch.step(expected)


def test_a_class_is_given_the_rules_the_seed_and_its_options():
    assert oh.load_agent(Configured, RULES, seed=7, depth=3).given == (RULES, 7, 3)


@pytest.fixture
def module_in_working_folder(tmp_path, monkeypatch):
    (tmp_path / "my_bots.py").write_text("def timid(view, nth=0):\n    return view.legal_moves[nth]\n")
    (tmp_path / "sub folder").mkdir()
    (tmp_path / "sub folder" / "random.py").write_text(
        "class Bold:\n    def __init__(self, bids): self.choose = lambda view: f'bid {sum(bids)}'\n"
    )
    (tmp_path / "unfinished.py").write_text("def timid(view:\n")
    monkeypatch.chdir(tmp_path)
    yield
    sys.modules.pop("my_bots", None)


@pytest.mark.usefixtures("module_in_working_folder")
def test_an_agent_loads_from_a_module_in_the_working_folder():
    game, path = oh.Game(RULES, seed=0), list(sys.path)
    assert oh.load_agent("my_bots:timid", RULES).choose(game.view(game.current_player)) == game.action_id("bid 0")
    assert sys.path == path


@pytest.mark.usefixtures("module_in_working_folder")
@pytest.mark.parametrize(
    ("agent", "options", "message"),
    [
        ("heuristc", {}, "unknown agent 'heuristc'. Did you mean 'heuristic'"),
        ("runs/missing", {}, "no path to weights"),
        ("no_bots:timid", {}, "cannot import the agent 'no_bots:timid'"),
        ("unfinished:timid", {}, "cannot import the agent 'unfinished:timid'"),
        ("my_bots.py", {}, "as in my_bots.py:NAME"),
        ("sub folder/gone.py:timid", {}, "there is no file"),
        ("my_bots:timid:nht=1", {}, "unexpected keyword argument 'nht'"),
        ("my_bots:timd", {}, "Did you mean 'timid'"),
        (Configured, {"dept": 2}, "unknown Configured option 'dept'. Did you mean 'depth'"),
        (last_move_by_name, {"depth": 2}, "takes no options"),
        (3, {}, "an agent is a name"),
    ],
)
def test_an_agent_that_cannot_be_made_says_why(agent, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        oh.load_agent(agent, RULES, **options)


@both_encodings
@pytest.mark.parametrize("batched", [False, True])
def test_a_policy_sees_its_own_encoding_and_its_agent_gives_absolute_ids(encoding, batched):
    seen = []

    def policy(observation, mask):
        seen.append(observation)
        return mask.argmax(axis=-1)

    agent, batch = oh.PolicyAgent(policy, encoding, batched=batched), oh.Batch(RULES, 4, seed=0, encoding=encoding)
    step = batch.reset()
    for _ in range(12):
        seen.clear()
        actions = batch.from_absolute(agent.act(batch.views()))
        assert np.array_equal(np.vstack(seen), step.observation)
        assert np.array_equal(actions, step.action_mask.argmax(axis=1))
        step = batch.step(actions)


@pytest.mark.parametrize("written", [last_move_by_name, oh.PolicyAgent(lambda observation, mask: mask.argmax())])
def test_a_seat_with_no_move_is_refused_alone_and_skipped_in_a_batch(written):
    agent, batch = oh.load_agent(written, RULES), oh.Batch(RULES.replace(tie_break="shared"), 2, autoreset=False)
    with pytest.raises(ValueError, match="no move to make"):
        agent.choose(finished(oh.Game(RULES, seed=0)).view(0))
    step = batch.reset()
    while not step.done[0]:
        step = batch.step(agent.act(batch.views()), where=[True, False])
    assert agent.act(batch.views())[0] == 0


@pytest.mark.parametrize("answer", [None, 1.0, True, -1, 10**30, "AS", [0, 1], np.array([0.5])])
def test_nonsense_from_an_agent_is_refused(answer):
    batch = oh.Batch(RULES, 3, seed=0)
    batch.reset()
    answering_at_once = type("AtOnce", (), {"act": lambda self, views: answer})
    policies = [oh.PolicyAgent(lambda *_: answer, batched=batched) for batched in (False, True)]
    for agent in (lambda view: answer, answering_at_once, *policies):
        with pytest.raises((ValueError, TypeError)):
            oh.load_agent(agent, RULES).act(batch.views())


def test_an_agents_own_error_reaches_the_caller():
    game = oh.Game(RULES, seed=0)
    with pytest.raises(ZeroDivisionError):
        oh.load_agent(lambda view: 1 // 0, RULES).choose(game.view(game.current_player))


@pytest.mark.usefixtures("module_in_working_folder")
@pytest.mark.parametrize(
    "named", ["my_bots:timid:nth=2", "my_bots.py:timid:nth=2", "sub folder/random.py:Bold:bids=[1,1]"]
)
def test_a_module_or_a_file_takes_options_as_a_name_does(named):
    game = oh.Game(RULES, seed=0)
    assert game.move_name(oh.load_agent(named, RULES).choose(game.view(game.current_player))) == "bid 2"


def test_two_versions_of_an_agent_each_import_their_own_neighbours(tmp_path):
    game = oh.Game(RULES, seed=0)
    for bid in (1, 2):
        (folder := tmp_path / f"version_{bid}").mkdir()
        (folder / "twin_model.py").write_text(f"MOVE = 'bid {bid}'")
        (folder / "twin_bot.py").write_text("from twin_model import MOVE\ndef bot(view): return MOVE")
    agents = [oh.load_agent(f"{tmp_path}/version_{bid}/twin_bot.py:bot", RULES) for bid in (1, 2)]
    assert [game.move_name(agent.choose(game.view(game.current_player))) for agent in agents] == ["bid 1", "bid 2"]


def test_an_object_that_has_act_is_not_called_for_a_single_move():
    class Module(Batched):
        def __call__(self, observation):
            raise AssertionError

    view = (game := oh.Game(RULES, seed=0)).view(game.current_player)
    assert oh.load_agent(Module, RULES).choose(view) == view.legal_actions[-1]
