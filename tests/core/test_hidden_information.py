"""When all that a seat cannot see is dealt again, nothing that the seat is given changes."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings

import ohhell_env as oh
from ohhell_baselines import likely_deals, move_values
from ohhell_baselines.neural.choices import SHIPPED
from ohhell_baselines.neural.profiles.features import profile_features
from ohhell_baselines.neural.weights import Weights
from setups import ENCODINGS, Setup, any_setups, every_table, seeds
from walks import replayed, sampled_seats

AGENTS = ("random", "greedy", "heuristic", "search:samples=4", "neural", "champion", "variation:random_cards=0.5")
AGENTS += ("ohhell_baselines:Responder:samples=4",)


def contents_of(view):
    """Every byte that the view holds, but for its id, which is drawn by lot."""
    return pickle.dumps(vars(view) | {"_id": None})


def everything_shown(game, seat):
    view = game.view(seat)
    observations = [game.observe(seat, encoding).tobytes() for encoding in (*ENCODINGS, "match")]
    keys = game.information_state(seat), game.information_key(seat)
    return view, contents_of(view), str(view), view.describe(), view.sheet, view.legal_actions, keys, observations


def redealt(game, seat, seed):
    """Played from the start under another seed, so that it shares nothing with the game but its moves."""
    return replayed(game.resample(seat, seed), seed=seed + 1)


@settings(max_examples=40)
@given(any_setups, seeds)
def test_a_sample_replays_legally_and_shows_the_seat_the_same(setup, seed):
    for game, _, seat in sampled_seats(setup.shortened(), seed, count=8):
        assert everything_shown(game.resample(seat, 1), seat) == everything_shown(game, seat)
        if not (game.is_over and game.rules.scoring == "pips"):  # a replay would score the sample's leftover cards
            assert everything_shown(redealt(game, seat, 1), seat) == everything_shown(game, seat)


def shown_by_env(game, seat, encoding):
    env = oh.env(game.rules, encoding=encoding, render_mode="ansi", render_seat=seat)
    env.reset(options={"deals": game.deals})
    for _, move in game.history:
        env.step(env.from_absolute(game.action_id(move)))
    seen = env.observe(f"player_{seat}")
    return seen["observation"].tobytes(), seen["action_mask"].tobytes(), env.render(), env.infos


@every_table
def test_observations_masks_and_text_do_not_depend_on_hidden_cards(setup):
    changed = 0
    for number, (game, _, seat) in enumerate(sampled_seats(setup, seed=3, count=6)):
        twin, encoding = redealt(game, seat, number), ENCODINGS[number % 2]
        changed += twin.deals != game.deals
        assert shown_by_env(twin, seat, encoding) == shown_by_env(game, seat, encoding)
    assert changed


@every_table
@pytest.mark.parametrize("name", AGENTS)
@pytest.mark.filterwarnings("ignore:.*trained")
def test_no_agents_choice_depends_on_hidden_cards(setup, name):
    agent, twin = (oh.load_agent(name, setup.rules, seed=0) for _ in range(2))
    for game, _, _ in sampled_seats(setup, seed=4, count=4):
        if (seat := game.current_player) is not None:
            assert agent.choose(game.view(seat)) == twin.choose(redealt(game, seat, 0).view(seat))


def test_your_card_on_your_forehead_changes_nothing_until_all_have_bid():
    rules = oh.make_rules("oh_hell", num_players=3, hand_sizes=[1], forehead=True)
    games = [
        oh.Game(rules, deals=[{"dealer": 2, "hands": [[own], ["9D"], ["9H"]], "turned": "2S"}])
        for own in ("AS", "AH", "2D", "TC")
    ]
    for bid in ("bid 0", "bid 1", "bid 1"):
        assert games[0].view(0).known_hands == [[], ["9D"], ["9H"]]
        assert all(everything_shown(game, 0) == everything_shown(games[0], 0) for game in games)
        for game in games:
            game.step(bid)
    assert [game.view(0).hand for game in games] == [["AS"], ["AH"], ["2D"], ["TC"]]


def test_whether_a_pass_was_by_choice_is_hidden():
    game = oh.Game("sevens", seed=0, free_pass=True, free_passes=1)
    seat, passer = game.current_player, (game.current_player + 1) % 4
    for move in ("7D", "pass", "pass", "pass"):
        game.step(move)
    twins = [redealt(game, seat, seed) for seed in range(40)]
    assert {bool(set(twin.hand(passer)) & set(game.view(seat).playable)) for twin in twins} == {False, True}
    assert all(everything_shown(twin, seat) == everything_shown(game, seat) for twin in twins)


def test_hidden_bids_change_nothing_for_the_others_until_all_have_bid():
    low, high = (oh.Game("pocha", bidding="hidden", hand_sizes=[5], seed=0) for _ in range(2))
    first = low.current_player
    low.step("bid 0")
    high.step("bid 5")
    others = [seat for seat in range(4) if seat != first]
    for _ in others:
        assert all(everything_shown(low, seat) == everything_shown(high, seat) for seat in others)
        low.step("bid 1")
        high.step("bid 1")
    for encoding in ENCODINGS:
        assert not np.array_equal(low.observe(others[0], encoding), high.observe(others[0], encoding))


def with_other_secrets(game, seat):
    """The same match to the seat, with all that it has not seen dealt again, in the finished rounds too."""
    return replayed(oh.Batch.from_views([game.view(seat)], seed=1, history=True).game(0), seed=99)


@every_table
def test_the_earlier_rounds_hold_nothing_that_the_seat_did_not_see(setup):
    *_, (game, _, seat) = sampled_seats(setup, seed=6, count=1)
    twin = with_other_secrets(game, seat)
    assert len(game.view(seat).earlier_rounds) >= 2
    assert setup.rules.family != "rows" or twin.deals[0] != game.deals[0]
    assert everything_shown(twin, seat) == everything_shown(game, seat)
    if game.rules.family != "rows":
        assert np.array_equal(*(profile_features(oh.Views.of([each.view(seat)])) for each in (game, twin)))
    in_bulk = [oh.Batch.from_games([each], history=True).views(seat) for each in (game, twin)]
    assert len({pickle.dumps(vars(views) | {"_ids": None}) for views in in_bulk}) == 1


@pytest.mark.parametrize("path", sorted(SHIPPED.glob("*.safetensors")), ids=lambda path: path.stem)
@pytest.mark.parametrize("secrets", [{}, {"bidding": "secret", "forehead": True}])
def test_no_shipped_networks_outputs_depend_on_anything_hidden(path, secrets):
    preset = "sevens" if "rows" in path.stem else "wizard" if "wizard" in path.stem else "oh_hell"
    weights = Weights.load(path, oh.make_rules(preset))
    rounds = {"num_rounds": 2} if preset == "sevens" else {"hand_sizes": [4, 1, 6], **secrets}
    setup = Setup(preset, rounds | ({"teams": 2} if weights.can_describe(oh.make_rules(preset, teams=2)) else {}))
    for game, _, _ in sampled_seats(setup, seed=8, count=12):
        if (seat := game.current_player) is not None:
            ours, theirs = (
                weights.outputs(oh.Views.of([each.view(seat)])) for each in (game, with_other_secrets(game, seat))
            )
            assert all(map(np.array_equal, ours, theirs))


def test_an_id_tells_nothing_of_the_seed_or_the_cards():
    def batch_ids():
        batch = oh.Batch(num_games=200, seed=0)
        batch.reset()
        return batch.views(0).ids

    for ids in (np.array([oh.Game(seed=0).view(0).id for _ in range(400)]), np.append(batch_ids(), batch_ids())):
        share_of_ones = (ids[:, None] >> np.arange(4, 63) & 1).mean(axis=0)
        assert len(set(ids.tolist())) == 400
        assert (abs(share_of_ones - 0.5) < 0.2).all()  # no bit follows from what these games share


@every_table
def test_samples_and_their_play_outs_do_not_depend_on_the_true_cards(setup):
    for game, _, seat in sampled_seats(setup, seed=7, count=2):
        ours, theirs = (oh.Batch.from_views([each.view(seat)], 3, seed=0) for each in (game, redealt(game, seat, 2)))
        assert np.array_equal(ours.hands(), theirs.hands())
        assert np.array_equal(ours.play_out("heuristic", seed=0), theirs.play_out("heuristic", seed=0))


@every_table
def test_likely_deals_and_the_values_of_moves_do_not_depend_on_the_true_cards(setup):
    for game, _, seat in sampled_seats(setup, seed=7, count=2):
        views = [[each.view(seat)] for each in (game, redealt(game, seat, 2))]
        assert np.array_equal(*(likely_deals(each, samples=3, seed=0).hands() for each in views))
        assert np.array_equal(*(move_values(each, samples=3, seed=0) for each in views), equal_nan=True)
