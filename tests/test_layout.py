"""A name with an underscore belongs to its own folder. import-linter checks the order of the folders."""

import ast
from collections import defaultdict

from pages import ROOT

PACKAGES = ["ohhell_env", "baselines/ohhell_baselines", "training/ohhell_training", "ohhell_cli"]
# Those of NamedTuple, torch and Numba.
OF_LIBRARIES = {"_asdict", "_fields", "_make", "_replace", "_foreach_add_", "_compiler", "_rebuild", "_reduce"}


def is_private(name):
    return name.startswith("_") and not name.endswith("__") and name not in OF_LIBRARIES


def foreign_names(sources):
    """Among {path: source}, each private name that is imported, or read in a folder that does not define it."""
    defined, used = defaultdict(set), []
    for path, source in sources.items():
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.FunctionDef):
                defined[path.parent].add(node.name)
            elif isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Store):
                defined[path.parent].add(node.id if isinstance(node, ast.Name) else node.attr)
            elif isinstance(node, ast.Attribute) and ast.unparse(node.value) not in ("self", "cls", "super()"):
                used.append((path, node.attr))
            elif isinstance(node, ast.ImportFrom):
                used += [(path, alias.name) for alias in node.names]
    return [(path.name, name) for path, name in used if is_private(name) and name not in defined[path.parent]]


def test_no_folder_reads_the_private_names_of_another():
    sources = {path: path.read_text("utf-8") for package in PACKAGES for path in (ROOT / package).rglob("*.py")}
    assert foreign_names(sources) == []
    assert foreign_names(sources | {ROOT / "ohhell_cli" / "nosy.py": "rules._deck"}) == [("nosy.py", "_deck")]
