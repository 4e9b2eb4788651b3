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
from experiments.verdict.figures import Picture
from experiments.verdict.wording import Verdict
from experiments.words.in_force import reconstruction
from experiments.words.say import pieces

REPORT, VERDICT = "report.html", "verdict.html"
_WIDTH, _HEIGHT = 700, 960  # pixels inside the margins, of both A4 and US Letter


def _with_commands(text: str) -> Markup:
    parts = enumerate(pieces(text))
    return Markup().join(Markup("<code>{}</code>").format(p) if i % 2 else p for i, p in parts)


def _placed(value: float, picture: Picture, unknown: float = 0.0) -> float:
    """From 0 to 1, along the picture's bars."""
    top = 1.1 * max(1.3 * (picture.line or 0), 0, *(row.value for row in picture.rows.values()))
    return min(max(value / (top or 1), 0), 1) if math.isfinite(value) else unknown


def _printed_height(verdict: Verdict, warnings: Sequence[str], width: float) -> float:
    """In pixels, with some to spare. The sizes are verdict.css's, in a wide typeface."""

    def height(text: str, room: float, size: float) -> float:
        return math.ceil(0.6 * size * len(text) / room) * 1.35 * size

    def drawn(picture: Picture | None) -> float:
        return 18 + 13 * len(picture.rows) if picture else 0

    total, column = 60 + height(verdict.headline, 0.9 * width, 20), width - 350
    for text in (verdict.rules, *warnings, verdict.next_step, *verdict.basis):
        total += 4 + height(text, width, 12.5)
    for line in verdict.lines:
        notes = " ".join(line.notes), line.survival.text if line.survival else ""
        words = height(line.text, column, 12.5) + sum(height(n, column, 10.3) + 3 for n in notes)
        total += 14 + max(words + 3, sum(map(drawn, line.pictures)), 58)
        total += sum(max(height(w.text, column, 13.5), drawn(w.picture)) for w in line.why)
        total += height(line.cure.text, width - 200, 12.5) if line.cure else 0
        total += height(line.in_vain, width - 200, 12.5)
        total += height(line.advice.command, 0.9 * (width - 108), 10)
    return total


def _print_zoom(verdict: Verdict, warnings: Sequence[str]) -> float:
    """Shrinks a wordy verdict to one sheet."""
    zooms = (percent / 100 for percent in range(100, 30, -2))
    fitting = (z for z in zooms if z * _printed_height(verdict, warnings, _WIDTH / z) <= _HEIGHT)
    return next(fitting, 0.3)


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
        "print_zoom": _print_zoom,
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
