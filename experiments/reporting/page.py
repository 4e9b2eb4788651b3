"""A report as HTML, and its files."""

import base64
import functools
import math
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import jinja2
from markupsafe import Markup

from experiments.reporting import sections
from experiments.reporting.charts import render
from experiments.reporting.content import Report
from experiments.reporting.sheets import Parts, csv_parts, workbook
from experiments.storage.manifest import package_version
from experiments.storage.outputs import write_outputs
from experiments.verdict.checks import Status
from experiments.verdict.figures import Picture
from experiments.verdict.wording import Verdict
from experiments.words.in_force import reconstruction
from experiments.words.say import pieces

REPORT, VERDICT = "report.html", "verdict.html"
# What fits on both A4 and US Letter at 9 points, in a wide typeface.
_LETTERS_A_SHEET, _LETTERS_A_PICTURE = 4100, 180


def _with_commands(text: str) -> Markup:
    parts = enumerate(pieces(text))
    return Markup().join(Markup("<code>{}</code>").format(p) if i % 2 else p for i, p in parts)


def _placed(value: float, picture: Picture, unknown: float = 0.0) -> float:
    """From 0 to 1, along the picture's bars."""
    top = 1.1 * max(1.3 * (picture.line or 0), 0, *(row.value for row in picture.rows.values()))
    return min(max(value / (top or 1), 0), 1) if math.isfinite(value) else unknown


def _is_wordy(verdict: Verdict, warnings: Sequence[str]) -> bool:
    """Whether it must leave its pictures and its notes out to print on one sheet."""
    texts = [verdict.headline, *(text for _, text in verdict.decision), *warnings, *verdict.basis]
    for line in verdict.lines:
        texts += [line.text, line.in_vain, *line.notes, *(why.text for why in line.why[:1])]
        texts += [line.cure.outcome if line.cure.is_first else line.cure.text] if line.cure else []
    problems = len(verdict.judged.having(Status.PROBLEM))
    return sum(map(len, texts)) + _LETTERS_A_PICTURE * problems > _LETTERS_A_SHEET


@functools.cache
def templates(*packages: str) -> jinja2.Environment:
    """Those of the reports, and of any other packages."""
    loaders = map(jinja2.PackageLoader, (*packages, "experiments.reporting"))
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(list(loaders)),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    environment.filters |= {"commands": _with_commands, "placed": _placed}
    environment.globals |= {
        "folder": None,
        "sections": sections,
        "is_wordy": _is_wordy,
        "reconstruction": reconstruction,
    }
    return environment


def html(report: Report, template: str, **more: object) -> str:
    page = templates().get_template(template).render(report=report, say=report.say, **more)
    return page.lstrip()


def write_report(
    folder: Path, report: Report, extra_files: Mapping[str, bytes], tables: Mapping[str, Parts]
) -> None:
    """Each of `tables` is written as CSV and as a workbook."""
    say, images = report.say, {}
    files: dict[str, bytes | Iterable[bytes]] = dict(extra_files)
    for name, parts in tables.items():
        files |= {f"{name}.csv": csv_parts(parts), f"{name}.xlsx": workbook(say, name, parts)}
    for chart in (chart for each in (*report.answers, *report.sections) for chart in each.charts):
        svg, png = render(say, chart)
        images[chart.name] = base64.b64encode(svg).decode()
        files |= {f"charts/{chart.name}.svg": svg, f"charts/{chart.name}.png": png}
    if report.verdict:
        files[VERDICT] = html(report, VERDICT, folder="").encode()
    page = html(report, REPORT, images=images, version=package_version(), folder="")
    files[REPORT] = page.encode()
    write_outputs(folder, files)
