"""The README, the changelog and the docs: their Python code, their links and their anchors."""

import re
import textwrap
from pathlib import Path

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
LIBRARY_PAGES = [ROOT / "docs" / "libraries.md"]  # these need the libraries of tests/integrations

_BLOCK = re.compile(r"^ *```python\b.*\n((?s:.*?))^ *```$", re.MULTILINE)
_ANY_BLOCK = re.compile(r"^ *```.*?^ *```$", re.MULTILINE | re.DOTALL)


def code_of(page):
    """A page's blocks as one program, each line where it is on the page, so that a traceback points at it."""
    text, code = page.read_text(encoding="utf-8"), ""
    for block in _BLOCK.finditer(text):
        code += "\n" * (text.count("\n", 0, block.start(1)) - code.count("\n")) + textwrap.dedent(block[1])
    return code


def run_page(page):
    exec(compile(code_of(page), str(page), "exec"), {"__name__": "__main__"})


def prose_of(page):
    return _ANY_BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors_of(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    """The relative links that lead to no file, or to no heading in it."""

    def resolves(link):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        return target.exists() and (not anchor or anchor in anchors_of(target))

    links = re.findall(r"\]\(([^)]+)\)", prose_of(page))
    return [link for link in links if "://" not in link and not resolves(link)]
