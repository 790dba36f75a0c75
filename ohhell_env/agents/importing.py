"""Imports what a user names as `module:attribute` or `file.py:attribute`."""

import contextlib
import importlib
import importlib.machinery
import importlib.util
import operator
import os
import pkgutil
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from ohhell_env.agents.blame import Blame
from ohhell_env.plumbing.checks import shown, unknown
from ohhell_env.plumbing.refusals import BadValueError

_DOTTED = r"\w+(?:\.\w+)*"
_REFERENCE = re.compile(rf"(?P<file>.+\.(?i:py))(?::(?P<in_file>{_DOTTED}))?|(?P<module>{_DOTTED}):(?P<name>{_DOTTED})")
_NEIGHBOURS: dict[str, Path] = {}  # the modules that were first imported from beside a user's file, with its folder
NAMED_FILES: set[str] = set()  # those that were imported for the user, in which the command line looks for a fault


def is_reference(text: str) -> bool:
    return _REFERENCE.fullmatch(text.strip()) is not None


def reference_to(code: Any) -> str:
    """The words that name a class or a function on the command line."""
    if isinstance(code, str):
        return code
    named = code if hasattr(code, "__name__") else getattr(code, "func", type(code))
    module = named.__module__
    if module == "__main__" and (script := getattr(sys.modules[module], "__file__", None)):
        module = Path(script).stem
    return f"{module}:{named.__name__}"


def words_for(reference: str) -> str:
    """A name of code from a file, which is shown for the user to type, and so must be no more than a name."""
    is_plain = is_reference(reference) and all(each.isalnum() or each in "_.:/\\ -" for each in reference)
    name = reference.rpartition(":")[2]
    return reference if is_plain else f"MODULE:{name if name.isidentifier() else 'NAME'}"


def import_attribute(reference: str, what: str) -> Any:
    """`what` is for errors, such as "the agent"."""
    match = _REFERENCE.fullmatch(reference.strip())
    if not match:
        raise BadValueError(f"{what} must be named as module:attribute or file.py:attribute, not {shown(reference)}")
    source, attribute = match["file"] or match["module"], match["in_file"] or match["name"]
    # A package may have a module named "py".
    is_file = bool(match["file"]) and (os.path.isfile(source) or not attribute or not re.fullmatch(_DOTTED, source))
    if is_file and not os.path.isfile(source):
        raise BadValueError(f"cannot import {what} {reference!r}: there is no file {source}")
    if not attribute:
        raise BadValueError(f"name {what} in {source} too, as in {source}:NAME, where NAME is a function or a class")
    who = f"{what} {reference!r}"
    with (
        _on_path(os.path.dirname(os.path.abspath(source)) if is_file else os.getcwd()),
        Blame(who, "as it was imported"),
    ):
        try:
            if is_file:
                NAMED_FILES.add(str(Path(source).resolve()))
                with _with_own_neighbours(Path(os.path.abspath(source)).parent):
                    return operator.attrgetter(attribute)(_module_in(Path(source).resolve()))
            if (spec := importlib.util.find_spec(source)) and spec.origin:
                NAMED_FILES.add(str(Path(spec.origin).resolve()))
            return pkgutil.resolve_name(f"{source}:{attribute}")
        except (ImportError, SyntaxError) as error:
            failure = BadValueError(f"cannot import {who}: {error}")
        except AttributeError as error:
            if error.name not in attribute.split("."):  # it came from the module's own code
                raise
            failure = unknown(f"attribute of {source}", error.name, [each for each in dir(error.obj) if each[0] != "_"])
    raise failure


@contextlib.contextmanager
def _on_path(folder: str) -> Iterator[None]:
    """A console script does not look in the working folder, where users keep their code."""
    sys.path.append(entry := os.path.join(folder, ""))
    importlib.invalidate_caches()
    try:
        yield
    finally:
        sys.path.remove(entry)


@contextlib.contextmanager
def _with_own_neighbours(folder: Path) -> Iterator[None]:
    """Two versions of an agent, in two folders, may each import a `model.py` of its own."""
    beside = {each.name for each in pkgutil.iter_modules([str(folder)])}
    for name in [each for each in sys.modules if each.partition(".")[0] in beside]:
        if _NEIGHBOURS.get(name.partition(".")[0], folder) != folder:
            del sys.modules[name]
    unloaded = beside - sys.modules.keys()
    yield
    for name in unloaded & sys.modules.keys():
        if Path(getattr(sys.modules[name], "__file__", None) or "").is_relative_to(folder):
            _NEIGHBOURS[name] = folder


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
