"""Variations of the built-in agents."""

import numpy as np
import pytest

import ohhell_env as oh
from ohhell_baselines import evaluate
from ohhell_env.agents.loading import agent_names
from seats import every_preset, short


@pytest.fixture(scope="module")
def views():
    """A bid, and then a lead, in each of 2,000 games."""
    batch, agent, found = oh.Batch(num_games=2000, seed=0), oh.load_agent("heuristic"), []
    batch.reset()
    for _ in range(5):
        found.append(batch.views())
        batch.step(agent.act(found[-1]))
    return {"bids": found[0], "cards": found[4]}


def moves(agent, views, **options):
    return oh.load_agent(agent, seed=0, **options).act(views)


def test_it_bids_as_one_agent_and_plays_as_another(views):
    mixed = oh.Views.of([views[kind][row] for row in range(50) for kind in ("bids", "cards")])
    chosen = moves("variation:of=greedy,bids=neural", mixed)
    assert np.array_equal(chosen[::2], moves("neural", views["bids"][:50]))
    assert np.array_equal(chosen[1::2], moves("greedy", views["cards"][:50]))


def test_bids_are_moved_by_one_as_often_as_asked(views):
    usual, agent = moves("heuristic", views["bids"]), "variation:overbids=0.3,underbids=0.1"
    shifts = (moves(agent, views["bids"]) - usual)[usual > oh.make_rules().moves.index("bid 0")]
    assert [(shifts == shift).mean() for shift in (-1, 0, 1)] == pytest.approx([0.1, 0.6, 0.3], abs=0.03)
    assert np.array_equal(moves(agent, views["cards"]), moves("heuristic", views["cards"]))


def test_cards_are_drawn_at_random_as_often_as_asked(views):
    differ = moves("variation", views["cards"], random_cards=0.5) != moves("heuristic", views["cards"])
    assert differ.mean() == pytest.approx(0.5 * 9 / 10, abs=0.03)
    assert np.array_equal(moves("variation", views["bids"], random_cards=1), moves("heuristic", views["bids"]))


def test_it_may_take_the_table_to_have_another_scoring(views):
    batch = oh.Batch(num_games=2000, seed=0, scoring="squared")
    batch.reset()
    believed = moves("variation:scoring=squared", views["bids"])
    assert np.array_equal(believed, oh.load_agent("heuristic", batch.rules).act(batch.views()))
    assert not np.array_equal(believed, moves("heuristic", views["bids"]))


@every_preset
def test_its_moves_are_legal_and_repeat_for_a_seed(preset):
    has_bids = "bid 0" in oh.make_rules(preset).moves
    agent = "variation:random_cards=0.5" + ",bids=random,overbids=0.5,underbids=0.5" * has_bids
    first, again = (evaluate(agent, "greedy", preset, matches=20, seed=1, **short(preset)) for _ in range(2))
    assert (
        first.margin
        == again.margin
        != evaluate("heuristic", "greedy", preset, matches=20, seed=1, **short(preset)).margin
    )


@pytest.mark.parametrize(
    ("options", "game", "message"),
    [
        ("random_cards=2", "oh_hell", "random_cards must be from 0 to 1"),
        ("overbids=nan", "oh_hell", "overbids must be from 0 to 1"),
        ("underbids=often", "oh_hell", "underbids must be a number"),
        ("overbids=0.7,underbids=0.7", "oh_hell", "add up to 1.4"),
        ("of=champion", "oh_hell", "reads no earlier rounds"),
        ("bids=greedy", "sevens", "no bids"),
        ("scoring=exakt", "oh_hell", "exact"),
        ("random_card=0.1", "oh_hell", "random_cards"),
    ],
)
def test_bad_options_are_named(options, game, message):
    with pytest.raises((ValueError, TypeError), match=message):
        oh.load_agent(f"variation:{options}", game)


def test_it_is_not_listed_as_a_player():
    assert "variation" not in agent_names()
