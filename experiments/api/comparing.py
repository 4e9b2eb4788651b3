"""Results folders side by side. Each is set against the first."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from experiments.api.kinds import reading_of
from experiments.command import command
from experiments.options import PathLike
from experiments.plan.lineups import is_mixed
from experiments.reporting.background import background
from experiments.reporting.content import Report
from experiments.reporting.document import document
from experiments.reporting.page import REPORT, write_report
from experiments.reporting.sections import grid_section, version_sections
from experiments.reporting.terminal import print_place, print_report
from experiments.results.choosing import Flags
from experiments.results.kind import BRIEF
from experiments.results.presentation import Presentation
from experiments.stats.effects import Comparison, tabulate
from experiments.stats.intervals import with_interval_named
from experiments.stats.metrics import METRICS
from experiments.stats.scan import Arm
from experiments.storage.choices import Choices
from experiments.storage.folder import Folder
from experiments.storage.outputs import check_elsewhere
from experiments.verdict.grid import Grid, Version
from experiments.verdict.judge import Judge
from experiments.verdict.thresholds import ThresholdsLike
from experiments.words.names import lineup_name
from experiments.words.rules import new_rules
from experiments.words.say import Words, paragraph
from sim.errors import InputError
from sim.files.paths import user_path


class Compared(NamedTuple):
    effects: pd.DataFrame
    report: Report
    grid: Grid
    readings: Sequence[Presentation]
    out: Path | None

    def _print(self) -> None:
        print_report(self.report)
        if self.out:
            print_place(self.report.say, self.out / REPORT)

    def _json(self) -> str:
        """The rules and the seed are the first folder's, and `folders` has everyone's."""
        folders = [
            {
                "path": each.folder.path,
                "rules": each.folder.design.outline.rules(each.variant),
                "seed": each.folder.design.seed,
            }
            for each in self.readings
        ]
        return document(
            "compare",
            **folders[0] | {"path": self.out},  # type: ignore[arg-type]
            report=self.out and self.out / REPORT,
            warnings=self.report.warnings,
            folders=folders,
            versions=self.grid.frame(),
            effects=self.effects[self.effects["metric"].isin(BRIEF)],
        )


def _on_equal_terms(own: Sequence[Presentation], flags: Flags) -> list[Presentation]:
    """Each setting is that of the last folder to have been told one."""
    usual = Choices()

    def last_told(*keys: str) -> Presentation:
        told = [r for r in own if any(getattr(r.choices, k) != getattr(usual, k) for k in keys)]
        return (told or own)[-1]

    timer, readings = last_told("seconds", "playtests"), []
    lang, threshold = last_told("lang").choices.lang, last_told("threshold").choices.threshold
    shared = replace(timer.choices, lang=lang, threshold=threshold)
    all_count = all(each.folder.design.counts_idle_passes for each in own)
    for each in own:
        choices = flags.over(replace(shared, judge=each.choices.judge), each.folder.design.outline)
        # Idle passes are charged on every side if one side did not count them.
        each.folder.design = replace(each.folder.design, counts_idle_passes=all_count)
        readings.append(replace(each, choices=choices))
        readings[-1].playtests = timer.playtests
    return readings


def _matched(old: list[str], new: list[str]) -> list[tuple[str, str]]:
    """Names that both have; or, if each has only one, those two."""
    if len(old) == len(new) == 1:
        return [(old[0], new[0])]
    return [(name, name) for name in new if name in old]


def _arms(folder: Folder) -> list[str]:
    return [*folder.design.outline.ungrouped(), *folder.design.outline.groups]


def _lineups(old: Folder, new: Folder) -> list[tuple[str, str]]:
    """The lineups to compare. Different networks are compared only if there is nothing else."""
    pairs = _matched(list(old.design.lineups), list(new.design.lineups))
    same = [(a, b) for a, b in pairs if old.design.weights(a) == new.design.weights(b)]
    panels = dict.fromkeys((old.design.pooled(a), new.design.pooled(b)) for a, b in same)
    pooled = [(a, b) for a, b in panels if old.design.weights(a) == new.design.weights(b)]
    return list(dict.fromkeys([*pooled, *same])) or pairs


def _effects(first: Presentation, other: Presentation) -> pd.DataFrame:
    old, new = first.folder, other.folder
    comparisons = [
        Comparison(
            variant, f"{was} in A", Arm(new, variant, lineup), ((1.0, Arm(old, was, label)),)
        )
        for label, lineup in _lineups(old, new)
        for was, variant in _matched(_arms(old), _arms(new))
        if old.design.has(was, label) and new.design.has(variant, lineup)
    ]
    effects = tabulate([], comparisons, other.seconds, list(METRICS))[1]
    return with_interval_named(effects.frame()).assign(folder=str(new.path))


def _common_lineups(readings: Sequence[Presentation]) -> list[str]:
    """The lineups that played in every folder, under the same name and with the same weights."""
    first, *others = (
        {name: each.folder.design.weights(name) for name in each.analysis.lineups}
        for each in readings
    )
    return [name for name in first if all(own.get(name) == first[name] for own in others)]


def _versions(say: Words, readings: Sequence[Presentation]) -> Iterator[Version]:
    """Each folder's judged variant, or all the versions that the folders' grids have in common."""
    first = readings[0]
    common = [v for v in first.listed if all(r.study.compares and v in r.listed for r in readings)]
    labels = _common_lineups(readings)

    def judge(reading: Presentation) -> Judge:
        design, lineups = reading.evidence.design, reading.evidence.lineups
        heard = [each for each in lineups if each in labels or is_mixed(design, each)]
        return Judge(reading.evidence, reading.choices.threshold, heard if labels else lineups)

    judges = [judge(each) for each in readings]
    for variant in common or [""]:
        reference = judges[0](variant or first.variant)
        for reading, own_judge in zip(readings, judges, strict=True):
            name = f"{reading.folder.path}:{variant}" if variant else str(reading.folder.path)
            label = f"{reading.folder.path}: {reading.listed[variant].label}" if variant else name
            if reading is first:
                yield Version(name, label, reference, commands=first.commands)
                continue
            judged = own_judge(variant or reading.variant)
            about = new_rules(say, reference.case.rules, judged.case.rules)
            yield Version(name, label, judged, reference, about, reading.commands)


def _warnings(
    say: Words, own: Sequence[Presentation], readings: Sequence[Presentation]
) -> Iterator[str]:
    if len({each.seconds for each in own}) > 1:
        yield say(
            "The folders have different paces. All are timed here by the last that was given."
        )
    common = _common_lineups(readings)
    if not common:
        yield say("Other bots played in each folder, so a change may come from them.")
    elif any(each.analysis.lineups[0] not in common for each in readings):
        yield say(
            "These figures are those of {bots}, which played in every folder. "
            "A folder's own verdict may have others.",
            bots=lineup_name(say, readings[0].analysis.design, common[0]),
        )
    yield from readings[0].told
    for reading in readings:
        for warning in (each for each in reading.warnings if each not in reading.told):
            yield paragraph(say("{folder}:", folder=str(reading.folder.path)), warning)


@command
def compared(paths: Sequence[PathLike], out: PathLike | None, flags: Flags) -> Compared:
    if len(paths) < 2:
        raise InputError("name two or more results folders to compare.")
    own = [reading_of(Folder.open(path)) for path in paths]
    if out is not None:
        out = user_path(out)
        check_elsewhere(out)
    for reading in own:
        if not any(reading.folder.stored().values()):
            raise reading.folder.no_games()
    readings = first, *others = _on_equal_terms(own, flags)
    effects = pd.concat([_effects(first, other) for other in others], ignore_index=True)
    say, grid = first.say, Grid(list(_versions(first.say, readings)))
    sections = [
        *version_sections(say, grid),
        background(say, first.evidence, first.variant, str(first.folder.path)),
    ]
    warnings = list(_warnings(say, own, readings))
    changes = grid_section(say, grid)
    answers = [replace(changes, notes=[*changes.notes, grid.advice(say), *grid.kills(say)])]
    report = Report(say, say("What changed?"), first.rules, answers, None, sections, warnings)
    if out is not None:
        write_report(
            out, report, {}, {"effects": lambda: [effects], "versions": lambda: [grid.frame()]}
        )
    effects.attrs["warnings"] = list(map(str, warnings))
    return Compared(effects, report, grid, readings, out)


def compare(
    a: PathLike,
    b: PathLike,
    *more: PathLike,
    out: PathLike | None = None,
    lang: str | None = None,
    thresholds: ThresholdsLike = None,
) -> pd.DataFrame:
    """Return how the results folder `b`, and any `more`, differ from the folder `a`.

    The columns are those of `Results.effects`, and each row's `folder`. Variants and lineups are
    matched by name. Their games are compared one by one if they share a seed and deals.
    With `out`, a report in `lang` and with these `thresholds` is written there too.
    `attrs["warnings"]` has its warnings.

    Example:
        compare("results/yesterday", "results/today").query("metric == 'minutes'")
    """
    return compared([a, b, *more], out, Flags(lang, thresholds)).effects
