"""The arrays of `Views` are the single views' members, and line up with the encodings."""

import numpy as np
import pytest

import ohhell_env as oh
from setups import Setup, every_table
from walks import replayed, sampled_seats

SUITS = {"C": 0, "D": 1, "H": 2, "S": 3, "o": 0, "c": 1, "e": 2, "b": 3, None: -1}


def arrays_of(views):
    names = [name for name in dir(views) if isinstance(getattr(type(views), name, None), property)]
    return {name: getattr(views, name).tolist() for name in names if name not in ("rules", "ids") and name[0] != "_"}


def members_of(view):
    """One view, as its row of each array should be."""
    moves, seats = view.rules.moves, range(view.rules.num_players)
    deck = [move for move in moves if move != "pass" and " " not in move]
    turns = [(seat, move) for seat, move in view.history if " " not in move]

    def cards(names):
        return [card in names for card in deck]

    def numbers(values):
        return [-1 if value is None else value for value in values]

    row = {name: getattr(view, name) for name in ("seat", "dealer", "round", "phase", "scores", "cards_left")}
    row |= {
        "current_player": numbers([view.current_player])[0],
        "partners": [seat in view.partners for seat in seats],
        "hand": cards(view.hand),
        "known_hands": [cards(hand) for hand in view.known_hands],
        "table": cards(view.table),
        "played_by": [cards([move for mover, move in turns if mover == seat]) for seat in seats],
        "turn_played": [{move: turn for turn, (_, move) in enumerate(turns)}.get(card, -1) for card in deck],
        "legal_actions": [move in view.legal_moves for move in moves],
    }
    if isinstance(view, oh.RowView):
        rows = np.reshape(cards([card for row in view.rows.values() for card in row]), (4, -1)).tolist()
        sets = {"playable": cards(view.playable), "drawn": cards(view.drawn), "rows": rows}
        return row | sets | {"passes": view.passes, "stock_left": view.stock_left}
    row |= {name: getattr(view, name) for name in ("hand_size", "tricks", "team_tricks", "leader")}
    return row | {
        "trump": SUITS[view.trump],
        "turned": moves.index(view.turned) if view.turned else -1,
        "bids": numbers(view.bids),
        "team_bids": numbers(view.team_bids),
        "last_trick": cards([card for _, card in view.last_trick]),
    }


@every_table
def test_the_arrays_are_the_single_views_and_do_not_change_when_hidden_cards_are_dealt_again(setup):
    singles, others = [], []
    for game, _, seat in sampled_seats(setup, seed=1, count=10):
        singles.append(game.view(seat))
        others.append(replayed(game.resample(seat, 0), seed=5).view(seat))
    arrays = arrays_of(oh.Views.of(singles))
    assert [{name: rows[place] for name, rows in arrays.items()} for place in range(len(singles))] == [
        members_of(view) for view in singles
    ]
    assert arrays_of(oh.Views.of(others)) == arrays
    assert arrays_of(oh.Views.of(singles)[:0]) == {name: [] for name in arrays}


@pytest.mark.parametrize(
    "setup", [Setup("oh_hell", {"hand_sizes": [7], "num_suits": 3}), Setup("wizard", {"hand_sizes": [9]})], ids=str
)
def test_the_helpers_line_a_feature_up_with_the_relative_encoding(setup):
    views = oh.Views.of([game.view(seat) for game, _, seat in sampled_seats(setup, seed=2, count=20)])
    fields = oh.env(setup.rules, encoding="relative").layout.split(views.observe("relative")[0])
    suits, count = setup.rules.num_suits, len(views)
    played = views.played_by[..., : 13 * suits].reshape(count, 4, suits, 13).sum(axis=-1)
    lined_up = views.ordered_suits(views.rotated(played))
    assert np.allclose(fields["played"][:, :4], lined_up / (lined_up + 2))
    in_hand = np.hstack([fields[name].reshape(count, -1) for name in ("hand", "suitless") if name in fields])
    assert np.array_equal(views.ordered_cards(views.hand), in_hand)
    assert np.array_equal(views.ordered_cards(views.rotated(views.known_hands))[:, 0], in_hand)
    assert np.array_equal(views.ordered_cards(views.hand, "absolute"), views.hand)
    with pytest.raises(ValueError, match=r"rotated takes the shape \(views, 4 seats"):
        views.rotated(views.hand)


def test_ids_of_any_shape_are_converted():
    batch = oh.Batch("pocha", 3, seed=0, encoding="relative", hand_sizes=[6])
    batch.reset()
    held = np.nonzero(batch.hands())[2].reshape(3, 4, 6)
    ids = batch.from_absolute(held)
    assert np.array_equal(ids[:, 2, 5], batch.from_absolute(held[:, 2, 5]))
    assert np.array_equal(batch.to_absolute(ids), held)
    assert np.array_equal(batch.views().from_absolute(held, "relative"), ids)
    assert np.array_equal(batch.views().to_absolute(ids, "relative"), held)
    held[1, 2, 3] = batch.views().turned[1]
    with pytest.raises(ValueError, match=f"game 1: the absolute action id {held[1, 2, 3]} names no move"):
        batch.from_absolute(held)
