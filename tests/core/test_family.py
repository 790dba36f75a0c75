"""A new version of an encoding lives beside the old, and weights get the one that they name."""

from dataclasses import replace

import numpy as np
import pytest

import ohhell_env as oh
from ohhell_baselines.neural.choices import shipped_weights
from ohhell_env.core.layout import Field
from ohhell_env.families.tricks import relative
from ohhell_env.families.tricks.family import FAMILY
from ohhell_env.kernels.compile import kernel

OLD_SIZE = relative.LAYOUT.size
LONGER = oh.Layout((*relative.LAYOUT.fields, Field("round", (1,), "Rounds finished")), relative.LAYOUT.num_actions)


@kernel
def observe_more(rules, state, seat, order, out, mask):
    relative.observe(rules, state, seat, order, out, mask)
    out[OLD_SIZE] = 0.5


LATER = relative.ENCODING._replace(version=9, layout=lambda rules: LONGER, observe=observe_more)


@pytest.fixture
def later_version():
    FAMILY.add_encoding(LATER)
    yield
    del FAMILY.encodings["relative-v9"]


@pytest.mark.usefixtures("later_version")
def test_the_plain_name_stays_with_version_1():
    game = oh.Game(seed=0)
    assert game.observe(0, "relative-v9").tolist() == [*game.observe(0, "relative").tolist(), 0.5]
    with pytest.raises(ValueError, match="unknown encoding 'relative-v9'"):
        oh.Game("sevens").observe(0, "relative-v9")
    with pytest.raises(ValueError, match="already"):
        FAMILY.add_encoding(LATER)


@pytest.mark.usefixtures("later_version")
def test_weights_are_fed_the_version_that_they_name(tmp_path):
    game = oh.Game(seed=0)
    view, old = game.view(game.current_player), shipped_weights(game.rules)
    embedding, bias = old.tensors["embed.weight"], old.tensors["embed.bias"]
    # The bias moves to the new input, so only that input makes the two networks agree.
    moved = {"embed.weight": np.hstack([embedding, 2 * bias[:, None]]), "embed.bias": 0 * bias}
    replace(old, tensors=old.tensors | moved, encoding="relative-v9").save(tmp_path / "new")
    new, usual = (oh.load_agent(agent).opinion(view).numbers for agent in (tmp_path / "new", "neural"))
    assert new == pytest.approx(usual, abs=1e-4)
