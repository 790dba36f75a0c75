"""The single-seat environment."""

import copy
import pickle
import random
import subprocess
import sys
from collections import Counter

import gymnasium
import numpy as np
import pettingzoo
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

import ohhell_env as oh
from seats import IDS, Failing, every_preset, legal_action, make, play_episode, short

DEAL = {"dealer": 2, "hands": [["AS", "2C"], ["KH", "3C"], ["9D", "4C"]], "turned": "7H"}


def same(first, second):
    return data_equivalence(first, second, exact=True)


def recorder(log, name):
    def choose(view):
        log.append((name, view.seat))
        return view.legal_actions[0]

    return choose


def test_every_preset_has_its_ids():
    assert list(IDS) == list(oh.PRESETS)
    for preset, name in IDS.items():
        env = gymnasium.make(f"ohhell_env:{name}", opponents="random")
        assert isinstance(env, oh.SeatEnv)
        assert env.rules == oh.make_rules(preset)
        table = pettingzoo.make("aec", f"{preset}-v0", num_players=3)
        assert table.rules == oh.make_rules(preset, num_players=3)
        assert pettingzoo.spec("aec", table.metadata["name"]).name == preset


def test_importing_registers_the_ids_and_does_no_more():
    program = """
import sys, threading, gymnasium, pettingzoo, os, random, numpy
before = dict(os.environ), random.getstate(), numpy.random.get_state()[1].tolist(), threading.active_count()
import ohhell_env
assert before == (dict(os.environ), random.getstate(), numpy.random.get_state()[1].tolist(), threading.active_count())
assert "Pocha-v0" in gymnasium.registry
assert not {"torch", "stable_baselines3", "PIL", "ohhell_baselines"} & set(sys.modules)
"""
    result = subprocess.run([sys.executable, "-W", "error", "-c", program], capture_output=True, text=True)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


def test_a_missing_stable_baselines_is_named_with_its_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "stable_baselines3", None)
    with pytest.raises(ImportError, match=r'pip install ".\[sb3\]"'):
        import ohhell_env.sb3  # noqa: F401


@every_preset
@pytest.mark.parametrize("encoding", ["absolute", "relative"])
@pytest.mark.filterwarnings("error")
def test_check_env_passes(preset, encoding, capsys):
    check_env(gymnasium.make(IDS[preset], encoding=encoding), skip_render_check=encoding == "relative")


@every_preset
@pytest.mark.parametrize("reward", ["score", "margin", "win"])
@pytest.mark.parametrize("encoding", ["absolute", "relative"])
def test_it_equals_one_seat_of_the_pettingzoo_environment(preset, reward, encoding):
    options = {"reward": reward, "encoding": encoding}
    env, table = make(preset, **options), oh.env(preset, **short(preset), **options)
    for seed in (5, None):
        steps = play_episode(env, seed)
        table.reset(seed=seed)
        learner, seen = f"player_{env.seat}", []
        for seat, move in env.game.history:
            if seat == env.seat:
                seen.append(table.last()[:2])
            table.step(table.from_absolute(table.game.action_id(move)))
        seen.append((table.observe(learner), table._cumulative_rewards[learner]))
        assert same([step[:2] for step in steps], seen)
        assert table.game.deals == env.game.deals


@every_preset
def test_rewards_add_up_to_the_score_sheet(preset):
    env = gymnasium.make(IDS[preset], opponents="random")
    _, rewards, ends, infos = zip(*play_episode(env, 1), strict=True)
    assert sum(rewards) == env.game.scores[env.seat] == sum(line.points[env.seat] for line in env.game.sheet)
    assert np.cumsum(rewards).tolist() == [info["score"] for info in infos]
    assert ends == (False,) * (len(ends) - 1) + (True,)


@pytest.mark.parametrize(("preset", "num_players"), [("cinquillo", 6), ("sevens", 7), ("fan_tan", 7), ("oh_hell", 7)])
def test_no_round_ends_before_the_learner_has_moved(preset, num_players):
    """`reset` has no reward to return, so it relies on this, at the tables with the smallest hands."""
    env = gymnasium.make(IDS[preset], opponents="random", num_players=num_players, episode="round")
    for seed in range(30):
        env.reset(seed=seed)
        assert env.game.current_player == env.seat
        assert len(env.game.history) < num_players


@every_preset
def test_a_copy_plays_on_alike_and_leaves_the_original(preset):
    env = make(preset, opponents={"random": 1, "heuristic": 1})
    expected = play_episode(env, 2), play_episode(env)
    for moves in (0, 1, 3):
        observation, _ = env.reset(seed=2)
        for _ in range(moves):
            observation, *_ = env.step(legal_action(observation))
        for twin in (copy.deepcopy(env), pickle.loads(pickle.dumps(env)), env):
            assert same(play_episode(twin, start=observation)[1:], expected[0][moves + 1 :])
            assert same(play_episode(copy.deepcopy(twin)), expected[1])


@every_preset
def test_seeds_repeat_as_a_sequence_without_the_global_generators(preset):
    first, second = make(preset, num_players=3), make(preset, num_players=3)
    deals = []
    for seed in (7, None, None):
        np.random.seed(0)
        random.seed(0)
        steps = play_episode(first, seed)
        assert (np.random.rand(), random.random()) == (np.random.RandomState(0).rand(), random.Random(0).random())
        assert same(steps, play_episode(second, seed))
        assert first.game.deals not in deals
        assert len(first.game.scores) == 3
        deals.append(first.game.deals)
    play_episode(first, 8)
    assert first.game.deals not in deals


@every_preset
def test_returned_arrays_are_the_callers_own(preset):
    expected, env = play_episode(make(preset), 3), make(preset)
    observation, _ = env.reset(seed=3)
    for kept, *_ in expected[:-1]:
        assert same(observation, kept)
        assert same(env.action_masks(), kept["action_mask"].astype(bool))
        for array in (*observation.values(), env.action_masks()):
            array.fill(1)
        observation, *_ = env.step(legal_action(kept))
    assert not env.action_masks().any()


@every_preset
def test_opponents_see_their_own_views_alone(preset):
    views = []
    env = make(preset, opponents=lambda view: views.append(view) or view.legal_moves[-1])
    play_episode(env, 0)
    game, expected = oh.Game(env.rules, seed=0), []
    for seat, move in env.game.history:
        expected += [game.view(seat)] if seat != env.seat else []
        game.step(move)
    assert views == expected


@every_preset
@pytest.mark.parametrize("encoding", ["absolute", "relative"])
def test_an_action_is_accepted_exactly_when_masked_in(preset, encoding):
    env = make(preset, encoding=encoding, on_illegal="raise")
    observation, _ = env.reset(seed=4)
    for _ in range(2):
        history = env.game.history
        for action in np.flatnonzero(observation["action_mask"] == 0):
            with pytest.raises(oh.IllegalMoveError, match=f"seat {env.seat} cannot"):
                env.step(action)
        for action in np.flatnonzero(observation["action_mask"]):
            twin = copy.deepcopy(env)
            twin.step(np.array(action))
            assert twin.game.history[len(history)] == (env.seat, env.game.move_name(env.to_absolute(action)))
            assert env.from_absolute(env.to_absolute(action)) == action
        assert env.game.history == history
        observation, *_ = env.step(legal_action(observation))


@pytest.mark.parametrize("action", [-1, 10**3, 10**30, 1.0, None, "AS", True, np.array([1, 2]), np.uint64(2**63)])
def test_what_is_no_action_is_refused_even_when_replacing(action):
    env = make("oh_hell")
    env.reset(seed=0)
    history = env.game.history
    with pytest.raises((ValueError, TypeError)):
        env.step(action)
    assert (env.game.history, env.illegal_moves) == (history, 0)


def test_an_illegal_move_is_replaced_with_one_warning():
    env = make("oh_hell", on_illegal="replace")
    with pytest.warns(UserWarning, match="played instead") as caught:
        for _ in range(2):
            env.reset()
            env.step(0)
    assert (len(caught), env.illegal_moves) == (1, 2)


def test_fixed_deals_last_one_episode():
    env = make("oh_hell", hand_sizes=[2, 2], num_players=3, seat=1)
    second = DEAL | {"dealer": 0}
    observation, _ = env.reset(seed=0, options={"deals": [DEAL, second]})
    assert (env.seat, set(env.game.hand(1))) == (1, {"KH", "3C"})
    play_episode(env, start=observation)
    assert [deal["turned"] for deal in env.game.deals] == ["7H", "7H"]
    finished = env.game
    env.reset()
    assert set(env.game.hand(1)) != {"KH", "3C"}
    assert finished.is_over


def test_a_list_of_opponents_sits_in_order_after_the_learner():
    log = []
    env = make("oh_hell", opponents=[recorder(log, place) for place in (1, 2, 3)])
    seats = set()
    for seed in range(20):
        log.clear()
        play_episode(env, seed)
        assert set(log) == {(place, (env.seat + place) % 4) for place in (1, 2, 3)}
        seats.add(env.seat)
    assert seats == {0, 1, 2, 3}


def test_a_pool_is_drawn_for_each_seat_at_each_reset():
    log, drawn = [], []
    pool = {recorder(log, "never"): 0, recorder(log, "often"): 3, recorder(log, "seldom"): 1.0}
    env = make("oh_hell", opponents=pool, hand_sizes=[1])
    env.reset(seed=0)
    for _ in range(200):
        log.clear()
        play_episode(env)
        assert len(set(log)) == 3  # nobody is swapped in mid-match
        drawn.append([name for name, _ in set(log)])
    counts = Counter(name for table in drawn for name in table)
    assert set(counts) == {"often", "seldom"}
    assert 120 < counts["seldom"] < 180
    assert any(len(set(table)) == 2 for table in drawn)


@pytest.mark.parametrize("preset", ["oh_hell", "cinquillo"])
@pytest.mark.parametrize("fault", Failing.FAULTS)
def test_an_opponent_that_fails_changes_nothing(preset, fault):
    opponent = Failing()
    env = make(preset, opponents=opponent, seat=0)
    expected = play_episode(env, 1)
    sheet, steps = env.game.sheet, []
    observation, _ = env.reset(seed=1)
    while not env.game.is_over:
        # The second call comes after moves that must be undone, at times the last of a round.
        opponent.fail(fault, after=1)
        try:
            steps.append(env.step(legal_action(observation)))
        except (ValueError, TypeError, ZeroDivisionError):
            opponent.mend()
            steps.append(env.step(legal_action(observation)))
        observation = steps[-1][0]
    assert opponent.failures > 3
    assert same([step[:2] for step in steps], [step[:2] for step in expected[1:]])
    assert (env.game.sheet, env.illegal_moves) == (sheet, 0)


def test_an_opponents_illegal_move_is_blamed_on_it_and_leaves_the_last_game():
    opponent = Failing()
    env = make("oh_hell", opponents=opponent, hand_sizes=[2], num_players=3, seat=2)
    env.reset(seed=0)
    game = env.game
    opponent.fail("illegal")
    with pytest.raises(oh.IllegalMoveError, match=r"the opponent .*Failing.* broke the rules: seat 0 cannot play"):
        env.reset(options={"deals": [DEAL]})
    assert env.game is game


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"opponents": "heuristc"}, "Did you mean 'heuristic'"),
        ({"opponents": ["random"] * 4}, "each of the 3 other seats, not 4"),
        ({"opponents": {"random", "greedy"}}, "give a pool its weights"),
        ({"opponents": {}}, "a weight above 0"),
        ({"opponents": {"random": 0}}, "a weight above 0"),
        ({"opponents": {"random": "1"}}, "must be a number"),
        *[({"opponents": {"random": weight}}, "0 or more, and finite") for weight in (-1, np.nan, np.inf, 10**400)],
        ({"opponents": None}, "an agent is a name"),
        ({"opponents": [["random"], "random", "random"]}, "an agent is a name"),
        ({"seat": 4}, "seat must be from 0 to 3"),
        ({"seat": -1}, "seat must be from 0 to 3"),
        ({"reward": "points"}, "unknown reward"),
        ({"on_illegal": "skip"}, "unknown on_illegal"),
        ({"oponents": "random"}, "oponents"),
    ],
)
def test_bad_keywords_are_named(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        oh.SeatEnv(**options)


def test_calls_out_of_order_and_bad_resets_are_refused():
    env = make("oh_hell")
    for call in (lambda: env.step(0), env.action_masks, env.render, lambda: env.seat, lambda: env.to_absolute(0)):
        with pytest.raises(ValueError, match="call reset"):
            call()
    play_episode(env, 0)
    for arguments in ({"seed": -1}, {"seed": 1.5}, {"options": []}, {"options": {"deals": [{}]}}):
        with pytest.raises((ValueError, TypeError)):
            env.reset(**arguments)
    with pytest.raises(oh.IllegalMoveError, match="call reset"):
        env.step(0)
    env.reset()
    assert env.game.deals == oh.Game(env.rules, seed=0, episode_number=1).deals


def test_text_is_from_the_learners_seat_to_the_end():
    env = make("cinquillo", seat=2, render_mode="ansi")
    play_episode(env, 0)
    assert str(env.game.view(2)) in env.render()
