"""A designer's study file, whose variants could be anything."""

from collections.abc import Iterator

from experiments.plan.model import Outline
from experiments.reporting.content import Section
from experiments.reporting.slices import Slice
from experiments.results.kind import Listed
from experiments.results.plots import of_figure
from experiments.results.reading import Reading
from experiments.results.study import Study
from experiments.studies.super_joker import card_worth
from experiments.verdict.topics import TOPICS
from experiments.words.rules import new_rules
from experiments.words.say import Words, paragraph


def _versions(say: Words, outline: Outline) -> list[Listed]:
    """A sole holder's variants are unfair on purpose, so they are priced and not judged."""
    names, references, listed = outline.ungrouped(), dict(reversed(outline.comparisons)), []
    for name in names:
        against = references.get(name)
        if against is None or against in outline.groups:
            listed.append(Listed(name, name))
            continue
        about = new_rules(say, outline.rules(against), outline.rules(name))
        if against != outline.baseline:
            about = paragraph(about, say("Its reference is “{name}”.", name=against))
        listed.append(Listed(name, name, against, about))
    return listed


def _heat_maps(reading: Reading) -> Iterator[Section]:
    """Over the two settings of a grid that have most values."""
    say, outline = reading.say, reading.analysis.outline
    rows = list(outline.differences().values())
    keys = [key for key in outline.details.grid if key in rows[0]]
    keys.sort(key=lambda key: -len({row[key] for row in rows}))
    if len(keys) > 1:
        variants = Slice(say, outline, keys[:2], {})
        figures = (of_figure(reading, figure.key) for topic in TOPICS for figure in topic.figures)
        charts = [chart for each in figures for chart in variants.heat_map(*each)]
        caution = say("Small differences may be chance: the grid above marks the clear ones.")
        yield Section(say("How do the settings combine?"), [caution], charts=charts, early=True)


def _sections(reading: Reading) -> Iterator[Section]:
    say, groups = reading.say, reading.analysis.outline.groups
    worths = {name: card_worth(reading, name) for name in groups}
    lines = [say("“{name}”: {text}", name=name, text=text) for name, text in worths.items() if text]
    if lines:
        yield Section(say("What is the Super Joker worth?"), lines, printed=True)
    yield from _heat_maps(reading)


STUDY = Study("study", "", versions=_versions, sections=_sections, compares=True)
