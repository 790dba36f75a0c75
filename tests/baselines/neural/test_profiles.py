"""What a network is told of its opponents' styles."""

import random

import numpy as np
import pytest

import ohhell_env as oh
from ohhell_baselines.neural.profiles import features
from ohhell_baselines.neural.profiles.features import profile_features
from reference import profiles as reference
from walks import positions, replayed

TABLES = [
    ("oh_hell", {"hand_sizes": [5, 1, 7, 3, 2]}),
    ("oh_hell", {"hand_sizes": [17, 2, 1], "num_players": 2, "trump": ["S", "none", "turned"]}),
    ("oh_hell", {"hand_sizes": [1, 4, 1, 2], "num_players": 7, "forehead": True, "bidding": "hidden"}),
    ("pocha", {"hand_sizes": [8, 3, 1], "num_players": 5}),
    ("podrida", {"hand_sizes": [6, 17, 2], "num_players": 3}),
    ("oh_hell", {"hand_sizes": [4, 6, 2], "num_players": 6, "teams": 2, "bidding": "secret"}),
    ("pocha", {"hand_sizes": [7, 3], "teams": [0, 0, 1, 1]}),
    ("wizard", {"hand_sizes": [20, 1, 6], "num_players": 3}),
    ("wizard", {"hand_sizes": [2, 3] * 4, "num_suits": 2, "ranks_per_suit": 4, "teams": 2}),
]


def of(view):
    return profile_features(oh.Views.of([view]))[0]


@pytest.mark.parametrize(("preset", "options"), TABLES)
def test_profiles_are_those_of_the_reference(preset, options):
    game, chance, rounds, decisions = oh.Game(preset, seed=1, **options), random.Random(0), [], []
    yardsticks, players = [oh.load_agent(name, game.rules) for name in ("heuristic", "greedy")], game.rules.num_players
    ranks = [name[:-1] for name in game.rules.moves if name[-1] == game.rules.moves[0][-1] and " " not in name]
    while not game.is_over:
        view = game.view(game.current_player)
        advice = [game.move_name(agent.choose(view)) for agent in yardsticks]
        decisions.append((view, move := chance.choice(view.legal_moves + advice), *advice))
        game.step(move)
        if len(game.sheet) > len(rounds):
            rounds, decisions = [*rounds, (game.sheet[-1], decisions)], []
            for seat in range(players):
                expected = reference.features(rounds, seat, game.rules, ranks)
                assert of(game.view(seat)) == pytest.approx(expected, abs=1e-5)


def test_nothing_is_known_without_earlier_rounds():
    batch = oh.Batch(num_games=2, seed=0, hand_sizes=[1, 2], history=False)
    step = batch.reset()
    for _ in range(9):
        step = batch.step(step.action_mask.argmax(axis=1))
    assert batch.views()[0].round == 1
    with pytest.raises(ValueError, match="needs history=True"):
        profile_features(batch.views())
    assert not of(oh.Game(seed=0).view(0)).any()
    assert not of(oh.Game(seed=0, standing={"round": 5, "scores": [9, 0, 0, 0]}).view(0)).any()


@pytest.mark.parametrize("slots", [1, 3, 4096])
def test_the_cache_changes_nothing_in_any_order(monkeypatch, slots):
    def empty_cache():
        monkeypatch.setattr(features, "_WHERE", np.zeros(1, features._INDEX))
        monkeypatch.setattr(features, "_TALLIES", np.zeros(slots, features.TALLY))

    views, alone = [], []
    for scoring in ("exact", oh.Scoring(made=0, made_per_bid=50)):  # the yardsticks judge the same moves otherwise
        for walk in range(3):  # the same deals, played otherwise
            game = oh.Game(seed=0, hand_sizes=[6, 5, 1, 3], scoring=scoring)
            views += [each.view(turn % 4) for turn, each in enumerate(positions(game, walk)) if turn % 7 == 0]
    for view in views:
        empty_cache()
        alone.append(of(view))
    assert not np.array_equal(alone[: len(views) // 2], alone[len(views) // 2 :])
    for row in random.Random(0).choices(range(len(views)), k=200):
        assert np.array_equal(of(views[row]), alone[row])


def test_a_batch_gives_what_each_game_does_when_it_is_played_again():
    games = [each.clone() for each in positions(oh.Game(seed=2, hand_sizes=[3, 2, 4, 1]))][::5]
    together = profile_features(oh.Batch.from_games(games, history=True).views(1))
    assert together.any()
    assert np.array_equal(together, [of(replayed(game, seed=9).view(1)) for game in games])
