"""Kernels that different processes have cached can be loaded together."""

import os
import pickle
import subprocess
import sys
from collections import defaultdict

import llvmlite.binding as llvm
import pytest

PROGRAM = """
import sys
import ohhell_env as oh

for preset in sys.argv[2:]:
    game = oh.Game(preset, seed=0)
    view = game.view(0)
    if sys.argv[1] == "resample":
        assert all(game.resample(0, seed).view(0) == view for seed in range(20))
"""


def run(cache, *arguments):
    env = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
    result = subprocess.run([sys.executable, "-c", PROGRAM, *arguments], env=env, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stderr


def exported_functions(cache):
    """The files that offer each function to the linker, but for Numba's runtime, which is the same in all."""
    files = defaultdict(set)
    for path in cache.glob("*/*"):
        _, _, (_, bitcode) = pickle.loads(path.read_bytes()[32:])[0]
        for function in llvm.parse_bitcode(bitcode).functions:
            if not (function.is_declaration or function.linkage.name == "internal" or "NRT_" in function.name):
                files[function.name].add(path.name)
    return files


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    """Filled so that two processes bring Numba's counters to the same values with different kernels."""
    folder = tmp_path_factory.mktemp("kernels")
    run(folder, "view", "oh_hell", "wizard")
    run(folder, "resample", "oh_hell")
    run(folder, "resample", "wizard")
    return folder


def test_a_cache_that_several_processes_filled_gives_right_samples_and_no_symbol_has_two_bodies(cache):
    assert "compiling" not in run(cache, "resample", "oh_hell", "wizard")
    exported = exported_functions(cache)
    assert len(exported) > 50
    assert {name: files for name, files in exported.items() if len(files) > 1} == {}


def test_a_kernel_has_the_same_symbol_whatever_was_compiled_before_it(cache, tmp_path):
    run(tmp_path, "view", "wizard")
    alone = exported_functions(tmp_path)
    assert alone
    assert alone.items() <= exported_functions(cache).items()
