"""The `match` encoding is `relative`, and then the standing."""

import math

import numpy as np
import pytest

import ohhell_env as oh
from ohhell_env.core.appended import standing_fields
from pages import ROOT
from setups import every_table
from walks import sampled_seats


@every_table
def test_it_begins_as_relative_does_and_has_the_same_actions(setup):
    for game, _, seat in sampled_seats(setup, seed=0, count=4):
        views = oh.Views.of([game.view(seat)])
        (relative, mask), (match, same_mask) = views.observe("relative"), views.observe("match")
        assert np.array_equal(match[:, : relative.size], relative)
        assert np.array_equal(mask, same_mask)
        assert abs(match).max() <= 1


@pytest.mark.parametrize(
    ("options", "round", "rounds", "cards", "to_target"),
    [
        ({"game": "oh_hell"}, 15, 3, 8 + 9 + 10, [0, 0, 0]),
        ({"game": "oh_hell"}, 18, 0, 0, [0, 0, 0]),
        ({"game": "oh_hell", "episode": "round"}, 0, 0, 0, [0, 0, 0]),
        ({"game": "wizard", "target_score": 50}, 17, 2, 19 + 20, [30 / 50, 40 / 60, 0.5]),
        ({"game": "sevens", "target_score": 50, "num_rounds": 5}, 1, 3, 3 * 17, [30 / 50, 40 / 60, 0.5]),
    ],
)
def test_the_standing_is_counted_from_the_observer(options, round, rounds, cards, to_target):
    game = oh.Game(**options, num_players=3, seed=0, standing={"round": round, "scores": [30, 20, 10]})
    fields = oh.env(game.rules, encoding="match").layout.split(game.observe(1, "match"))
    closing = 10 / (10 + 10 * math.sqrt(rounds + 1))
    expected = {
        "score_gap": [0, -0.5, 0.5, 0, 0, 0, 0],
        "gap_to_close": [0, -closing, closing, 0, 0, 0, 0],
        "to_target": [*to_target, 0, 0, 0, 0],
        "rounds_to_come": [rounds / (rounds + 4)],
        "cards_to_come": [cards / (cards + 20)],
        "is_last_round": [float(rounds == 0)],
    }
    for name, values in expected.items():
        assert fields[name].tolist() == pytest.approx(values), name


def test_the_docs_list_its_fields():
    page = (ROOT / "docs" / "observations.md").read_text(encoding="utf-8")
    assert "".join(f"| `{name}` | {shape[0]} | {meaning} |\n" for name, shape, meaning in standing_fields(7)) in page
