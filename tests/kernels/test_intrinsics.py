"""The machine instructions under the kernels, their portable fallbacks, and the tests' bounds checks."""

import os
import subprocess
import sys

import numpy as np
import pytest

from kernels import machine_checks
from ohhell_env.kernels.compile import kernel
from ohhell_env.kernels.intrinsics import LANES


def test_on_this_processor():
    assert machine_checks.mismatches() == []


def test_on_a_processor_with_no_extensions():
    env = os.environ | {"NUMBA_CPU_NAME": "generic"}
    result = subprocess.run([sys.executable, machine_checks.__file__], env=env, capture_output=True, text=True)
    assert result.stdout.strip() == "[]", result.stderr


@kernel
def element(array, index):
    return array[index]


@pytest.mark.parametrize("index", [-1, 3])
def test_the_tests_run_with_bounds_checks_on_indexes(index):
    with pytest.raises(IndexError):
        element(np.zeros(3), index)


@pytest.mark.parametrize("at", [-1, 1])
def test_the_tests_run_with_bounds_checks_on_vector_stores(at):
    with pytest.raises(IndexError):
        machine_checks.store_both(np.zeros(2 * LANES, np.float32), at, 0, np.zeros(LANES + 1, np.int16))
