"""The report of the sensitivity study: which conclusions hold whatever we assumed."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from experiments.analysis.analysis import Analysis
from experiments.analysis.lengths import RULEBOOK_MINUTES, Paces
from experiments.analysis.metrics import METRICS
from experiments.analysis.robustness import Status, Verdict
from experiments.design.scenarios import AS_ASSUMED, HINTED, JOINT, MIXED, is_single
from experiments.reporting import settings
from experiments.reporting.background import fixed_assumptions
from experiments.reporting.charts import COLOURS, wrapped
from experiments.reporting.common import in_short
from experiments.reporting.content import Answer, Chart, Content, Section, Table, paragraph
from experiments.reporting.priorities import leader, moved, priorities_answer, priorities_table
from experiments.reporting.wording import Wording
from experiments.studies.sensitivity import GAMES, Findings, Lacking, find

_MOST_NAMED = 6
_MOST_BARS = 10


def _changes(say: Wording, scenario: str) -> dict[str, Any]:
    return dict(say.analysis.outline.notes["scenarios"][scenario])


def _kind(scenario: str) -> str:
    """Of a scenario that changes several settings."""
    return scenario.split()[0]


def _name(say: Wording, scenario: str) -> str:
    if is_single(scenario):
        return settings.answers(say, _changes(say, scenario))
    if scenario == AS_ASSUMED:
        return say("scenario.assumed")
    if scenario == HINTED:
        return say("scenario.hinted")
    kind, number = scenario.split()
    return say(f"scenario.one.{kind}", number=number)


def _claim(say: Wording, verdict: Verdict) -> str:
    finding = verdict.finding
    if finding.is_contest:
        return say(f"leads.{finding.name}", leader=leader(say, finding))
    return say(f"above.{finding.name}") if verdict.side > 0 else say(f"below.{finding.name}")


def _named(say: Wording, scenarios: Sequence[str]) -> str:
    single = [name for name in scenarios if is_single(name)]
    items = [_name(say, name) for name in (AS_ASSUMED, HINTED) if name in scenarios]
    items += [_name(say, name) for name in single[:_MOST_NAMED]]
    if rest := single[_MOST_NAMED:]:
        items.append(say("sensitivity.more", count=len(rest)))
    for kind in (JOINT, MIXED):
        if count := sum(_kind(name) == kind for name in scenarios):
            items.append(say(f"scenario.some.{kind}", count=count))
    return say.series(items)


def _reversals(say: Wording, verdict: Verdict) -> Iterator[str]:
    """The furthest reversals are named first."""
    found = verdict.reversals
    furthest = sorted(found, key=lambda name: verdict.side * found[name].value)
    yield say("sensitivity.reverses", count=len(found), scenarios=_named(say, furthest))
    if verdict.finding.is_contest:
        rivals = [
            say("sensitivity.rival", rival=leader(say, verdict.finding, name), count=count)
            for name, count in Counter(each.rival for each in found.values()).most_common()
        ]
        yield say("sensitivity.rivals", rivals=say.all_of(rivals))


def _status(say: Wording, verdict: Verdict) -> str:
    lineup, command = verdict.lineup, say.command(verdict.lineup, max(verdict.games_needed, GAMES))
    if verdict.status == Status.NO_LEADER:
        if verdict.readings[AS_ASSUMED].level:
            return say("sensitivity.level", lineup=lineup)
        return say(f"no_leader.{verdict.finding.name}", lineup=lineup, command=command)
    claim, count = _claim(say, verdict), len(verdict.readings)
    sentences: list[str] = [say("sensitivity.holds", claim=claim, lineup=lineup, count=count)]
    if verdict.status != Status.HOLDS:
        kept = len(verdict.kept)
        sentences = [say("sensitivity.kept", claim=claim, lineup=lineup, kept=kept, count=count)]
    if verdict.reversals:
        sentences += _reversals(say, verdict)
    if verdict.vanished:
        sentences.append(say("sensitivity.vanishes", scenarios=_named(say, verdict.vanished)))
    if verdict.unclear and verdict.reversals:
        named, count = _named(say, verdict.unclear), len(verdict.unclear)
        sentences.append(say("sensitivity.also_unresolved", count=count, scenarios=named))
    elif verdict.unclear:
        named = _named(say, verdict.unclear)
        sentences.append(say("sensitivity.unresolved", scenarios=named, command=command))
    return paragraph(*sentences, _span(say, verdict))


def _in_short(say: Wording, found: Findings) -> Iterator[str]:
    """The main table's findings. A reversal of the same finding at any table counts against it."""
    lost = {(each.finding, each.side) for each in found.verdicts if each.reversals or each.vanished}
    firm, fragile = list[str](), list[str]()
    for each in found.verdicts:
        if each.lineup != say.analysis.main_table or not each.side:
            continue
        claim = say("sensitivity.quoted", claim=_claim(say, each))
        if (each.finding, each.side) in lost:
            fragile.append(claim)
        elif each.status == Status.HOLDS:
            firm.append(claim)
        elif 2 * len(each.kept) > len(each.readings):
            firm.append(say("sensitivity.short.close", claim=claim, count=len(each.unclear)))
    if firm:
        yield say("sensitivity.short.firm", claims=say.series(firm))
    if fragile:
        yield say("sensitivity.short.fragile", claims=say.series(fragile))
    if ranked := [each.key for each in found.priorities if each.score]:
        yield say("sensitivity.short.first", question=settings.question(say, ranked[0]))
    else:
        yield say("sensitivity.short.unranked")


def _span(say: Wording, verdict: Verdict) -> str:
    metric, values = verdict.finding.metric, [each.value for each in verdict.readings.values()]
    low, high = (say.figure(pick(values), metric, True) for pick in (min, max))
    if verdict.finding.is_contest:
        return say("sensitivity.span_lead", low=low, high=high)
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
            pace=say(f"pace.{each.pace}"),
            least=say.number(each.least, 0),
            most=say.number(each.most, 0),
            now=say.significant(each.now),
        )
        for each in paces.alone
    ]
    if ranges:
        yield say("paces.alone", ranges=say.series(ranges))


def _hints(say: Wording, found: Findings, verdicts: Sequence[Verdict]) -> Iterator[str]:
    if found.hinted is None:
        return
    yield paragraph(
        say("hints.about", changes=settings.answers(say, _changes(say, HINTED))),
        say("hints.moves", moves=moved(say, found.hinted)) if found.hinted else say("hints.none"),
    )
    if lost := [_claim(say, verdict) for verdict in verdicts if HINTED in verdict.reversals]:
        claims = say.all_of(say("sensitivity.quoted", claim=claim) for claim in lost)
        yield say("hints.reversed", claims=claims)
    if open_ := [_claim(say, verdict) for verdict in verdicts if HINTED in verdict.unclear]:
        claims = say.all_of(say("sensitivity.quoted", claim=claim) for claim in open_)
        yield say("hints.unresolved", claims=claims)


def _lacking(say: Wording, lacking: Lacking) -> Iterator[str]:
    items = [settings.question(say, key) for key in lacking.questions]
    if lacking.effects:
        items.append(say("lacking.effects"))
    if items:
        command = say.commands.study("both", None, "sensitivity")
        yield say("lacking.questions", questions=say.series(items), command=command)


def _truncated(say: Wording, found: Findings) -> Iterator[str]:
    if found.truncated:
        yield say("sensitivity.truncated", scenarios=_named(say, found.truncated))


def _bar(say: Wording, scenario: str) -> str:
    if is_single(scenario):
        return settings.question(say, next(iter(_changes(say, scenario))))
    return say(f"scenario.all.{_kind(scenario)}")


def _axis(say: Wording, verdict: Verdict) -> str:
    if verdict.finding.is_contest:
        return say("axis.lead")
    return say("axis.points") if METRICS[verdict.finding.metric].is_rate else say("metric.minutes")


def _tornado(say: Wording, verdict: Verdict) -> Chart:
    finding = verdict.finding
    scale = 100 if METRICS[finding.metric].is_rate else 1
    centre = scale * verdict.readings[AS_ASSUMED].value
    bars: dict[str, list[tuple[float, float]]] = {}
    for name, each in verdict.readings.items():
        if name != AS_ASSUMED:
            bars.setdefault(_bar(say, name), []).append((scale * each.value, scale * each.margin))

    def span(key: str) -> tuple[float, float]:
        values = [centre, *(value for value, _ in bars[key])]
        return min(values), max(values)

    keys = sorted(bars, key=lambda key: span(key)[1] - span(key)[0])
    if rest := keys[:-_MOST_BARS]:
        others = say("sensitivity.other_bars")
        bars[others] = [dot for key in rest for dot in bars[key]]
        keys = [others, *keys[-_MOST_BARS:]]

    def draw(figure: Any) -> None:
        axes = figure.subplots()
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
        axes.set_yticks(range(len(keys)), [wrapped(key, 35) for key in keys], fontsize=9)
        axes.set(xlabel=wrapped(_axis(say, verdict), 32), ylim=(-0.6, len(keys) - 0.4))
        figure.suptitle(wrapped(_claim(say, verdict), 52), fontsize=11)
        figure.set_figheight(1.2 + 0.34 * len(keys))

    caption = paragraph(say(f"status.{verdict.status}"), say("sensitivity.lines"))
    return Chart(f"tornado-{finding.name}", caption, draw)


def _scenarios_table(say: Wording, verdicts: Sequence[Verdict]) -> Table:
    def claims(where: Iterable[Verdict]) -> str:
        listed = [_claim(say, verdict) for verdict in where]
        return say.series(listed) if listed else ""

    rows = [
        [
            _name(say, name),
            "" if is_single(name) else settings.answers(say, changes),
            claims(each for each in verdicts if name in each.reversals),
            claims(each for each in verdicts if name in (*each.vanished, *each.unclear)),
        ]
        for name, changes in say.analysis.outline.notes["scenarios"].items()
    ]
    header = [say("column.scenario"), say("column.changes")]
    header += [say("column.reversed"), say("column.not_kept")]
    return Table(say("sensitivity.scenarios"), header, rows, folded=True)


def describe(analysis: Analysis, language: str) -> Content:
    found, table = find(analysis), analysis.main_table
    say, (low, high) = Wording(found.claims, language), RULEBOOK_MINUTES
    main = [verdict for verdict in found.verdicts if verdict.lineup == table]
    others = [verdict for verdict in found.verdicts if verdict.lineup != table]
    more_games = say.command(table, max([GAMES, *(verdict.games_needed for verdict in main)]))
    answers = [
        in_short(say, _in_short(say, found)),
        priorities_answer(say, found.priorities, more_games),
        Answer(say("question.lacking"), list(_lacking(say, found.lacking))),
        Answer(say("question.holds"), [_status(say, each) for each in main + others], len(main)),
        Answer(say("question.hints"), list(_hints(say, found, main)), 3),
        Answer(say("question.paces", low=low, high=high), list(_paces(say, found.paces)), 2),
        Answer(say("question.fixed"), [paragraph(*fixed_assumptions(say))], 0),
    ]
    section = Section(
        say("sensitivity.title"),
        [say("sensitivity.about"), *_truncated(say, found)],
        [_tornado(say, verdict) for verdict in main if verdict.side and len(verdict.readings) > 1],
        [priorities_table(say, found.priorities), _scenarios_table(say, main)],
    )
    return Content(answers, [section])
