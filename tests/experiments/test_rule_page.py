"""The rules in force, as a page for players, and the blank sheet for their games."""

import html
import re
from pathlib import Path

import openpyxl
import pytest
from helpers import BOTH, caid, invoke, other_readings

from experiments.reporting import rule_page
from experiments.words.in_force import Source
from experiments.words.rulebook import Rulebook
from experiments.words.rules import rule
from experiments.words.say import Words
from sim import Board, District, Rules
from sim.advice import why_idle
from sim.files.playtest_file import load_playtests

BOTH_ON = ("--set", "opinion=true", "--set", "super_joker=true")


def clauses(rules):
    book = Rulebook(Words(), rules)
    return [clause for chapter in (*book.chapters, *book.card) for clause in chapter.clauses]


def text_of(page):
    return html.unescape(re.sub(r"<style>.*</style>|<[^>]*>", " ", page, flags=re.DOTALL))


@pytest.mark.parametrize("change", other_readings(), ids=str)
def test_every_changed_rule_is_stated_once_in_its_place_and_marked(change):
    rules, ((key, _),) = BOTH.replace(**change), change.items()
    own = [each for each in clauses(rules) if each.key == key]
    is_said_by_its_absence = key.startswith("effect.") and getattr(rules, key) == 0 != getattr(
        BOTH, key
    )
    assert len(own) == (0 if why_idle(rules, key) else 1) or is_said_by_its_absence
    for clause in own:
        assert clause.text == rule(Words(), rules, key)
        assert clause.source == (Source.CHANGED if Rules.about()[key].given else Source.REPLACED)
    assert "Other rules" not in [each.title for each in Rulebook(Words(), rules).chapters]


def test_no_guess_passes_for_the_published_game():
    given = [each.text for each in clauses(Rules()) if each.source == Source.GIVEN]
    assert [text.split(",")[0] for text in given] == [
        "A round has a movement phase",
        "At the count",
    ]
    assert {each.source for each in clauses(BOTH)} == {Source.GIVEN, Source.ASSUMED}


def test_what_is_not_in_play_is_not_taught():
    plain = " ".join(each.text for each in clauses(Rules(recruiting="none", joker_value=0)))
    assert not re.search("Super|vignette|recruit one|Joker is played", plain)
    card = Rulebook(Words(), BOTH.replace(super_joker_effects=["ballot"])).card
    assert [each.title for each in card] == ["Super Joker", "Super Ballot"]


def test_vignettes_unlike_the_printed_ones_are_marked():
    board = BOTH.board.with_vignettes({"Banks": ("Elves", -2)})
    changed = [each for each in clauses(BOTH.replace(board=board)) if each.source == Source.CHANGED]
    assert len(changed) == 3


@pytest.mark.slow
def test_the_command_writes_it_in_french_and_overwrites_nothing():
    words = ("rules", *BOTH_ON, "--set", "super_move_militants=2", "--page", "p.html")
    assert invoke(*words, "--lang", "fr").stdout == ""
    page = Path("p.html").read_text(encoding="utf-8")
    assert re.search(r"★\s+Un Super Mouvement déplace 2 Militants au plus", text_of(page))
    assert "data:image/svg+xml" in page and not re.search(r"\b(the|The|militant)\b", text_of(page))
    refused = caid(*words, "--lang", "en")
    assert refused.returncode == 2 and "already exists" in refused.stderr
    assert Path("p.html").read_text(encoding="utf-8") == page


@pytest.mark.slow
def test_a_designers_names_stay_text():
    nasty = "<script>x</script> $a$"
    board = Board([District(nasty, ("B",), nasty, 1, points=2), District("B")])
    rules = Rules(opinion=True, players=2, parties=[nasty, "Blues"], board=board)
    page = rule_page.rule_page(Words(), rules, nasty).decode()
    assert "<script>" not in page and text_of(page).count(nasty) == 3


@pytest.mark.parametrize("language", ["en", "fr"])
def test_the_blank_sheet_is_read_back_once_it_is_filled_in(language):
    Path("sheet.xlsx").write_bytes(rule_page.playtest_sheet(Words(language)))
    book = openpyxl.load_workbook("sheet.xlsx")
    for number in (1, 2):  # two games that are alike are still two
        book.active.append([number, 4, "oui", "non", 52, 3, "close"])
    book.save("sheet.xlsx")
    games = [
        (g.players, g.opinion, g.super_joker, g.minutes, g.winners)
        for g in load_playtests("sheet.xlsx")
    ]
    assert games == [(4, True, False, 52, (3,))] * 2


def test_the_rules_in_short_have_every_rule_that_was_changed():
    rules = Rules(super_joker=True, super_move_militants=2, tie_break="none")
    keys = {clause.key for clause in Rulebook(Words(), rules).in_short}
    assert {"super_move_militants", "tie_break"} <= keys and "super_move_range" not in keys
