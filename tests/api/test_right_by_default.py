"""What a user has been given keeps its values, and a view has all that its seat has seen."""

import numpy as np
import pytest

import ohhell_env as oh
from ohhell_env.engine import history, match
from walks import finished, random_actions

THREE_ROUNDS = oh.make_rules("oh_hell", hand_sizes=[1, 2, 3])
MOVES = 36


def arrays_of(step):
    return [array.tolist() for array in (*step, step.round_over)]


def steps_of(batch, moves=MOVES):
    generator, step = np.random.default_rng(0), batch.reset()
    for _ in range(moves):
        yield (step := batch.step(random_actions(step.action_mask, generator)))


def test_steps_that_are_collected_add_up_to_the_scores():
    batch = oh.Batch(THREE_ROUNDS, 10, seed=0, autoreset=False)
    steps = list(steps_of(batch))
    assert sum(step.rewards for step in steps).tolist() == [batch.game(row).scores for row in range(10)]


@pytest.mark.parametrize("standing", [None, {"scores": [1, 2, 3, 4]}])
def test_no_later_call_changes_a_step(standing):
    batch = oh.Batch(THREE_ROUNDS, 3, seed=0, autoreset=False, standing=standing)
    kept = [(step, arrays_of(step)) for step in steps_of(batch, 8)]
    assert kept[-1][0].rewards.any()
    batch.seat("random", player="random")
    kept += [(step, arrays_of(step)) for step in (call() for call in (batch.observe, batch.advance, batch.reset))]
    assert all(arrays_of(step) == values for step, values in kept)


def test_without_copies_the_steps_are_the_same_in_one_set_of_arrays():
    copied, reused = (oh.Batch(THREE_ROUNDS, 3, seed=0, copy=copy) for copy in (True, False))
    for own, shared in zip(steps_of(copied, 2 * MOVES), steps_of(reused, 2 * MOVES), strict=True):
        assert arrays_of(own) == arrays_of(shared)
    assert np.shares_memory(reused.observe().observation, reused.observe().observation)


def test_a_round_that_pays_nothing_is_still_over():
    batch = oh.Batch(THREE_ROUNDS, 2, seed=0, scoring="0 * bid")
    steps = list(steps_of(batch))
    assert not any(step.rewards.any() for step in steps)
    assert [move for move, step in enumerate(steps, 1) if step.round_over.all()] == [8, 20, 36]
    assert sum(step.round_over.sum() for step in steps) == 6
    assert len(steps[0]) == 5


def test_views_have_their_earlier_rounds_unless_that_is_turned_off():
    kept, lost = (oh.Batch(THREE_ROUNDS, 2, seed=0, **options) for options in ({}, {"history": False}))
    for batch in (kept, lost):
        list(steps_of(batch, 21))
    for batch in (kept, kept.take([1]), oh.Batch.from_games([kept.game(0)]), oh.Batch.from_views(kept.views())):
        assert [line.hand_size for line in batch.views()[0].sheet] == [1, 2]
    with pytest.raises(ValueError, match="history=True"):
        _ = lost.views()[0].sheet


def test_a_seated_agent_and_a_vector_environment_see_earlier_rounds():
    seen = set()

    def agent(view):
        seen.add((view.round, len(view.earlier_rounds)))
        return view.legal_actions[0]

    batch = oh.Batch(THREE_ROUNDS, 2, seed=0, autoreset=False)
    batch.seat(agent, player=agent)
    batch.reset()
    batch.advance()
    assert seen == {(0, 0), (1, 1), (2, 2)}
    envs = oh.SeatVectorEnv(THREE_ROUNDS, 1)
    observation, _ = envs.reset(seed=0)
    for _ in range(2):
        observation, *_ = envs.step(observation["action_mask"].argmax(axis=1))
    assert len(envs.views()[0].earlier_rounds) == 1


@pytest.mark.parametrize("episode", ["match", "round"])
def test_a_sample_of_a_finished_match_has_each_round_once(episode):
    final = finished(oh.Game(THREE_ROUNDS, seed=0, episode=episode)).view(0)
    for view in (final, final.earlier_rounds[-1]):
        assert oh.Batch.from_views([view], history=True, seed=0).game(0).sheet == final.sheet


def test_a_single_round_whose_size_comes_twice_must_be_named():
    game = oh.Game(seed=0, episode="round", deals=[{"dealer": 3, "round": 15, **hands_of(7)}])
    typed = {"seat": 0, "dealer": 3, "hand": game.hand(0), "turned": "AS", "episode": "round"}
    assert oh.make_view(**typed, standing={"round": 15}).observe().tolist() == game.observe(0).tolist()
    with pytest.raises(ValueError, match=r'standing=\{"round": 15\}'):
        oh.make_view(**typed)


def hands_of(size):
    cards = oh.make_rules().moves
    return {"hands": [list(cards[seat * size : (seat + 1) * size]) for seat in range(4)], "turned": "AS"}


@pytest.mark.parametrize("in_a_batch", [True, False])
def test_a_seats_view_of_a_finished_round_is_made_only_once(in_a_batch, monkeypatch):
    made, as_seen = [], history.as_seen

    def counted(rules, states, index, seats):
        made.append(len(index))
        return as_seen(rules, states, index, seats)

    monkeypatch.setattr(history if in_a_batch else match, "as_seen", counted)
    rules = oh.make_rules(hand_sizes=[1] * 30)
    if in_a_batch:
        batch = oh.Batch(rules, 1, seed=0, autoreset=False)
        for _ in steps_of(batch, 8 * 30):
            batch.views(0)
    else:
        game = oh.Game(rules, seed=0)
        while not game.is_over:
            game.step(game.legal_actions()[0])
            game.view(0)
    assert sum(made) == 30
