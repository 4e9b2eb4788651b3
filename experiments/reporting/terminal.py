"""The short form of a report, for the terminal and for Jupyter."""

import re
import textwrap
from collections.abc import Sequence
from html import escape

from rich import box
from rich.table import Table as RichTable

from experiments.console import console, plain
from experiments.reporting.content import Answer, Table

SHORT_CAVEAT = (
    "The base game is reconstructed, minutes are an estimate, and intervals cover sampling only."
)


def print_table(table: Table) -> None:
    drawn = RichTable(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for heading in table.header:
        drawn.add_column(plain(heading), overflow="fold")
    for row in table.rows:
        drawn.add_row(*map(plain, row))
    print(plain(table.caption))
    console().print(drawn)


def print_answers(answers: Sequence[Answer], warnings: Sequence[str] = ()) -> None:
    out = console()

    def say(text: str, indent: str = "") -> None:
        # A command stays on one line, so that it can be copied.
        for i, part in enumerate(plain(text).split("`")):
            lines = (
                [f"  {part}"]
                if i % 2
                else textwrap.wrap(
                    part.strip(),
                    min(out.width, 100) - 2,
                    break_long_words=False,
                    break_on_hyphens=False,
                )
            )
            for n, line in enumerate(lines):
                print((indent if i == n == 0 else " " * len(indent)) + line)

    for warning in warnings:
        say(f"Note: {warning}")
    for answer in answers:
        if answer.sentences[: answer.brief] or answer.table:
            out.print(f"\n{plain(answer.question)}", style="bold")
            for sentence in answer.sentences[: answer.brief]:
                say(sentence, "- ")
            if answer.table:
                print_table(answer.table)
    print(f"\n{SHORT_CAVEAT}")


def commands_html(text: str) -> str:
    """Escape a sentence, and set its `caid ...` commands as code."""
    return re.sub(r"`(caid [^`]*)`", r"<code>\1</code>", escape(text))


def answers_html(title: str, answers: Sequence[Answer], warnings: Sequence[str]) -> str:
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
    # The classes keep Jupyter from typesetting a name such as $x$.
    parts.append(f"<p><i>{SHORT_CAVEAT}</i></p>")
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
