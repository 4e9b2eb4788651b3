"""The short form of a report, for the terminal."""

import textwrap
from collections.abc import Collection, Iterator
from pathlib import Path

from rich import box
from rich.table import Table as RichTable

from experiments.console import console, plain
from experiments.reporting.content import Report, Section, Table
from experiments.reporting.sections import entry_mark, entry_text
from experiments.verdict.checks import Status
from experiments.verdict.grid import Grid
from experiments.verdict.wording import Line, Verdict
from experiments.words.in_force import reconstruction
from experiments.words.say import Text, Words, paragraph, pieces

_SIGNS = {Status.OK: "ok", Status.PROBLEM: "X", Status.UNCLEAR: "?"}  # any console has these
_MOST_VERSIONS, _WIDEST = 10, 120


def print_table(table: Table) -> None:
    drawn = RichTable(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for heading in table.header:
        drawn.add_column(plain(heading), overflow="fold")
    for row in table.rows:
        drawn.add_row(*map(plain, row))
    console().print(drawn)
    show(table.caption, style="dim")


def show(text: str, indent: str = "", style: str | None = None) -> None:
    """Print a paragraph. A command stays on one line, so that it can be copied."""
    out = console()
    width = max(min(out.width, _WIDEST) - max(len(indent), 2), 20)
    for i, part in enumerate(map(plain, pieces(text))):
        lines = textwrap.wrap(part.strip(), width, break_long_words=False, break_on_hyphens=False)
        for n, line in enumerate([f"  {part}"] if i % 2 else lines):
            start = indent if i == n == 0 else " " * len(indent)
            out.print(start + line, style=style, soft_wrap=True)


def _grid_table(say: Words, grid: Grid) -> Table:
    rows = []
    for row in grid.most_changed(_MOST_VERSIONS):
        cells = (
            f"{_SIGNS[each.judgement.status]} {entry_text(say, each)} {entry_mark(say, each)}"
            for each in row.entries
        )
        label = textwrap.shorten(row.version.label, 44, placeholder="...")
        rows.append([label if row.version.reference else f"{label} *", *map(str.strip, cells)])
    header = ["", *(say(each.judgement.topic.title) for each in grid.rows[0].entries)]
    key = say("X: a problem. ?: unclear. *: the reference. pts: percentage points.")
    if len(rows) < len(grid.rows):
        key = paragraph(key, say("versions.csv has all {n} versions.", n=len(grid.rows)))
    return Table(key, header, rows)


def print_section(say: Words, section: Section) -> None:
    show(section.title, style="bold")
    for text in section.paragraphs:
        show(text)
    if section.grid:
        print_table(_grid_table(say, section.grid))
        if len(section.grid.rows) <= _MOST_VERSIONS:
            for text in section.notes:
                show(text)
    for table in (each for each in section.tables if not each.folded):
        print_table(table)
    print()


def _paragraphs(say: Words, line: Line) -> Iterator[str]:
    """The page has the rest, such as the other base games and the explanations."""
    command = line.advice.command
    yield Text.of([line.text, command, ""]) if command else line.text
    if line.cure and not line.cure.is_first:
        yield paragraph(say("Worth trying:"), line.cure.text)
    elif line.in_vain and not line.cure:
        yield line.in_vain


def _print_verdict(say: Words, verdict: Verdict) -> None:
    show(verdict.headline, style="bold")
    for label, text in verdict.decision:
        show(paragraph(label, text))
    show(verdict.rules)
    name_width = max(len(say(line.judgement.topic.title)) for line in verdict.lines)
    status_width = max(len(say(line.judgement.status)) for line in verdict.lines)
    for heading, lines in verdict.parts:
        if heading and lines[0].judgement.status == Status.PROBLEM:  # others only repeat a status
            show(heading, style="bold")
        for line in lines:
            name, status = say(line.judgement.topic.title), say(line.judgement.status)
            start = f"{name:{name_width}}  {status:{status_width}}  "
            for i, text in enumerate(_paragraphs(say, line)):
                show(text, " " * len(start) if i else start)
    print()
    for text in (verdict.next_step, paragraph(*verdict.basis)):
        show(text)


def print_report(report: Report, told: Collection[str] = ()) -> None:
    """The warnings that were `told` as they arose are not repeated."""
    say = report.say
    for section in report.answers:
        print_section(say, section)
    if report.verdict and not report.folds_verdict:
        _print_verdict(say, report.verdict)
    else:
        show(reconstruction(say, report.rules))
    for section in (each for each in report.sections if each.printed):
        print()
        print_section(say, section)
    for warning in (each for each in report.warnings if each not in told):
        show(warning, "! ")


def print_place(say: Words, page: Path) -> None:
    print(plain(say("Report: {path}", path=str(page))))
