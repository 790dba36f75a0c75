"""`predict`, and policies that give logits."""

import numpy as np
import pytest
import torch

import ohhell_env as oh
from seats import every_preset, short
from setups import both_encodings
from walks import positions


def views_of(preset):
    """Some have no move to make."""
    games = positions(oh.Game(preset, seed=0, **short(preset)))
    return oh.Views.of(
        [game.view(game.current_player if turn % 5 and not game.is_over else 0) for turn, game in enumerate(games)]
    )


class Opinionated:
    def choose(self, view):
        return view.legal_actions[0]

    def opinion(self, view):
        return oh.Opinion(
            self.choose(view), "probability", dict.fromkeys(view.legal_actions, 1 / len(view.legal_actions))
        )


@every_preset
@pytest.mark.parametrize(
    "agent", ["random", "heuristic", "neural", "champion", Opinionated, lambda view: view.legal_moves[-1]]
)
def test_the_probabilities_are_those_of_the_opinion(preset, agent):
    views = views_of(preset)
    player = oh.load_agent(agent, views.rules)
    probabilities = player.predict(views).probabilities
    assert probabilities.shape == (len(views), len(views.rules.moves))
    for view, row in zip(views, probabilities, strict=True):
        numbers = player.opinion(view).numbers if view.legal_actions else {}
        assert row.tolist() == pytest.approx([numbers.get(action, 0) for action in range(len(row))], abs=1e-4)


@both_encodings
@pytest.mark.parametrize("batched", [False, True])
@pytest.mark.parametrize("form", [np.array, np.ndarray.tolist, lambda logits: torch.tensor(logits, requires_grad=True)])
def test_logits_give_the_move_and_the_hint(encoding, batched, form):
    def logits(observations, masks):
        return form(np.log(np.where(masks, masks.cumsum(axis=-1), 1e9)))  # the nth legal action has odds of n

    views, agent = views_of("pocha"), oh.PolicyAgent(logits, encoding, batched=batched)
    last = oh.PolicyAgent(lambda _, mask: mask.nonzero()[0][-1], encoding)
    prediction = agent.predict(views)
    assert np.array_equal(agent.act(views), last.act(views))
    assert np.array_equal(prediction.probabilities.argmax(axis=1), last.act(views))
    for view in (view for view in views if view.legal_actions):
        odds = np.arange(len(view.legal_actions)) + 1
        assert sorted(agent.opinion(view).numbers.values()) == pytest.approx(odds / odds.sum())


@pytest.mark.parametrize(("logits", "message"), [(np.zeros(5), "shape of its masks"), (np.full(63, np.nan), "finite")])
def test_bad_logits_are_refused(logits, message):
    game = oh.Game(seed=0)
    with pytest.raises(ValueError, match=message):
        oh.PolicyAgent(lambda *_: logits).choose(game.view(game.current_player))


@pytest.mark.parametrize("batched", [False, True])
def test_logits_in_bfloat16_are_logits(batched):
    views = views_of("pocha")
    agent = oh.PolicyAgent(lambda _, masks: torch.tensor(masks.cumsum(axis=-1)).bfloat16(), batched=batched)
    assert agent.act(views).tolist() == [max(view.legal_actions, default=0) for view in views]
