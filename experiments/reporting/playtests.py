"""A designer's real games, beside the simulated ones."""

from collections.abc import Iterator
from typing import Any

from experiments.analysis.analysis import Analysis
from experiments.analysis.pace_fit import ASSUMED_SCATTER, MOST_EVENINGS
from experiments.analysis.playtest_lengths import Setup
from experiments.analysis.playtests import (
    MARGINS,
    FavouredSeat,
    Playtests,
    SeatWins,
    favoured_seat,
    seat_wins,
)
from experiments.reporting.catalogue import Words
from experiments.reporting.charts import COLOURS, legend, wrapped
from experiments.reporting.content import Answer, Chart, Section, Table, paragraph
from experiments.running.quick import QUICK_AGENT, QUICK_GAMES

_MOST_NAMED = 5


def _name(say: Words, setup: Setup) -> str:
    options = ("base", "opinion", "super_joker", "both")[setup.opinion + 2 * setup.super_joker]
    return say(f"playtests.setup.{options}", players=setup.players)


def _fit(say: Words, found: Playtests) -> Iterator[str]:
    fit, (value, low, high) = found.fit, found.predicted(found.base)
    yield say(
        "playtests.base",
        count=fit.games,
        players=found.base.players,
        minutes=say.number(value, 0),
        low=say.number(low, 0),
        high=say.number(high, 0),
        before=say.number(found.lengths[found.base].parts.sum(), 0),
    )
    if not fit.spare_games:
        yield say("playtests.assumed_scatter", scatter=say.rough(ASSUMED_SCATTER))


def _added(say: Words, analysis: Analysis, found: Playtests) -> Iterator[str]:
    value, low, high = (say.number(each, 0) for each in found.added(analysis))
    if found.fit.separate:
        yield say("playtests.added", minutes=value, low=low, high=high)
    else:
        yield say("playtests.added_unmeasured", minutes=value)
        cards = {game.super_joker for game in found.timed}
        reason = "unlike" if len(cards) == 2 else "only_with" if True in cards else "none_with"
        yield say(f"playtests.one_scale.{reason}")
    if found.fit.held_at_zero:
        yield say("playtests.held_at_zero")


def _evenings(say: Words, found: Playtests, margin: int) -> str:
    if (evenings := found.fit.evenings(margin)) is None:
        return say("playtests.evenings.too_many", margin=margin, most=MOST_EVENINGS)
    if not evenings:
        return say("playtests.evenings.none", margin=margin)
    return say("playtests.evenings.more", margin=margin, count=evenings)


def _seat(say: Words, seat: FavouredSeat | None) -> Iterator[str]:
    if seat is None:
        yield say("playtests.seat.no_favourite")
        return
    yield say(
        "playtests.seat.simulated",
        setup=_seats_name(say, seat.real),
        seat=seat.seat,
        rate=say.rough(seat.rate),
        par=say.rough(1 / seat.real.players),
    )
    if seat.real.games:
        yield say(
            "playtests.seat.real",
            count=seat.real.games,
            wins=say.significant(seat.wins),
            low=say.rough(seat.low),
            high=say.rough(seat.high),
        )
        yield say(f"playtests.support.{seat.support}")
    else:
        yield say("playtests.seat.no_game")
    if seat.evenings:
        yield say("playtests.seat.evenings", count=seat.evenings)


def _seats_name(say: Words, wins: SeatWins) -> str:
    card = "with" if wins.super_joker else "without"
    return say(f"playtests.card.{card}", players=wins.players)


def _method(say: Words, found: Playtests) -> Iterator[str]:
    fit, (ordinary, options) = found.fit, (say.number(each, 2) for each in found.fit.scales)
    if fit.separate:
        yield say("playtests.two_scales", ordinary=ordinary, options=options)
    else:
        yield say("playtests.same_scale", scale=ordinary)
    yield say("playtests.scatter", scatter=say.rough(fit.scatter), lineup=found.lineup)


def _unstored(say: Words, found: Playtests) -> list[str]:
    names = [_name(say, setup) for setup, each in found.lengths.items() if not each.variant]
    if not names:
        return []
    return [say("playtests.quick", setups=say.series(names), games=QUICK_GAMES, agent=QUICK_AGENT)]


def _lengths_table(say: Words, found: Playtests) -> Table:
    rows = []
    for each in found.timings():
        value, low, high = (say.number(x, 0) for x in each.fitted)
        fitted = say("playtests.interval", value=value, low=low, high=high)
        real, before = say.number(each.mean, 0), say.number(each.before, 0)
        rows.append([_name(say, each.setup), say.whole(len(each.real)), real, fitted, before])
    header = [
        say("playtests.column.setup"),
        say("playtests.column.games"),
        say("playtests.column.mean"),
        say("playtests.fitted"),
        say("playtests.before"),
    ]
    return Table(say("playtests.lengths_table"), header, rows)


def _lengths_chart(say: Words, found: Playtests) -> Chart:
    timings = found.timings()

    def draw(figure: Any) -> None:
        axes = figure.subplots()
        for row, each in enumerate(timings):
            value, low, high = each.fitted
            handles = [
                *axes.plot(each.real, [row - 0.17] * len(each.real), "o", color=COLOURS[1], ms=5),
                axes.errorbar(
                    value,
                    row + 0.17,
                    xerr=[[value - low], [high - value]],
                    fmt="s",
                    ms=5,
                    color=COLOURS[0],
                ),
                *axes.plot(each.before, row + 0.17, "D", color=COLOURS[-1], fillstyle="none", ms=5),
            ]
            if row % 2 == 0:
                axes.axhspan(row - 0.5, row + 0.5, color="#f3f3f3", zorder=0, linewidth=0)
        axes.set_yticks(range(len(timings)), [wrapped(_name(say, t.setup), 20) for t in timings])
        axes.set(ylim=(len(timings) - 0.5, -0.5), xlim=(0, None), xlabel=say("playtests.axis"))
        axes.tick_params(axis="y", length=0)
        names = [say("playtests.real"), say("playtests.fitted"), say("playtests.before")]
        figure.set_figheight(0.9 + 0.42 * len(timings) + legend(figure, handles, names))

    return Chart("playtests", say("playtests.chart"), draw, _lengths_table(say, found))


def _seats_table(say: Words, found: list[SeatWins]) -> list[Table]:
    def cell(each: SeatWins, seat: int) -> str:
        if seat >= each.players:
            return ""
        wins, rate = say.significant(each.wins[seat]), say.rough(each.wins[seat] / each.games)
        if not each.simulated:
            return say("playtests.wins", wins=wins, rate=rate)
        simulated = say.rough(each.simulated[seat])
        return say("playtests.wins_beside", wins=wins, rate=rate, simulated=simulated)

    seats = range(max((each.players for each in found), default=0))
    header = [say("playtests.column.setup"), say("playtests.column.games")]
    header += [say("playtests.column.seat", seat=seat + 1) for seat in seats]
    rows = [
        [_seats_name(say, each), say.whole(each.games), *(cell(each, seat) for seat in seats)]
        for each in found
    ]
    return [Table(say("playtests.seats_table"), header, rows)] if rows else []


def _games_table(say: Words, found: Playtests) -> Table:
    rows = [
        [
            say("playtests.row", row=str(game.row)),
            _name(say, Setup.of(game)),
            game.typed,
            say.significant(game.minutes, 4) if game.minutes else "",
            say.number(found.predicted(Setup.of(game))[0], 0),
            say.all_of(map(str, game.winners)),
        ]
        for game in found.games
    ]
    header = [
        say("playtests.column.row"),
        say("playtests.column.setup"),
        say("playtests.column.typed"),
        say("playtests.column.read"),
        say("playtests.fitted"),
        say("playtests.column.winner"),
    ]
    return Table(say("playtests.games_table"), header, rows, folded=True)


def _strays(say: Words, found: Playtests) -> list[str]:
    rows = [str(game.row) for game in found.strays()]
    if not rows:
        return []
    return [say("playtests.strays", count=len(rows), rows=say.all_of(rows[:_MOST_NAMED]))]


def answer(say: Words, analysis: Analysis, found: Playtests) -> Answer:
    sentences = [
        paragraph(*_fit(say, found), *_added(say, analysis, found), *_strays(say, found)),
        paragraph(
            *(_evenings(say, found, margin) for margin in MARGINS),
            say("playtests.evening", players=found.base.players),
        ),
        paragraph(*_seat(say, favoured_seat(analysis, found))),
    ]
    question, strays = say("playtests.question"), _strays(say, found)
    return Answer(question, sentences, len(sentences), language=say.language, cautions=strays)


def section(say: Words, analysis: Analysis, found: Playtests) -> Section:
    return Section(
        say("playtests.title"),
        [paragraph(*_method(say, found)), *_unstored(say, found)],
        [_lengths_chart(say, found)],
        [*_seats_table(say, seat_wins(analysis, found)), _games_table(say, found)],
        language=say.language,
    )
