"""The manual against the product."""

import json
import re
import runpy
from pathlib import Path

import pytest
from helpers import ROOT

from sim import Rules, load_board

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", each).lower().replace(" ", "-") for each in headings}


@each_page
def test_a_page_has_current_tables_and_working_links(page):
    text = page.read_text()
    assert runpy.run_path(ROOT / "docs/update_tables.py")["updated"](text) == text, "make docs"
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), (path, anchor)


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_is_saved_with_its_outputs_and_no_warning(path):
    cells = [cell for cell in json.loads(path.read_text())["cells"] if cell["cell_type"] == "code"]
    assert all(cell["outputs"] for cell in cells)
    assert all(output.get("name") != "stderr" for cell in cells for output in cell["outputs"])


@pytest.mark.slow
def test_the_example_learns_on_batches():
    rates = runpy.run_path(ROOT / "docs/examples/train_on_batches.py")["train"]()
    assert rates[0] < 0.6 and max(rates[-5:]) > 0.75


def test_the_example_board_loads():
    Path("b.csv").write_text(blocks(ROOT / "docs/files.md", "csv")[0])
    assert load_board("b.csv").vignettes == {"Banks": ("Elves", 1), "Market": ("Orcs", -1)}


def test_the_checklist_covers_every_assumed_setting():
    text = (ROOT / "docs/rules.md").read_text()
    assumed = {key for key, about in Rules.about().items() if not about.given}
    assert {key for key in assumed if f"| `{key}`" not in text} == {"seconds", "house_rules"}
