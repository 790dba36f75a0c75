"""What a user gets who installs the package, far from this checkout. `make test-install` runs it."""

import json
import os
import re
import shutil
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest

from pages import ROOT, code_of

PACKAGES = ["ohhell_env", "baselines/ohhell_baselines", "training/ohhell_training", "ohhell_cli", "ohhell_verifiers"]
LEFT_OUT = (".git", ".venv*", ".*_cache", ".hypothesis", "__pycache__", "runs", "dist")
# A user has neither the tests' bounds checks nor a path into the checkout.
USERS_ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith(("NUMBA_", "PYTHON"))}


def run(folder, *command, status=0):
    result = subprocess.run(command, cwd=folder, env=USERS_ENVIRONMENT, capture_output=True, text=True, timeout=900)
    assert result.returncode == status, f"{command}\n{result.stdout}\n{result.stderr}"
    return result


def wheel(source):
    run(source, sys.executable, "-m", "build")  # by way of the source archive, which must be whole too
    (path,) = (source / "dist").glob("*.whl")
    return path.as_uri()


def git_url(source):
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false")
    for command in (("init",), ("add", "."), (*author, "commit", "-m", "The working tree")):
        run(source, "git", *command)
    return source.as_uri().replace("file://", "git+file://localhost")  # older pips want a host


class User:
    """An empty folder, and a new venv."""

    def __init__(self, folder, url):
        self.folder, self.url, self.bin = folder / "project", url, folder / "venv" / "bin"
        self.folder.mkdir()
        run(folder, sys.executable, "-m", "venv", "venv")

    def run(self, program, *arguments, status=0):
        return run(self.folder, self.bin / program, *arguments, status=status)

    def install(self, extra=""):
        self.run("pip", "install", "-c", ROOT / "constraints.txt", f"ohhell-env{extra} @ {self.url}")


@pytest.mark.parametrize("publish", [wheel, git_url])
def test_the_core_works_and_then_each_extra(publish, tmp_path):
    source = tmp_path / "source"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(*LEFT_OUT))
    user = User(tmp_path, publish(source))
    user.install()
    check_files(user, source)
    check_core(user)
    user.install("[table]")
    check_table(user)
    user.install("[train]")
    check_training(user)
    user.run("pip", "uninstall", "--yes", "ohhell-env")
    assert "No module named 'ohhell_env'" in user.run("python", "-c", "import ohhell_env", status=1).stderr


def check_files(user, source):
    """Weights, pictures and the table's static files are all there, and `py.typed`."""
    site = Path(user.run("python", "-c", "import sysconfig; print(sysconfig.get_path('purelib'))").stdout.strip())
    for package in (source / path for path in PACKAGES):
        assert (site / package.name / "py.typed").is_file()
        files = [path.relative_to(package.parent) for path in package.rglob("*") if path.is_file()]
        assert [path for path in files if not (site / path).is_file()] == []


def check_core(user):
    assert "No module named 'torch'" in user.run("python", "-c", "import torch", status=1).stderr
    assert "evaluate" in user.run("ohhell", "--help").stdout
    assert "[table]" in user.run("ohhell", "serve", "--no-open", "--port", "0", status=2).stderr
    assert "[train]" in user.run("ohhell", "train", "--decisions", "20000", "--out", "x", status=2).stderr
    snippets = code_of(ROOT / "README.md")
    assert snippets.strip()
    (user.folder / "readme.py").write_text(snippets, encoding="utf-8")
    user.run("python", "readme.py")
    for agent in ("neural", "champion"):
        result = user.run("ohhell", "evaluate", agent, "--against", "variation:of=random", "--matches", "10", "--json")
        assert json.loads(result.stdout)["margin_interval"][0] > 0


def check_table(user):
    command = [user.bin / "ohhell", "serve", "--no-open", "--port", "0"]
    fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
    with subprocess.Popen(command, cwd=user.folder, env=USERS_ENVIRONMENT, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
            with fetch(url, timeout=120) as response:
                script = re.search(r'<script[^>]* src="/?([\w/.-]+)"', response.read().decode())[1]
            with fetch(url + script, timeout=120) as response:
                assert "javascript" in response.headers["Content-Type"]
        finally:
            server.kill()


def check_training(user):
    user.run("ohhell", "train", "--decisions", "20000", "--out", "x")
    assert "margin" in json.loads(user.run("ohhell", "evaluate", "x", "--matches", "2", "--json").stdout)
