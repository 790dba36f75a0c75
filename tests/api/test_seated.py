"""`Batch.seat` and `advance`: the loop of the environments and the arena, for users."""

import numpy as np
import pytest

import ohhell_env as oh
from seats import Failing, every_preset, short


def seated(preset, opponents, seat=None, **options):
    batch = oh.Batch(preset, 16, seed=0, autoreset=False, history=True, **short(preset) | options)
    batch.seat(opponents, seat)
    batch.reset()
    return batch


@every_preset
def test_you_are_asked_for_your_own_choices_only_and_paid_everything(preset):
    batch, paid, sheets = seated(preset, {"greedy": 1, None: 1}), 0, [[] for _ in range(16)]

    def note(games, results):
        for game, points in zip(games, results["points"].tolist(), strict=True):
            sheets[game].append(points)

    chart = batch.seating()
    while not (step := batch.advance(note)).done.all():
        live = np.flatnonzero(~step.done)
        assert not any(chart.agents[live, step.player[live]])
        assert (step.action_mask[live].sum(axis=1) > 1).all()
        paid = paid + step.rewards
        paid = paid + batch.step(step.action_mask.argmax(axis=1)).rewards
    assert (paid + step.rewards).tolist() == [batch.game(row).scores for row in range(16)]
    assert 8 < np.count_nonzero(chart.agents) < 40
    assert not any(chart.agents[np.arange(16), chart.seats])
    assert any(sheets)
    assert all(points in [line.points for line in batch.game(row).sheet] for row in range(16) for points in sheets[row])


def test_an_opponent_that_fails_changes_nothing():
    opponent = Failing()
    batch = seated("oh_hell", opponent, seat=np.arange(16) % 4)
    views = list(batch.views())
    opponent.fail("raises", after=1)
    with pytest.raises(ZeroDivisionError):
        batch.advance()
    assert list(batch.views()) == views
    opponent.mend()
    assert batch.advance().player.tolist() == [0, 1, 2, 3] * 4


def test_calls_out_of_order_are_refused():
    batch = oh.Batch(num_games=2)
    batch.reset()
    with pytest.raises(ValueError, match=r"call seat\(\) first"):
        batch.advance()
    with pytest.raises(ValueError, match="autoreset=False"):
        batch.seat("random")
