"""Setting up with a Python that is too old, and then with a good one."""

import shutil
import subprocess
import sys

from pages import ROOT

# Reports the version given, makes a venv of copies of itself, and installs nothing.
FAKE_PYTHON = """#!{python}
import os, shutil, sys
sys.version_info = {version}
if sys.argv[1] == "-c":
    exec(sys.argv[2])
elif sys.argv[2] == "venv":
    if "--clear" in sys.argv:
        shutil.rmtree(sys.argv[-1], ignore_errors=True)
    os.makedirs(sys.argv[-1] + "/bin", exist_ok=True)
    for name in {{"python", "pip"}} - set(os.listdir(sys.argv[-1] + "/bin")):
        shutil.copy(__file__, sys.argv[-1] + "/bin/" + name)
else:
    print("installing under", sys.version_info)
"""


def test_an_old_python_is_refused_and_its_venv_is_not_used_again(tmp_path):
    for name in ("Makefile", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path)
    for name, version in (("old", (3, 10)), ("new", (3, 11))):
        (tmp_path / name).write_text(FAKE_PYTHON.format(python=sys.executable, version=version))
        (tmp_path / name).chmod(0o755)

    def make(python):
        command = ["make", f"PYTHON=./{python}", ".venv/with-train"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert "needs Python 3.11 or later, and this is 3.10" in make("old").stderr
    assert not (tmp_path / ".venv").exists()
    subprocess.run(["./old", "-m", "venv", ".venv"], cwd=tmp_path, check=True)
    assert "installing under (3, 11)" in make("new").stdout
