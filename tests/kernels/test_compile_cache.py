"""The compile cache, tried on a tiny package of kernels in processes of its own."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import ohhell_env

CALLEE = """
from ohhell_env.kernels.compile import kernel

@kernel
def inner(value):
    return value + {}
"""
CALLER = """
from ohhell_env.kernels.compile import kernel
from ohhell_tiny.callee import inner

@kernel
def outer(value):
    return inner(value) * 10
"""
PROGRAM = "from ohhell_tiny.caller import outer; print(outer(1))"


class Install:
    """The tiny package, beside a copy of just the part of the engine that compiles and caches."""

    def __init__(self, root):
        self.root = root
        engine, source = root / "ohhell_env", Path(ohhell_env.__file__).parent
        for folder in ("kernels", "plumbing"):
            shutil.copytree(source / folder, engine / folder, ignore=shutil.ignore_patterns("__pycache__"))
        (engine / "__init__.py").touch()
        (root / "ohhell_tiny").mkdir()
        (root / "ohhell_tiny" / "caller.py").write_text(CALLER)
        self.set_addend(1)

    def set_addend(self, addend):
        (self.root / "ohhell_tiny" / "callee.py").write_text(CALLEE.format(addend))

    def block(self, folder):
        """Puts a file where the folder would go, which stops even an administrator from writing in it."""
        (self.root / folder).touch()

    def start(self, **variables):
        env = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
        env |= {"XDG_CACHE_HOME": str(self.root / "user_cache"), "PYTHONDONTWRITEBYTECODE": "1"} | variables
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen([sys.executable, "-c", PROGRAM], cwd=self.root, env=env, text=True, **pipes)

    def run(self):
        return outcome(self.start())

    def cached_files(self, folder="user_cache"):
        return [path for path in (self.root / folder).rglob("*") if path.is_file()]


def outcome(process):
    """What the process worked out, and whether it had to compile."""
    printed, errors = process.communicate()
    assert process.returncode == 0, errors
    return int(printed), "compiling" in errors


@pytest.fixture
def install(tmp_path):
    return Install(tmp_path)


def test_cold_processes_share_a_cache_that_notices_a_change_in_another_file(install):
    assert [answer for answer, _ in map(outcome, [install.start() for _ in range(3)])] == [20] * 3
    assert len(install.cached_files()) == 2
    assert install.run() == (20, False)
    install.set_addend(2)
    assert install.run() == (30, True)
    assert len(install.cached_files()) == 2


def test_a_damaged_cache_is_mended(install):
    install.run()
    cut, garbled = install.cached_files()
    cut.write_bytes(cut.read_bytes()[:100])
    garbled.write_bytes(garbled.read_bytes()[:-200] + bytes(200))
    assert [install.run(), install.run()] == [(20, True), (20, False)]


def test_an_install_leaves_nothing_beside_the_package_and_a_checkout_nothing_elsewhere(install):
    install.run()
    assert not (install.root / "ohhell_env" / "__pycache__").exists()
    shutil.rmtree(install.root / "user_cache")
    (install.root / "baselines" / "ohhell_baselines").mkdir(parents=True)
    install.run()
    assert (len(install.cached_files("ohhell_env/__pycache__")), install.cached_files()) == (2, [])


def test_with_a_read_only_home_the_cache_lies_beside_the_package(install):
    install.block("user_cache")
    assert [install.run(), install.run()] == [(20, True), (20, False)]


def test_kernels_compile_when_a_debugger_has_turned_numba_off(install):
    (install.root / "ohhell_tiny" / "callee.py").write_text(CALLEE.format("len(numpy.zeros(1).nonzero())"))
    for module in ("callee", "caller"):
        path = install.root / "ohhell_tiny" / f"{module}.py"
        source = path.read_text().replace("import kernel", "import allocating_kernel as kernel")
        path.write_text(f"import numpy\n{source}")
    assert outcome(install.start(NUMBA_DISABLE_JIT="1")) == (20, True)


def test_kernels_run_with_no_writable_folder_at_all(install):
    install.block("ohhell_env/__pycache__")
    install.block("user_cache")
    assert install.run() == (20, True)


@pytest.mark.parametrize(
    ("imports", "read"),
    [
        ("from elsewhere import ADDEND", "ADDEND"),
        ("import elsewhere", "elsewhere.ADDEND"),
        ("import elsewhere, numpy\nTABLE = numpy.full(3, elsewhere.ADDEND)", "TABLE[1]"),
    ],
)
def test_the_cache_notices_a_change_of_a_constant_from_any_module(install, imports, read):
    (install.root / "ohhell_tiny" / "callee.py").write_text(imports + CALLEE.format(read))
    for addend, outcome_then in ((1, (20, True)), (1, (20, False)), (2, (30, True))):
        (install.root / "elsewhere.py").write_text(f"ADDEND = {addend}")
        assert install.run() == outcome_then
