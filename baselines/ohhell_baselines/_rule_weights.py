"""Tables of named weights, in the form that kernels read."""

from collections.abc import Mapping

import numpy as np

from ohhell_env._kernels.compile import Array
from ohhell_env._state import record_dtype


def as_records(table: Mapping[str, tuple[float, ...]]) -> Array:
    """A record for each column of the table, with a field for each row."""
    return np.array(list(zip(*table.values(), strict=True)), record_dtype([(name, np.float64) for name in table]))
