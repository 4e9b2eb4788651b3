"""The short form of a report, for the terminal and for Jupyter."""

import textwrap
from collections.abc import Sequence
from html import escape

from rich import box
from rich.table import Table as RichTable

from experiments.console import console, plain
from experiments.reporting.catalogue import ENGLISH, Words
from experiments.reporting.content import Answer, Table, pieces


def print_table(table: Table) -> None:
    drawn = RichTable(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for heading in table.header:
        drawn.add_column(plain(heading), overflow="fold")
    for row in table.rows:
        drawn.add_row(*map(plain, row))
    print(plain(table.caption))
    console().print(drawn)


def show(text: str, indent: str = "", style: str | None = None) -> None:
    """Print a paragraph. A command stays on one line, so that it can be copied."""
    out = console()
    width = max(min(out.width, 100) - max(len(indent), 2), 20)
    for i, part in enumerate(map(plain, pieces(text))):
        lines = textwrap.wrap(part.strip(), width, break_long_words=False, break_on_hyphens=False)
        for n, line in enumerate([f"  {part}"] if i % 2 else lines):
            start = indent if i == n == 0 else " " * len(indent)
            out.print(start + line, style=style, soft_wrap=True)


def print_answers(
    answers: Sequence[Answer],
    warnings: Sequence[str] = (),
    language: str = ENGLISH,
    caveat: bool = True,
) -> None:
    """`caveat` is off beside a verdict, which has its own."""
    say, out = Words(language), console()
    for warning in warnings:
        show(say("terminal.note", warning=warning))
    for answer in answers:
        if answer.sentences[: answer.brief] or answer.table:
            out.print(f"\n{plain(answer.question)}", style="bold")
            for sentence in answer.sentences[: answer.brief]:
                show(sentence, "- ")
            if answer.table:
                print_table(answer.table)
    print()
    if caveat:
        print(say("terminal.caveat"))


def commands_html(text: str) -> str:
    """Escape a sentence, and set its commands as code."""
    parts = map(escape, pieces(text))
    return "".join(f"<code>{part}</code>" if i % 2 else part for i, part in enumerate(parts))


def answers_html(
    title: str,
    answers: Sequence[Answer],
    warnings: Sequence[str],
    language: str = ENGLISH,
    caveat: bool = True,
) -> str:
    say = Words(language)
    parts = [f"<h4>{escape(title)}</h4>", *(f"<p><b>{escape(each)}</b></p>" for each in warnings)]
    for answer in answers:
        if answer.sentences[: answer.brief] or answer.table:
            items = "".join(
                f"<li>{commands_html(text)}</li>" for text in answer.sentences[: answer.brief]
            )
            parts.append(f"<p><b>{escape(answer.question)}</b></p><ul>{items}</ul>")
        if table := answer.table:
            rows = "".join(
                "<tr>" + "".join(f"<td>{escape(cell)}</td>" for cell in row) + "</tr>"
                for row in (table.header, *table.rows)
            )
            parts.append(f"<table><caption>{escape(table.caption)}</caption>{rows}</table>")
    if caveat:
        parts.append(f"<p><i>{escape(say('terminal.caveat'))}</i></p>")
    # The classes keep Jupyter from typesetting a name such as $x$.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
