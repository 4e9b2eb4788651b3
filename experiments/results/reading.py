"""A folder read with the designer's choices. Each figure is worked out when it is first used."""

from dataclasses import dataclass
from functools import cached_property

from experiments.playtests.fitting import Playtests
from experiments.playtests.section import playtests_section
from experiments.reporting.background import background
from experiments.reporting.content import Report, Section
from experiments.reporting.sections import (
    grid_section,
    other_games_section,
    topic_sections,
    version_sections,
)
from experiments.reporting.trust import trust_section
from experiments.results.precision import precision_section
from experiments.results.study import Listed, Study
from experiments.stats.analysis import Analysis
from experiments.storage.choices import Choices, read_choices
from experiments.storage.companions import Joined, companions_of
from experiments.storage.folder import Folder
from experiments.verdict import cautions, scorecard
from experiments.verdict.commands import Commands
from experiments.verdict.grid import Grid, Version
from experiments.verdict.judge import METRICS, Judge
from experiments.verdict.topic import Case
from experiments.verdict.wording import Verdict, worded
from experiments.words.names import OPTIONS, options_of
from experiments.words.say import Words
from sim.advice import settings_warnings
from sim.errors import noted_warnings
from sim.language import speaking
from sim.rules import Rules, Seconds

_FOR_A_VERDICT = list(dict.fromkeys([*METRICS, *scorecard.METRICS]))


@dataclass(eq=False)
class Reading:
    folder: Folder
    study: Study
    choices: Choices
    told: list[str]  # the warnings of the command that made it

    @classmethod
    def of(cls, folder: Folder, study: Study, choices: Choices | None = None) -> "Reading":
        """By default with the choices that the folder remembers."""
        with noted_warnings() as told:
            return cls(folder, study, choices or read_choices(folder.path, folder.design), told)

    def __reduce__(self) -> tuple[object, ...]:
        # Charts hold local functions, which cannot be pickled. They are described again on use.
        return Reading, (self.folder, self.study, self.choices, self.told)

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
    def companions(self) -> Folder | None:
        return companions_of(self.folder)

    @cached_property
    def whole(self) -> Folder:
        return Joined(self.folder, self.companions) if self.companions else self.folder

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
        if self.whole is self.folder and set(_FOR_A_VERDICT) <= set(self.study.metrics):
            return self.analysis
        fit = self.playtests.fit if self.playtests else None
        return Analysis.of(self.whole, self.seconds, _FOR_A_VERDICT, fit)

    @cached_property
    def judge(self) -> Judge:
        return Judge(self.evidence, self.choices.threshold)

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
    def _label(self) -> str:
        listed = self.listed.get(self.variant)
        return listed.label if listed and self.study.compares else ""

    @cached_property
    def verdict(self) -> Verdict:
        provisional = cautions.is_provisional(self.folder)
        judged, compares_bots = self.judge(self.variant), not self.study.judges
        return worded(self.say, judged, self.commands, provisional, self._label, compares_bots)

    @cached_property
    def answers(self) -> list[Section]:
        if not self.analysis.lineups:
            return []
        own = list(self.study.answers(self)) if self.study.answers else []
        if not self.study.compares:
            return own
        return [*own, grid_section(self.say, self.grid, self.say("Side by side") if own else "")]

    @cached_property
    def sections(self) -> list[Section]:
        """The study's own, after those on real games and on precision."""
        if not self.analysis.lineups:
            return []
        say, own = self.say, self.study.sections
        real = [playtests_section(say, self.evidence, self.playtests)] if self.playtests else []
        return [*real, *precision_section(say, self.analysis), *(own(self) if own else ())]

    @cached_property
    def warnings(self) -> list[str]:
        """All that the pages or the terminal warn of."""
        say, folder, log = self.say, self.folder, self.choices.playtests
        with speaking(say.language, apart=True):
            idle = settings_warnings(*self.study.warned_of(folder.design.outline, self.variant))
        found = [
            *cautions.of_folder(say, folder),
            *(cautions.of_folder(say, self.companions) if self.companions else ()),
            *cautions.of_truncation(say, self.analysis),
            *(log.warnings if log else ()),
            *(text for section in (*self.answers, *self.sections) for text in section.warnings),
            *idle,
            *self.told,
        ]
        if self.study.judges:
            found += cautions.of_tables(say, self.cases, lambda _: self.commands)
            found += cautions.of_players(say, next(iter(self.cases.values())))
        return list(dict.fromkeys(found))

    def report(self, *more: Section) -> Report:
        say, study, topics = self.say, self.study, list[Section]()
        if self.analysis.lineups and study.compares:
            topics += version_sections(say, self.grid)
        elif study.judges:
            topics += other_games_section(say, self.verdict.judged)
            topics += topic_sections(say, self.verdict.judged)
        early = [each for each in self.sections if each.printed or each.early]
        later = [each for each in self.sections if not (each.printed or each.early)]
        closing = background(say, self.evidence, self.variant, self._label)
        return Report(
            say,
            say(study.title) if study.title else self.folder.design.outline.title,
            self.rules,
            self.answers,
            self.verdict,
            [*early, *topics, *later, *more, *trust_section(say, self.cases), closing],
            self.warnings,
            folds_verdict=bool(self.answers) and (study.compares or not study.judges),
        )


def paces_of(folder: Folder, choices: Choices) -> Seconds:
    """Fitted to the playtests, if there are any."""
    return Reading.of(folder, Study("", ""), choices).seconds
