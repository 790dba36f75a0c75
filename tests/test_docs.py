"""The code that users copy runs as written, the links lead somewhere, and the reference has the real signatures."""

import inspect
import pkgutil
import re
import runpy

import pytest

import ohhell_baselines
import ohhell_env
import ohhell_env.openspiel
import ohhell_training
from pages import LIBRARY_PAGES, PAGES, ROOT, broken_links, code_of, prose_of, run_page


@pytest.mark.parametrize("page", [page for page in PAGES if page not in LIBRARY_PAGES], ids=lambda page: page.name)
def test_the_pages_code_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_page(page)


def test_every_python_block_is_found_on_its_own_line(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("Text\n```python\na = 1\n```\n```sh\nls\n```\n- Item\n  ```python\n  if a:\n      b = 2\n  ```\n")
    assert code_of(page).splitlines() == ["", "", "a = 1", *[""] * 6, "if a:", "    b = 2"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_relative_link_resolves(page):
    assert broken_links(page) == []


def test_a_link_to_a_missing_file_or_heading_is_found(tmp_path):
    page = tmp_path / "page.md"
    links = ["#a-b", "page.md#a-b", "https://example.org/#c", "gone.md", "#comment", "page.md#c"]
    page.write_text("## A `b`\n```sh\n# comment\n```\n" + " ".join(f"[text]({link})" for link in links))
    assert broken_links(page) == links[3:]


def test_the_readme_lists_every_page():
    readme = prose_of(ROOT / "README.md")
    assert [page.name for page in (ROOT / "docs").glob("*.md") if f"(docs/{page.name})" not in readme] == []


def calls_in_the_reference():
    """The arguments shown for each name in the first column of a package's table."""
    reference = prose_of(ROOT / "docs" / "api.md")
    return {
        f"{package}:{name}": arguments.split(", ") if arguments else []
        for package, section in re.findall(r"^## `([\w.]+)`$(.*?)(?=^## )", reference, re.MULTILINE | re.DOTALL)
        for cell in re.findall(r"^\| (.*?) \|", section, re.MULTILINE)
        for name, arguments in re.findall(r"`([\w.]+)\((.*?)\)`", cell)
    }


@pytest.mark.parametrize("name", calls_in_the_reference())
def test_the_reference_shows_real_arguments_in_their_order(name):
    real = inspect.signature(pkgutil.resolve_name(name)).parameters
    shown = calls_in_the_reference()[name]
    named = [argument.lstrip("*") for argument in shown if argument not in ("*", "...")]
    assert named == [argument for argument in real if argument in named]
    before_star = shown[: shown.index("*")] if "*" in shown else shown
    positional = [
        each.name for each in real.values() if each.kind <= each.POSITIONAL_OR_KEYWORD and each.name != "self"
    ]
    assert [argument for argument in before_star if argument.isidentifier()] == positional


@pytest.mark.parametrize("package", ["ohhell_env", "ohhell_env.openspiel", "ohhell_baselines", "ohhell_training"])
def test_the_reference_shows_a_signature_for_every_function(package):
    module = pkgutil.resolve_name(package)
    functions = {f"{package}:{name}" for name in module.__all__ if inspect.isfunction(getattr(module, name))}
    assert functions
    assert functions <= calls_in_the_reference().keys()


def test_the_agent_from_scratch_beats_random(capsys):
    runpy.run_path(str(ROOT / "examples" / "own_agent.py"))["main"](matches=3)
    against_random = capsys.readouterr().out.splitlines()[0]
    assert against_random.startswith("margin against random: +")
    assert "(+" in against_random


def public_callables():
    """Each with its docstring. A method without its own has that of the class that it overrides."""
    for package in (ohhell_env, ohhell_env.openspiel, ohhell_baselines, ohhell_training):
        for name in package.__all__:
            if callable(value := getattr(package, name)):
                yield name, value
            ours = [base for base in getattr(value, "__mro__", ()) if base.__module__.startswith("ohhell_")]
            for member in {each for base in ours for each in vars(base) if not each.startswith("_")}:
                if inspect.isroutine(found := getattr(value, member)) or isinstance(found, property):
                    yield f"{name}.{member}", found


def test_every_public_name_has_a_docstring_that_explains_its_arguments():
    views = ("View", "Views", "TrickView", "TrickViews", "RowView", "RowViews")
    made_by_us = (*views, "Evaluation", "Rating", "Comparison", "Exploitability", "Solution")
    as_in_batch = ("Batch.from_games", "Batch.from_views", "Batch.from_hands")
    for name, value in public_callables():
        text = inspect.getdoc(value)
        assert text, name
        if inspect.isfunction(value) or inspect.ismethod(value) or (inspect.isclass(value) and name not in made_by_us):
            text += ohhell_env.Batch.__doc__ * (name in as_in_batch)
            arguments = () if name == "IllegalMoveError" else inspect.signature(value).parameters
            for argument in set(arguments) - {"self"}:
                assert re.search(rf"`{argument}[`=]|^\s*\**{argument}:", text, re.MULTILINE), (name, argument)
