"""The report that prices one vignette, and says how much whole layouts favour a party."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from experiments.analysis.analysis import Analysis
from experiments.analysis.layouts import BACKER
from experiments.analysis.rows import Effect
from experiments.reporting import common
from experiments.reporting.charts import Series, forest, legend, point, styles, wrapped
from experiments.reporting.content import Answer, Chart, Content, Section, paragraph
from experiments.reporting.wording import Wording
from experiments.studies.vignettes import GAMES, Findings, Prices, find


def _one_vignette(say: Wording, prices: Prices) -> Iterator[str]:
    for sign, worth in prices.average.items():
        yield paragraph(
            say.change("vignette.held", worth.held, players=say.players(prices.lineup), sign=sign),
            say.change("vignette.backer", worth.backer),
        )
    for sign, rows in prices.held.items():
        if rows:
            least, most = (pick(rows, key=lambda d: rows[d].difference) for pick in (min, max))
            yield say(
                "vignette.range",
                lineup=prices.lineup,
                sign=sign,
                low=say.difference(rows[least]),
                lowest=least,
                high=say.difference(rows[most]),
                highest=most,
            )


def _banks(say: Wording, prices: Prices) -> Iterator[str]:
    if worth := prices.banks:
        players, party = say.players(prices.lineup), worth.backer.effect.subject
        yield paragraph(
            say.change("banks.held", worth.held, players=players, party=party),
            say.change("banks.backer", worth.backer),
        )


def _spread(say: Wording, prices: Prices) -> Iterator[str]:
    for kind, spread in prices.spreads.items():
        if spread is None:
            yield say(f"layouts.few_games.{kind}", command=say.command(prices.lineup, GAMES))
            continue
        yield say(
            f"layouts.spread.{kind}",
            players=say.players(prices.lineup),
            count=spread.layouts,
            value=say.figure(spread.value, BACKER),
            low=say.figure(spread.low, BACKER),
            high=say.figure(spread.high, BACKER),
        )


def _in_short(say: Wording, found: Findings) -> Iterator[str]:
    prices = found.prices[say.analysis.main_table]
    for sign, worth in prices.average.items():
        if not worth.held.moved:
            yield say("vignette.short.unseen", sign=sign)
            continue
        held, backer = worth.held.effect, worth.backer.effect
        yield paragraph(
            say(
                "vignette.short.held",
                sign=sign,
                before=say.rough(held.reference_value),
                after=say.rough(held.value),
                difference=say.difference(held),
            ),
            say.elsewhere_briefly(held),
            say("vignette.short.backer", difference=say.difference(backer))
            if worth.backer.moved
            else say("vignette.short.no_backer"),
        )
    # Any table's finding that the layout matters is worth a designer's knowing.
    telling = next((each for each in found.prices.values() if each.evenness_matters), prices)
    yield paragraph(_evenness(say, prices), "" if telling is prices else _evenness(say, telling))


def _evenness(say: Wording, prices: Prices) -> str:
    even, lopsided = prices.spreads["even"], prices.spreads["lopsided"]
    if not (even and lopsided):
        return say("layouts.short.too_few")
    evenness = "matters" if prices.evenness_matters else "unclear"
    return say(
        f"layouts.evenness.{evenness}",
        players=say.players(prices.lineup),
        value=say.figure(lopsided.value, BACKER),
        bound=say.figure(even.high, BACKER),
    )


def _layouts_chart(say: Wording, prices: Prices) -> Chart:
    def draw(figure: Any) -> None:
        axes, handles, jitter = figure.subplots(), list[Any](), np.random.default_rng(0)
        for parties, style in zip(prices.advantages.values(), styles(), strict=False):
            handles += axes.plot(
                [each.net_vignettes + jitter.uniform(-0.2, 0.2) for each in parties],
                [100 * each.over_par for each in parties],
                linestyle="",
                alpha=0.55,
                zorder=3 - len(handles),
                **style | {"markersize": 3.5},
            )
        axes.axhline(0, color="#333333", linewidth=0.8)
        axes.set(xlabel=say("layouts.sum_axis"), ylabel=wrapped(say("layouts.over_par"), 36))
        names = [say(f"layouts.series.{kind}") for kind in prices.advantages]
        figure.set_figheight(3.3 + legend(figure, handles, names))

    return Chart("layouts", say("layouts.chart"), draw)


def _by_district(say: Wording, effects: Mapping[str, Mapping[str, Effect]]) -> Series:
    return {
        say("vignette.single", sign=sign): {name: point(row) for name, row in rows.items()}
        for sign, rows in effects.items()
    }


def describe(analysis: Analysis, language: str) -> Content:
    found = find(analysis)
    say, lineup = Wording(found.claims, language), analysis.main_table
    answers = [
        Answer(question, [text for each in found.prices.values() for text in answer(say, each)], 2)
        for question, answer in (
            (say("question.one_vignette"), _one_vignette),
            (say("question.banks"), _banks),
            (say("question.layouts"), _spread),
        )
    ]
    main, charts = found.prices[lineup], []
    answers.insert(0, common.in_short(say, _in_short(say, found)))
    held, backer = _by_district(say, main.held), _by_district(say, main.backer)
    for name, caption, series in (
        ("districts", say("vignette.held_chart", lineup=lineup), held),
        ("backers", say("vignette.backer_chart", lineup=lineup), backer),
    ):
        charts += forest(name, caption, series, say("vignette.axis"), beside=[held, backer])
    charts += [_layouts_chart(say, main), *common.city_chart(say, "opinion")]
    section = Section(say("vignette.title"), charts=charts)
    return Content(answers, [section, common.feel_section(say, ["opinion"])])
