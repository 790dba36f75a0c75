"""No kernel reads memory that has been freed."""

import os
import platform
import re
import subprocess
import sys

import numpy as np
import pytest
from numba.core.errors import TypingError

from ohhell_env.kernels.compile import allocating_kernel, kernel
from ohhell_env.kernels.intrinsics import copy_struct, spare_like
from pages import ROOT

needs_glibc = pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="needs the GNU C library")
PAIR = np.dtype([("first", np.int64), ("rest", np.int64, (7,))])


def printed_by(program):
    """Runs Python with the C library's settings that `make test` has."""
    recipe = (ROOT / "Makefile").read_text()
    (tunables,) = re.findall(r"^OVERWRITE_FREED := GLIBC_TUNABLES=(\S+)", recipe, re.MULTILINE)
    assert "test: .venv/with-dev\n\t$(OVERWRITE_FREED) " in recipe
    env = os.environ | {"GLIBC_TUNABLES": tunables}
    return subprocess.run([sys.executable, "-c", program], env=env, stdout=subprocess.PIPE, text=True).stdout.strip()


@needs_glibc
def test_the_tests_run_with_freed_memory_overwritten():
    program = """if True:
        from ctypes import CDLL, c_void_p, memset, string_at
        libc = CDLL(None)
        libc.malloc.restype = c_void_p
        block, neighbour = libc.malloc(400), libc.malloc(400)
        memset(block, 1, 400)
        libc.free(c_void_p(block))
        print(1 in string_at(block + 64, 300))"""
    assert printed_by(program) == "False"


@needs_glibc
def test_a_sample_is_not_drawn_from_freed_memory():
    program = """if True:
        import ohhell_env as oh
        for preset in oh.PRESETS:
            game = oh.Game(preset, seed=4)
            for _ in range(21):
                game.step(game.legal_actions()[0])
            view = game.view(2)
            assert game.resample(2, seed=1).view(2) == view == view.resample(seed=1).view(2)
        print("all fit")"""
    assert printed_by(program) == "all fit"


@allocating_kernel
def makes_structs(pairs):
    return np.zeros_like(pairs)[0].first


@allocating_kernel
def copies_structs(pairs):
    return pairs.copy()[0].first


@allocating_kernel
def picks_structs(pairs):
    return pairs[np.arange(1)][0].first


@kernel
def returns_its_stack(pairs):
    return 0, spare_like(pairs[0])


@kernel
def returns_a_field_of_its_stack(pairs):
    return 0, spare_like(pairs[0]).rest


@kernel
def uncounted(numbers):
    return 0, numbers


@allocating_kernel
def frees_twice(pairs):
    return uncounted(np.zeros(1))[0]


@pytest.mark.parametrize(
    ("refused", "cause"),
    [
        (makes_structs, "makes an array of structs"),
        (copies_structs, "makes an array of structs"),
        (picks_structs, "makes an array of structs"),
        (returns_its_stack, "could lie on its stack"),
        (returns_a_field_of_its_stack, "could lie on its stack"),
        (frees_twice, "counts no references"),
    ],
)
def test_a_kernel_whose_struct_could_outlive_its_memory_does_not_compile(refused, cause):
    with pytest.raises(TypingError, match=cause):
        refused(np.zeros(1, PAIR))


@kernel
def swap(pairs):
    first, second = spare_like(pairs[0]), spare_like(pairs[0])
    copy_struct(pairs[0], first)
    copy_struct(pairs[1], second)
    copy_struct(first, pairs[1])
    copy_struct(second, pairs[0])


def test_each_spare_struct_has_room_of_its_own():
    numbers = np.arange(16)
    swap(numbers.view(PAIR))
    assert numbers.tolist() == [*range(8, 16), *range(8)]
