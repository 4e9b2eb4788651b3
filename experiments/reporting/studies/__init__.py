"""The words, tables and charts of each kind of study."""

from collections.abc import Callable

from experiments.analysis.analysis import Analysis
from experiments.analysis.precision import precision_reached
from experiments.design.model import Outline
from experiments.reporting.background import precision_answer
from experiments.reporting.catalogue import Words
from experiments.reporting.content import Content
from experiments.reporting.studies import (
    custom,
    exploit,
    options,
    sensitivity,
    single_run,
    super_joker,
    table_size,
    tournament,
    vignettes,
)

KINDS: dict[str, Callable[[Analysis, str], Content]] = {
    "options": options.describe,
    "super-joker": super_joker.describe,
    "vignettes": vignettes.describe,
    "table-size": table_size.describe,
    "sensitivity": sensitivity.describe,
    "run": single_run.describe,
    "tournament": tournament.describe,
    "exploit": exploit.describe,
}


def title(say: Words, outline: Outline) -> str:
    return say(f"title.{outline.kind}") if outline.kind in KINDS else say.declared(outline.title)


def describe(analysis: Analysis, language: str) -> Content:
    if not analysis.lineups:
        return Content()
    content = KINDS.get(analysis.outline.kind, custom.describe)(analysis, language)
    if precision := precision_reached(analysis):
        content.answers.append(precision_answer(Words(language), precision))
    return content
