from pathlib import Path

import pytest


@pytest.fixture
def sample_weights():
    """A tiny network for four-player Oh Hell, in weights format 1."""
    return Path(__file__).parents[1] / "samples" / "run-v1" / "weights.safetensors"
