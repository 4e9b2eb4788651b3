"""A reading as its study presents it: the answers, the sections and the warnings of a report."""

from dataclasses import dataclass
from functools import cached_property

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
from experiments.results.reading import Reading
from experiments.results.study import Study
from experiments.verdict import cautions
from sim.advice import settings_warnings
from sim.language import speaking


@dataclass(eq=False)
class Presentation(Reading):
    study: Study

    @cached_property
    def answers(self) -> list[Section]:
        if not self.analysis.lineups:
            return []
        own = list(self.study.answers(self)) if self.study.answers else []
        if not self.study.compares:
            return own
        # A study that has an answer of its own compares guesses or table sizes, and not designs.
        title = self.say("Side by side") if own else ""
        return [*own, grid_section(self.say, self.grid, title, advises=not own)]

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
            *cautions.of_truncation(say, self.analysis),
            *(log.warnings if log else ()),
            *(text for section in (*self.answers, *self.sections) for text in section.warnings),
            *idle,
            *self.told,
        ]
        if self.study.judges:
            found += cautions.of_lineups(say, self.cases, self.commands)
            found += cautions.of_players(say, next(iter(self.cases.values())))
        return list(dict.fromkeys(found))

    def report(self, *more: Section) -> Report:
        say, study, topics = self.say, self.study, list[Section]()
        if self.analysis.lineups and study.compares:
            topics += version_sections(say, self.grid)
        elif study.judges:
            topics += other_games_section(say, self.verdict.judged)
            topics += topic_sections(say, self.verdict)
        early = [each for each in self.sections if each.printed or each.early]
        later = [each for each in self.sections if not (each.printed or each.early)]
        closing = background(say, self.evidence, self.variant, self.label)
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
