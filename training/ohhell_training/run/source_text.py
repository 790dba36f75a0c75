"""The source text of a user's algorithm, which a run keeps and a resume compares.

The text is the definition and all that it names, as far as that is in files of the same folder: functions, classes,
imports and assignments. The rest of those files is left out, because it may be the script that calls `train`. Plain
values are written as they are now, since they may come from a closure or from the command line.
"""

import ast
import difflib
import functools
import inspect
import linecache
from collections.abc import Iterator
from pathlib import Path
from types import FunctionType
from typing import Any

from ohhell_training import ppo

_Function = ast.FunctionDef | ast.Lambda
_MOST_LINES = 40  # of a difference


def text_of(algorithm: object) -> str | None:
    """None for code that has no file, such as what is typed at a prompt."""
    pieces = dict.fromkeys(_Reader().pieces_of("iterate", algorithm, None))
    imports = [each for each in pieces if each.startswith(("import ", "from "))]
    blocks = ["\n".join(imports), *(each for each in pieces if each not in imports)]
    return "\n\n".join(filter(None, blocks)) + "\n" if pieces else None


def difference(before: str, now: str) -> str:
    """Empty if the code is the same. Comments and layout do not count."""
    old, new = _parsed(before), _parsed(now)
    if old and new and ast.dump(old) == ast.dump(new):
        return ""
    lines = list(difflib.unified_diff(before.splitlines(), now.splitlines(), "the run's", "yours", n=1, lineterm=""))
    more = [f"and {len(lines) - _MOST_LINES} more lines"] if len(lines) > _MOST_LINES else []
    return "\n".join(lines[:_MOST_LINES] + more)


class _File:
    def __init__(self, name: str, namespace: dict[str, Any]) -> None:
        linecache.checkcache(name)
        self.lines = linecache.getlines(name, namespace)  # which has a notebook's cells too
        self.folder, self.tree = Path(name).resolve().parent, _parsed("".join(self.lines)) or ast.Module([], [])
        declarations = [each for each in ast.walk(self.tree) if isinstance(each, ast.Global | ast.Nonlocal)]
        self.variables = {name for each in declarations for name in each.names}  # a run may change their values

    def definition_of(self, function: FunctionType) -> ast.AST | None:
        """For a method, that is its whole class."""
        for parent in ast.walk(self.tree):
            for node in ast.iter_child_nodes(parent):
                is_named = (
                    isinstance(node, _Function) and getattr(node, "name", "<lambda>") == function.__code__.co_name
                )
                if is_named and _first_line(node) == function.__code__.co_firstlineno:
                    return parent if isinstance(parent, ast.ClassDef) else node
        return None

    def text(self, node: Any) -> str:
        return ast.unparse(node) if node.col_offset else "".join(self.lines[_first_line(node) - 1 : node.end_lineno])


class _Reader:
    def __init__(self) -> None:
        self._files: dict[str, _File] = {}
        self._seen: set[object] = {ppo.iterate}  # ours changes with a release, whose version the run notes

    def pieces_of(self, name: str, value: Any, folder: Path | None) -> Iterator[str]:
        """Code counts if it is in `folder`. Without one, it counts wherever it is."""
        if _is_plain(value):
            yield f"{name} = {value!r}"
        elif isinstance(value, functools.partial):
            yield from self.pieces_of(name, value.func, folder)
            for key, each in (*enumerate(value.args), *sorted(value.keywords.items())):
                yield from self._bound(f"{name}_{key}", each, folder)
        elif inspect.ismodule(value):
            if (path := getattr(value, "__file__", None)) and Path(path).resolve().parent == folder:
                yield "".join(_File(path, vars(value)).lines).rstrip()
        else:
            for function in _functions_of(value):
                path = function.__code__.co_filename
                if function not in self._seen and folder in (None, Path(path).resolve().parent):
                    self._seen.add(function)
                    file = self._files[path] = self._files.get(path) or _File(path, function.__globals__)
                    if node := file.definition_of(function):
                        folder = file.folder
                        yield from self._defined(node, function, file)

    def _bound(self, name: str, value: Any, folder: Path | None) -> Iterator[str]:
        """A function that was handed to the algorithm is a part of it, wherever it comes from."""
        yield from self.pieces_of(name, value, None if inspect.isfunction(value) else folder or Path())

    def _defined(self, node: ast.AST, function: FunctionType, file: _File) -> Iterator[str]:
        bound = dict(inspect.getclosurevars(function).nonlocals) if function.__closure__ else {}
        if "<locals>" in function.__qualname__:  # its defaults may come from the function that made it
            bound |= {name: each.default for name, each in inspect.signature(function).parameters.items()}
        for name in sorted(bound.keys() - file.variables):
            yield from self._bound(name, bound[name], file.folder)
        yield from self._with_all_it_names(node, function.__globals__, file, set(function.__code__.co_freevars))

    def _with_all_it_names(
        self, node: ast.AST, namespace: dict[str, Any], file: _File, bound: set[str]
    ) -> Iterator[str]:
        if node in self._seen:
            return
        self._seen.add(node)
        for name in sorted((_names_read(node) - bound) & namespace.keys()):
            value, is_variable = namespace[name], name in file.variables
            for statement in _statements_that_set(name, file.tree) if is_variable or not _is_plain(value) else ():
                if isinstance(statement, str):
                    yield statement
                else:
                    yield from self._with_all_it_names(statement, namespace, file, set())
            if not is_variable and not name.startswith("__"):
                yield from self.pieces_of(name, value, file.folder)
        yield file.text(node).rstrip()


def _parsed(text: str) -> ast.Module | None:
    try:
        return ast.parse(text)
    except (SyntaxError, ValueError):
        return None


def _is_plain(value: object) -> bool:
    return all(map(_is_plain, value)) if type(value) is tuple else type(value) in (bool, int, float, str, type(None))


def _first_line(node: Any) -> int:
    return int(min(each.lineno for each in (node, *getattr(node, "decorator_list", ()))))


def _functions_of(value: Any) -> list[FunctionType]:
    """Itself without its decorators, or else the methods of its class."""
    value = getattr(value, "__func__", value)
    members = [
        value,
        *(each for kind in getattr(value, "__mro__", type(value).__mro__) for each in vars(kind).values()),
    ]
    return [each for each in map(inspect.unwrap, filter(callable, members)) if inspect.isfunction(each)]


def _names_read(node: ast.AST) -> set[str]:
    """From outside the node."""
    if isinstance(node, ast.Name):
        return {node.id}
    names = set().union(*map(_names_read, ast.iter_child_nodes(node)))
    for each in ast.walk(node) if isinstance(node, _Function) else ():
        if isinstance(each, ast.arg) or (isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)):
            names.discard(each.arg if isinstance(each, ast.arg) else each.id)
    return names


def _statements_that_set(name: str, node: ast.AST) -> Iterator[ast.AST | str]:
    """At the top of a file, or inside an `if` or the like there. An import comes as text, with that name alone."""
    if isinstance(node, ast.Import | ast.ImportFrom):
        origin = f"from {'.' * node.level}{node.module or ''} " if isinstance(node, ast.ImportFrom) else ""
        aliases = [each for each in node.names if (each.asname or each.name.partition(".")[0]) == name]
        yield from (f"{origin}import {ast.unparse(each)}" for each in aliases)
    elif isinstance(node, ast.FunctionDef | ast.ClassDef):
        yield from [node] * (node.name == name)
    elif isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        yield from [node] * any(name in _names_read(target) for target in targets)
    else:
        for child in ast.iter_child_nodes(node):
            yield from _statements_that_set(name, child)
