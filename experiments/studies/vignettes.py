"""Pricing one vignette, and how much whole layouts favour a party."""

import math
import random
from collections.abc import Iterator, Mapping

from experiments.plan.layouts import even_layout, lopsided_layout
from experiments.plan.model import Outline
from experiments.plan.plan import Proposal
from experiments.reporting.charts import forest, point
from experiments.reporting.content import Section
from experiments.results.reading import Reading
from experiments.results.study import Study
from experiments.stats.analysis import Analysis
from experiments.stats.effects import HELD
from experiments.stats.metrics import FAVOURED, OPPOSED, district_subject
from experiments.stats.rows import Effect, level_of
from experiments.studies.common import lineups
from experiments.verdict.changes import effect_said
from experiments.verdict.checks import Status
from experiments.verdict.measures import Role, gap
from experiments.verdict.topics import parties
from experiments.words.names import district_label, lineup_name
from experiments.words.say import Words, paragraph
from sim.board import is_the_banks
from sim.messages import later
from sim.rules import Rules

DISTRICT, LAYOUTS = "district_hold_rate", 20
_KINDS = {"even": even_layout, "lopsided": lopsided_layout}
_SIGNS = {"plus": "+1", "minus": "-1"}
_LOOKS = 4  # for each sign, the district and the backer


def propose(rules: Rules) -> Proposal:
    outline = Outline("vignettes", STUDY.title)
    board, on = rules.board, rules.replace(opinion=True)
    outline.add("base", rules.replace(opinion=False))
    outline.add("opinion", on, "base")
    if banks := next(filter(is_the_banks, board.vignettes), None):
        alone = board.with_vignettes({banks: board.vignettes[banks]})
        outline.add("banks_alone", on.replace(board=alone), "base")
    for name in board.names:
        for word, sign in _SIGNS.items():
            # With no other vignette the parties are alike, so the first stands for them all.
            alone = board.with_vignettes({name: (rules.parties[0], int(sign))})
            outline.add(f"{word}_{name}", on.replace(board=alone), "base")
    for word in _SIGNS:
        outline.groups[f"any_{word}"] = [f"{word}_{name}" for name in board.names]
        outline.comparisons.append((f"any_{word}", "base"))
    for kind, layout in _KINDS.items():
        for i in range(1, LAYOUTS + 1):
            drawn = layout(board, rules.parties, random.Random(f"{kind} {i}"))
            outline.add(f"{kind}_{i}", on.replace(board=drawn))
    lineup_games = lineups(
        outline.each(2_000),
        {"greedy": outline.each(20_000)},
    )
    return Proposal(outline, lineup_games, {"opinion"}, record=200)


def _answers(reading: Reading) -> Iterator[Section]:
    say, analysis, districts, backers = reading.say, reading.analysis, [], []
    party, lineup = analysis.outline.rules("base").parties[0], analysis.main_lineup
    for (word, sign), side in zip(_SIGNS.items(), (FAVOURED, OPPOSED), strict=True):
        held = analysis.effect(lineup, f"any_{word}", HELD, side)
        what = say("With a {sign}, a party's chance of holding that district", sign=sign)
        districts.append(effect_said(say, what, held, _LOOKS))
        wins = analysis.effect(lineup, f"any_{word}", parties.WINS, party)
        what = say("With one {sign}, its backer's chance of winning", sign=sign)
        backers.append(effect_said(say, what, wins, _LOOKS))
    yield Section("", [paragraph(*districts), paragraph(*backers)])


def _by_district(analysis: Analysis, word: str) -> dict[str, Effect]:
    rules, lineup = analysis.outline.rules("base"), analysis.main_lineup
    rows = {
        name: analysis.effect(
            lineup, f"{word}_{name}", DISTRICT, district_subject(name, rules.parties[0])
        )
        for name in rules.board.names
    }
    return {name: row for name, row in rows.items() if row}


def districts_apart(say: Words, rules: Rules, gains: Mapping[int, Mapping[str, Effect]]) -> str:
    """Whether equal vignettes do more in some districts. `gains` has their effects, by value."""
    for value, rows in sorted(gains.items(), reverse=True):
        pulls = {
            district_label(say, rules, name): level_of(
                math.copysign(1, value) * row.difference, row.error, row.games
            )
            for name, row in rows.items()
        }
        apart = (
            gap("", pulls, lambda a, b: math.hypot(a.error, b.error), 0) if len(pulls) > 1 else None
        )
        if apart and apart.low > 0:
            sentence = later("A {value} does more in {a} than in {b}.")
            return say(sentence, value=f"{value:+}", a=apart.best, b=apart.worst)
    return say("These games cannot tell the districts apart.")


def _districts(say: Words, analysis: Analysis) -> Section:
    rules = analysis.outline.rules("base")
    gains = {int(sign): _by_district(analysis, word) for word, sign in _SIGNS.items()}
    series = {
        f"{sign:+}": {district_label(say, rules, name): point(row) for name, row in rows.items()}
        for sign, rows in gains.items()
    }
    caption = say("How a vignette changes its party's chance of holding the district")
    charts = forest("districts", caption, series, say("Percentage points"))
    return Section(
        say("Does the district matter?"), charts=charts, notes=[districts_apart(say, rules, gains)]
    )


def _layouts(reading: Reading) -> Section:
    say, design = reading.say, reading.analysis.design
    problems: dict[str, dict[str, int]] = {}
    for kind in _KINDS:
        for i in range(1, LAYOUTS + 1):
            for check in reading.judge(f"{kind}_{i}").topics[parties.TOPIC.name].checks:
                for each in (each for each in check.measures if each.role != Role.NETWORK):
                    counts = problems.setdefault(each.lineup, dict.fromkeys(_KINDS, 0))
                    counts[kind] += check.says(each) == Status.PROBLEM
    sentences = [
        say(
            "With {lineup} bots, the parties are shown to be a problem in {even} of {n} even "
            "layouts, and in {lopsided} of {n} drawn at random.",
            lineup=lineup_name(say, design, lineup),
            n=LAYOUTS,
            **counts,
        )
        for lineup, counts in problems.items()
    ]
    about = say("An even layout gives every party a +1 and a -1.")
    return Section(say("Does the layout matter?"), [paragraph(about, *sentences)])


def _sections(reading: Reading) -> list[Section]:
    return [_districts(reading.say, reading.analysis), _layouts(reading)]


STUDY = Study(
    "vignettes",
    later("What is a vignette worth?"),
    propose=propose,
    answers=_answers,
    sections=_sections,
)
