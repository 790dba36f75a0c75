"""Every test runs the kernels with bounds checks on, and with seeded property tests."""

import os
import signal

os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")

import pytest
from hypothesis import HealthCheck, settings

# A run in the background ignores Ctrl-C. The commands that tests interrupt would inherit that, and never end.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, print_blob=False, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# These train, start processes or a browser, or search at random for a long while. `make test-quick` leaves them out.
SLOW = (
    "agents/test_predict",
    "api/test_positions",
    "api/test_random_calls",
    "baselines/arena/test_arena",
    "baselines/beliefs/",
    "baselines/neural/test_tables",
    "baselines/search/",
    "baselines/solving/",
    "baselines/test_released_moves",
    "cli/commands/",
    "cli/table/",
    "core/test_resample",
    "kernels/",
    "openspiel/",
    "test_docs",
    "test_examples",
    "test_reader_fuzz",
    "training/",
)
# But not these, so that a quick run still meets the trainer and the kernels.
QUICK = ("kernels/test_intrinsics", "kernels/test_numba_internals", "training/test_rewards", "training/test_growth")


def pytest_itemcollected(item):
    if (name := item.nodeid.removeprefix("tests/")).startswith(SLOW) and not name.startswith(QUICK):
        item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session", autouse=True)
def _announced():
    """A process says once that it is compiling. Said now, that cannot fall into the output that a test reads."""
    from ohhell_env.kernels import cache

    cache._announce()
