"""The manual against the product."""

import json
import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import typer
from helpers import ROOT, copy_of_the_sources

from experiments.cli import app
from sim import Rules, load_board

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", each).lower().replace(" ", "-") for each in headings}


@each_page
def test_a_page_has_current_tables_working_links_and_real_flags(page):
    text = page.read_text()
    assert runpy.run_path(ROOT / "docs/update_tables.py")["updated"](text) == text, "make docs"
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), (path, anchor)
    commands = typer.main.get_command(app).commands
    for line in re.findall(r"^caid .*", "".join(blocks(page, "sh")), re.MULTILINE):
        _, name, *words = shlex.split(line, comments=True)
        flags = {flag for parameter in commands[name].params for flag in parameter.opts}
        assert {word for word in words if word.startswith("--")} <= flags, line


@pytest.mark.parametrize(
    "code",
    [code for page in PAGES for code in blocks(page, "python") if "print(" in code],
    ids=lambda code: code.split()[1],
)
def test_the_python_examples_run(code, capsys):
    exec(code, {})
    assert capsys.readouterr().out


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_is_saved_with_its_outputs_and_no_warning(path):
    cells = [cell for cell in json.loads(path.read_text())["cells"] if cell["cell_type"] == "code"]
    assert all(cell["outputs"] for cell in cells)
    assert all(output.get("name") != "stderr" for cell in cells for output in cell["outputs"])


def test_the_example_board_loads():
    Path("b.csv").write_text(blocks(ROOT / "docs/files.md", "csv")[0])
    assert load_board("b.csv").vignettes == {"Banks": ("Elves", 1), "Market": ("Orcs", -1)}


def test_the_checklist_covers_every_assumed_setting():
    text = (ROOT / "docs/real-game.md").read_text()
    assumed = {key for key, about in Rules.about().items() if not about.given}
    assert {key for key in assumed if f"`{key}`" not in text} == {"board", "seconds"}


def test_the_recipe_for_changing_a_rule():
    environment = copy_of_the_sources() | {"CAID_CACHE_DIR": "cache"}
    (diff,) = blocks(ROOT / "docs/real-game.md", "diff")
    for edit in diff.split("--- ")[1:]:
        name, *lines = edit.splitlines()
        old, new = ("\n".join(line[1:] for line in lines if line[0] == sign) for sign in "-+")
        source = Path("copy", name).read_text()
        assert source.count(old) == 1
        Path("copy", name).write_text(source.replace(old, new))
    script = """
from collections import Counter
import experiments

results = experiments.study(games=60, agents="random", progress=False)
early = 0
for number in range(1, 61):
    game = results.game(number)
    view = game.view(1)
    held = Counter(view.representatives.values())
    early += bool(view.unannounced)
    assert not game.truncated and (max(held.values()) >= 4 or not view.unannounced)
    for (main, ally), points in zip(game.secret_parties, game.points):
        bonus = 3 * (view.representatives.get("Docks") == main)
        assert points == 2 * held[main] + held[ally] + bonus
metrics = set(results.effects["metric"])
assert early and "winning_margin" in metrics and "comebacks" not in metrics
"""
    # With no cache to fill, only the kernels that this study needs are compiled.
    Path("cache").touch()
    done = subprocess.run(
        [sys.executable, "-c", script], env=environment, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stderr
