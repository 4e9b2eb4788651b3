"""The report of the sensitivity study: which conclusions hold whatever we assumed."""

from collections.abc import Iterator
from typing import Any

from experiments.analysis.analysis import Analysis
from experiments.analysis.lengths import RULEBOOK_MINUTES, Paces
from experiments.analysis.metrics import METRICS
from experiments.analysis.robustness import Status, Verdict
from experiments.design.scenarios import AS_ASSUMED, show
from experiments.reporting.background import fixed_assumptions
from experiments.reporting.charts import COLOURS, wrapped
from experiments.reporting.content import Answer, Chart, Content, Section, Table, paragraph
from experiments.reporting.wording import Wording
from experiments.studies.sensitivity import GAMES, find

_MOST_NAMED = 12


def _is_joint(scenario: str) -> bool:
    return scenario.startswith("joint ")


def _claim(say: Wording, verdict: Verdict) -> str:
    if verdict.side > 0:
        return say(f"above.{verdict.finding.name}")
    return say(f"below.{verdict.finding.name}")


def _named(say: Wording, scenarios: list[str]) -> str:
    single = [name for name in scenarios if not _is_joint(name)]
    items = single[:_MOST_NAMED]
    if rest := single[_MOST_NAMED:]:
        items.append(say("sensitivity.more", count=len(rest)))
    if joint := len(scenarios) - len(single):
        items.append(say("sensitivity.joint", count=joint))
    return say.all_of(items)


def _status(say: Wording, verdict: Verdict) -> str:
    claim, lineup = _claim(say, verdict), verdict.lineup
    if verdict.status == Status.HOLDS:
        return say("sensitivity.holds", claim=claim, lineup=lineup, count=len(verdict.readings))
    if verdict.status == Status.UNRESOLVED:
        return say(
            "sensitivity.unresolved",
            claim=claim,
            lineup=lineup,
            scenarios=_named(say, verdict.unclear),
            command=say.command(lineup, max(verdict.games_needed, GAMES)),
        )
    named = _named(say, verdict.reversals)
    if count := len(verdict.unclear):
        return say("sensitivity.mixed", claim=claim, lineup=lineup, scenarios=named, count=count)
    return say("sensitivity.reverses", claim=claim, lineup=lineup, scenarios=named)


def _span(say: Wording, verdict: Verdict) -> str:
    metric, values = verdict.finding.metric, [each.value for each in verdict.readings.values()]
    low, high = (say.figure(pick(values), metric, True) for pick in (min, max))
    if METRICS[metric].is_rate:
        return say("sensitivity.span_points", low=low, high=high)
    return say("sensitivity.span_minutes", low=low, high=high)


def _paces(say: Wording, paces: Paces | None) -> Iterator[str]:
    if paces is None:
        yield say("paces.none")
        return
    yield say(
        "paces.all",
        players=say.players(paces.added.lineup),
        added=say.number(paces.added.difference, 1),
        low=RULEBOOK_MINUTES[0],
        high=RULEBOOK_MINUTES[1],
        fastest=say.number(paces.factors[0], 2),
        slowest=say.number(paces.factors[1], 2),
        shortest=say.number(paces.base_minutes[0], 0),
        longest=say.number(paces.base_minutes[1], 0),
    )
    ranges = [
        say(
            "paces.range",
            pace=each.pace,
            least=say.number(each.least, 0),
            most=say.number(each.most, 0),
            now=say.significant(each.now),
        )
        for each in paces.alone
    ]
    if ranges:
        yield say("paces.alone", ranges=say.one_of(ranges))


def _tornado(say: Wording, verdict: Verdict) -> Chart:
    finding, changes = verdict.finding, say.analysis.outline.notes["scenarios"]
    scale = 100 if METRICS[finding.metric].is_rate else 1
    centre = scale * verdict.readings[AS_ASSUMED].value
    bars: dict[str, list[tuple[float, float]]] = {}
    for name, each in verdict.readings.items():
        if name != AS_ASSUMED:
            key = say("sensitivity.jointly") if _is_joint(name) else next(iter(changes[name]))
            bars.setdefault(key, []).append((scale * each.value, scale * each.margin))

    def span(key: str) -> tuple[float, float]:
        values = [centre, *(value for value, _ in bars[key])]
        return min(values), max(values)

    def draw(figure: Any) -> None:
        axes, keys = figure.subplots(), sorted(bars, key=lambda key: span(key)[1] - span(key)[0])
        for row, key in enumerate(keys):
            for end, colour in zip(span(key), COLOURS, strict=False):
                axes.barh(row, end - centre, left=centre, color=colour, alpha=0.45, height=0.7)
            values, errors = zip(*bars[key], strict=True)
            axes.errorbar(
                values,
                [row] * len(values),
                xerr=errors,
                fmt="o",
                color="#222222",
                markersize=2.5,
                linewidth=0.7,
            )
        axes.axvline(centre, color="#333333", linewidth=0.8)
        axes.axvline(scale * finding.threshold, color="#b00020", linestyle="--", linewidth=1.2)
        axes.set_yticks(range(len(keys)), keys, fontsize=9)
        axes.set(
            xlabel=say("axis.points") if scale > 1 else say("metric.minutes"),
            ylim=(-0.6, len(keys) - 0.4),
        )
        figure.suptitle(wrapped(_claim(say, verdict), 52), fontsize=11)
        figure.set_figheight(1.2 + 0.21 * len(keys))

    caption = paragraph(say(f"status.{verdict.status}"), say("sensitivity.lines"))
    return Chart(f"tornado-{finding.name}", caption, draw)


def _scenarios_table(say: Wording, verdicts: list[Verdict]) -> Table:
    rows = []
    for name, changes in say.analysis.outline.notes["scenarios"].items():
        claims = [_claim(say, verdict) for verdict in verdicts if name in verdict.reversals]
        rows.append([name, show(changes), say.series(claims) if claims else ""])
    header = [say("column.scenario"), say("column.changes"), say("column.reversed")]
    return Table(say("sensitivity.scenarios"), header, rows, folded=True)


def describe(analysis: Analysis, language: str) -> Content:
    found = find(analysis)
    say, (low, high) = Wording(found.claims, language), RULEBOOK_MINUTES
    main = [verdict for verdict in found.verdicts if verdict.lineup == analysis.main_table]
    sentences = [paragraph(_status(say, each), _span(say, each)) for each in found.verdicts]
    answers = [
        Answer(say("question.holds"), sentences, len(main)),
        Answer(say("question.paces", low=low, high=high), list(_paces(say, found.paces)), 2),
        Answer(say("question.fixed"), [paragraph(*fixed_assumptions(say))], 0),
    ]
    section = Section(
        say("sensitivity.title"),
        [say("sensitivity.about")],
        [_tornado(say, verdict) for verdict in main if len(verdict.readings) > 1],
        [_scenarios_table(say, main)],
    )
    return Content(answers, [section])
