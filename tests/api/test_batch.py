"""A batch is its single games, step for step."""

import copy
import multiprocessing
import pickle

import numpy as np
import pytest

import ohhell_env as oh
from api.workers import digest_of_threaded_batch
from setups import both_encodings, every_table
from walks import random_actions

QUICK = oh.make_rules("oh_hell", num_players=3, hand_sizes=[2, 1])
QUICK_MOVES = 15


def contents(step):
    return [array.tolist() for array in step]


def play(batch, step, moves, seed=0):
    generator = np.random.default_rng(seed)
    for _ in range(moves):
        step = batch.step(random_actions(step.action_mask, generator))
    return step


@every_table
@both_encodings
def test_a_batch_equals_single_games_through_a_restart(setup, encoding):
    rules, generator = setup.rules, np.random.default_rng(0)
    batch = oh.Batch(rules, 2, seed=9, encoding=encoding)
    games, episodes = [oh.Game(rules, seed=9, slot=slot) for slot in range(2)], [0, 0]
    step = batch.reset()
    for _ in range(2000):
        actions = random_actions(step.action_mask, generator)
        absolute = batch.to_absolute(actions)
        assert np.array_equal(batch.from_absolute(absolute), actions)
        step = batch.step(actions)
        for slot, game in enumerate(games):
            before = game.scores
            game.step(absolute[slot])
            assert step.rewards[slot].tolist() == np.subtract(game.scores, before).tolist()
            assert step.done[slot] == game.is_over
            if game.is_over:
                episodes[slot] += 1
                game = games[slot] = oh.Game(rules, seed=9, slot=slot, episode_number=episodes[slot])
            assert step.player[slot] == game.current_player
            assert np.array_equal(step.observation[slot], game.observe(game.current_player, encoding))
            assert step.action_mask[slot].sum() == len(game.legal_actions())
        if min(episodes):
            break
    assert min(episodes)
    assert list(batch.views()) == [game.view(game.current_player) for game in games]
    assert contents(batch.views().observe(encoding)) == contents(step[:2])


@pytest.mark.parametrize("reward", ["score", "margin", "win"])
def test_the_first_game_pays_what_the_environment_pays(reward):
    batch, env = oh.Batch(QUICK, 1, seed=5, reward=reward), oh.env(QUICK, reward=reward)
    step, paid = batch.reset(), 0
    env.reset(seed=5)
    for _ in range(QUICK_MOVES):
        action = step.action_mask[0].argmax()
        step = batch.step([action])
        env.step(action)
        assert step.rewards[0].tolist() == pytest.approx(list(env.rewards.values()))
        paid += abs(step.rewards).sum()
    assert paid


def test_a_game_does_not_depend_on_the_size_of_its_batch():
    assert list(started(3).views()) == list(started(50).views())[:3]


def started(num_games, **options):
    batch = oh.Batch(QUICK, num_games, seed=0, **options)
    batch.reset()
    return batch


def test_where_moves_only_the_games_that_it_picks():
    batch = oh.Batch(QUICK, 3, seed=0)
    step = play(batch, batch.reset(), QUICK_MOVES - 1)
    views, observations = list(batch.views()), step.observation.copy()
    step = batch.step([step.action_mask[0].argmax(), -5, 999], where=[True, False, False])
    assert step.done.tolist() == [True, False, False]
    assert not step.rewards[1:].any()
    assert list(batch.views())[1:] == views[1:]
    assert np.array_equal(step.observation[1:], observations[1:])
    step = batch.step([0, 0, 0], where=[False] * 3)
    assert not step.done.any() and not step.rewards.any()


def first_view(**options):
    game = oh.Game(QUICK, **options)
    return game.view(game.current_player)


def test_where_resets_only_the_games_that_it_picks():
    batch = oh.Batch(QUICK, 3, seed=0)
    play(batch, batch.reset(), 4)
    untouched = batch.views()[0]
    batch.reset(where=[False, True, False])
    step = batch.reset(seed=8, where=[False, False, True])
    assert list(batch.views()) == [untouched, first_view(seed=0, slot=1, episode_number=1), first_view(seed=8, slot=2)]
    assert contents(batch.views().observe()) == contents(step[:2])


def test_without_autoreset_a_finished_game_waits_and_pays_once():
    batch = oh.Batch("cinquillo", 8, seed=0, episode="round", scoring="wins", autoreset=False)
    step, paid, waited = batch.reset(), np.zeros(8), False
    while not step.done.all():
        waited |= step.done.any()
        step = batch.step(np.where(step.done, -7, step.action_mask.argmax(axis=1)))
        paid += step.rewards.sum(axis=1)
        assert np.array_equal(step.player == -1, step.done)
        assert np.array_equal(step.action_mask.any(axis=1), ~step.done)
    assert waited
    assert paid.tolist() == [1] * 8
    with pytest.raises(oh.IllegalMoveError, match="every game is over"):
        batch.step([0] * 8)
    assert batch.reset(where=np.arange(8) < 2).done.tolist() == [False] * 2 + [True] * 6


def test_writing_to_the_returned_arrays_does_not_change_the_games():
    clean, scribbled = oh.Batch(QUICK, 4, seed=0), oh.Batch(QUICK, 4, seed=0)
    expected, step = clean.reset(), scribbled.reset()
    for _ in range(QUICK_MOVES + 2):
        actions = expected.action_mask.argmax(axis=1)
        for array in step:
            array.fill(1)
            array.flags.writeable = False
        expected, step = clean.step(actions), scribbled.step(actions)
        assert contents(step) == contents(expected)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda batch: pickle.loads(pickle.dumps(batch))])
def test_a_copy_plays_on_alike(duplicate):
    batch = oh.Batch(QUICK, 4, seed=0, encoding="relative")
    step = play(batch, batch.reset(), 5)
    ending = contents(play(duplicate(batch), step, QUICK_MOVES))
    assert contents(play(batch, step, QUICK_MOVES)) == ending


def test_a_batch_must_be_dealt_whole_before_anything_else():
    batch = oh.Batch(QUICK, 2)
    for call in (batch.views, lambda: batch.step([0, 0]), lambda: batch.to_absolute([0, 0])):
        with pytest.raises(ValueError, match=r"call reset\(\) first"):
            call()
    with pytest.raises(ValueError, match="first reset must deal every game"):
        batch.reset(where=[True, False])


def test_threads_change_nothing():
    assert digest_of_threaded_batch(3) == digest_of_threaded_batch(1)


@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_a_child_process_can_use_threads_after_its_parent_has(method):
    expected = digest_of_threaded_batch(2)
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.apply_async(digest_of_threaded_batch, (2,)).get(timeout=240) == expected


@pytest.mark.parametrize("preset", ["oh_hell", "sevens", "wizard"])
def test_a_relative_id_means_the_same_after_every_other_way_to_move(preset):
    """A step keeps the movers' orders of suits for the next, and they must never outlive their positions."""
    batch, generator = oh.Batch(preset, 8, seed=0, encoding="relative", autoreset=False), np.random.default_rng(0)
    batch.seat(None)
    step = batch.reset()
    for turn in range(120):
        some = generator.random(8) < 0.5
        step = batch.reset(where=some) if turn % 29 == 28 else batch.advance() if turn % 7 == 6 else step
        actions, where = random_actions(step.action_mask, generator), some if turn % 3 == 2 else np.ones(8, bool)
        expected = [batch.game(row) for row in range(8)]
        for row in np.flatnonzero(where):
            expected[row].step(batch.to_absolute(actions)[row])
        step = batch.step(actions, where=where)
        assert [batch.game(row).history for row in range(8)] == [game.history for game in expected]


def test_a_step_that_is_interrupted_after_its_kernel_leaves_room_for_the_later_rounds(monkeypatch):
    def interrupted(work, length, num_threads):
        work(slice(0, length))
        raise KeyboardInterrupt

    batch = oh.Batch(num_games=2, seed=0, hand_sizes=[1, 1, 1])
    step = play(batch, batch.reset(), 7)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("ohhell_env.api.batch.run_sliced", interrupted)
        play(batch, step, 1)
    play(batch, batch.observe(), 8)
    assert len(batch.game(1).sheet) == 2


def test_a_shallow_copy_has_games_of_its_own():
    batch = oh.Batch(QUICK, 2, seed=0)
    step = batch.reset()
    play(copy.copy(batch), step, 3)
    assert contents(batch.observe()) == contents(step)
