"""Positions in bulk: batches from games and views, copies, keys, play-outs, and matches from a standing."""

from collections import Counter
from itertools import islice

import numpy as np
import pytest
from scipy.stats import chisquare

import ohhell_env as oh
from seats import every_preset, short
from setups import Setup, every_table
from walks import finished, paired_positions, positions, random_actions


def some_positions(rules, count=6, seed=0):
    """From the first move to the end of the match."""
    games = [game.clone() for game in positions(oh.Game(rules, seed=seed), seed)]
    return [games[turn] for turn in np.linspace(0, len(games) - 1, count).astype(int)]


def mover_view(game):
    return game.view(game.current_player or 0)


def first_move(view):
    return view.legal_moves[0]


@every_table
@pytest.mark.parametrize("history", [False, True])
def test_a_batch_of_games_shows_them_and_plays_on_as_they_do(setup, history):
    games = some_positions(setup.rules)
    before = [game.history for game in games]
    batch, twins = oh.Batch.from_games(games, encoding="relative", history=history), [game.clone() for game in games]
    step, generator = batch.observe(), np.random.default_rng(0)
    for _ in range(30):
        assert list(batch.views()) == [mover_view(game) for game in twins]
        assert np.array_equal(step.observation, [mover_view(game).observe("relative") for game in twins])
        assert step.done.tolist() == [game.is_over for game in twins]
        if step.done.all():
            break
        actions = random_actions(step.action_mask, generator)
        absolute, scores = batch.to_absolute(actions), [game.scores for game in twins]
        step = batch.step(actions)
        for game, action in zip(twins, absolute, strict=True):
            if not game.is_over:
                game.step(action)
        assert np.array_equal(step.rewards, np.subtract([game.scores for game in twins], scores))
    assert [game.history for game in games] == before
    for row, game in enumerate(twins):
        assert batch.views(seat=1)[row] == game.view(1)
        hands = [[game.move_name(card) for card in hand.nonzero()[0]] for hand in batch.hands()[row]]
        assert hands == [game.hand(seat) for seat in range(game.rules.num_players)]
        assert finished(batch.game(row)).scores == finished(game.clone()).scores
        if history:
            assert (batch.game(row).history, batch.game(row).sheet) == (game.history, game.sheet)
            assert batch.views(seat=1)[row].earlier_rounds == game.view(1).earlier_rounds


def test_what_was_not_kept_is_an_error_that_names_the_keyword():
    batch = oh.Batch.from_games(some_positions(oh.make_rules(hand_sizes=[1, 1, 1]), 3), history=False)
    view, game = batch.views()[1], batch.game(1)
    for read in (
        lambda: view.sheet,
        lambda: view.earlier_rounds,
        lambda: game.sheet,
        lambda: game.history,
        lambda: game.clone().view(0).earlier_rounds,
        lambda: oh.Batch.from_games([game], history=True),
        lambda: oh.Batch.from_views([view], history=True),
        lambda: batch.play_out(lambda view: view.sheet),
    ):
        with pytest.raises(ValueError, match="history=True"):
            read()
    assert batch.game(0).history == []


def test_a_copy_keeps_the_deals_that_were_fixed():
    rules = oh.make_rules(hand_sizes=[1, 2, 1])
    deals = finished(oh.Game(rules, seed=1)).deals
    batch = oh.Batch.from_games([oh.Game(rules, seed=2), oh.Game(rules, seed=2, deals=deals)], history=True).take([1])
    assert finished(batch.game(0)).deals == deals
    step = batch.observe()
    while not step.done.all():
        step = batch.step(step.action_mask.argmax(axis=1))
    assert batch.game(0).deals == deals


def test_take_makes_copies_that_go_their_own_ways():
    batch = oh.Batch(num_games=3, seed=0, encoding="relative")
    batch.reset()
    views, copies = list(batch.views()), batch.take([2, -1, 0])
    assert list(copies.views()) == [views[2], views[2], views[0]]
    step = copies.step([52, 53, 0], where=[True, True, False])
    assert np.array_equal(step.observation, copies.views().observe("relative")[0])
    assert copies.views()[0] != copies.views()[1]
    assert list(batch.views()) == views
    assert list(batch.take(np.array([False, True, True])).views()) == views[1:]
    assert len({*batch.views().ids, *copies.views().ids}) == 6


def test_views_are_made_sliced_and_masked():
    games = some_positions(oh.make_rules("pocha", hand_sizes=[2, 2, 2]))
    singles = [game.view(1) for game in games]
    views = oh.Views.of(singles)
    for index, rows in ((slice(2, 5), [2, 3, 4]), (np.arange(6) % 2 == 1, [1, 3, 5]), ([5, 5, 0], [5, 5, 0]), ([], [])):
        part = views[index]
        assert list(part) == [singles[row] for row in rows]
        assert part.ids.tolist() == [singles[row].id for row in rows]
        assert [view.sheet for view in part] == [games[row].sheet for row in rows]
    assert np.array_equal(views[::-2].observe()[0], [view.observe() for view in singles[::-2]])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda game: oh.Batch.from_games([game, oh.Game("pocha")]), r"games\[1\] has different rules"),
        (lambda game: oh.Views.of([game.view(0), oh.Game(hook=False).view(0)]), r"views\[1\] has different rules"),
        (lambda game: oh.Batch.from_games(game), r"write \[game\]"),
        (lambda game: oh.Batch.from_games([]), "the number of games must be from 1"),
        (lambda game: oh.Batch.from_views([game.view(0)], 10**12), "samples must be from 1 to 1,048,576"),
        (lambda game: oh.Batch.from_views([game.view(0)] * 2, 2**20), "2 views times their samples"),
        (lambda game: oh.Batch.from_games([game]).take([0, 1]), "index 1 is out of range"),
        (lambda game: oh.Batch.from_games([game]).take(range(10**12)), "the number of indexes"),
        (lambda game: oh.Batch.from_games([game]).game(-2), "index -2 is out of range"),
        (lambda game: oh.Batch.from_games([game]).views(seat=4), "seat must be from 0 to 3"),
        (lambda game: oh.Views.of([game.view(0)])[[True, False]], "a mask must have shape"),
        (lambda game: finished(game).view(0).earlier_rounds[0].resample(), "an earlier round cannot be sampled"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call(oh.Game(seed=0, hand_sizes=[1, 1]))


@pytest.mark.parametrize(
    ("setup", "seed", "moves"),
    [
        (Setup("pocha", {"num_players": 3, "num_suits": 4, "ranks_per_suit": 4, "hand_sizes": [4]}), 12, 9),
        (Setup("cinquillo", {}), 53, 37),
    ],
)
def test_samples_are_even_over_the_worlds_that_resample_draws(setup, seed, moves):
    game, _ = next(islice(paired_positions(setup.but(episode="round"), seed), moves, None))
    seat, seats = game.current_player, range(game.rules.num_players)
    hands = oh.Batch.from_views([game.view(seat)], 50_000, seed=0).hands()
    counts = Counter(each.tobytes() for each in hands)
    worlds = {str(list(map(game.resample(seat, number).hand, seats))) for number in range(20 * len(counts))}
    assert 1 < len(counts) == len(worlds)
    assert chisquare(list(counts.values())).pvalue > 1e-4


@every_table
def test_samples_come_in_the_order_of_their_views_and_fit_them(setup):
    views = [game.view(1) for game in some_positions(setup.rules)]
    batch = oh.Batch.from_views(views, samples=2, seed=0, history=True)
    seen = batch.views(seat=1)
    assert list(seen) == [view for view in views for _ in range(2)]
    assert [view.earlier_rounds for view in seen[::2]] == [view.earlier_rounds for view in views]
    assert not np.array_equal(*batch.hands()[:2])


@pytest.mark.parametrize(
    "rules",
    [
        oh.make_rules(num_players=2, num_suits=2, ranks_per_suit=3, hand_sizes=[1, 2, 1, 2]),
        oh.make_rules(
            num_players=3, num_suits=2, ranks_per_suit=2, hand_sizes=[1] * 3, forehead=True, bidding="hidden"
        ),
        *map(oh.make_rules, oh.PRESETS),
    ],
    ids=repr,
)
def test_keys_are_equal_exactly_when_information_states_are(rules):
    is_tiny = len(rules.moves) < 20
    games = [game for seed in range(60 if is_tiny else 1) for game in some_positions(rules, 20, seed)]
    games += [game.resample(game.current_player or 0, seed=0) for game in games[:20]]
    keys = oh.Batch.from_games(games).information_keys().tolist()
    states = [mover_view(game).information_state() for game in games]
    assert len(set(keys)) == len(set(states)) == len(set(zip(keys, states, strict=True))) < len(games)
    assert keys == [mover_view(game).information_key() for game in games]
    assert keys == [game.information_key(game.current_player or 0) for game in games]


@every_preset
@pytest.mark.parametrize("agent", ["greedy", "heuristic", first_move])
def test_a_play_out_is_the_agent_in_every_seat_on_a_copy(preset, agent):
    games = some_positions(oh.make_rules(preset, **short(preset)))
    batch, player, expected = oh.Batch.from_games(games), oh.load_agent(agent, preset), []
    for game in games:
        twin = game.clone()
        while twin.round == game.round and not twin.is_over:
            twin.step(player.choose(mover_view(twin)))
        expected.append(twin.sheet[game.round].points)
    assert batch.play_out(agent, seed=0).tolist() == [game.play_out(agent, seed=0) for game in games] == expected
    assert list(batch.views()) == [mover_view(game) for game in games]


def test_random_play_outs_are_even_and_repeat_for_a_seed_on_any_number_of_threads():
    game = oh.Game(seed=0, hand_sizes=[1], hook=False, num_players=2)
    one, two = (oh.Batch.from_games([game] * 4000, num_threads=count).play_out("random", 1) for count in (1, 2))
    assert np.array_equal(one, two)
    assert one[0].tolist() == game.play_out("random", seed=1)
    counts = Counter(map(tuple, one.tolist()))
    assert len(counts) == 4  # each seat is right or wrong
    assert chisquare(list(counts.values())).pvalue > 1e-4


@every_preset
def test_a_match_from_a_standing_goes_on_as_the_whole_match_did(preset):
    rules = oh.make_rules(preset, **short(preset))
    whole = finished(oh.Game(rules, seed=4))
    standing = {"round": 1, "scores": whole.sheet[0].points}
    game, env = oh.Game(rules, seed=4, standing=standing), oh.env(rules)
    batch = oh.Batch(rules, 1, seed=4, standing=standing, history=True)
    env.reset(seed=4, options={"standing": standing})
    batch.reset()
    for _, move in whole.history[len(whole.view(0).earlier_rounds[0].history) :]:
        assert batch.views()[0] == mover_view(game) == mover_view(env.game)
        assert batch.views()[0].sheet == game.sheet
        step = batch.step([game.action_id(move)])
        env.step(game.action_id(move))
        game.step(move)
    assert (game.scores, game.sheet, game.winners) == (whole.scores, whole.sheet[1:], whole.winners)
    assert step.done[0]
    assert (batch.views()[0].round, batch.views()[0].scores) == (1, standing["scores"])
    with pytest.raises(ValueError, match="earlier rounds are unknown"):
        oh.Record(game)


def test_each_game_may_have_its_own_standing_for_one_episode():
    standing = {"round": [0, 18], "scores": [[1, 2, 3, 4], [5, 6, 7, 8]]}
    batch, envs = oh.Batch(num_games=2, seed=0), oh.SeatVectorEnv(num_envs=2, opponents="random")
    batch.reset(standing=standing)
    envs.reset(options={"standing": standing})
    for views in (batch.views(), envs.views()):
        assert [(view.round, view.scores) for view in views] == [(0, [1, 2, 3, 4]), (18, [5, 6, 7, 8])]
    batch.reset()
    assert [(view.round, view.scores) for view in batch.views()] == [(0, [0] * 4)] * 2


def test_fixed_deals_begin_at_the_standing_with_any_dealer():
    for dealer in range(3):
        deal = {"dealer": dealer, "hands": [["AS"], ["KH"], ["9D"]], "turned": "7H"}
        game = oh.Game(seed=0, num_players=3, standing={"round": 9}, deals=[deal])
        assert (game.deals, game.round) == ([deal], 9)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"standing": {"round": 19}}, "round must be from 0 to 18"),
        ({"standing": {"rounds": 1}}, "Did you mean 'round'"),
        ({"standing": {"scores": [1, 2, 3]}}, "one for each of the 4 seats"),
        ({"standing": {"scores": [1, 2, 3, 4.5]}}, "whole numbers"),
        ({"standing": {"scores": [0, 0, 0, 2**31]}}, "scores must be from"),
        ({"standing": {"round": 1}, "episode": "round"}, "no later rounds"),
        ({"game": "sevens", "target_score": 9, "standing": {"scores": [9, 0, 0, 0]}}, "already over"),
    ],
)
def test_an_impossible_standing_says_why(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        oh.Game(**options)
