"""What a family needs to register, and that every public name explains itself."""

import inspect

import pytest

import ohhell_baselines
import ohhell_env as oh
from ohhell_baselines import evaluate, registry
from ohhell_baselines.registry import Players

# No other test has these rules, so nothing that is cached for them can matter.
RULES = oh.make_rules("sevens", num_players=3, num_rounds=2, target_score=12_345)


def test_a_family_that_registers_nothing_has_random_and_the_arena(monkeypatch):
    monkeypatch.delitem(registry._PLAYERS, "rows")
    assert evaluate(lambda view: view.legal_moves[0], "random", RULES, matches=2).rounds == 12
    for name in ("greedy", "heuristic", "search", "champion"):
        with pytest.raises(ValueError, match="cannot play sevens, since nothing is registered"):
            oh.load_agent(name, RULES)


def test_a_family_that_registers_a_heuristic_can_be_trained_on(monkeypatch, tmp_path):
    from ohhell_training import TrainConfig, train

    monkeypatch.setitem(registry._PLAYERS, "rows", Players(heuristic=registry.players_of("rows").greedy))
    rule = ("num_players=3", "num_rounds=2", "target_score=12345")
    run = train(TrainConfig(game="sevens", rule=rule, out=tmp_path / "run", decisions=500, num_rounds=32, width=8))
    assert evaluate(run, "heuristic", RULES, matches=2).networks == {str(run): str(run)}


@pytest.mark.parametrize("name", ohhell_baselines.__all__)
def test_a_public_docstring_explains_each_argument(name):
    value = getattr(ohhell_baselines, name)
    docs = "".join(each.__doc__ or "" for each in getattr(value, "__mro__", [value]))
    names = [each for each in inspect.signature(value).parameters if each[0] != "_"]
    assert [each for each in names if f"{each}: " not in docs] == []


@pytest.mark.parametrize("name", ohhell_baselines.__all__)
def test_our_public_methods_explain_their_arguments(name):
    for label, method in inspect.getmembers(getattr(ohhell_baselines, name), inspect.isfunction):
        if label[0] != "_" and method.__module__.startswith("ohhell_baselines"):
            arguments = list(inspect.signature(method).parameters)[1:]
            assert method.__doc__ and all(f"`{each}`" in method.__doc__ for each in arguments), label
