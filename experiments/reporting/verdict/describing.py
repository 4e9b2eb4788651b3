"""From a folder's figures to its verdict in words."""

from experiments.analysis.analysis import Analysis
from experiments.analysis.cautions import (
    Damaged,
    Unfinished,
    folder_cautions,
    provisional,
    unpractised,
)
from experiments.analysis.in_force import Source, in_force
from experiments.analysis.panel import Calibre
from experiments.analysis.thresholds import Thresholds
from experiments.analysis.verdict import Judged, Judgement, Status, judge
from experiments.reporting import settings
from experiments.reporting.commands import Commands
from experiments.reporting.content import paragraph
from experiments.reporting.names import options_of
from experiments.reporting.verdict.advice import Advice
from experiments.reporting.verdict.model import Entry, Verdict
from experiments.reporting.verdict.phrases import Phrases
from experiments.reporting.verdict.pictures import pictures
from experiments.reporting.verdict.sentences import notes, sentence
from experiments.storage.choices import Choices
from experiments.studies.assumption import weightiest

_MOST_TABLES_NAMED = 5


def _entry(advice: Advice, judgement: Judgement) -> Entry:
    say, judged, check = advice.say, advice.judged, judgement.deciding
    if not judged.tables:
        return Entry(judgement, Status.UNCLEAR, say("verdict.no_games"))
    remedy, command = advice.settle(check) if check and check.doubt else ("", "")
    return Entry(
        judgement,
        judgement.status,
        paragraph(sentence(say, judged, judgement), remedy),
        notes(say, judged, judgement),
        command,
        pictures(say, judged, judgement),
    )


def _headline(say: Phrases, entries: list[Entry]) -> str:
    def topics(status: Status) -> list[str]:
        having = (each.judgement.topic for each in entries if each.status == status)
        return [say(f"verdict.in_a_list.{topic}") for topic in having]

    if problems := topics(Status.PROBLEM):
        return say("verdict.problems", count=len(problems), topics=say.all_of(problems))
    if unclear := topics(Status.UNCLEAR):
        return say("verdict.open", count=len(unclear))
    return say("verdict.all_ok")


def _rules(say: Phrases) -> str:
    outline, rules = say.analysis.outline, say.rules
    said = [say(f"verdict.rules.{options_of(rules)}", players=rules.players)]
    if outline.kind == "study" and say.variant != outline.baseline:
        said.append(say("verdict.your_variant", name=say.variant))
    own = [
        each
        for each in in_force({say.variant: rules})
        if each.source in (Source.CHANGED, Source.REPLACED) and each.key != "players"
    ]
    return paragraph(*said, say("verdict.own_rules", count=len(own)) if own else "")


def _cautions(say: Phrases, judged: Judged) -> list[str]:
    analysis, found = say.analysis, list[str]()
    if look := provisional(analysis.folder):
        found.append(say("verdict.first_look", played=look.played, games=look.games))
    if any(isinstance(each, Damaged | Unfinished) for each in folder_cautions(analysis.folder)):
        found.append(say("verdict.unfinished"))
    if not analysis.design.counts_idle_passes:
        found.append(say("verdict.idle_passes"))
    if not judged.tables:
        return found
    if judged.calibre != Calibre.COMPETENT:
        found.append(say(f"verdict.calibre.{judged.calibre}"))
    if (cut := analysis.level(judged.tables[0], say.variant, "truncated")) and cut.value:
        games = round(cut.value * cut.games)
        found.append(say("verdict.truncated", count=games, games=cut.games))
    if unpractised(analysis.design, say.variant):
        found.append(say("verdict.unpractised"))
    return found


def _players(say: Phrases, judged: Judged) -> str:
    if not judged.tables:
        return ""
    first, *others = judged.tables
    played = say.analysis.level(first, say.variant, "minutes")
    assert played
    said = say("verdict.played_by", count=played.games, table=say.table(first))
    if len(others) > _MOST_TABLES_NAMED:
        return paragraph(said, say("verdict.many_opinions", count=len(others)))
    agents = say.agents(others)
    return paragraph(said, say("verdict.opinions", agents=agents) if others else "")


def _reconstruction(say: Phrases) -> str:
    flag = say("verdict.reconstruction")
    if not (assumption := weightiest(say.analysis, say.variant)):
        return flag
    question = settings.question(say, assumption.key)
    if assumption.measured_here:
        return paragraph(flag, say("verdict.assumption.measured", question=question))
    return paragraph(flag, say("verdict.assumption.recorded", question=question))


def describe(analysis: Analysis, choices: Choices) -> Verdict:
    """The analysis must be complete, as `scorecard.completed` makes it."""
    variant = choices.judged(analysis.outline)
    say = Phrases(analysis, variant, choices.lang)
    judged = judge(analysis, variant, Thresholds(**choices.threshold))
    early = provisional(analysis.folder) is not None
    advice = Advice(say, judged, Commands(analysis.folder, choices), early)
    entries = [_entry(advice, each) for each in judged.topics.values()]
    headline = _headline(say, entries)
    return Verdict(
        say,
        judged,
        headline=say("verdict.provisional", headline=headline) if early else headline,
        rules=_rules(say),
        cautions=[
            *_cautions(say, judged),
            *(choices.playtests.warnings if choices.playtests else ()),
        ],
        entries=entries,
        next_step=advice.cure(),
        basis=list(filter(None, [_reconstruction(say), _players(say, judged)])),
        provisional=early,
    )
