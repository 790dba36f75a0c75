"""Imports what a user names as `module:attribute` or `file.py:attribute`."""

import importlib
import importlib.machinery
import importlib.util
import os
import re
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from ohhell_env.agents.blame import Blame
from ohhell_env.plumbing.checks import shown, unknown

_DOTTED = r"\w+(?:\.\w+)*"
_REFERENCE = re.compile(rf"(?P<file>.+\.(?i:py))(?::(?P<in_file>{_DOTTED}))?|(?P<module>{_DOTTED}):(?P<name>{_DOTTED})")


def is_reference(text: str) -> bool:
    return _REFERENCE.fullmatch(text.strip()) is not None


def import_attribute(reference: str, what: str) -> Any:
    """`what` is for errors, such as "the agent"."""
    match = _REFERENCE.fullmatch(reference.strip())
    if not match:
        raise ValueError(f"{what} must be named as module:attribute or file.py:attribute, not {shown(reference)}")
    source, attribute = match["file"] or match["module"], match["in_file"] or match["name"]
    # A package may have a module named "py".
    is_file = bool(match["file"]) and (os.path.isfile(source) or not attribute or not re.fullmatch(_DOTTED, source))
    if is_file and not os.path.isfile(source):
        raise ValueError(f"cannot import {what} {reference!r}: there is no file {source}")
    if not attribute:
        raise ValueError(f"name {what} in {source} too, as in {source}:NAME, where NAME is a function or a class")
    found = _imported(source, is_file, f"{what} {reference!r}")
    for name in attribute.split("."):
        if not hasattr(found, name):
            raise unknown(f"attribute of {source}", name, [each for each in dir(found) if each[0] != "_"])
        found = getattr(found, name)
    return found


def _imported(source: str, is_file: bool, who: str) -> ModuleType:
    # A console script does not look in the working folder, where users keep their code.
    folder = os.path.join(os.path.dirname(os.path.abspath(source)) if is_file else os.getcwd(), "")
    sys.path.append(folder)
    try:
        importlib.invalidate_caches()
        with Blame(who, "as it was imported"):
            try:
                return _module_in(Path(source).resolve()) if is_file else importlib.import_module(source)
            except (ImportError, SyntaxError) as error:
                failure = error
        raise ValueError(f"cannot import {who}: {failure}") from failure
    finally:
        sys.path.remove(folder)


def _module_in(path: Path) -> ModuleType:
    """Under the file's own name where that is free, so that its classes can be pickled."""
    spec = importlib.util.find_spec(path.stem) if path.stem.isidentifier() else None
    if spec and spec.origin and Path(spec.origin).resolve() == path:
        return importlib.import_module(path.stem)
    if str(path) not in sys.modules:
        loader = importlib.machinery.SourceFileLoader(str(path), str(path))
        module = sys.modules[str(path)] = ModuleType(str(path))
        module.__file__ = str(path)
        try:
            loader.exec_module(module)
        except BaseException:
            del sys.modules[str(path)]
            raise
    return sys.modules[str(path)]
