"""Writing report.html, effects.csv and the chart files."""

import base64
import functools
import re
from collections.abc import Sequence
from pathlib import Path

import jinja2
import pandas as pd
from markupsafe import Markup, escape

from experiments.reporting.catalogue import ENGLISH, Words
from experiments.reporting.charts import render
from experiments.reporting.content import Content
from experiments.reporting.terminal import commands_html
from experiments.storage.files import write_files, writing_to
from experiments.storage.manifest import package_version
from sim.text import guard_cell

REPORT, EFFECTS = "report.html", "effects.csv"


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


def csv_bytes(table: pd.DataFrame) -> bytes:
    text = [name for name in table if pd.api.types.is_string_dtype(table[name])]
    guarded = table.assign(**{name: table[name].map(guard_cell) for name in text})
    return guarded.to_csv(index=False, lineterminator="\n").encode()


def write_report(
    folder: Path,
    title: str,
    content: Content,
    warnings: Sequence[str],
    extra_files: dict[str, bytes],
    language: str = ENGLISH,
) -> Path:
    say, files, images = Words(language), dict(extra_files), {}
    for chart in (chart for section in content.sections for chart in section.charts):
        svg, png = render(say, chart)
        images[chart.name] = base64.b64encode(svg).decode()
        files |= {f"charts/{chart.name}.svg": svg, f"charts/{chart.name}.png": png}
    page = (
        templates()
        .get_template(REPORT)
        .render(
            title=title,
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
    with writing_to(folder):
        write_files({folder / name: data for name, data in files.items()})
    return folder / REPORT
