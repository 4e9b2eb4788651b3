"""The report and the replay page in headless Chromium."""

import os
import shutil
from pathlib import Path

import pytest
from helpers import elections
from playwright.sync_api import sync_playwright

import experiments
from sim import Board, District, Rules, Turn

CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="needs Chromium on PATH"),
]


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])


@pytest.fixture
def visit(browser):
    problems = []

    def opened(path, width=1280):
        page = browser.new_page(viewport={"width": width, "height": 800})
        page.on("pageerror", problems.append)
        page.on("request", lambda r: r.url.startswith(("file:", "data:")) or problems.append(r.url))
        page.goto(Path(path).absolute().as_uri())
        return page

    yield opened
    assert not problems


@pytest.mark.parametrize("width", [360, 1280])
@pytest.mark.parametrize("name", ["report.html", "replays/typical.html"])
def test_pages_fit_the_screen(visit, studied, name, width):
    page = visit(studied.path / name, width)
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    hidden = "[...document.querySelectorAll('.scroll')].filter(t => t.scrollWidth > t.clientWidth)"
    assert page.evaluate(f"{hidden}.length") == 0
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")


def test_stepping_through_one_deal_under_two_variants(visit, studied):
    page = visit(experiments.watch(studied.path, 7, "game.html"))
    games = [studied.game(7, variant=variant) for variant in ("base", "both")]
    sides, slider = page.locator("main section").all(), page.locator("#slider")
    assert page.locator("h2").all_inner_texts() == ["base (greedy)", "both (greedy)"]
    assert [side.locator(".map .vignette").count() for side in sides] == [0, 12]
    for key, step in (("ArrowRight", "1"), ("ArrowRight", "2"), ("ArrowLeft", "1")):
        page.keyboard.press(key)
        assert slider.input_value() == step
    page.click("#election")
    for side, game in zip(sides, games, strict=True):
        assert side.locator(".lines li").all_inner_texts() == [
            str(c) for c in elections(game)[0].candidates
        ]
    slider.fill(slider.get_attribute("max"))
    for side, game in zip(sides, games, strict=True):
        assert side.locator(".map .representative").count() == len(game.view(1).representatives)
        assert side.locator(".map .militants").all_text_contents() == [
            str(n) for c in game.militants.values() for n in c.values()
        ]
        assert [
            int(text.split()[-1]) for text in side.locator(".seats li").all_inner_texts()
        ] == list(game.points)
    plays = [
        e
        for e in games[1].events
        if isinstance(e, Turn) and e.action.kind.startswith(("super", "assass"))
    ]
    page.click(".plays summary")
    assert page.locator(".plays button").count() == len(plays)
    page.locator(".plays button").first.click()
    assert "Super Joker" in sides[1].locator(".now.super").inner_text()
    assert len({shape.get_attribute("d") for shape in sides[0].locator(".legend path").all()}) == 6


def test_names_are_not_run(visit):
    names = ["</script><script>window.pwned=1</script>", "<img src=x onerror=window.pwned=1>"]
    rules = Rules(
        parties=names, players=2, opinion=True, board=Board(District(n, (), n, 1) for n in names)
    )
    results = experiments.run(games=1, rules=rules, progress=False)
    page = visit(experiments.watch(results.path, 1, "game.html"))
    page.keyboard.press("PageDown")
    assert (
        page.evaluate("window.pwned") is None and names[0] in page.locator(".legend").inner_text()
    )
