"""`features=` and `reward=`, in every place that takes them."""

import pickle

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test

import ohhell_env as oh
from ohhell_baselines import evaluate
from own_ideas import Faulty, counted, made_bids
from seats import legal_action

SHORT = {"hand_sizes": [2, 1], "encoding": "match"}
OWN = {"features": counted, "reward": made_bids}


def by_hand(view):
    short = [(-1 if bid is None else bid) - tricks for bid, tricks in zip(view.bids, view.tricks, strict=True)]
    return [*view.observe("match"), *short[view.seat :], *short[: view.seat]]


def bids_made(game):
    return [sum(line.bids[seat] == line.tricks[seat] for line in game.sheet) for seat in range(4)]


@pytest.mark.parametrize("options", [OWN, {"features": "own_ideas:counted", "reward": "own_ideas:made_bids"}])
@pytest.mark.parametrize("copy", [True, False])
def test_a_batch_appends_the_features_and_pays_the_reward(options, copy):
    batch, paid = oh.Batch("oh_hell", 5, seed=0, autoreset=False, copy=copy, **SHORT, **options), 0
    step = batch.reset()
    while not step.done.all():
        batch = pickle.loads(pickle.dumps(batch.take(range(5))))
        step = batch.step(step.action_mask.argmax(axis=1))
        paid += step.rewards
        assert step.observation.tolist() == [by_hand(view) for view in batch.views()]
    assert batch.layout.split(step.observation)["features"].shape == (5, 4)
    assert paid.tolist() == [bids_made(batch.game(index)) for index in range(5)]


def test_features_alone_keep_the_compiled_step_and_its_restarts():
    plain, own = (oh.Batch("oh_hell", 3, seed=0, **SHORT, features=each) for each in (None, counted))
    step, _ = plain.reset(), own.reset()
    for _ in range(30):
        actions = step.action_mask.argmax(axis=1)
        step, wider = plain.step(actions), own.step(actions)
        assert wider.observation.tolist() == [by_hand(view) for view in plain.views()]
        assert np.array_equal(step.rewards, wider.rewards)


def test_the_three_environments_do_too():
    env, paid = oh.env(**SHORT, **OWN), np.zeros(4)
    env.reset(seed=0)
    while not env.game.is_over:
        assert env.observe("player_2")["observation"].tolist() == by_hand(env.game.view(2))
        env.step(env.last()[0]["action_mask"].argmax())
        paid += list(env.rewards.values())
    assert paid.tolist() == bids_made(env.game)

    one, many, total = oh.SeatEnv(**SHORT, **OWN), oh.SeatVectorEnv(num_envs=2, **SHORT, **OWN), 0
    (seen, _), (all_seen, _) = one.reset(seed=0), many.reset(seed=0)
    while not one.game.is_over:
        seen, reward, *_ = one.step(legal_action(seen))
        all_seen, rewards, *_ = many.step(legal_action(all_seen))
        assert seen["observation"].tolist() == all_seen["observation"][0].tolist() == by_hand(one.game.view(one.seat))
        assert reward == rewards[0]
        total += reward
    assert total == bids_made(one.game)[one.seat]


@pytest.mark.filterwarnings("ignore")
def test_the_libraries_own_checks_pass():
    api_test(oh.env(**SHORT, **OWN), 60)
    check_env(oh.SeatEnv(**SHORT, **OWN, on_illegal="replace"), skip_render_check=True)


def test_a_policy_gets_the_features_of_its_own_view_with_the_earlier_rounds():
    seen = []

    def policy(observation, mask):
        seen.append(observation[-1])
        return mask.argmax()

    agent = oh.PolicyAgent(policy, "relative", features=lambda views: [[len(view.sheet)] for view in views])
    evaluate(agent, "random", matches=1, hand_sizes=[2, 2, 2])
    assert set(seen) == {0, 1, 2}


def stepper(kind, options):
    """A function that makes a move, and one that shows the position."""
    if kind == "batch":
        batch = oh.Batch("oh_hell", 2, seed=0, copy=False, hand_sizes=[1], **options)
        step = batch.reset()
        return lambda: batch.step(step.action_mask.argmax(axis=1)), lambda: (batch.game(1).history, batch.game(1).deals)
    if kind == "seated":
        batch = oh.Batch("oh_hell", 2, seed=0, autoreset=False, hand_sizes=[1], **options)
        batch.seat("random", player="random")
        batch.reset()
        return batch.advance, lambda: batch.game(1).history
    if kind == "vector":
        envs = oh.SeatVectorEnv(num_envs=2, hand_sizes=[1], **options)
        envs.reset(seed=0)
        return lambda: envs.step(envs.action_masks().argmax(axis=1)), lambda: list(envs.views())
    env = (oh.SeatEnv if kind == "seat" else oh.env)(hand_sizes=[1], **options)
    env.reset(seed=0)
    look = env.last if kind == "aec" else env.action_masks
    return lambda: (look(), env.step(env.game.legal_actions()[0])), lambda: env.game.history


@pytest.mark.parametrize("kind", ["batch", "seated", "aec", "seat", "vector"])
@pytest.mark.parametrize("keyword", OWN)
@pytest.mark.parametrize("fault", Faulty.FAULTS)
def test_a_function_that_fails_is_named_and_nothing_has_moved(kind, keyword, fault):
    function, (_, error, cause) = Faulty(OWN[keyword]), Faulty.FAULTS[fault]
    (move, position), (twins_move, twins_position) = (stepper(kind, {keyword: f}) for f in (function, OWN[keyword]))
    function.fault = fault
    with pytest.raises(error, match=f"the {keyword} function 'own_ideas:Faulty' failed.*{cause}"):
        for _ in range(8):
            move()
            twins_move()
    assert position() == twins_position()
    function.fault = None
    move(), twins_move()
    assert position() == twins_position()


def test_what_is_no_function_is_refused_at_once():
    with pytest.raises(TypeError, match="features must be a function"):
        oh.Batch(features=3)
    with pytest.raises(ValueError, match="unknown reward 'made_bids'"):
        oh.Batch(reward="made_bids")
    with pytest.raises(ValueError, match=r"the features function .* must return the shape \(views, k\)"):
        oh.env(features=lambda views: views.seat)


def test_views_that_a_features_function_keeps_still_show_their_own_earlier_rounds():
    kept, expected = [], []
    batch = oh.Batch(num_games=3, seed=0, hand_sizes=[1, 1], features=lambda views: kept.append(views) or views.tricks)
    kept.clear()
    step = batch.reset()
    for _ in range(40):  # two matches and a half
        expected.append([view.earlier_rounds for view in batch.views()])
        step = batch.step(step.action_mask.argmax(axis=1))
    assert [[view.earlier_rounds for view in views] for views in kept[:-1]] == expected
    assert any(map(any, expected))
