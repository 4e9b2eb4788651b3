"""Two results folders side by side."""

from dataclasses import replace

import pandas as pd

from experiments.analysis.analysis import Analysis
from experiments.analysis.effects import Comparison, tabulate
from experiments.analysis.metrics import METRICS
from experiments.analysis.scan import Arm
from experiments.api.results import Results
from experiments.reporting.catalogue import ENGLISH, Words, report_language
from experiments.reporting.content import Answer
from experiments.reporting.page import write_report
from experiments.reporting.studies import comparison
from experiments.running.runner import PathLike
from experiments.storage.folder import Folder
from experiments.storage.outputs import check_elsewhere
from sim import InputError, Seconds
from sim.files.paths import user_path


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
    a: PathLike, b: PathLike, out: PathLike | None, lang: str | None = None
) -> tuple[pd.DataFrame, list[Answer], list[str]]:
    """B's differences from A, what they say, and the warnings."""
    old, new, out = Folder(a), Folder(b), None if out is None else user_path(out)
    if out is not None:
        check_elsewhere(out)
    comparisons = [
        Comparison(
            variant, f"{was} in A", Arm(new, variant, lineup), ((1.0, Arm(old, was, table)),)
        )
        for table, lineup in _matched(list(old.design.lineups), list(new.design.lineups))
        for was, variant in _matched(_arms(old), _arms(new))
        if old.design.has(was, table) and new.design.has(variant, lineup)
    ]
    sides = [Results(old), Results(new)]
    own = [replace(side._choices, file_seconds={}) for side in sides]
    timer = sides[0] if (own[1].seconds, own[1].playtests) == (Seconds(), None) else sides[1]
    seconds = timer._seconds
    lang = lang or (own[0].lang if own[1].lang == ENGLISH else own[1].lang)
    language = report_language(lang)
    arms = [each.arm for each in comparisons]
    analysis = Analysis(new, seconds, *tabulate(arms, comparisons, seconds, list(METRICS)))
    if not analysis.effects.lineups:
        held = [
            f"{f.path} has {', '.join(_arms(f)):.200} with {' and '.join(f.design.lineups)}"
            for f in (old, new)
        ]
        raise InputError(
            f"the folders have no games of a common variant and lineup: {'; '.join(held)}."
        )
    say, variants = Words(language), list(dict.fromkeys(each.name for each in comparisons))
    content = comparison.describe(analysis, variants, language)
    warnings = comparison.warnings(say, old, new)
    if sides[0]._seconds != sides[1]._seconds:
        warnings.append(say("compare.paces", side="A" if timer is sides[0] else "B"))
    if out is not None:
        tables = {"effects": analysis.effects.parts}
        write_report(out, say("compare.title"), content, warnings, {}, language, tables)
    return analysis.effects.frame(), content.answers, warnings


def compare(a: PathLike, b: PathLike, *, out: PathLike | None = None) -> pd.DataFrame:
    """How B differs from A, laid out as effects.csv. With `out`, a report is written there too.

    Variants and lineups are matched by name, and paired if they share their seed and deals.
    """
    effects, _, warnings = compared(a, b, out)
    effects.attrs["warnings"] = [str(each) for each in warnings]
    return effects
