"""`search`: its values, what it infers, its budget, and that it is legal, fair and repeatable."""

import numpy as np
import pytest

import ohhell_env as oh
from ohhell_baselines import SearchAgent, evaluate
from ohhell_baselines.search import agent as search
from ohhell_baselines.search.agent import LONGEST_HEAT, MAX_SAMPLES
from ohhell_baselines.search.rows import SEARCH as ROW_SEARCH
from ohhell_env.core.rules import struct_of
from ohhell_env.core.view import states_of
from positions import HOUSE_RULES, random_positions, trick_view


def values_of(view, samples=256):
    opinion = SearchAgent(view.rules, seed=0, samples=samples).opinion(view)
    assert opinion.measure == "value"
    return {view.rules.moves[action]: value for action, value in opinion.numbers.items()}


def test_values_are_margins_in_a_position_with_nothing_to_guess():
    # Both trumps win, so the bid of one is lost while the others make theirs.
    view = trick_view("2C 3C | 4H 4C | AS KS", "2S", "0 0 1 2C 4C")
    assert values_of(view) == pytest.approx({"AS": -10, "KS": -10})
    # Ducking scores 11 against 0 and 10, since the ace takes the last trick.
    assert values_of(trick_view("9H 2C | 4H 4C | AS 2D", "2S", "0 0 1 9H 4H"))["2D"] == pytest.approx(6)


def test_deals_are_weighted_by_the_bids():
    # Over even deals the six of trumps wins 59% of the time. Three bids of zero make a higher trump unlikely.
    value = values_of(trick_view("2D | 3D | 4D | 6S", "2S", "0 0 0", hook=False), 2000)["bid 1"]
    margin_if_won, margin_if_lost = 11 - 10, 0 - 20 / 3
    assert (value - margin_if_lost) / (margin_if_won - margin_if_lost) > 0.8


@pytest.mark.parametrize("num_players", [2, 4])
def test_row_deals_are_weighted_by_the_moves(num_players):
    game, agent = oh.Game("cinquillo", seed=0, num_players=num_players), oh.load_agent("heuristic", "cinquillo")
    weights = np.empty((25, 2000))
    for turn in weights:
        view = game.view(game.current_player)
        move = agent.choose(view)
        ROW_SEARCH.roll_out(
            struct_of(game.rules), states_of(view), np.array([move]), 0, 0, np.empty((2000, 1, 3)), turn
        )
        game.step(move)
    assert (weights.max(axis=1) == 1).all()  # some deals explain every move, as the true one does
    assert weights.min() < 1


def test_hidden_bids_are_imagined_to_suit_the_hands():
    # The ace of trumps scores 11, and most other cards are rightly bid at zero.
    view = trick_view("2D | 3D | 4D | AS", "2S", "0 0 0", bidding="hidden")
    assert values_of(view, 1000)["bid 1"] < 4.5  # bids by lot would leave the others 5 on average, a margin of 6


@pytest.mark.parametrize(("preset", "options"), HOUSE_RULES)
def test_moves_are_legal_and_blind_to_hidden_cards(preset, options):
    for game in random_positions(preset, options):
        seat = game.current_player
        view, twin = game.view(seat), game.resample(seat, seed=1).view(seat)
        opinion = SearchAgent(game.rules, seed=0, samples=2).opinion(view)
        assert list(opinion.numbers) == view.legal_actions
        assert np.isfinite(list(opinion.numbers.values())).all()
        assert opinion.numbers[opinion.action] == max(opinion.numbers.values())
        assert SearchAgent(game.rules, seed=0, samples=2).choose(twin) == opinion.action


def test_a_seed_repeats_and_another_differs():
    batch = oh.Batch("oh_hell", 40, seed=0)
    batch.reset()
    first, again, other = (oh.load_agent("search:samples=4", seed=seed).act(batch.views()) for seed in (1, 1, 2))
    assert first.tolist() == again.tolist() != other.tolist()


def test_the_budget_is_spent_in_short_calls_and_never_exceeded():
    view = trick_view("AS KS | 4H 4C | 2C 3C", "2S", "2 0 1")
    agent, heats = SearchAgent(samples=1000), []
    roll_out = agent._search.roll_out

    def counted(*arguments):
        heats.append(len(arguments[-1]))
        roll_out(*arguments)

    agent._search = agent._search._replace(roll_out=counted)
    agent.opinion(view)
    assert sum(heats) == 1000
    assert max(heats) <= LONGEST_HEAT


@pytest.mark.parametrize(("samples", "error"), [(0, ValueError), (MAX_SAMPLES + 1, ValueError), (2.5, TypeError)])
def test_a_bad_budget_is_refused(samples, error):
    with pytest.raises(error, match="samples"):
        oh.load_agent("search", samples=samples)


def test_a_game_of_the_other_family_is_refused():
    game = oh.Game("cinquillo", seed=0)
    with pytest.raises(ValueError, match="rows family"):
        SearchAgent("oh_hell").opinion(game.view(game.current_player))


def test_in_wizard_every_trump_is_tried_and_wizards_are_worth_the_same():
    values = values_of(trick_view("2C 3C 4C | 2H 3H 4H | AD KD QD", "W1", "", "wizard"))
    assert len(set(values.values())) == 4 and max(values, key=values.get) == "trump D"
    values = values_of(trick_view("AH 2C 3C | 4H 4C 5C | W2 W4 J3", "2S", "1 0 3 AH 4H", "wizard"))
    assert values["W2"] == values["W4"] != values["J3"]


def test_search_beats_greedy():
    assert evaluate("search:samples=32", "greedy", matches=3, seed=1000).margin > 1


def test_when_every_bid_is_lost_it_makes_the_nearest():
    hand = ["AC", "2H", "3H", "4H", "5H", "6H", "7H"]  # one trick, which the hook forbids it to bid
    view = oh.make_view("oh_hell", seat=3, dealer=3, hand=hand, turned="9C", moves=["bid 2"] * 3)
    agents = [SearchAgent(seed=seed) for seed in range(20)]
    assert {view.rules.moves[agent.choose(view)] for agent in agents} <= {"bid 0", "bid 2"}
    assert {view.rules.moves[agent.opinion(view).action] for agent in agents} <= {"bid 0", "bid 2"}


def test_rounding_never_settles_a_tie(monkeypatch):
    def figures():
        return evaluate("search:samples=4", "random", "fan_tan", matches=40, seed=7, num_rounds=2)

    def rounded_otherwise(*arguments):
        return tuple(each + generator.normal(0, 1e-13, len(each)) for each in compare(*arguments))

    expected, compare, generator = figures(), search._compare, np.random.default_rng(0)
    monkeypatch.setattr(search, "_compare", rounded_otherwise)
    assert figures() == expected
