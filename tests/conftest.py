"""Every test runs the kernels with bounds checks on, and with seeded property tests."""

import os
import signal

os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")

from hypothesis import HealthCheck, settings

# A run in the background ignores Ctrl-C. The commands that tests interrupt would inherit that, and never end.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, print_blob=False, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
