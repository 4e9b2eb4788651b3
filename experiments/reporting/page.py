"""Writing report.html, its tables and its chart files."""

import base64
import functools
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import jinja2
from markupsafe import Markup, escape

from experiments.reporting.catalogue import ENGLISH, Words
from experiments.reporting.charts import render
from experiments.reporting.content import Content
from experiments.reporting.sheets import Parts, csv_parts, workbook
from experiments.reporting.terminal import commands_html
from experiments.storage.manifest import package_version
from experiments.storage.outputs import write_outputs

REPORT = "report.html"


def _breakable(text: str) -> Markup:
    """Let long lineups wrap at their commas, and keep an interval on one line."""
    text = re.sub(r"(?<=\d), (?=[-+\d])", ",\u00a0", text).replace("] *", "]\u00a0*")
    return Markup("<wbr>").join(map(escape, re.split(r"(?<=,)(?=[a-z])", text)))


@functools.cache
def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("experiments.reporting"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    environment.filters |= {
        "commands": lambda text: Markup(commands_html(text)),
        "breakable": _breakable,
    }
    environment.tests["figure"] = lambda text: bool(re.fullmatch(r"[-+]?\d\S* \[.*[]*]", text))
    return environment


def write_report(
    folder: Path,
    title: str,
    content: Content,
    warnings: Sequence[str],
    extra_files: dict[str, bytes],
    language: str = ENGLISH,
    tables: Mapping[str, Parts] | None = None,
    opening: str = "",
    aside: str = "",
) -> Path:
    """Each of `tables` is written as CSV and as a workbook.

    A verdict's markup is either the `opening`, above the title, or an `aside` under it.
    """
    say, images = Words(language), {}
    files: dict[str, bytes | Iterable[bytes]] = dict(extra_files)
    for name, parts in (tables or {}).items():
        files |= {f"{name}.csv": csv_parts(parts), f"{name}.xlsx": workbook(say, name, parts)}
    for chart in (chart for section in content.sections for chart in section.charts):
        svg, png = render(say, chart)
        images[chart.name] = base64.b64encode(svg).decode()
        files |= {f"charts/{chart.name}.svg": svg, f"charts/{chart.name}.png": png}
    page = (
        templates()
        .get_template(REPORT)
        .render(
            title=title,
            opening=opening,
            aside=aside,
            say=say,
            preface=content.preface,
            warnings=warnings,
            answers=[answer for answer in content.answers if answer.sentences or answer.table],
            sections=content.sections,
            images=images,
            version=package_version(),
        )
    )
    files[REPORT] = page.lstrip().encode()
    write_outputs(folder, files)
    return folder / REPORT
