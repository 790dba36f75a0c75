"""Pins the public names, their arguments, the flags and the environment ids. They may grow, and never shrink.

After adding to them, run this with RECORD_SURFACE=1 and read the difference.
"""

import inspect
import os
import re
from pathlib import Path

import gymnasium
import pytest

import ohhell_baselines
import ohhell_env
import ohhell_env.openspiel
import ohhell_training
from ohhell_cli import main
from ohhell_cli.app import COMMANDS

PINNED = Path(__file__).parent / "samples" / "public_surface.txt"
PACKAGES = (ohhell_env, ohhell_env.openspiel, ohhell_baselines, ohhell_training)


def arguments_of(function):
    signature = inspect.signature(function)
    plain = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
    return str(signature.replace(parameters=plain, return_annotation=signature.empty))


def lines_for(name, value):
    if not inspect.isclass(value):
        yield name + (arguments_of(value) if callable(value) else f" = {value}")
        return
    ours = [base for base in value.__mro__ if base.__module__.startswith("ohhell_")]
    is_made_by_users = not issubclass(value, ohhell_env.View | ohhell_env.Views | Exception)
    yield name + (arguments_of(value) if is_made_by_users else "")
    for member in sorted({each for base in ours for each in (*vars(base), *inspect.get_annotations(base))}):
        if not member.startswith("_"):
            found = getattr(value, member, None)
            yield f"    .{member}" + (arguments_of(found) if inspect.isfunction(found) else "")


def flags_of(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help-all" if command == "train" else "--help"])
    return " ".join(sorted(set(re.findall(r"(?<![\w-])--[a-z][a-z-]+[a-z]", capsys.readouterr().out))))


def test_the_public_surface_is_the_pinned_one(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "500")
    lines = [
        line
        for package in PACKAGES
        for name in package.__all__
        for line in lines_for(f"{package.__name__}.{name}", getattr(package, name))
    ]
    lines += [f"ohhell {command} {flags_of(command, capsys)}" for command in COMMANDS]
    lines += [f"gymnasium {name}" for name, spec in gymnasium.registry.items() if "ohhell" in str(spec.entry_point)]
    if os.environ.get("RECORD_SURFACE"):
        PINNED.write_text("\n".join(lines) + "\n")
    assert lines == PINNED.read_text().splitlines()


def test_the_reference_names_everything_public():
    reference = (Path(__file__).parents[1] / "docs" / "api.md").read_text(encoding="utf-8")
    names = [*(name for package in PACKAGES for name in package.__all__), *COMMANDS]
    assert [name for name in names if not re.search(rf"`{name}[`(]", reference)] == []
