"""These tests need the `integrations` extra. `make test-integrations` runs them."""

import os

import pytest

# Starting a Ray cluster can look up cloud metadata addresses, so no call may start one by itself.
os.environ["RAY_ENABLE_AUTO_CONNECT"] = "0"
os.environ["RAY_USAGE_STATS_ENABLED"] = "0"

import ray


@pytest.fixture(autouse=True)
def no_ray_cluster(monkeypatch):
    monkeypatch.setattr(ray, "init", lambda *arguments, **options: pytest.fail("a Ray cluster was about to start"))
