"""Pickled rules and games open in every later release. The samples of each version are made from these."""

import copy
import io
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import ohhell_env as oh

SAMPLES = sorted((Path(__file__).parents[1] / "samples").glob("pickles-v*"))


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


@pytest.mark.parametrize("name", RULES | GAMES)
def test_a_new_pickle_names_only_public_classes(name):
    named = set()

    class Reader(pickle.Unpickler):
        def find_class(self, module, name):
            named.add((module, name in oh.__all__))
            return super().find_class(module, name)

    Reader(io.BytesIO(pickle.dumps((RULES | GAMES)[name]()))).load()
    assert named == {("ohhell_env", True)}


def test_a_pickle_of_the_release_loads_before_anything_is_imported():
    script = "import pickle, sys; print(*(pickle.load(open(path, 'rb')) is None for path in sys.argv[1:]))"
    paths = [SAMPLES[0] / f"{name}.pickle" for name in ("trick_rules", "stock")]
    assert subprocess.check_output([sys.executable, "-c", script, *paths], text=True) == "False False\n"


@pytest.mark.parametrize("stored", [oh.make_rules(), oh.Game()], ids=["rules", "game"])
def test_a_newer_pickle_asks_for_an_upgrade(stored):
    with pytest.raises(ValueError, match=r"version 3 is newer .* upgrade"):
        type(stored).__new__(type(stored)).__setstate__(stored.__getstate__() | {"version": 3})


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))])
def test_a_copy_keeps_what_a_user_has_added_and_an_environment_its_count(duplicate):
    env = oh.env(on_illegal="replace")
    env.reset(seed=0)
    env.game.notes = ["mine"]
    twin = duplicate(env)
    with pytest.warns(UserWarning, match="played instead"):
        twin.step(0)
    assert (twin.game.notes, twin.illegal_moves, env.illegal_moves) == (["mine"], 1, 0)
