"""Every loop that asks an agent gets a subclass's own moves, whichever methods it overrides."""

import dataclasses
import functools
import itertools
import warnings

import numpy as np
import pytest

import ohhell_baselines as baselines
import ohhell_env as oh
from ohhell_baselines import collect, evaluate, exploitability
from ohhell_cli.table.roster import Bot
from ohhell_env.agents.asking import asking_of, has_short_cuts
from ohhell_env.openspiel import OpenSpielAgent, load_game
from small_games import small

RULES = oh.make_rules(hand_sizes=[3, 2])
TINY = small(hand=2)
METHODS = ("choose", "act", "opinion", "predict", "forget")
SUBSETS = [names for size in range(6) for names in itertools.combinations(METHODS, size)]

pytestmark = pytest.mark.filterwarnings("ignore:.*not trained with")


def uniform_policy(rules):
    from open_spiel.python.policy import UniformRandomPolicy

    return UniformRandomPolicy(load_game(rules))


ARGUMENTS = {
    oh.Agent: lambda rules: (),
    oh.PolicyAgent: lambda rules: (lambda observation, mask: mask.argmax(),),
    oh.LanguageAgent: lambda rules: (lambda prompt: prompt.partition("legal moves: ")[2].split(",")[0],),
    OpenSpielAgent: lambda rules: (uniform_policy(rules),),
    baselines.RandomAgent: lambda rules: (rules, 0),
    baselines.GreedyAgent: lambda rules: (rules,),
    baselines.HeuristicAgent: lambda rules: (rules,),
    baselines.SearchAgent: lambda rules: (rules, 0, 2),
    baselines.NeuralAgent: lambda rules: (rules, 0, None, None, None, 1),  # with a temperature, it draws from `predict`
    baselines.ChampionAgent: lambda rules: (rules,),
    baselines.Responder: lambda rules: (rules, 0, 2),
    baselines.Variation: lambda rules: (rules,),
}
every_class = pytest.mark.parametrize("parent", ARGUMENTS, ids=lambda parent: parent.__name__)


def last(view):
    return view.legal_actions[-1] if view.legal_actions else 0


def subclass(parent, names, rules=RULES):
    """If it overrides a way to move, it plays its last legal move."""
    members = {
        "choose": lambda self, view: last(view),
        "act": lambda self, views: [self.choose(view) if "choose" in names else last(view) for view in views],
        "opinion": lambda self, view: parent.opinion(self, view),
        "predict": lambda self, views: parent.predict(self, views),
        "forget": lambda self, ids: forgotten.extend(ids),
    }
    forgotten = []
    chosen = {name: members[name] for name in names} | {"forgotten": forgotten}
    if parent is oh.Agent and "choose" not in names:  # it must have one
        parent = type("Chooser", (oh.Agent,), {"choose": lambda self, view: view.legal_actions[0]})
        return type("Mine", (parent,), chosen)()
    return type("Mine", (parent,), chosen)(*ARGUMENTS[parent](rules))


def moves_its_own_way(names):
    return "choose" in names or "act" in names


def in_a_single_environment(agent):
    env = oh.SeatEnv(RULES, opponents=agent)
    observation, _ = env.reset(seed=0)
    while not env.game.is_over:
        observation, *_ = env.step(observation["action_mask"].argmax())
    return env.game.history


def in_a_vector(agent):
    envs = oh.SeatVectorEnv(RULES, 2, opponents=agent)
    observation, _ = envs.reset(seed=0)
    for _ in range(3):
        observation, *_ = envs.step(observation["action_mask"].argmax(axis=1))
    return observation["observation"].tolist()


def at_the_table(agent):
    game, bot = oh.Game(RULES, seed=0), Bot("mine", agent, RULES, 0)
    while not game.sheet:
        game.step(bot.choose(game.view(game.current_player)))
    return game.history


LOOPS = {
    "arena": lambda agent: evaluate(agent, "greedy", RULES, matches=2).by_seed["margin"].tolist(),
    "environment": in_a_single_environment,
    "vector": in_a_vector,
    "collect": lambda agent: collect(agent, RULES, matches=1).action.tolist(),
    "play-out": lambda agent: [oh.Game(RULES, seed=seed).play_out(agent) for seed in range(2)],
    "table": at_the_table,
}


def test_every_public_class_of_agents_is_tried():
    public = [getattr(package, name) for package in (oh, baselines) for name in package.__all__]
    assert {each for each in public if isinstance(each, type) and issubclass(each, oh.Agent)} <= ARGUMENTS.keys()


@every_class
@pytest.mark.parametrize("loop", LOOPS)
def test_every_loop_gets_the_subclasss_moves(parent, loop):
    expected = LOOPS[loop](last)
    assert LOOPS[loop](subclass(parent, ())) != expected
    for names in filter(moves_its_own_way, SUBSETS):
        assert LOOPS[loop](subclass(parent, names)) == expected, names


@every_class
def test_a_subclass_that_keeps_its_parents_moves_is_told_to_forget(parent):
    for names in itertools.filterfalse(moves_its_own_way, SUBSETS):
        evaluate(agent := subclass(parent, names), "greedy", RULES, matches=1)
        assert len(agent.forgotten) == 4 * ("forget" in names)
        assert not has_short_cuts(agent)


@pytest.mark.slow
@every_class
def test_the_solver_gets_the_subclasss_moves(parent):
    expected = exploitability(last, TINY).gains
    for names in filter(moves_its_own_way, SUBSETS):
        assert exploitability(subclass(parent, names, TINY), TINY).gains == expected, names


@pytest.mark.slow
def test_the_trainer_gets_the_subclasss_moves(tmp_path):
    from ohhell_training import TrainConfig, train
    from runs import weights_of

    def trained_against(name, agents):
        settings = {"decisions": 1, "num_rounds": 1024, "width": 8, "eval_matches": 0, "rule": ("hand_sizes=3",)}
        return weights_of(train(TrainConfig(out=tmp_path / name, opponents=agents, **settings)))

    agents = [subclass(parent, names) for parent in ARGUMENTS for names in filter(moves_its_own_way, SUBSETS)]
    for name, half in (("even", agents[::2]), ("odd", agents[1::2])):  # a pool has room for 256
        plain = [functools.partial(last) for _ in half]
        assert trained_against(name, half) == trained_against(f"{name}-plain", plain)


@every_class
@pytest.mark.parametrize("method", ["choose", "act"])
def test_a_hint_is_never_the_parents(parent, method):
    game = oh.Game(RULES, seed=0)
    view, asking = game.view(game.current_player), asking_of(subclass(parent, (method,)))
    assert asking.opinion(view) == (last(view), "probability", dict.fromkeys(view.legal_actions, 0) | {last(view): 1})
    assert asking.predict(oh.Views.of([view])).probabilities[0, last(view)] == 1
    assert list(asking.agent.act(oh.Views.of([view]))) == [last(view)]


def test_a_subclass_may_build_on_its_parents_other_methods():
    class Looping(baselines.HeuristicAgent):
        def act(self, views):
            return [self.choose(view) for view in views]

    class Reflecting(baselines.NeuralAgent):
        def choose(self, view):
            return self.opinion(view).action

    class Logging(type(subclass(baselines.GreedyAgent, ("choose",)))):
        def act(self, views):
            return super().act(views)

    for mine, parent in ((Logging, last), (Looping, "heuristic"), (Reflecting, "neural")):
        assert LOOPS["arena"](mine) == LOOPS["arena"](parent)


def test_the_nearest_method_counts_in_any_class_and_on_the_object():
    class Batched:
        def act(self, views):
            return [view.legal_actions[0] for view in views]

    class Child(Batched):
        def choose(self, view):
            return last(view)

    patched = baselines.GreedyAgent()
    patched.choose = last
    assert LOOPS["arena"](Child) == LOOPS["arena"](patched) == LOOPS["arena"](last)


@dataclasses.dataclass
class Nth(oh.Agent):
    place: int = -1

    def choose(self, view):
        return view.legal_actions[self.place]


def test_a_dataclass_may_be_in_a_pool():
    expected = evaluate({last: 1}, {last: 1, "greedy": 1}, RULES, matches=5)
    assert evaluate({Nth: 1}, {Nth: 1, "greedy": 1}, RULES, matches=5).margin == expected.margin


def test_a_partner_makes_none_of_the_agents_decisions_though_it_is_the_same_object():
    agent, settings = Nth(), {"game": RULES.replace(teams=2), "matches": 12}
    twice, apart = (evaluate(agent, "greedy", partner=partner, **settings) for partner in (agent, Nth()))
    assert (twice.decisions, twice.margin) == (apart.decisions, apart.margin)


def test_threads_share_champion():
    with warnings.catch_warnings(action="error"):
        result = evaluate("champion", "greedy", RULES, matches=70, num_threads=2)
    assert result == evaluate("champion", "greedy", RULES, matches=70)


def test_threads_that_share_a_large_batch_keep_its_earlier_rounds():
    def scores_with(num_threads):
        batch = oh.Batch(RULES, 4200, seed=0, autoreset=False, num_threads=num_threads, hand_sizes=[1, 1])
        batch.seat("champion", 0, "champion")
        batch.reset()
        return batch.advance().rewards

    assert np.array_equal(scores_with(2), scores_with(1))
