"""Training one network on many scorings."""

import warnings

import pytest

import ohhell_env as oh
from ohhell_baselines import evaluate
from ohhell_training import train
from runs import learner_for

MISS_TO_WIN = "oh_hell hand_sizes=2 scoring=10 if off else 0"
MIX = ("oh_hell hand_sizes=2", MISS_TO_WIN)


def test_with_stakes_a_run_plays_scorings_that_it_never_met(tiny):
    other = oh.make_rules(hand_sizes=[2], scoring="3 * off")
    with warnings.catch_warnings(action="error"):
        assert evaluate(train(tiny(mix=MIX, stakes=True, decisions=1)), "random", other, matches=1).matches == 1
    for name, settings in {"blind": {"mix": MIX}, "narrow": {"stakes": True}}.items():
        with pytest.raises(ValueError, match="missing a bid can pay as much"):
            oh.load_agent(train(tiny(name, decisions=1, **settings)), other)


def test_a_network_sits_out_the_games_whose_scoring_it_refuses(tiny):
    with pytest.warns(UserWarning, match="'neural' sits out 1 of the 2 games"):
        learner = learner_for(tiny(mix=MIX, opponents=("neural", "greedy"), imitate="neural"))
    seated = {
        batch.rules.scoring: {type(agent).__name__ for agent in batch.seating().agents.flat if agent}
        for batch, _ in learner.deal(64)[0]
    }
    assert seated == {"exact": {"NeuralAgent", "GreedyAgent"}, "10 if off else 0": {"GreedyAgent"}}
    assert learner.iterate()[0] > 0


def test_an_opponent_that_is_new_to_many_games_of_the_mix_warns_only_a_few_times(tiny):
    run, mix = train(tiny("rival", decisions=1)), [f"oh_hell hand_sizes=2 ranks_per_suit={n}" for n in range(5, 12)]
    with pytest.warns(UserWarning, match="not trained with ranks_per_suit") as caught:
        learner_for(tiny(mix=mix, opponents=(str(run),)))
    assert len(caught) == 4
    assert "gave 4 more, the last being" in str(caught[-1].message)


@pytest.mark.parametrize(
    "settings", [{"mix": MIX, "opponents": "neural"}, {"mix": MISS_TO_WIN, "opponents": ("neural", "self")}]
)
def test_it_is_refused_if_it_leaves_a_table_empty_or_never_plays(tiny, settings):
    with pytest.raises(ValueError, match="missing a bid can pay as much"):
        learner_for(tiny(**settings))


@pytest.mark.parametrize(("at_once", "drawn"), [(None, 8), (3, 3), (11, 11), (20, 12)])
def test_an_iteration_plays_as_many_games_of_the_mix_as_it_is_told(tiny, at_once, drawn):
    mix = [f"oh_hell hand_sizes={size}" for size in range(1, 13)]
    batches = [batch for batch, _ in learner_for(tiny(mix=mix, mix_at_once=at_once)).deal(100)[0]]
    assert len({batch.rules for batch in batches}) == drawn
    assert sum(batch.num_games for batch in batches) == 100


def test_mix_at_once_is_refused_without_a_mix(tiny):
    with pytest.raises(ValueError, match="mix_at_once needs mix"):
        tiny(mix_at_once=2)


def test_stakes_are_refused_without_bids(tiny):
    with pytest.raises(ValueError, match="stakes are for the trick games"):
        tiny(game="sevens", stakes=True)
