"""Two to six players: what the options do at each size, and which seat is best."""

from collections.abc import Iterator

import numpy as np

from agents.selfplay.lineup import Lineup
from experiments.analysis.analysis import Analysis
from experiments.analysis.estimator import half_width
from experiments.design.model import Outline
from experiments.design.plan import Proposal
from experiments.reporting import common, wording
from experiments.reporting.charts import Series, curves, point
from experiments.reporting.content import Answer, Content, Section, Table
from experiments.studies.options import OPTIONS, SWITCHES, add_options
from sim.rules import Rules

GAMES, RECORD, MOST_PLAYERS = 20_000, 200, 6
SEAT = "seat_win_rate"


def propose(rules: Rules) -> Proposal:
    sizes = list(range(2, min(MOST_PLAYERS, len(rules.parties)) + 1))
    outline = Outline("table-size", "Table size and seat advantage", notes={"sizes": sizes})
    usual = min(rules.players, sizes[-1])
    for n in sorted(sizes, key=lambda n: n != usual):
        add_options(outline, rules.replace(players=n, super_joker_seats=None), f"_{n}p")
        if n != usual:
            outline.comparisons.append((f"base_{n}p", f"base_{usual}p"))
    overrides = SWITCHES | {"players", "super_joker_seats"}
    return Proposal(outline, [(Lineup.parse("greedy"), GAMES)], overrides, record=RECORD)


def _seat_advantage(analysis: Analysis, lineup: str, n: int) -> Iterator[str]:
    clauses, comparisons = [], 2 * sum(analysis.outline.notes["sizes"])
    for variant, words in (("base", "without the options"), ("both", "with both")):
        if not (rows := analysis.level_rows(lineup, f"{variant}_{n}p", SEAT)):
            return
        if rows[0].games < wording.FEWEST_GAMES:
            yield (
                f"{n} players: too few games; {wording.more_games(analysis, lineup, GAMES)} "
                "would settle it."
            )
            return
        widths = half_width(np.array([r.error for r in rows]), np.array(rows[0].games), comparisons)
        gaps = np.array([row.value - 1 / n for row in rows])
        if (np.abs(gaps) > widths).any():
            best, worst = (
                f"seat {rows[i].subject} wins {wording.level_cell(rows[i])}"
                for i in (gaps.argmax(), gaps.argmin())
            )
            clauses.append(f"{words} the seats are unequal: {best} and {worst}")
        else:
            bound = wording.amount((np.abs(gaps) + widths).max(), SEAT)
            clauses.append(
                f"{words} no seat advantage is detected, and one over {bound} is ruled out"
            )
    yield f"{n} players ({lineup}; par is {1 / n:.1%}): {'; '.join(clauses)}."


def _options(analysis: Analysis, lineup: str, n: int) -> Iterator[str]:
    length = wording.added_length(analysis, lineup, f"both_{n}p")
    if length and (holder := analysis.effect(lineup, f"sole_holder_{n}p", "holder_win_rate")):
        worth = wording.change(analysis, holder, "the win rate of a sole Super Joker holder")
        yield f"{n} players ({lineup}): with both options {length} {wording.capital(worth)}."


def _section(analysis: Analysis) -> Section:
    sizes, lineup = analysis.outline.notes["sizes"], analysis.main_table

    def seats(variant: str) -> Series:
        return {
            f"{n} players": {
                int(r.subject): (
                    100 * (r.value - 1 / n),
                    100 * (r.low - 1 / n),
                    100 * (r.high - 1 / n),
                )
                for r in analysis.level_rows(lineup, f"{variant}_{n}p", SEAT)
            }
            for n in sizes
        }

    minutes = {
        v: {n: point(analysis.effect(lineup, f"{v}_{n}p", "minutes")) for n in sizes}
        for v in OPTIONS
    }
    holder = {
        each: {
            n: point(analysis.effect(each, f"sole_holder_{n}p", "holder_win_rate")) for n in sizes
        }
        for each in analysis.tables
    }
    over_par = "Win rate over 1/players, points"
    charts = [
        *curves(
            "seats-base",
            f"Seat advantage without the options ({lineup}).",
            seats("base"),
            "Seat",
            over_par,
            zero=0,
        ),
        *curves(
            "seats-both",
            f"Seat advantage with both options ({lineup}).",
            seats("both"),
            "Seat",
            over_par,
            zero=0,
        ),
        *curves(
            "minutes",
            f"Minutes added at each size ({lineup}).",
            minutes,
            "Players",
            "Estimated minutes added",
            zero=0,
        ),
        *curves(
            "holder",
            "The worth of the only Super Joker at each size.",
            holder,
            "Players",
            over_par,
            zero=0,
        ),
    ]
    rows = [
        [
            str(n),
            *(
                wording.level_cell(analysis.level(lineup, f"base_{n}p", m))
                for m in ("decisions", "minutes")
            ),
            wording.effect_cell(analysis.effect(lineup, f"base_{n}p", "minutes")),
        ]
        for n in sizes
    ]
    header = [
        "Players",
        "Decisions",
        "Minutes",
        f"Minutes against {analysis.outline.baseline}, unpaired",
    ]
    note = (
        "Tables of different sizes cannot share deals, so they are compared unpaired, and "
        "their win rates with 1/players."
    )
    return Section(
        "Table size",
        [f"{note} {common.KEY}"],
        charts,
        [Table(f"The base game ({lineup})", header, rows)],
    )


def describe(analysis: Analysis) -> Content:
    sizes = analysis.outline.notes["sizes"]
    answers = [
        Answer(
            question,
            [
                text
                for lineup in analysis.tables
                for n in sizes
                for text in answer(analysis, lineup, n)
            ],
            len(sizes),
        )
        for question, answer in (
            ("Does the seat matter?", _seat_advantage),
            ("What do the options do at each size?", _options),
        )
    ]
    return Content(answers, [_section(analysis)])
