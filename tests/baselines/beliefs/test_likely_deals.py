"""`likely_deals` and `move_values`, held to an enumeration of the deals."""

import tracemalloc
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings

import ohhell_env as oh
from beliefs import Unsure, chances_of_moves, every_deal, expected_margins, played, posterior, secrets_of
from ohhell_baselines import HeuristicAgent, likely_deals, move_values
from ohhell_baselines.beliefs import answers, model
from setups import Setup, any_setups, seeds
from walks import replayed, sampled_seats

THREE = {"num_players": 3, "num_suits": 2, "ranks_per_suit": 4, "hand_sizes": [2]}
PAIRS = {"teams": 2, "num_suits": 3, "ranks_per_suit": 3, "hand_sizes": [2]}
WIZARD = {"num_players": 3, "num_suits": 2, "ranks_per_suit": 2, "num_wizards": 3, "num_jesters": 1, "hand_sizes": [2]}
FOREHEAD = {"num_players": 3, "num_suits": 2, "ranks_per_suit": 6, "hand_sizes": [1], "forehead": True}
SMALL = [  # the table, the moves so far, a seed that leaves something to infer, who played, and who is thought to have
    (Setup("oh_hell", THREE), 3, 1, "heuristic", "heuristic"),
    (Setup("oh_hell", THREE), 4, 0, Unsure, Unsure),
    (Setup("oh_hell", THREE), 5, 0, "random", "greedy"),
    (Setup("oh_hell", THREE | {"bidding": "hidden"}), 2, 0, "heuristic", "heuristic"),
    (Setup("oh_hell", THREE | {"bidding": "secret"}), 5, 0, Unsure, Unsure),
    (Setup("oh_hell", FOREHEAD), 2, 0, "heuristic", "heuristic"),
    (Setup("oh_hell", PAIRS), 5, 0, "heuristic", "heuristic"),
    (Setup("pocha", PAIRS | {"num_suits": 2, "ranks_per_suit": 4}), 4, 0, "heuristic", "heuristic"),
    (Setup("wizard", WIZARD), -5, 0, "heuristic", "heuristic"),
    (Setup("wizard", WIZARD | {"bidding": "secret"}), -4, 0, "heuristic", "heuristic"),
    (Setup("cinquillo", {}), -6, 2, "heuristic", "heuristic"),
    (Setup("cinquillo", {"teams": 2}), -6, 6, "heuristic", Unsure),
]


def same(first, second):
    return np.array_equal(first, second, equal_nan=True)


def some_views(count, moves=9, **options):
    games = [
        played(oh.make_rules("oh_hell", hand_sizes=[5], **options), "heuristic", moves, seed) for seed in range(count)
    ]
    return oh.Views.of([game.view(game.current_player) for game in games])


@pytest.mark.parametrize(
    ("setup", "moves", "seed", "player", "thought"), SMALL, ids=lambda each: getattr(each, "__name__", str(each))
)
def test_the_deals_and_the_values_are_those_of_an_enumeration(setup, moves, seed, player, thought):
    rules = setup.but(episode="round").rules
    game, agent = played(rules, player, moves, seed), oh.load_agent(thought, rules, 0)
    view = game.view(game.current_player)
    games = every_deal(view, 3000)
    exact = posterior(games, view.seat, agent)
    assert abs(exact - 1 / len(games)).sum() / 2 > 0.2  # so even samples would fail

    deals = likely_deals([view], agent, 4000, seed=0)
    counts = Counter(secrets_of(deals.game(index)) for index in range(4000))
    shares = np.array([counts[secrets_of(each)] for each in games]) / 4000
    assert shares[exact > 0].sum() == pytest.approx(1)
    assert abs(shares - exact).sum() / 2 < 0.08

    if thought is not Unsure or rules.family != "rows":  # whose tree is too large
        means, errors = move_values([view], agent, 4000, seed=0)
        assert (
            np.flatnonzero(~np.isnan(means)).tolist()
            == np.flatnonzero(~np.isnan(errors)).tolist()
            == view.legal_actions
        )
        for move in view.legal_actions:
            value = sum(
                p * expected_margins(each, agent, move)[view.seat] for p, each in zip(exact, games, strict=True) if p
            )
            assert abs(means[0, move] - value) <= 4 * errors[0, move] + 1e-4 < 1.5


def test_with_a_stock_the_deals_are_those_of_weighted_even_samples():
    """There are too many orders to list. What the rival was dealt, holds, and will draw must each be right."""
    rules = oh.make_rules("cinquillo", num_players=2, episode="round")
    game, agent = played(rules, "heuristic", 14, 5), oh.load_agent("heuristic", rules)
    view = game.view(game.current_player)

    def places(each):
        deal, rival = each.deals[0], 1 - view.seat
        sets = deal["hands"][rival], each.hand(rival), deal["stock"][-view.stock_left :][:5]
        return [card in cards for cards in sets for card in rules.moves]

    even, likely = oh.Batch.from_views([view], 4000, seed=0), likely_deals([view], agent, 4000, seed=0)
    even, likely = ([batch.game(index) for index in range(4000)] for batch in (even, likely))
    table = np.array([places(each) for each in even])
    exact = posterior(even, view.seat, agent) @ table
    assert abs(exact - table.mean(axis=0)).max() > 0.2
    assert abs(exact - np.mean([places(each) for each in likely], axis=0)).max() < 0.08


@settings(max_examples=40)
@given(any_setups, seeds)
def test_under_any_rules_a_deal_replays_legally_and_gives_the_same_view(setup, seed):
    for game, _, seat in sampled_seats(setup.shortened(), seed, count=3):
        deal = likely_deals([game.view(seat)], samples=2, seed=0).game(1)
        assert (deal.view(seat), deal.view(seat).sheet) == (game.view(seat), game.view(seat).sheet)
        assert deal.view(seat).information_key() == game.information_key(seat)
        if game.rules.scoring != "pips":  # a replay would score the sample's leftover cards
            assert replayed(deal, seed=1).view(seat) == game.view(seat)


def test_at_full_size_the_deals_explain_every_move():
    rules = oh.make_rules("oh_hell", hand_sizes=[10])
    game, agent = played(rules, "heuristic", 22, 0), oh.load_agent("heuristic")
    deals = likely_deals([game.view(0)], samples=32, seed=0)
    assert all(chances_of_moves(deals.game(index), 0, agent).all() for index in range(32))
    assert len({hands.tobytes() for hands in deals.hands()}) > 24


def test_the_errors_are_the_spread_of_the_means():
    views = some_views(3)
    means, errors = move_values(views[np.arange(3).repeat(40)], samples=64, seed=0)
    spread, claimed = means.reshape(3, 40, -1).var(axis=1, ddof=1), (errors**2).reshape(3, 40, -1).mean(axis=1)
    assert 0.7 < np.nansum(spread) / np.nansum(claimed) < 1.4


def test_the_values_are_taken_on_the_deals_of_the_same_seed():
    views = some_views(2)
    deals, moves = likely_deals(views, samples=16, seed=5), views.legal_actions.argmax(axis=1)
    deals.step(moves.repeat(16))
    margins = views.rules.margins(deals.play_out("heuristic")).reshape(2, 16, 4).mean(axis=1)
    means = move_values(views, samples=16, seed=5).means
    assert np.allclose(means[[0, 1], moves], margins[[0, 1], [view.seat for view in views]])


@pytest.mark.parametrize("bidding", ["in_turn", "secret"])
def test_an_agent_that_is_asked_gives_what_its_compiled_twin_does(bidding, monkeypatch):
    class Counting(HeuristicAgent):
        def act(self, views):
            sizes.append(len(views))
            return super().act(views)

    views, sizes = some_views(6, bidding=bidding), []
    compiled = move_values(views, "heuristic", 16, seed=0)
    assert same(move_values(views, Counting, 16, seed=0), compiled)
    assert np.mean(sizes) > 10
    monkeypatch.setattr(answers, "MOST_QUESTIONS", 16)  # so that questions must wait, and answers are forgotten
    monkeypatch.setattr(answers, "MOST_ANSWERS", 512)
    assert same(move_values(views, Counting, 16, seed=0), compiled)


@pytest.mark.parametrize("agent", ["heuristic", "random", "neural"])
def test_threads_change_nothing_and_progress_counts_the_views(agent, monkeypatch):
    monkeypatch.setattr(model, "DEALS_AT_ONCE", 8)
    views, done = some_views(5, moves=3), []
    assert same(*(move_values(views, agent, 4, 0, num_threads=each, on_progress=done.append) for each in (1, 3)))
    assert same(
        *(likely_deals(views, agent, 4, 0, num_threads=each, on_progress=done.append).hands() for each in (1, 3))
    )
    assert done == [2, 2, 1] * 4
    assert not same(*(move_values(views, agent, 4, seed) for seed in (0, 1)))


def test_memory_does_not_grow_with_the_views(monkeypatch):
    def peak(count):
        tracemalloc.start()
        move_values(views[np.zeros(count, int)], samples=256, seed=0)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    monkeypatch.setattr(model, "DEALS_AT_ONCE", 1024)
    views = some_views(1, moves=0)
    move_values(views, samples=2)
    assert peak(40) < 1.2 * peak(4)


def test_a_view_without_a_move_has_no_values_and_later_rounds_are_dealt_anew():
    game = oh.Game(seed=0, hand_sizes=[1, 10])
    views = [game.view(seat) for seat in range(4)]
    has_values = ~np.isnan(move_values(views, samples=2).means).all(axis=1)
    assert np.flatnonzero(has_values).tolist() == [game.current_player]
    deals = likely_deals(views, samples=8, seed=0, encoding="relative")
    for _ in range(8):
        deals.step(deals.observe().action_mask.argmax(axis=1))
    assert len({hands.tobytes() for hands in deals.hands()}) == 32


@pytest.mark.parametrize("call", [likely_deals, move_values])
@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"agent": "search"}, "draws deals at random"),
        ({"agent": "variation:random_cards=0.5"}, "gave two answers"),
        ({"agent": oh.LanguageAgent(str.upper)}, "too costly"),
        ({"agent": type("Mine", (oh.LanguageAgent,), {})(str.upper)}, "too costly"),
        ({"samples": 0}, "samples"),
        ({"num_threads": 0}, "num_threads"),
    ],
)
def test_what_cannot_be_done_is_refused(call, keywords, message):
    with pytest.raises(ValueError, match=message):
        call(some_views(1), **keywords)


@pytest.mark.parametrize("call", [likely_deals, move_values])
def test_a_view_of_an_earlier_round_is_refused(call):
    game = oh.Game(seed=0, hand_sizes=[1, 1])
    while not game.round:
        game.step(game.legal_actions()[0])
    with pytest.raises(ValueError, match="earlier round"):
        call(game.view(0).earlier_rounds)
