"""A designer's jobs, in Chromium against the real server."""

import contextlib
from pathlib import Path

import psutil
import pytest
from browsing import HUNG_MILLISECONDS, MARKS, browser  # noqa: F401
from helpers import BOTH, wait_for
from playwright.sync_api import expect
from studios import SMALL, Served

import experiments
from experiments.studio.sitting import Sitting
from experiments.studio.versions import Versions

pytestmark = MARKS
HOSTILE = "<img src=x onerror=window.pwned=1>"


@pytest.fixture
def start(browser):
    problems = []

    def started(*flags, served=None):
        if served is None:
            stack.callback((served := Served(".", *flags)).close)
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


def test_changing_the_card_and_the_map_in_french_with_two_tabs(start):
    served, page = start("--lang", "fr")
    _, other = start(served=served)
    idea = page.locator(".version").last
    idea.get_by_role("button", name="Changer une règle").click()
    page.keyboard.type("portee mouvement")
    page.locator("#search li:visible button").click()
    idea.locator("select").select_option("3")
    expect(other.locator(".version").last.locator("select")).to_have_value("3")
    idea.locator("select").hover()
    page.mouse.wheel(0, 100)
    idea.get_by_label("Nom").fill(HOSTILE)
    idea.get_by_role("button", name="Plan", exact=True).click()
    page.get_by_role("button", name="Banques", exact=True).press("Enter")
    page.locator("#map").get_by_label("Nom").fill(HOSTILE)
    page.get_by_label("Sa valeur").select_option("-2")
    page.locator("#map input:checked").first.click()
    page.get_by_role("button", name="Appliquer").click()
    expect(page.locator(".map [role=button]", has_text=HOSTILE)).to_contain_text("Elfes")
    rules = Versions(served.file).rules[HOSTILE]
    edited, near = rules.board.district(HOSTILE), BOTH.board.district("Banks").neighbours
    assert (rules.super_move_range, edited.opinion, len(edited.neighbours)) == (
        3,
        -2,
        len(near) - 1,
    )

    served.file.write_text(served.file.read_text().replace("range = 3", "range = 4"))
    expect(other.locator(".version").last.locator("select")).to_have_value("4")
    other.click("#undo-edit")
    expect(other.locator(".version").last.locator("select")).to_have_value("3")
    assert page.evaluate("window.pwned") is other.evaluate("window.pwned") is None
    other.set_viewport_size({"width": 360, "height": 800})
    assert other.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_run_outlives_a_killed_server_and_a_cure_becomes_a_version(start):
    card = '[rules]\nsuper_joker_effects = ["move", "recruit"]'
    study = SMALL.replace("games = 200", "games = 600").replace("[rules]", card)
    Path("studio.toml").write_text(study + "supply = 11\n")
    served, page = start()
    page.click("#run")
    wait_for(lambda: list(Path("results").glob("*/games/*.parquet")))
    workers = psutil.Process(served.process.pid).children(recursive=True)
    served.close()
    wait_for(lambda: not any(w.is_running() and w.status() != "zombie" for w in workers))
    expect(page.locator("#message")).to_contain_text("nothing is lost")

    served, page = start()
    expect(page.locator("#status")).to_have_text("Done.")
    expect(page.get_by_text("The full report")).to_be_visible()
    results = experiments.load("results/studio")
    verdict, name = results.verdict.set_index("topic"), results._reading.variant
    page.locator(f"a[data-version={name}][data-topic=effects]").press("Enter")
    expect(page.locator("#cell")).to_contain_text(verdict.text["effects"])
    page.click("#try")
    expect(page.locator(".grid tbody tr")).to_have_count(3)
    served.ask("stop")
    versions = Versions(served.file).rules
    settings = verdict["try"]["effects"]["settings"]
    assert versions[f"{name} + effects"] == versions[name].replace(**settings)
    again = served.edit("try_cure", row=name, topic="effects")
    assert "already have" in again["message"] and Versions(served.file).rules == versions


def test_a_whole_game_on_a_phone_in_french(start):
    Path("studio.toml").write_text(SMALL + "max_rounds = 2\n")
    served, page = start("--lang", "fr")
    page.set_viewport_size({"width": 390, "height": 720})
    warnings = []
    page.on("dialog", lambda dialog: (warnings.append(dialog.message), dialog.dismiss()))
    page.locator("[data-open=play]").last.click()
    expect(page.locator("#lessons")).to_contain_text("Super Assassinat")
    page.get_by_role("button", name="Compris").click()
    page.locator("[data-place='action pass']").dblclick()
    expect(page.locator("#take-back")).to_be_enabled()
    assert len(Sitting(served.file).saved.moves) == 1
    page.get_by_role("button", name="Nouvelle partie").click()
    wait_for(lambda: page.wait_for_timeout(20) or warnings)
    assert "en cours" in warnings.pop() and len(Sitting(served.file).saved.moves) == 1

    page.click("[data-place='action super_move']")
    page.locator(".map [role=button]").first.click()
    expect(page.locator("#prompt")).to_contain_text("faire sortir")
    for part in ("#city", "#hand", "#prompt"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.reload()
    expect(page.locator("#prompt")).to_contain_text("faire sortir")
    page.locator("#take-back").press("Enter")
    expect(page.locator("#prompt")).not_to_contain_text("faire sortir")
    page.keyboard.press("Enter")
    expect(page.locator("#take-back")).to_be_disabled()
    assert Sitting(served.file).saved.codes == []
    while page.locator("#hint").is_enabled():
        assassination = page.locator("[data-place='action assassinate']")
        if assassination.count() and not warnings:
            assassination.press("Enter")
            page.locator("#choices button").first.press("Enter")
        page.locator("#choices button:enabled").first.press("Enter")
        page.wait_for_function("() => !isMoving")
    assert "perdrez votre Super Joker" in warnings[0]
    expect(page.locator("#ending .result")).to_contain_text("Vous ")
    assert page.locator("#ending img").evaluate("image => image.decode().then(() => true)")
    with page.expect_popup() as replay:
        page.locator("#ending a").first.click()
    expect(replay.value.locator(".now")).to_be_visible()
