"""The machine instructions under the kernels, their portable fallbacks, and the tests' bounds checks."""

import os
import platform
import random
import subprocess
import sys

import numpy as np
import pytest

from kernels import machine_checks
from ohhell_env.kernels.bits import members_of
from ohhell_env.kernels.compile import kernel
from ohhell_env.kernels.intrinsics import LANES


def test_on_this_processor():
    assert machine_checks.mismatches() == []


@pytest.mark.parametrize("processor", ["generic", "znver2"])
def test_on_a_processor_without_fast_bit_extraction(processor):
    if processor != "generic" and platform.machine() != "x86_64":
        pytest.skip("needs x86-64")
    env = os.environ | {"NUMBA_CPU_NAME": processor}
    result = subprocess.run([sys.executable, machine_checks.__file__], env=env, capture_output=True, text=True)
    assert result.stdout.split() == ["[]", "False"], result.stderr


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


def test_a_set_as_a_list_is_its_members_in_order():
    chance = random.Random(0)
    for members in (0, 1, 2**62, *(chance.getrandbits(chance.randint(1, 63)) for _ in range(500))):
        assert members_of(members) == [place for place in range(63) if members >> place & 1]
    assert sys.getrefcount(members_of(5)) == sys.getrefcount([*range(2)])
