"""The Python code in the README and the docs."""

import re
import textwrap
from pathlib import Path

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
LIBRARY_PAGES = [ROOT / "docs" / "libraries.md"]  # these need the libraries of tests/integrations

_BLOCK = re.compile(r"^ *```python\b.*\n((?s:.*?))^ *```$", re.MULTILINE)


def code_of(page):
    """A page's blocks as one program, each line where it is on the page, so that a traceback points at it."""
    text, code = page.read_text(encoding="utf-8"), ""
    for block in _BLOCK.finditer(text):
        code += "\n" * (text.count("\n", 0, block.start(1)) - code.count("\n")) + textwrap.dedent(block[1])
    return code


def run_page(page):
    exec(compile(code_of(page), str(page), "exec"), {"__name__": "__main__"})
