"""The code that users copy runs as written."""

import runpy

import pytest

from pages import LIBRARY_PAGES, PAGES, ROOT, code_of, run_page


@pytest.mark.parametrize("page", [page for page in PAGES if page not in LIBRARY_PAGES], ids=lambda page: page.name)
def test_the_pages_code_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_page(page)


def test_every_python_block_is_found_on_its_own_line(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("Text\n```python\na = 1\n```\n```sh\nls\n```\n- Item\n  ```python\n  if a:\n      b = 2\n  ```\n")
    assert code_of(page).splitlines() == ["", "", "a = 1", *[""] * 6, "if a:", "    b = 2"]


def test_the_agent_from_scratch_beats_random(capsys):
    runpy.run_path(str(ROOT / "examples" / "own_agent.py"))["main"](matches=3)
    against_random = capsys.readouterr().out.splitlines()[0]
    assert against_random.startswith("margin against random: +")
    assert "(+" in against_random
