"""A folder read with the designer's choices. Each figure is worked out when it is first used."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from experiments.playtests.fitting import Playtests
from experiments.results.kind import Listed, StudyKind
from experiments.stats.analysis import Analysis
from experiments.stats.effects import arms_of
from experiments.stats.rows import Level
from experiments.storage.choices import Choices, read_choices
from experiments.storage.folder import Folder
from experiments.verdict import cautions, scorecard
from experiments.verdict.commands import Commands
from experiments.verdict.companions import with_companions
from experiments.verdict.grid import Grid, Version
from experiments.verdict.judge import METRICS, Judge
from experiments.verdict.topic import Case
from experiments.verdict.topics.effects import sole_holders
from experiments.verdict.wording import Verdict, worded
from experiments.words.names import OPTIONS, options_of
from experiments.words.say import Words
from sim.errors import noted_warnings
from sim.rules import Rules, Seconds

_FOR_A_VERDICT = list(dict.fromkeys([*METRICS, *scorecard.METRICS]))


@dataclass(eq=False)
class Reading:
    folder: Folder
    study: StudyKind
    choices: Choices
    told: list[str]  # the warnings of the command that made it

    @classmethod
    def of(cls, folder: Folder, study: StudyKind, choices: Choices | None = None) -> Self:
        """By default with the choices that the folder remembers."""
        with noted_warnings() as told:
            return cls(folder, study, choices or read_choices(folder.path, folder.design), told)

    def __reduce__(self) -> tuple[object, ...]:
        # Charts hold local functions, which cannot be pickled. They are described again on use.
        return type(self), (self.folder, self.study, self.choices, self.told)

    def judged_again(self) -> Self:
        """For when the store has gained evidence. The sums of the study's games are kept."""
        again, sums = replace(self), ("whole", "playtests", "analysis", "evidence")
        vars(again).update({name: value for name, value in vars(self).items() if name in sums})
        return again

    @cached_property
    def say(self) -> Words:
        return Words(self.choices.lang)

    @cached_property
    def commands(self) -> Commands:
        return Commands(self.folder, self.choices)

    @property
    def variant(self) -> str:
        """The one that the verdict is on."""
        return self.choices.judged(self.folder.design.outline)

    @property
    def rules(self) -> Rules:
        """Those that the verdict is on."""
        return self.folder.design.outline.rules(self.variant)

    @cached_property
    def whole(self) -> Folder:
        """The study's games, with the companions of each version that it compares."""
        design = self.folder.design
        whole = with_companions(design, self.study.compared(design.outline), self.folder.stored())
        return self.folder if whole is design else self.folder.through(whole)

    @cached_property
    def playtests(self) -> Playtests | None:
        if self.choices.playtests is None or not any(self.folder.stored().values()):
            return None
        return Playtests.fitted(self.whole, self.choices.seconds, self.choices.playtests.games)

    @property
    def seconds(self) -> Seconds:
        return self.playtests.fit.seconds if self.playtests else self.choices.seconds

    @cached_property
    def analysis(self) -> Analysis:
        """The study's own variants, as in summary.csv and effects.csv."""
        fit = self.playtests.fit if self.playtests else None
        return Analysis.of(self.folder, self.seconds, self.study.metrics, fit)

    @cached_property
    def evidence(self) -> Analysis:
        """All that a verdict needs."""
        is_no_larger = len(arms_of(self.whole)) == len(arms_of(self.folder))
        is_no_larger &= self.whole.design.outline.comparisons == self.analysis.outline.comparisons
        if is_no_larger and set(_FOR_A_VERDICT) <= set(self.study.metrics):
            return replace(self.analysis, folder=self.whole)  # only abstainers are added
        fit = self.playtests.fit if self.playtests else None
        return Analysis.of(self.whole, self.seconds, _FOR_A_VERDICT, fit)

    @cached_property
    def judge(self) -> Judge:
        return Judge(self.evidence, self.choices.threshold)

    @cached_property
    def use_values(self) -> list[Level]:
        """The rows of summary.csv that give a use value.

        There is one for each effect of each judged version, and one for each group of sole holders.
        """
        evidence, outline = self.evidence, self.folder.design.outline
        groups = {(group, ""): group for group in filter(outline.is_sole_holder, outline.groups)}
        versions = self.study.judged(outline, self.variant) if evidence.outline.groups else []
        for version in versions:
            priced = sole_holders(self.judge(version).case)
            groups |= {(version, subject): group for subject, group in priced.items()}
        return [
            row._replace(variant=variant, subject=subject)
            for lineup in evidence.design.with_panels(evidence.lineups)
            for (variant, subject), group in groups.items()
            if (row := evidence.use_value(lineup, group))
        ]

    @cached_property
    def listed(self) -> dict[str, Listed]:
        return self.study.listed(self.say, self.folder.design.outline)

    @cached_property
    def grid(self) -> Grid:
        """A study without versions has one row, for the variant that is judged."""
        listed, rows = self.listed.values() or [Listed(self.variant, self.variant)], []
        for name, label, against, about in listed:
            reference = self.judge(against) if against else None
            rows.append(Version(name, label, self.judge(name), reference, about, self.commands))
        return Grid(rows)

    @cached_property
    def cases(self) -> dict[str, Case]:
        """The versions that are given a status, by label. The judged one comes first."""
        labels = {each.variant: each.label for each in self.listed.values()}
        options = self.say(OPTIONS[options_of(self.analysis.outline.rules(self.variant))])
        labels = {self.variant: labels.get(self.variant, options)} | labels
        # Not `judge`, whose evidence would take `caid run` as long as its games.
        judge = Judge(self.analysis, self.choices.threshold)
        return {label: judge(variant).case for variant, label in labels.items()}

    @property
    def label(self) -> str:
        listed = self.listed.get(self.variant)
        return listed.label if listed and self.study.compares else ""

    @cached_property
    def verdict(self) -> Verdict:
        provisional = cautions.is_provisional(self.folder)
        judged, compares_bots = self.judge(self.variant), not self.study.judges
        return worded(self.say, judged, self.commands, provisional, self.label, compares_bots)


def paces_of(folder: Folder, choices: Choices) -> Seconds:
    """Fitted to the playtests, if there are any."""
    return Reading.of(folder, StudyKind("", ""), choices).seconds
