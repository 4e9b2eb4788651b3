"""Two results folders side by side."""

from pathlib import Path

import pandas as pd

from experiments.analysis.analysis import Analysis
from experiments.analysis.effects import PAR, Comparison, tabulate
from experiments.analysis.metrics import METRICS
from experiments.analysis.scan import Arm
from experiments.reporting import common, wording
from experiments.reporting.content import Answer, Content, Section, Table
from experiments.reporting.page import EFFECTS, csv_bytes, write_report
from experiments.running.runner import PathLike
from experiments.storage import manifest
from experiments.storage.folder import Folder
from experiments.studies import custom
from sim import InputError

_MOST_ANSWERS = 6


def _matched(old: list[str], new: list[str]) -> list[tuple[str, str]]:
    """Names that both have; or, if each has only one, those two."""
    return [(name, name) for name in new if name in old] or [(old[0], new[0])] * (
        len(old) == len(new) == 1
    )


def _arms(folder: Folder) -> list[str]:
    outline = folder.design.outline
    members = {variant for group in outline.groups.values() for variant in group}
    return [name for name in outline.variants if name not in members] + list(outline.groups)


def compared(
    a: PathLike, b: PathLike, out: PathLike | None
) -> tuple[pd.DataFrame, list[Answer], list[str]]:
    """B's differences from A, what they say, and the warnings."""
    old, new = Folder(Path(a)), Folder(Path(b))
    if out is not None and (Path(out) / manifest.MANIFEST).exists():
        raise InputError(
            f"--out {out}: is a results folder, with a report of its own. Name another."
        )
    comparisons = [
        Comparison(
            variant, f"{was} in A", Arm(new, variant, lineup), ((1.0, Arm(old, was, table)),)
        )
        for table, lineup in _matched(list(old.design.lineups), list(new.design.lineups))
        for was, variant in _matched(_arms(old), _arms(new))
        if old.design.has(was, table) and new.design.has(variant, lineup)
    ]
    seconds = new.design.seconds
    arms = [each.arm for each in comparisons]
    analysis = Analysis(new, seconds, *tabulate(arms, comparisons, seconds, list(METRICS)))
    if analysis.effects.empty:
        held = [
            f"{f.path} has {', '.join(_arms(f)):.200} with {' and '.join(f.design.lineups)}"
            for f in (old, new)
        ]
        raise InputError(
            f"the folders have no games of a common variant and lineup: {'; '.join(held)}."
        )
    warnings = [f"A is {a} and B is {b}. Changes are from A to B."]
    if reason := manifest.difference(old.design, new.design):
        warnings.append(f"A differs from B: {reason}.")
    if old.design.seconds != seconds:
        warnings.append("Their paces differ; both sides use B's.")
    for name, folder in (("A", old), ("B", new)):
        warnings += [f"{name}: {line}" for line in folder.warnings()]
    variants = list(dict.fromkeys(each.name for each in comparisons))
    tables = [_table(analysis, variant) for variant in variants]
    answers = [
        Answer(
            f"From A to B, in {variant}",
            [s for lineup in analysis.tables for s in custom.sentences(analysis, lineup, variant)],
            table=table,
        )
        for variant, table in zip(variants[:_MOST_ANSWERS], tables, strict=False)
    ]
    if out is not None:
        charts = [
            chart
            for i, variant in enumerate(variants[:_MOST_ANSWERS], 1)
            for chart in common.subject_chart(
                analysis, f"parties-{i}", f"From A to B, in {variant}.", variant, "party_win_rate"
            )
        ]
        sections = [
            Section("Changes", [common.KEY], charts, tables[_MOST_ANSWERS:]),
            common.assumptions_section(analysis),
        ]
        write_report(
            Path(out),
            "Two results side by side",
            Content(answers, sections),
            warnings,
            {EFFECTS: csv_bytes(analysis.effects)},
        )
    return analysis.effects, answers, warnings


def _table(analysis: Analysis, variant: str) -> Table:
    labels = {
        "decisions": "decisions",
        "minutes": "minutes",
        "holder_win_rate": "wins, sole holder",
        "party_win_rate": "wins, main party",
        "seat_win_rate": "wins, seat",
    }
    rows = [
        [
            f"{label} {row.subject}".strip(),
            wording.level(row.reference_value, metric),
            wording.level(row.value, metric),
            wording.effect_cell(row),
        ]
        for metric, label in labels.items()
        for row in analysis.rows(analysis.main_table, variant, metric)
    ]
    across_sizes = any(
        row.reference == PAR for row in analysis.rows(analysis.main_table, variant, "seat_win_rate")
    )
    header = ["", f"A (win rates: {PAR})" if across_sizes else "A", "B", "Change [95% interval]"]
    return Table(wording.players(analysis.main_table), header, rows)


def compare(a: PathLike, b: PathLike, *, out: PathLike | None = None) -> pd.DataFrame:
    """How B differs from A, laid out as effects.csv. With `out`, a report is written there too.

    Variants and lineups are matched by name, and paired if they share their seed and deals.
    """
    return compared(a, b, out)[0]
