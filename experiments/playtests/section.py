"""What a report says of real games."""

import math
from collections.abc import Iterator
from typing import Any

from experiments.playtests.fitting import MARGINS, Playtests
from experiments.playtests.lengths import QUICK_AGENT, QUICK_GAMES, Setup
from experiments.playtests.seats import FavouredSeat, Support, favoured_seat
from experiments.reporting.charts import COLOURS, wrapped
from experiments.reporting.content import Chart, Drawn, Section, Table
from experiments.stats.analysis import Analysis
from experiments.stats.pace_fit import ASSUMED_SCATTER, MOST_EVENINGS
from experiments.words.names import OPTIONS, agent_name, options_of
from experiments.words.say import Words, paragraph
from sim.messages import later
from sim.rules import Rules

_MOST_NAMED = 5
_SUPPORT = {
    Support.CONFIRMED: later("It really does win more than its share."),
    Support.CONTRADICTED: later("That is less than the simulation says."),
    Support.OPEN: later("That settles nothing yet."),
}


def _name(say: Words, setup: Setup) -> str:
    options = options_of(Rules(opinion=setup.opinion, super_joker=setup.super_joker))
    return say("{options}, {n} players", options=say(OPTIONS[options]), n=setup.players)


def _rounded(minutes: float, low: float, high: float) -> tuple[int, int, int]:
    """The ends of the range go outwards, so that a narrow one does not read "8 to 8"."""
    return round(minutes), math.floor(low), math.ceil(high)


def _lengths(say: Words, analysis: Analysis, found: Playtests) -> Iterator[str]:
    minutes, low, high = _rounded(*found.predicted(found.base))
    yield say(
        "At your pace, a {n}-player game with no option lasts {minutes} minutes ({low} to {high}).",
        n=found.base.players,
        minutes=minutes,
        low=low,
        high=high,
    )
    minutes, low, high = _rounded(*found.added(analysis))
    if found.fit.separate:
        yield say(
            "The two options add {n} minutes ({low} to {high}).", n=minutes, low=low, high=high
        )
    else:
        yield say("At the same pace, the two options would add {n} minutes.", n=minutes)


def _warnings(say: Words, found: Playtests) -> Iterator[str]:
    if not found.fit.separate:
        yield say(
            "Your games do not measure the time that the options add, so its range is too narrow. "
            "Time games both with and without the Super Joker."
        )
    if found.fit.held_at_zero:
        yield say(
            "Your games with the options were quicker than the simulation can explain, so playing "
            "the options themselves is counted as taking no time."
        )
    if not found.fit.spare_games:
        scatter = say.percent(ASSUMED_SCATTER)
        yield say("So few games cannot show how lengths vary; {rate} is assumed.", rate=scatter)
    if rows := [str(game.row) for game in found.strays()]:
        yield say.plural(
            "Check row {rows}: that game is over twice as slow or as quick as the rest.",
            "Check rows {rows}: {count} games are over twice as slow or as quick as the rest.",
            len(rows),
            rows=say.all_of(rows[:_MOST_NAMED]),
        )


def _evenings(say: Words, found: Playtests) -> Iterator[str]:
    for margin in MARGINS:
        if (evenings := found.fit.evenings(margin)) is None:
            yield say(
                "To know the added time to within {margin} minutes would take over {n} evenings.",
                margin=margin,
                n=MOST_EVENINGS,
            )
        elif evenings:
            yield say.plural(
                "To know the added time to within {margin} minutes, play one more evening.",
                "To know the added time to within {margin} minutes, play {count} more evenings.",
                evenings,
                margin=margin,
            )
        else:
            yield say("The added time is already known to within {margin} minutes.", margin=margin)
    yield say("An evening is two games: one with no option, and one with both.")


def _seat(say: Words, seat: FavouredSeat | None) -> Iterator[str]:
    if seat is None:
        yield say("The simulation shows no seat clearly ahead, so real games have none to check.")
        return
    yield say(
        "The simulation favours seat {seat}, which wins {rate} of its games.",
        seat=seat.seat,
        rate=say.percent(seat.rate),
    )
    if seat.real.games:
        yield say(
            "It won {wins} of your {n} such games, so its real rate may be from {low} to {high}.",
            wins=say.significant(seat.wins),
            n=seat.real.games,
            low=say.percent(seat.low),
            high=say.percent(seat.high),
        )
        yield say(_SUPPORT[seat.support])
    if seat.evenings:
        yield say(
            "If the simulation is right, {n} more evenings would show it, four times out of five.",
            n=seat.evenings,
        )


def _method(say: Words, found: Playtests) -> Iterator[str]:
    ordinary, options = (say.number(each, 2) for each in found.fit.scales)
    yield say(
        "To match your games, the paces of ordinary play are multiplied by {ordinary}, and those "
        "of the options by {options}. Every figure in minutes uses them.",
        ordinary=ordinary,
        options=options,
    )
    if names := [_name(say, setup) for setup, each in found.lengths.items() if not each.variant]:
        yield say(
            "This study has no games of these kinds, so each length is scaled from the nearest "
            "kind by {n} quick games of {agent} bots: {kinds}.",
            n=QUICK_GAMES,
            agent=agent_name(say, QUICK_AGENT),
            kinds="; ".join(names),
        )


def _chart(say: Words, found: Playtests) -> Chart:
    setups = sorted(set(map(Setup.of, found.timed)))

    def draw(axes: Any) -> Drawn:
        for row, setup in enumerate(setups):
            real = [game.minutes for game in found.timed if Setup.of(game) == setup]
            before, (value, low, high) = found.lengths[setup].parts.sum(), found.predicted(setup)
            reach = [[value - low], [high - value]]
            handles = [
                *axes.plot(real, [row - 0.17] * len(real), "o", color=COLOURS[1], ms=5),
                axes.errorbar(value, row + 0.17, xerr=reach, fmt="s", ms=5, color=COLOURS[0]),
                *axes.plot(before, row + 0.17, "D", color=COLOURS[-1], fillstyle="none", ms=5),
            ]
            if row % 2 == 0:
                axes.axhspan(row - 0.5, row + 0.5, color="#f3f3f3", zorder=0, linewidth=0)
        axes.set_yticks(range(len(setups)), [wrapped(_name(say, each), 20) for each in setups])
        axes.set(ylim=(len(setups) - 0.5, -0.5), xlim=(0, None), xlabel=say("Minutes"))
        axes.tick_params(axis="y", length=0)
        names = [say("A real game"), say("Usual length, at your pace"), say("At the assumed paces")]
        return Drawn(0.9 + 0.42 * len(setups), handles, names)

    return Chart("playtests", say("Your games beside the simulation"), draw)


def _table(say: Words, found: Playtests) -> Table:
    rows = [
        [
            say("Row {row}", row=str(game.row)),
            _name(say, Setup.of(game)),
            game.typed,
            say.significant(game.minutes, 4) if game.minutes else "",
            say.all_of(map(str, game.winners)),
        ]
        for game in found.games
    ]
    header = ["", say("Kind of game"), say("Length as typed"), say("Minutes"), say("Winning seat")]
    return Table(say("Your games, as they were read"), header, rows)


def playtests_section(say: Words, analysis: Analysis, found: Playtests) -> Section:
    return Section(
        say("What do your real games say?"),
        [paragraph(*_lengths(say, analysis, found))],
        charts=[_chart(say, found)],
        notes=[
            paragraph(*_evenings(say, found)),
            paragraph(*_seat(say, favoured_seat(analysis, found))),
        ],
        more=list(_method(say, found)),
        tables=[_table(say, found)],
        printed=True,
        warnings=list(_warnings(say, found)),
    )
