"""The report on two to six players: what the options do at each size, and which seat is best."""

from collections.abc import Iterator

from experiments.analysis.analysis import Analysis
from experiments.analysis.seats import SEAT, Balance, Seats
from experiments.reporting.charts import Series, curves, point
from experiments.reporting.common import in_short
from experiments.reporting.content import Answer, Chart, Content, Section, Table, paragraph
from experiments.reporting.wording import Wording
from experiments.studies.options import OPTIONS
from experiments.studies.table_size import GAMES, Size, find


def _balance(say: Wording, variant: str, seats: Seats) -> str:
    if seats.balance == Balance.RULED_OUT:
        return say(f"size.equal.{variant}", bound=say.figure(seats.bound, SEAT))
    return say(
        f"size.unequal.{variant}",
        best=seats.best.subject,
        most=say.level_cell(seats.best),
        worst=seats.worst.subject,
        least=say.level_cell(seats.worst),
    )


def _seats(say: Wording, size: Size) -> Iterator[str]:
    base, both, n = size.base_seats, size.both_seats, size.players
    if any(seats and seats.balance == Balance.TOO_FEW for seats in (base, both)):
        yield say("size.few_games", count=n, command=say.command(size.lineup, GAMES))
    elif base and both:
        yield paragraph(
            say("size.par", count=n, lineup=size.lineup, par=say.level(1 / n, SEAT)),
            _balance(say, "base", base),
            _balance(say, "both", both),
        )


def _options(say: Wording, size: Size) -> Iterator[str]:
    if size.length and size.holder:
        players = say("size.players", count=size.players)
        yield paragraph(
            say.length("size.length", size.length, players=players, lineup=size.lineup),
            say.change("size.holder", size.holder),
        )


def _in_short(say: Wording, sizes: list[Size]) -> Iterator[str]:
    added = {
        size.players: size.length.minutes.effect
        for size in sizes
        if size.length and size.length.minutes and size.length.minutes.moved
    }
    if added:
        items = [
            say("size.short.added", minutes=say.number(row.difference, 0, True), count=players)
            for players, row in added.items()
        ]
        yield say("size.short.minutes", items=say.all_of(items))
    for variant in ("base", "both"):
        seats = {size.players: getattr(size, f"{variant}_seats") for size in sizes}
        unequal = {n: s for n, s in seats.items() if s and s.balance == Balance.UNEQUAL}
        options = say("option.both") if variant == "both" else say("option.none")
        if not unequal:
            yield say("size.short.no_gap", options=options)
            continue
        players, widest = max(unequal.items(), key=lambda each: each[1].gap)
        yield say(
            "size.short.unequal",
            options=options,
            sizes=say.all_of(map(say.whole, unequal)),
            players=players,
            best=widest.best.subject,
            most=say.rough(widest.best.value),
            worst=widest.worst.subject,
            least=say.rough(widest.worst.value),
        )


def _charts(say: Wording, sizes: list[int]) -> list[Chart]:
    analysis, lineup = say.analysis, say.analysis.main_table

    def seats(variant: str) -> Series:
        return {
            say("size.players", count=n): {
                int(row.subject): point(row, par=1 / n)
                for row in analysis.level_rows(lineup, f"{variant}_{n}p", SEAT)
            }
            for n in sizes
        }

    minutes: Series = {
        say(f"option.{v}"): {
            n: point(analysis.effect(lineup, f"{v}_{n}p", "minutes")) for n in sizes
        }
        for v in OPTIONS
    }
    holder: Series = {
        say.table(each): {
            n: point(analysis.effect(each, f"sole_holder_{n}p", "holder_win_rate")) for n in sizes
        }
        for each in analysis.main_first
    }
    seat, players, over_par = say("axis.seat"), say("column.players"), say("size.over_par")
    added = say("axis.minutes_added")
    base, both = pair = seats("base"), seats("both")
    return [
        chart
        for name, caption, series, x_axis, y_axis, beside in (
            ("seats-base", say("size.base_chart", lineup=lineup), base, seat, over_par, pair),
            ("seats-both", say("size.both_chart", lineup=lineup), both, seat, over_par, pair),
            ("minutes", say("size.minutes_chart", lineup=lineup), minutes, players, added, ()),
            ("holder", say("size.holder_chart"), holder, players, over_par, ()),
        )
        for chart in curves(say, name, caption, series, x_axis, y_axis, zero=0, beside=beside)
    ]


def _table(say: Wording, sizes: list[int]) -> Table:
    analysis, lineup = say.analysis, say.analysis.main_table
    rows = [
        [
            say.whole(n),
            say.level_cell(analysis.level(lineup, f"base_{n}p", "decisions")),
            say.level_cell(analysis.level(lineup, f"base_{n}p", "minutes")),
            say.effect_cell(analysis.effect(lineup, f"base_{n}p", "minutes")),
        ]
        for n in sizes
    ]
    header = [
        say("column.players"),
        say("column.decisions"),
        say("column.minutes"),
        say(
            "column.minutes_against",
            count=analysis.outline.rules(analysis.outline.baseline).players,
        ),
    ]
    return Table(say("size.table", lineup=lineup), header, rows)


def describe(analysis: Analysis, language: str) -> Content:
    found, sizes = find(analysis), analysis.outline.notes["sizes"]
    say = Wording(found.claims, language)
    answers = [
        Answer(question, [text for size in found.sizes for text in answer(say, size)], len(sizes))
        for question, answer in ((say("question.seat"), _seats), (say("question.sizes"), _options))
    ]
    main = [size for size in found.sizes if size.lineup == analysis.main_table]
    answers.insert(0, in_short(say, _in_short(say, main)))
    about = paragraph(say("size.about"), say("table.key"))
    section = Section(say("size.title"), [about], _charts(say, sizes), [_table(say, sizes)])
    return Content(answers, [section])
