"""A version's verdict in words. All text here is plain."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from experiments.verdict.advice import Advice, advise
from experiments.verdict.cause import BASE, BOTH, CAUSES, cause_of, cause_said, is_old
from experiments.verdict.checks import Check, Doubt, Status
from experiments.verdict.commands import Commands
from experiments.verdict.evidence import Evidence
from experiments.verdict.figures import Picture
from experiments.verdict.judge import Judged
from experiments.verdict.survival import survival
from experiments.verdict.topic import Case, Judgement
from experiments.verdict.trying import tried
from experiments.verdict.twins import SWITCHES
from experiments.verdict.why import explained
from experiments.words.in_force import KEYS, Source, own_base_rules, reconstruction, source_of
from experiments.words.names import options_of, table_name
from experiments.words.say import Words, capital, paragraph
from sim.messages import later

_MOST_TABLES_NAMED = 5
_RULES = {
    "base": later("For {players} players, with neither optional rule."),
    "opinion": later("For {players} players, with public opinion and no Super Joker."),
    "super_joker": later("For {players} players, with the Super Joker and no public opinion."),
    "both": later("For {players} players, with public opinion and the Super Joker."),
}


class Line:
    """One topic."""

    def __init__(self, say: Words, judgement: Judgement, advice: Advice, games: Evidence) -> None:
        self.judgement, self.advice, self.cause = judgement, advice, cause_of(judgement)
        self.text = _text(say, judgement, self.cause, advice)
        self.notes = list(_notes(say, judgement)) if judgement.case.tables else []
        self.pictures = list(_pictures(say, judgement))
        self.why = explained(say, judgement, games)
        self.cure, self.in_vain = tried(say, judgement)
        self.survival = survival(say, judgement) if judgement.case.tables else None


@dataclass(frozen=True)
class Verdict:
    judged: Judged
    headline: str
    rules: str  # those judged
    lines: Sequence[Line]
    next_step: str
    basis: Sequence[str]  # what is assumed, and who played
    provisional: bool
    inherited: str  # the heading over the base game's own problems, if they stand apart

    @property
    def parts(self) -> list[tuple[str, list[Line]]]:
        """The lines, under their headings."""
        apart = [each for each in self.lines if self.inherited and each.cause == BASE]
        own = [each for each in self.lines if each not in apart]
        return [("", own), (self.inherited, apart)] if apart else [("", own)]


def range_of(say: Words, check: Check, low: float, high: float) -> str:
    unit = check.figure.unit
    ends = [say.number(unit.scale * end, 1) for end in (low, high)]
    return unit.written(say, say.span(*ends))


def _notes(say: Words, judgement: Judgement) -> Iterator[str]:
    yield from judgement.topic.notes(say, judgement)
    check = judgement.deciding
    if not (check and check.measures and check.lead.trusted) or check.lead.exact:
        return
    if judgement.status == Status.OK and check.threshold == check.figure.limit:
        return  # only a limit of the designer's own is worth recalling
    yield say(
        "Allowing for chance, {figure} is {range}; it should be {limit}.",
        figure=check.name(say),
        range=range_of(say, check, check.lead.low, check.lead.high),
        limit=check.limit(say),
    )


def _text(say: Words, judgement: Judgement, cause: str | None, advice: Advice) -> str:
    if not judgement.case.tables:
        return say("No game has been played with these rules.")
    sentence = judgement.topic.sentence(say, judgement)
    return paragraph(sentence, cause_said(say, judgement, cause), advice.sentence)


def _pictures(say: Words, judgement: Judgement) -> Iterator[Picture]:
    for figure in judgement.topic.figures:
        check = judgement.figures.get(figure.key)
        if check and figure.picture and check.lead.rates:
            yield figure.picture(say, judgement.case.rules, check.lead, check.threshold)


def _topics(say: Words, lines: list[Line]) -> str:
    return say.all_of(say(each.judgement.topic.title).lower() for each in lines)


def _blame(say: Words, option: str, lines: list[Line]) -> str:
    names = {"option": capital(say(CAUSES[option])), "topics": _topics(say, lines)}
    if any(is_old(each.judgement) for each in lines):
        return say.plural(
            "{option} causes or worsens one problem ({topics}).",
            "{option} causes or worsens {count} problems ({topics}).",
            len(lines),
            **names,
        )
    return say.plural(
        "{option} causes one problem ({topics}).",
        "{option} causes {count} problems ({topics}).",
        len(lines),
        **names,
    )


def _headline(say: Words, judged: Judged, lines: list[Line]) -> str:
    options = options_of(judged.case.rules)
    problems = [each for each in lines if each.judgement.status == Status.PROBLEM]
    if judged.case.distrust == Doubt.WEAK_TABLE:
        return say("No verdict: the bots play these rules too badly.")
    if len(judged.having(Status.UNCLEAR)) == len(lines):
        return say("No verdict yet: these games settle no question.")
    if problems and (options == BASE or not all(each.cause for each in problems)):
        return say.plural(
            "These rules have one problem ({topics}).",
            "These rules have {count} problems ({topics}).",
            len(problems),
            topics=_topics(say, problems),
        )
    caused = {key: own for key in CAUSES if (own := [p for p in problems if p.cause == key])}
    said = [_blame(say, option, own) for option, own in caused.items()]
    if options == BOTH and len(caused) == 1 and BOTH not in caused:
        spared = say(CAUSES[next(each for each in SWITCHES if each not in caused)])
        said.append(say("None is put down to {option}.", option=spared))
    if not caused:
        none = say("No problem is put down to the options.")
        said.append(none if problems else say("No problem was found."))
        if unclear := len(judged.having(Status.UNCLEAR)):
            said.append(say.plural("One question is open.", "{count} questions are open.", unclear))
    return paragraph(*said)


def _inherited(say: Words, case: Case) -> str:
    if options_of(case.rules) == BASE:
        return ""
    if own_base_rules(case.rules):
        return say("Already in your base game, with or without the options")
    return say("Already in our guess at the base game, with or without the options")


def _rules(say: Words, case: Case, label: str) -> str:
    rules, own = case.rules, (Source.CHANGED, Source.REPLACED)
    changed = sum(source_of(rules, key) in own for key in KEYS if key != "players")
    return paragraph(
        say(_RULES[options_of(rules)], players=rules.players),
        say("This is the version “{name}”.", name=label) if label else "",
        say.plural("One other rule is yours.", "{count} other rules are yours.", changed)
        if changed
        else "",
    )


def players(say: Words, case: Case) -> str:
    if not case.tables:
        return ""
    heard = list(filter(case.is_heard, case.opinions))
    first, *others = (table_name(say, case.analysis.design, t) for t in (case.lead, *heard))
    games = sum(case.analysis.played(case.lead, [case.variant]))
    said = say("Played by programs, not people: {n} games by {table} bots.", n=games, table=first)
    opinions = say("Second opinions: {tables}.", tables=say.all_of(others)) if others else ""
    if len(others) > _MOST_TABLES_NAMED:
        opinions = say("{n} other kinds of bot gave second opinions.", n=len(others))
    ranges = say("A range is over our bots, and people may fall outside it.")
    return paragraph(said, opinions, ranges if heard or case.panel[1:] else "")


def worded(
    say: Words,
    judged: Judged,
    commands: Commands,
    provisional: bool = False,
    label: str = "",
    compares_bots: bool = False,
) -> Verdict:
    """`label` names the version among several. Games that `compares_bots` have their own answer."""
    case, evidence, cure = judged.case, Evidence(judged.case), ""
    lines = [
        Line(say, each, advise(say, each, commands, provisional), evidence)
        for each in judged.topics.values()
    ]
    headline = _headline(say, judged, lines)
    if compares_bots and not judged.having(Status.PROBLEM):
        headline = say("These games compare bots. To judge the rules, run a study.")
    if judged.having(Status.PROBLEM):
        command = commands.rebalance(case.variant, case.tables[0])
        cure = say("Only bots that have practised a change can confirm it: `{c}`", c=command)
    basis = reconstruction(say, case.rules), players(say, case)
    return Verdict(
        judged,
        paragraph(headline, say("This is provisional.")) if provisional else headline,
        _rules(say, case, label),
        lines,
        cure,
        list(filter(None, basis)),
        provisional,
        _inherited(say, case),
    )
