"""The report and the replay page in headless Chromium."""

import itertools
import re
from pathlib import Path

import pytest
from browsing import HUNG_MILLISECONDS, MARKS, browser  # noqa: F401
from cities import city
from helpers import elections
from playwright.sync_api import expect
from small_studies import GAMES, charts_drawn_but_not_saved, shipped  # noqa: F401

import experiments
from experiments.reporting.page import VERDICT, html
from sim import Board, District, Rules, Turn

pytestmark = MARKS


@pytest.fixture
def visit(browser):
    problems = []

    def opened(path, width=1280):
        page = browser.new_page(viewport={"width": width, "height": 800})
        page.set_default_timeout(HUNG_MILLISECONDS)
        page.on("pageerror", problems.append)
        page.on("request", lambda r: r.url.startswith(("file:", "data:")) or problems.append(r.url))
        page.goto(Path(path).absolute().as_uri())
        return page

    yield opened
    for context in browser.contexts:
        context.close()
    assert not problems


CLIPPED = """[...document.querySelectorAll('.scroll, .grid td, .grid th')]
    .filter(each => each.scrollWidth > each.clientWidth + 1).map(each => each.textContent)"""


def assert_fits(page):
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    for width in (1280, 360):
        page.set_viewport_size({"width": width, "height": 800})
        page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.evaluate(CLIPPED) == []


@pytest.mark.parametrize("name", ["report.html", "verdict.html", "replays/typical.html"])
def test_the_default_studys_pages_fit_the_screen(visit, studied, name):
    page = visit(studied.path / name)
    assert_fits(page)
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")


@pytest.mark.parametrize("name", GAMES)
def test_a_shipped_study_fits_and_answers_on_a_phones_first_screen(visit, shipped, name):
    page = visit(shipped(name).path / "report.html", 360)
    for sentences in shipped(name)._reading.answers[0].paragraphs:
        box = page.get_by_text(sentences).bounding_box()
        assert box["y"] + box["height"] < 640
    assert_fits(page)


@pytest.mark.parametrize("lang", ["en", "fr"])
def test_a_comparison_of_folders_with_long_names_fits(visit, lang):
    names = ["W" * 60, "a long name " * 8 + "indeed"]
    for name, points in zip(names, (1, 0), strict=True):
        settings = {"super_joker": True, "ally_points": points}
        experiments.run(games=300, settings=settings, record=0, out=name, workers=1, progress=False)
    experiments.compare(*names, out="both", lang=lang)
    assert_fits(visit("both/report.html"))


@pytest.mark.parametrize("lang", ["en", "fr"])
def test_the_decision_and_every_status_are_on_a_phones_first_screen(visit, studied, lang):
    page = visit(verdict_page(studied, lang), 360)
    chips = page.locator(".at-a-glance a")
    statuses = [each.get_attribute("class") for each in chips.all()]
    assert statuses == sorted(studied.verdict.status, key=["problem", "unclear", "ok"].index)
    assert page.locator(".decision").count() == 3 and chips.last.bounding_box()["y"] < 620
    chips.last.click()
    expect(page.locator("section:target h2")).to_have_text(chips.last.inner_text())
    expect(page.locator("section:target")).to_be_in_viewport()


def verdict_page(results, lang):
    asked = experiments.load(results.path, lang=lang)
    asked._reading.analysis = results._reading.analysis
    Path(VERDICT).write_text(html(asked._reading.report(), VERDICT), encoding="utf-8")
    return VERDICT


SMALLEST_TYPE = """Math.min(...[...document.querySelectorAll('.verdict, .verdict *')]
    .map(each => parseFloat(getComputedStyle(each).fontSize) * getComputedStyle(each).zoom))"""
OVERFLOWS = """[...document.querySelectorAll('.verdict svg text')].filter(text => {
    const [inner, outer] = [text, text.ownerSVGElement].map(each => each.getBoundingClientRect());
    return inner.left < outer.left - 1 || inner.right > outer.right + 1;
}).map(text => text.textContent)"""


def test_a_verdict_prints_on_one_sheet_however_wordy(visit, studied, monkeypatch):
    monkeypatch.setattr(experiments.Results, "_write_report", lambda _: None)
    parties = ["WWWWWWWWWWWW", *(f"<b>Les Très Anciens Monarchistes {i}" for i in range(7))]
    board = Board(District(name, (), name, 1) for name in parties)
    rules = Rules(parties=parties, players=8, board=board, max_rounds=2)
    out = "a folder with a name that is long enough to wrap a command " * 2 + "twice"
    wordy = experiments.study(games=3, agents="novice", rules=rules, out=out, progress=False)
    for results, lang in itertools.product((studied, wordy), ("en", "fr")):
        page = visit(verdict_page(results, lang), 360)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert page.evaluate(OVERFLOWS) == [] and page.locator("svg b").count() == 0
        for paper in ("A4", "Letter"):
            assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == 1
        page.emulate_media(media="print")
        assert page.evaluate(SMALLEST_TYPE) >= 12  # pixels, which are 9 points


def test_a_study_file_opens_with_its_grid_and_no_table_is_clipped_in_print(visit):
    Path("s.toml").write_text("[grid]\nsuper_joker = [true]\nsuper_move_militants = [1, 2]\n")
    results = experiments.study("s.toml", games=40, agents="greedy", record=0, progress=False)
    page = visit(results.path / "report.html", 703)  # as wide as A4 inside its margins
    assert page.locator(".grid").first.bounding_box()["y"] < 600
    page.click("details.report > summary")
    expect(page.locator(".verdict section")).to_have_count(8)
    page.emulate_media(media="print")
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    edges = "[...document.querySelectorAll('table')].map(t => t.getBoundingClientRect().right)"
    assert max(page.evaluate(edges)) <= 703


def test_stepping_through_one_deal_under_two_variants(visit, studied):
    page = visit(experiments.watch(studied.path, 7, "game.html"))
    games = [studied.game(7, variant=variant) for variant in ("base", "both")]
    sides, slider = page.locator("main section").all(), page.locator("#slider")
    assert page.locator("h2").all_inner_texts() == [
        f"{name}, played by greedy bots" for name in ("No option", "Both options")
    ]
    assert [side.locator(".map .vignette").count() for side in sides] == [0, 12]
    for key, step in (("ArrowRight", "1"), ("ArrowRight", "2"), ("ArrowLeft", "1")):
        page.keyboard.press(key)
        assert slider.input_value() == step
    page.click("#election")
    for side, game in zip(sides, games, strict=True):
        sums = [line.split(", with ")[0] for line in side.locator(".lines li").all_inner_texts()]
        assert sums == [str(each) for each in elections(game)[0].candidates]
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


IN_SIGHT = """node => {
    const { left, top, bottom } = node.getBoundingClientRect();
    return [top + 4, bottom - 4].every(y => node.contains(document.elementFromPoint(left + 9, y)));
}"""


def test_a_linked_replay_opens_at_its_moment_and_keeps_its_place_on_a_phone(visit, studied):
    page = visit(studied.path / "report.html", 360)
    page.click("a[href='replays/assassination.html']")
    page.wait_for_url("**/assassination.html*")
    side, slider = page.locator("section.lead"), page.locator("#slider")
    now, focus = side.locator(".now"), side.locator(".district.focus")
    district, opened_at = focus.locator(".name").inner_text(), slider.input_value()
    assert f"assassinate the Representative of {district}" in now.inner_text()
    assert f" in {district}." in page.inner_text("#moment") and now.evaluate(IN_SIGHT)
    page.get_by_role("button", name="The new vote").click()
    assert f"{district} elects" in now.inner_text() and focus.evaluate(IN_SIGHT)
    page.click(".plays summary")
    page.locator(".plays button").last.click()
    assert "Super Joker" in now.inner_text() and focus.evaluate(IN_SIGHT)
    page.click("#first")
    counts = []
    for button in ("Next", "Next", "Previous"):
        page.get_by_role("button", name=f"{button} election").click()
        counts.append(int(slider.input_value()))
    assert 0 < counts[0] == counts[2] < counts[1]
    page.wait_for_url(f"**#step={counts[0]}")
    page.reload()
    assert slider.input_value() == str(counts[0])
    page.evaluate("location.hash = 'step=nonsense'")
    expect(slider).to_have_value(opened_at)
    page.click("#report")
    expect(page.locator("a[href='replays/assassination.html']")).to_be_in_viewport()


def test_a_super_move_shows_its_arrows_and_its_election_is_in_sight_on_a_phone(visit, studied):
    page = visit(studied.path / "replays/super-move.html", 360)
    side = page.locator("section.lead")
    origin = re.search(r"carries rivals out of (.*?),", page.inner_text("#moment"))[1]
    assert origin in side.locator(".district.focus .name").all_inner_texts()
    assert side.locator(".arrows path").count() == side.locator(".lines li").count() > 0
    assert side.locator(".lines").inner_text().startswith("Carried to ")
    page.get_by_role("button", name="The vote").click()
    assert f"{origin} elects" in side.locator(".now").inner_text()
    assert side.locator(".lines li").last.evaluate(IN_SIGHT)


MEASURE_MAP = """() => [...document.querySelectorAll('.map .district')].map(box => ({
    ...box.getBoundingClientRect().toJSON(),
    name: box.querySelector('.name').textContent,
    spills: box.scrollHeight > box.clientHeight || box.scrollWidth > box.clientWidth,
    pixels: parseFloat(getComputedStyle(box).fontSize),
}))"""


@pytest.mark.parametrize(("size", "placed"), [(9, False), (32, True)])
def test_the_viewers_map_is_legible_at_any_width(visit, size, placed):
    rules = Rules(board=city(size, placed), opinion=True, max_rounds=2)
    results = experiments.run(games=1, rules=rules, agents="greedy", workers=1, progress=False)
    page, names = visit(experiments.watch(results.path, 1, "game.html")), rules.board.names
    page.keyboard.press("End")
    numbers, named_at = tuple(str(i + 1) for i in range(size)), []
    for width in (1280, 360):
        page.set_viewport_size({"width": width, "height": 800})
        page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
        boxes = page.evaluate(MEASURE_MAP)
        if tuple(box["name"] for box in boxes) == names:
            named_at.append(width)
        else:
            assert tuple(box["name"] for box in boxes) == numbers
            assert all(name in page.inner_text("tbody") for name in names)
            page.locator(".map .district").last.hover()
            assert f"{size}. {names[-1]}" in page.inner_text(".close-ups")
        for box in boxes:
            assert box["pixels"] >= 12 and not box["spills"]
            assert 0 <= box["left"] < box["right"] <= width
        for a, b in itertools.combinations(boxes, 2):
            across = max(a["left"] - b["right"], b["left"] - a["right"])
            assert max(across, a["top"] - b["bottom"], b["top"] - a["bottom"]) > 3
    assert (1280 in named_at) == (size < 32)
    assert page.locator("tbody .militants").all_text_contents() == [
        str(n) for crowd in results.game(1).militants.values() for n in crowd.values()
    ]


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
