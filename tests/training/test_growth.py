"""Growing a trained network into a larger one."""

import shutil

import numpy as np
import pytest
import torch

import ohhell_env as oh
from ohhell_baselines.neural.cards import card_features_for, cards_in
from ohhell_baselines.neural.parts import part_sizes
from ohhell_baselines.neural.user_network import as_tensors, load_into
from ohhell_baselines.neural.weights import Weights
from ohhell_env.core.codec import Codec
from ohhell_training import train
from ohhell_training.network import Network, grown
from ohhell_training.run.networks import tensors_of


@pytest.mark.parametrize("game", ["oh_hell", "sevens"])
@pytest.mark.parametrize(
    ("before", "after"), [((16, 1), (16, 1)), ((16, 0), (16, 2)), ((16, 2), (23, 2)), ((128, 2), (192, 4))]
)
def test_a_grown_network_has_the_same_chances_and_values(game, before, after):
    batch, generator = oh.Batch(game, 32, seed=0, encoding="relative"), torch.Generator().manual_seed(0)
    codec = Codec(batch.rules, "relative")
    small, large = (Network(batch.layout, part_sizes(codec), *shape) for shape in (before, after))
    for parameter in small.parameters():
        parameter.data.normal_(std=0.3, generator=generator)
    load_into(large, grown(tensors_of(small), tensors_of(large)), "the grown network")

    step = batch.reset()
    for _ in range(8):
        inputs = [as_tensors(each) for each in (*step[:2], cards_in(card_features_for(codec), *step[:2]))]
        torch.testing.assert_close(large(*inputs), small(*inputs), atol=1e-3, rtol=1e-4)
        step = batch.step(step.action_mask.argmax(axis=1))


def test_the_new_units_of_a_run_come_into_use(tiny):
    first = train(tiny("first"))
    tensors = Weights.load(train(tiny(init=str(first), grow=True, width=32, depth=2)), oh.make_rules()).tensors
    new_parts = [tensors[f"{layer}.weight"][16:] for layer in ("embed", "hand", "query", "blocks.0.second")]
    new_parts += [tensors["blocks.1.second.weight"], tensors["hand.weight"][:, 16:]]
    assert min(np.abs(part).mean() for part in new_parts) > 1e-3


def test_a_grown_run_resumes_without_its_first_weights_and_keeps_its_shape(tiny):
    settings = {"init": str(train(tiny("first", decisions=1))), "grow": True, "width": 24}
    run = train(tiny(**settings, decisions=1))
    shutil.rmtree(settings["init"])
    train(tiny(**settings, decisions=1000, resume=True))
    assert Weights.load(run, oh.make_rules()).width == 24
    with pytest.raises(ValueError, match="width was 24, not 32"):
        train(tiny(**settings | {"width": 32}, resume=True))


@pytest.mark.parametrize("shape", [{"width": 15, "depth": 2}, {"width": 32, "depth": 0}])
def test_growing_never_shrinks(tiny, tmp_path, shape):
    first = train(tiny("first", decisions=1))
    with pytest.raises(ValueError, match=r"cannot shrink.*has width 16 and depth 1"):
        train(tiny(init=str(first), grow=True, **shape))
    assert not (tmp_path / "run").exists()
