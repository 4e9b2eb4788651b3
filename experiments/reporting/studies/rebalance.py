"""The report of `caid rebalance`. Its figures are from fresh seeds, unless they say otherwise."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from experiments.analysis.analysis import Analysis
from experiments.analysis.cures import (
    STRENGTH,
    USE,
    Health,
    Outcome,
    Rebalancing,
    Standing,
    Terms,
    Version,
    ailing,
    changed_keys,
    needs_cure,
)
from experiments.analysis.in_force import in_force
from experiments.analysis.measures import Measure
from experiments.analysis.verdict import AT_LEAST, Judged, Status
from experiments.reporting import settings
from experiments.reporting.catalogue import ENGLISH
from experiments.reporting.charts import forest, point
from experiments.reporting.content import Answer, Chart, Content, Section, Table, paragraph
from experiments.reporting.rule_changes import changes, new_rules, replaces_a_guess
from experiments.reporting.verdict.phrases import UNITS, Phrases
from experiments.reporting.verdict.sentences import sentence
from experiments.reporting.wording import Wording
from experiments.shell import command_line

CHARTED = ("seat_gap", "party_gap", USE, STRENGTH)
# Another table than the leading one may decide these.
DOUBTED = (Outcome.FAILED, Outcome.UNSETTLED, Outcome.DISPUTED, Outcome.BROKEN)


def rules_file(number: int) -> str:
    return f"version-{number}/rules.toml"


def board_file(number: int) -> str:
    return f"version-{number}/board.csv"


def _bare(say: Wording, name: str, value: float) -> str:
    """For a table, whose caption gives the unit of a gap."""
    shown = say.number(value if UNITS[name] == "minutes" else 100 * value, 1)
    return say("number.percent", value=shown) if UNITS[name] == "percent" else shown


def _amount(say: Wording, name: str, value: float) -> str:
    return say(f"verdict.amount.{UNITS[name]}", value=_bare(say, name, value))


def _subject(say: Wording, name: str, subject: str) -> str:
    if name == "seat_gap":
        return say("name.seat", seat=subject)
    if name == "party_gap":
        return say("name.party", party=subject)
    return say(f"name.effect.{subject}")


def _names(say: Wording, figures: list[str]) -> list[str]:
    return [say(f"rebalance.problem.{name}") for name in figures]


def _problems(say: Wording, figures: list[str]) -> str:
    return say.all_of(_names(say, figures))


class _Phrases(Phrases):
    def agent(self, label: str) -> str:
        """The name of the adapted weights' file would mean nothing to a designer."""
        return super().agent(label.partition(":weights=")[0])


def symptoms(analysis: Analysis, judged: Judged) -> list[str]:
    """The verdict's own sentence on each problem."""
    say = _Phrases(analysis, judged.variant, ENGLISH)
    ill = [each for each in judged.topics.values() if each.status == Status.PROBLEM]
    return [sentence(say, judged, each) for each in ill]


def _wrong(say: Wording, found: Rebalancing, signs: Sequence[str]) -> Answer:
    start = found.start
    ill = [name for name in start.checks if name in start.problems]
    unclear = [n for n, check in start.checks.items() if check.status == Status.UNCLEAR]
    lines = [say("rebalance.has", problems=_problems(say, ill)), *signs] if ill else []
    for name in (each for each in start.checks if each not in ill):
        for table in ailing(start.checks[name])[:1]:
            figure, value = say(f"rebalance.figure.{name}"), _amount(say, name, table.value)
            players = say.players(table.lineup)
            lines.append(
                say("rebalance.has_elsewhere", players=players, figure=figure, value=value)
            )
    if doubts := [name for name in unclear if name not in ill]:
        lines.append(say("rebalance.doubts", problems=say.one_of(_names(say, doubts))))
    if unseen := [name for name in ill if name not in found.aims]:
        lines.append(say("rebalance.unseen", problems=_problems(say, unseen)))
    if moot := [name for name in found.aims if not needs_cure(start.checks[name], aimed=True)]:
        lines.append(say("rebalance.moot", problems=_problems(say, moot)))
    return Answer(say("rebalance.question.wrong"), lines, len(lines))


def _advice(say: Wording, found: Rebalancing) -> list[str]:
    start, best = found.start, found.recommended
    if not found.aims:
        if all(check.status == Status.OK for check in start.checks.values()):
            return [say("rebalance.advice.nothing_wrong")]
        return [say("rebalance.advice.nothing_shown")]
    if not found.versions:
        return [say("rebalance.advice.nothing_helps", count=found.tried)]
    if best is None:
        close = [each.number for each in found.versions if each.standing == Standing.UNSETTLED]
        more = [say("rebalance.advice.more_games", number=number) for number in close]
        return [say("rebalance.advice.none_held"), *more]
    cured, rules = best.figures(Outcome.CURED), new_rules(say, start.rules, best.health.rules)
    worse = best.figures(Outcome.WORSE)
    left = best.figures(*(set(Outcome) - {Outcome.CURED, Outcome.WORSE, Outcome.FINE}))
    return [
        paragraph(
            say("rebalance.advice.best", number=best.number, problems=_problems(say, cured)),
            say("rebalance.advice.worse", problems=_problems(say, worse)) if worse else "",
            say("rebalance.advice.left", problems=say.one_of(_names(say, left))) if left else "",
        ),
        paragraph(
            say("rebalance.advice.rules", rules=rules),
            say("rebalance.advice.guess")
            if replaces_a_guess(start.rules, best.health.rules)
            else "",
        ),
    ]


def _columns(say: Wording, found: Rebalancing) -> dict[str, Health]:
    columns: dict[str, Health] = {say("rebalance.now"): found.start}
    return columns | {say("rebalance.version", number=v.number): v.health for v in found.versions}


def _limit(say: Wording, name: str, threshold: float) -> str:
    value = _bare(say, name, threshold)
    if name in AT_LEAST:
        return say("rebalance.at_least", value=value)
    return say("rebalance.at_most", value=value)


def _side_by_side(say: Wording, found: Rebalancing) -> Table:
    start, columns, rows = found.start, _columns(say, found), []

    def cell(name: str, health: Health, word: str) -> str:
        value = _bare(say, name, health.checks[name].lead.value)
        return say("rebalance.cell", value=value, word=word)

    def after(name: str, version: Version) -> str:
        if name not in version.results:
            return ""
        outcome, status = version.results[name].outcome, version.health.checks[name].status
        if outcome == Outcome.FINE:
            return cell(name, version.health, say(f"verdict.status.{status}"))
        word, decided = say(f"rebalance.word.{outcome}"), version.results[name].after
        if decided.lineup != version.health.checks[name].lead.lineup:
            other, players = _bare(say, name, decided.value), say.players(decided.lineup)
            word = say("rebalance.word_elsewhere", word=word, other=other, players=players)
        return cell(name, version.health, word)

    for name, check in start.checks.items():
        status = Status.PROBLEM if name in start.problems else check.status
        now = cell(name, start, say(f"verdict.status.{status}"))
        row, limit = say(f"rebalance.row.{name}"), _limit(say, name, check.threshold)
        rows.append([row, limit, now, *(after(name, each) for each in found.versions)])
    others: dict[str, list[float | None]] = {
        say("rebalance.game_minutes"): [each.minutes for each in columns.values()],
        say("rebalance.plays"): [each.plays or None for each in columns.values()],
        say("rebalance.worth"): [each.worth and 100 * each.worth for each in columns.values()],
    }
    for label, values in others.items():
        if any(values):
            rows.append([label, "", *("" if n is None else say.number(n, 1) for n in values)])
    if found.versions:
        counts = [len(changed_keys(start.rules, each.health.rules)) for each in found.versions]
        rows.insert(0, [say("rebalance.rules_changed"), "", "", *map(say.whole, counts)])
        standings = [say(f"rebalance.standing.{each.standing}") for each in found.versions]
        rows.append([say("rebalance.on_fresh_games"), "", "", *standings])
    return Table(say("rebalance.side_by_side"), ["", say("rebalance.limit"), *columns], rows)


def _outcomes(say: Wording, start: Health, version: Version) -> Iterator[str]:
    for outcome in (each for each in Outcome if each != Outcome.FINE):
        for name in version.figures(outcome):
            lead, decided = version.health.checks[name].lead, version.results[name].after
            figure, before = say(f"rebalance.figure.{name}"), start.checks[name].lead.value
            was, now = _bare(say, name, before), _amount(say, name, lead.value)
            if decided.lineup == lead.lineup:
                yield say(f"rebalance.outcome.{outcome}", figure=figure, before=was, after=now)
            else:
                yield say(
                    f"rebalance.elsewhere.{outcome}",
                    figure=figure,
                    before=was,
                    after=now,
                    players=say.players(decided.lineup),
                    other=_amount(say, name, decided.value),
                )


def _version(say: Wording, start: Health, version: Version, path: Path) -> Answer:
    health = version.health
    lines = [*changes(say, start.rules, health.rules), *_outcomes(say, start, version)]
    minutes = say(
        "rebalance.feel.minutes",
        before=say.number(start.minutes, 0),
        after=say.number(health.minutes, 0),
    )
    plays = say(
        "rebalance.feel.plays", before=say.number(start.plays, 1), after=say.number(health.plays, 1)
    )
    worth = ""
    if start.worth is not None and health.worth is not None:
        before, after = say.number(100 * start.worth, 1), say.number(100 * health.worth, 1)
        worth = say("rebalance.feel.worth", before=before, after=after)
    command = command_line(["caid", "study", "--rules", str(path / rules_file(version.number))])
    lines += [
        paragraph(minutes, plays if start.plays else "", worth),
        say("rebalance.study_it", command=command),
    ]
    title = say(
        "rebalance.question.version",
        number=version.number,
        standing=say(f"rebalance.standing.{version.standing}"),
    )
    return Answer(title, lines, len(lines))


def _uncured(say: Wording, found: Rebalancing) -> Answer:
    cured = {name for version in found.versions for name in version.figures(Outcome.CURED)}
    lines: list[str] = []
    for name in (n for n in found.aims if n not in cured and n in found.start.problems):
        problem = say(f"rebalance.problem.{name}")
        if best := found.closest(name):
            value = _amount(say, name, best.health.checks[name].lead.value)
            lines.append(say("rebalance.closest", problem=problem, number=best.number, value=value))
        elif near := found.nearest.get(name):
            value = _amount(say, name, near.checks[name].lead.value)
            rules = new_rules(say, found.start.rules, near.rules)
            lines.append(say("rebalance.nearest", problem=problem, value=value, rules=rules))
        elif name not in found.nearest:
            lines.append(say("rebalance.not_borne_out", problem=problem))
        else:
            lines.append(say("rebalance.unmoved", problem=problem))
    lines += [say("rebalance.widen")] * bool(lines)
    return Answer(say("rebalance.question.uncured"), lines, len(lines))


def _charts(say: Wording, columns: Mapping[str, Health], players: int) -> Iterator[Chart]:
    for name in CHARTED:
        series = {
            label: {
                _subject(say, name, subject): point(row)
                for subject, row in health.checks[name].lead.rates.items()
            }
            for label, health in columns.items()
            if name in health.checks
        }
        line = 100 / players
        if name == USE and series:
            line = 100 * next(h.checks[USE].threshold for h in columns.values() if USE in h.checks)
        caption, axis = say(f"rebalance.chart.{name}"), say(f"rebalance.axis.{name}")
        yield from forest(name.replace("_", "-"), caption, series, axis, zero=line)


def _opinions(say: Wording, start: Health, columns: Mapping[str, Health]) -> Iterator[Table]:
    """A table for each kind of player. The leading weights differ by version, so go by place."""
    for place, table in enumerate(start.checks["seat_gap"].measures):
        rows = []
        for name in start.checks:
            cells = []
            for health in columns.values():
                found = health.checks[name].measures if name in health.checks else ()
                for each in found[place : place + 1] if place < len(found) else [None]:
                    cells.append(_interval(say, name, each) if each else "")
            rows += [[say(f"rebalance.row.{name}"), *cells]] * any(cells)
        who = say.players(table.lineup) if place else say("rebalance.leading_players")
        caption = say("rebalance.opinion", players=who, count=table.games)
        yield Table(caption, ["", *columns], rows, folded=place == 0)


def _interval(say: Wording, name: str, found: Measure) -> str:
    value, low, high = (_bare(say, name, each) for each in (found.value, found.low, found.high))
    return say("cell.interval", value=value, low=low, high=high)


def _method(say: Wording, found: Rebalancing, terms: Terms) -> Section:
    searcher = say.players(terms.searcher)
    tried = say("rebalance.searched", count=found.tried, most=terms.most_changes, players=searcher)
    if terms.adapting_games:
        leader = say("rebalance.adapted", count=terms.adapting_games)
    else:
        leader = say("rebalance.unadapted")
    rules = [
        [
            settings.rule(say, each.rules, each.key),
            say(f"source.{each.source}"),
            say("rebalance.kept") if each.key in terms.kept else "",
        ]
        for each in in_force({"": found.start.rules})
    ]
    header = [say("column.rule"), say("column.source"), say("rebalance.limit")]
    return Section(
        say("rebalance.method"),
        [*[tried] * bool(found.tried), leader, say("rebalance.judged"), say("rebalance.substance")],
        tables=[Table(say("rebalance.starting_rules"), header, rules, folded=True)],
    )


def _links(say: Wording, found: Rebalancing) -> Iterator[tuple[str, str]]:
    for each in found.versions:
        yield say("rebalance.rules_file", number=each.number), rules_file(each.number)
        if "board" in changed_keys(found.start.rules, each.health.rules):
            yield say("rebalance.board_file", number=each.number), board_file(each.number)


def describe(
    say: Wording, found: Rebalancing, terms: Terms, signs: Sequence[str], path: Path
) -> Content:
    """`signs` are the `symptoms` of the starting rules."""
    start, columns, advice = found.start, _columns(say, found), _advice(say, found)
    answers = [
        Answer(say("rebalance.question.print"), advice, len(advice), _side_by_side(say, found)),
        _wrong(say, found, signs),
        *(_version(say, start, version, path) for version in found.versions),
        _uncured(say, found),
    ]
    figures = Section(
        say("rebalance.figures"),
        [say("rebalance.units")],
        charts=list(_charts(say, columns, start.rules.players)),
        tables=list(_opinions(say, start, columns)),
    )
    links = list(_links(say, found))
    files = [Section(say("rebalance.files"), links=links)] * bool(links)
    others = say.all_of(say.players(each.lineup) for each in start.checks["seat_gap"].measures[1:])
    preface = say("rebalance.players", others=others)
    return Content(answers, [figures, *files, _method(say, found, terms)], preface)
