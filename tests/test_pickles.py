"""Pickled rules and games open in every later release. The samples of each version are made from these."""

import pickle
from pathlib import Path

import pytest

import ohhell_env as oh

SAMPLES = sorted((Path(__file__).parent / "samples").glob("pickles-v*"))


def played_on(game, moves=10**6):
    for turn in range(moves):
        if game.is_over:
            break
        legal = game.legal_actions()
        game.step(legal[turn % len(legal)])
    return game


def with_fixed_deals():
    rules = oh.make_rules("pocha", hand_sizes=[3, 10, 2], scoring=oh.Scoring(made=7), trump=["o", "none"])
    game = oh.Game(rules, seed=1, deals=played_on(oh.Game(rules, seed=2)).deals, on_illegal="replace")
    with pytest.warns(UserWarning, match="played instead"):
        game.step(0)
    return played_on(game, 25)


RULES = {
    "trick_rules": lambda: oh.make_rules("pocha", num_players=5, trump=["o", "none"], scoring=oh.Scoring(made=7)),
    "row_rules": lambda: oh.make_rules("sevens", free_pass=True, target_score=40),
}
GAMES = {
    "oh_hell": lambda: played_on(oh.Game("oh_hell", seed=3, slot=2, episode_number=1), 100),
    "hidden_bids": lambda: played_on(oh.Game("oh_hell_short", seed=3, bidding="hidden"), 34),
    "fixed_deals": with_fixed_deals,
    "stock": lambda: played_on(oh.Game("cinquillo", seed=4, num_players=2, num_rounds=3), 70),
    "sampled": lambda: played_on(oh.Game("fan_tan", seed=5), 90).view(1).resample(seed=6),
    "finished": lambda: played_on(oh.Game("podrida", seed=6, hand_sizes=[2, 1])),
}
every_version = pytest.mark.parametrize("folder", SAMPLES, ids=lambda folder: folder.name)


def facts_of(game):
    views = [game.view(seat) for seat in range(game.rules.num_players)]
    observations = [game.observe(seat).tolist() for seat in range(len(views))]
    return game.rules, game.deals, game.history, game.sheet, game.illegal_moves, game.winners, views, observations


@every_version
@pytest.mark.parametrize("name", RULES)
def test_stored_rules_keep_what_was_given_apart_from_the_defaults(folder, name):
    stored, fresh = pickle.loads((folder / f"{name}.pickle").read_bytes()), RULES[name]()
    assert (stored, repr(stored)) == (fresh, repr(fresh))
    assert stored.replace(num_players=3) == fresh.replace(num_players=3)


@every_version
@pytest.mark.parametrize("name", GAMES)
def test_a_stored_game_is_whole_and_plays_on_alike(folder, name):
    stored, fresh = pickle.loads((folder / f"{name}.pickle").read_bytes()), GAMES[name]()
    assert facts_of(stored) == facts_of(fresh)
    assert facts_of(played_on(stored)) == facts_of(played_on(fresh))
