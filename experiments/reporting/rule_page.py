"""The rules in force as a page to print, and a blank sheet for the games played by it."""

import base64

from experiments.reporting.charts import render
from experiments.reporting.city import board_map
from experiments.reporting.page import templates
from experiments.words.in_force import Source, reconstruction, source_of
from experiments.words.names import district_label, party_label
from experiments.words.rulebook import Rulebook
from experiments.words.rules import rule
from experiments.words.say import Words
from sim.board import vignette_label
from sim.messages import later
from sim.rules import Rules

# Each has a sign and a word in the key, so that it needs no colour.
_MARKS = {
    Source.GIVEN: ("●", later("from the published rulebook")),
    Source.CHANGED: ("★", later("differs from the printed optional rules")),
    Source.REPLACED: ("◆", later("the designer's own rule")),
    Source.HOUSE: ("■", later("a house rule")),
    Source.ASSUMED: ("○", later("only our guess")),
}


def _map(say: Words, rules: Rules) -> str:
    """The map of the city, as SVG encoded in base 64."""
    labels = {}
    for district in rules.board.districts:
        lines = [district_label(say, rules, district.name)]
        if rules.opinion and (vignette := rules.board.vignettes.get(district.name)):
            lines.append(vignette_label(party_label(say, rules, vignette[0]), vignette[1]))
        if district.points != 1:
            lines.append(say("points x {n}", n=district.points))
        labels[district.name] = lines
    return base64.b64encode(render(say, board_map(rules.board, labels))[0]).decode()


def rule_page(say: Words, rules: Rules, title: str = "") -> bytes:
    """The rules as one HTML page. `title` names the version, if there are several."""
    book = Rulebook(say, rules)
    chapters, card, map_source = book.chapters, book.card, source_of(rules, "board")
    used = {map_source, *(clause.source for each in (*chapters, *card) for clause in each.clauses)}
    page = templates().get_template("rule_page.html")
    return page.render(
        say=say,
        title=title,
        chapters=chapters,
        card=card,
        marks={source: mark for source, mark in _MARKS.items() if source in used},
        city=_map(say, rules),
        about_the_map=(rule(say, rules, "board"), map_source),
        caution=reconstruction(say, rules),
    ).encode()


def playtest_sheet(say: Words) -> bytes:
    """A workbook with the headings that `--playtests` reads, and no game yet."""
    from sim.files.workbook_writer import workbook_bytes  # slow to import

    header = [say("Game number"), say("Players"), say("Public opinion"), say("Super Joker")]
    header += [say("Minutes"), say("Winning seat"), say("Notes")]
    return workbook_bytes({"playtests": [list(map(str, header))]})
