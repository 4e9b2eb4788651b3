"""A designer's jobs, in Chromium against the real server."""

import contextlib
from pathlib import Path

import psutil
import pytest
from browsing import HUNG_MILLISECONDS, MARKS, browser  # noqa: F401
from helpers import BOTH, invoke, snapshot, wait_for
from playwright.sync_api import expect
from studios import SMALL, Served

import experiments
from experiments.studio.table import Table
from experiments.studio.versions import Versions

pytestmark = MARKS
HOSTILE = "<img src=x onerror=window.pwned=1>"


@pytest.fixture
def start(browser):
    problems = []

    def started(*flags):
        served = Served(".", *flags)
        stack.callback(served.close)
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        stack.callback(page.close)
        page.set_default_timeout(HUNG_MILLISECONDS)
        page.on("pageerror", problems.append)
        page.on(
            "request",
            lambda r: served.host in r.url or r.url.startswith("data:") or problems.append(r.url),
        )
        page.goto(served.address)
        return served, page

    with contextlib.ExitStack() as stack:
        yield started
    assert not problems


def enter(page, field, text):
    page.locator(f"[id='{field}']").fill(text)
    page.keyboard.press("Tab")
    return page.locator(f"[id='{field}']").locator("..")


def test_changing_the_card_and_the_map_in_french(start):
    served, page = start("--lang", "fr")
    expect(enter(page, "super_move_range 2", "12")).to_contain_text("de 1 à 9")
    expect(enter(page, "super_move_range 2", "3")).to_have_class("changed")
    page.locator("[id='super_joker 2']").select_option("false")
    expect(page.locator("[id='super_move_range 2']").locator("..")).to_contain_text("Sans effet")
    enter(page, "name 2", HOSTILE)
    page.get_by_role("button", name="La ville").click()
    page.locator(f"td[data-version='{HOSTILE}'] [data-board]").click()
    page.get_by_role("button", name="Banks", exact=True).press("Enter")
    page.locator("#district").get_by_label("Nom").fill(HOSTILE)
    page.get_by_label("Sa valeur").fill("-2")
    near = BOTH.board.district("Banks").neighbours
    page.get_by_label(near[0]).and_(page.locator("input")).uncheck()
    page.keyboard.press("Enter")
    expect(page.locator(".map [role=button]", has_text=HOSTILE)).to_contain_text("Elfes")
    page.reload()
    expect(page.locator("[id='super_move_range 2']")).to_have_value("3")
    edited = Versions(served.file)[HOSTILE].board.district(HOSTILE)
    assert (edited.opinion, edited.neighbours) == (-2, near[1:])
    assert page.evaluate("window.pwned") is None
    page.set_viewport_size({"width": 360, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_run_outlives_a_killed_server_and_a_cure_becomes_a_column(start):
    Path("studio.toml").write_text(SMALL.replace("games = 200", "games = 600"))
    served, page = start()
    page.click("#run")
    wait_for(lambda: list(Path("results").glob("*/games/*.parquet")))
    workers = psutil.Process(served.process.pid).children(recursive=True)
    served.close()
    wait_for(lambda: not any(w.is_running() and w.status() != "zombie" for w in workers))
    expect(page.locator("#message")).to_contain_text("nothing is lost")

    served, page = start()
    expect(page.locator(".grid tbody tr")).to_have_count(2)
    expect(page.locator("#status")).to_have_text("Done.")
    expect(page.locator(".grid")).not_to_contain_text("first look")
    (folder,) = Path("results").glob("studio-*")
    before, verdict = snapshot(folder), experiments.load(folder).verdict.set_index("topic")
    page.locator("[id='cell effects Mine']").press("Enter")
    expect(page.locator("#cell")).to_contain_text(verdict.text["effects"])
    page.click("#try")
    expect(page.locator(".grid tbody tr").last).to_contain_text("better")
    page.click("#stop")
    expect(page.locator("#status")).to_contain_text("Stopped")
    cured = Versions(served.file)["Mine + effects"]
    assert cured == BOTH.replace(**verdict["try"]["effects"]["settings"])
    assert snapshot(folder) == before
    assert "Mine + effects" in invoke("study", "studio.toml", "--dry-run").stdout
    page.click("#cell >> text=The full report")
    expect(page.locator("h2#ties")).to_be_in_viewport()


def test_a_whole_game_by_mouse_and_keyboard(start):
    Path("studio.toml").write_text(SMALL + "max_rounds = 2\n")
    served, page = start()
    page.locator("[data-play]").last.click()
    page.keyboard.press("Enter")
    page.locator("#city .map span[role=button]").first.click()
    picked = page.locator("#city .map .district:has(.picked)").get_attribute("title")
    offered = [each.get_attribute("title") for each in page.locator(".map [role=button]").all()]
    assert tuple(offered) == BOTH.board.district(picked).neighbours
    page.locator(".map [role=button]").first.click()
    expect(page.locator("#news li").first).to_contain_text(f"from {picked} to {offered[0]}")
    page.reload()
    page.click("#undo")
    expect(page.locator("#undo")).to_be_disabled()
    assert Table(served.file).saved.codes == []
    page.click("#hint")
    expect(page.locator("#advice")).to_contain_text("Hint: ")
    while page.locator("#hint").is_enabled():
        page.locator("#choices button, .map [role=button]").last.press("Enter")
        page.wait_for_function("() => !waiting")
    game = Table(served.file).game
    expect(page.locator("#ending")).to_contain_text(
        "Seat 3 (learned): " + game.secret_parties[2][0]
    )
    assert page.locator("#ending img").evaluate("image => image.decode().then(() => true)")
    moment = page.locator("#ending a").first.inner_text().split(". ")[-2]
    page.locator("#ending a").first.click()
    expect(page.locator(".now")).to_contain_text(moment)
