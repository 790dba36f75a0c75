import pytest

from ohhell_training import TrainConfig


@pytest.fixture
def tiny(tmp_path):
    """Makes configs that train in a moment."""

    def make(out="run", **settings):
        small = {"width": 16, "depth": 1, "num_rounds": 32, "num_minibatches": 2, "decisions": 3000, "eval_matches": 0}
        return TrainConfig(out=str(tmp_path / out), **small | {"num_threads": 1} | settings)

    return make
