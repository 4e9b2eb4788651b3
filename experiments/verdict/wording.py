"""A version's verdict in words. All text here is plain."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from experiments.verdict.advice import Advice, advise
from experiments.verdict.checks import Check, Doubt, Status
from experiments.verdict.commands import Commands
from experiments.verdict.figures import Picture
from experiments.verdict.judge import Judged
from experiments.verdict.topic import Case, Judgement
from experiments.words.in_force import KEYS, Source, in_force, source_of
from experiments.words.names import options_of, table_name
from experiments.words.rules import QUESTIONS
from experiments.words.say import Words, paragraph
from sim.messages import later

# The assumed rules that matter most, as the sensitivity study ranks them under the default rules.
RANKING = Path(__file__).with_name("assumptions_ranked.json")
_MOST_TABLES_NAMED = 5
_RULES = {
    "base": later("For {players} players, with neither optional rule."),
    "opinion": later("For {players} players, with public opinion and no Super Joker."),
    "super_joker": later("For {players} players, with the Super Joker and no public opinion."),
    "both": later("For {players} players, with public opinion and the Super Joker."),
}
_WITHOUT = {
    Status.PROBLEM: later("It is a problem without the options too ({amount})."),
    Status.OK: later("It comes with the options (without them, {amount})."),
    Status.UNCLEAR: later("Without the options ({amount}) it may or may not be a problem."),
}


@dataclass(frozen=True)
class Line:
    """One topic."""

    judgement: Judgement
    text: str
    notes: Sequence[str]
    advice: Advice
    pictures: Sequence[Picture]


@dataclass(frozen=True)
class Verdict:
    judged: Judged
    headline: str
    rules: str  # those judged
    lines: Sequence[Line]
    next_step: str
    basis: Sequence[str]  # what is assumed, and who played
    provisional: bool


def limit(say: Words, check: Check) -> str:
    amount = check.amount(say, check.threshold)
    return say("at least {n}", n=amount) if check.figure.at_least else say("at most {n}", n=amount)


def range_of(say: Words, check: Check, low: float, high: float) -> str:
    unit = check.figure.unit
    ends = [say.number(unit.scale * end, 1) for end in (low, high)]
    return unit.written(say, say("{low} to {high}", low=ends[0], high=ends[1]))


def _notes(say: Words, judgement: Judgement) -> Iterator[str]:
    yield from judgement.topic.notes(say, judgement)
    if judgement.status == Status.PROBLEM and (without := judgement.without):
        yield say(_WITHOUT[without.status], amount=without.amount(say))
    for check in judgement.figures.values():
        if (
            check.threshold is None
            or check.lead.exact
            or check.is_excused
            or not check.lead.trusted
        ):
            continue
        yield say(
            "Allowing for chance, {figure} is {range}; it should be {limit}.",
            figure=check.name(say),
            range=range_of(say, check, check.lead.low, check.lead.high),
            limit=limit(say, check),
        )


def _line(say: Words, judgement: Judgement, commands: Commands, provisional: bool) -> Line:
    case = judgement.case
    if not case.tables:
        return Line(judgement, say("No game has been played with these rules."), [], Advice(), [])
    advice = advise(say, judgement, commands, provisional)
    checks = filter(None, (judgement.figures.get(each.key) for each in judgement.topic.figures))
    pictures = [
        check.figure.picture(say, case.rules, check.lead, check.threshold)
        for check in checks
        if check.figure.picture and check.lead.rates
    ]
    text = paragraph(judgement.topic.sentence(say, judgement), advice.sentence)
    return Line(judgement, text, list(_notes(say, judgement)), advice, pictures)


def _headline(say: Words, judged: Judged) -> str:
    if judged.case.distrust == Doubt.WEAK_TABLE:
        return say("No verdict: the bots play these rules too badly")
    if problems := judged.having(Status.PROBLEM):
        topics = say.all_of(say(each.topic.title).lower() for each in problems)
        return say.plural(
            "Verdict: one problem ({topics})",
            "Verdict: {count} problems ({topics})",
            len(problems),
            topics=topics,
        )
    if unclear := judged.having(Status.UNCLEAR):
        return say.plural(
            "Verdict: no problem shown, but one question is open",
            "Verdict: no problem shown, but {count} questions are open",
            len(unclear),
        )
    return say("Verdict: no problem found")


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


def reconstruction(say: Words) -> str:
    return say(
        "Only the optional rules are from the rulebook: the base game is our reconstruction, not "
        "the published game."
    )


def _first_guess(say: Words, case: Case) -> str:
    """A rule that the designer has set is no longer our assumption, and is passed over."""
    stated = in_force(case.rules)
    for key in json.loads(RANKING.read_bytes()):
        if source_of(case.rules, key) == Source.ASSUMED and key in stated:
            return say("The guess to check first is {question}.", question=say(QUESTIONS[key]))
    return ""


def players(say: Words, case: Case) -> str:
    if not case.tables:
        return ""
    heard = [each for each in case.tables[1:] if not case.trust.doubt(each, case.variant)]
    first, *others = (table_name(say, case.analysis.design, t) for t in (case.tables[0], *heard))
    games = sum(case.analysis.played(case.tables[0], [case.variant]))
    said = say("Played by programs, not people: {n} games by {table} bots.", n=games, table=first)
    if len(others) > _MOST_TABLES_NAMED:
        return paragraph(said, say("{n} other kinds of bot gave second opinions.", n=len(others)))
    opinions = say("Second opinions: {tables}.", tables=say.all_of(others)) if others else ""
    return paragraph(said, opinions)


def worded(
    say: Words, judged: Judged, commands: Commands, provisional: bool = False, label: str = ""
) -> Verdict:
    """`label` names the version among several."""
    case, headline, cure = judged.case, _headline(say, judged), ""
    if judged.having(Status.PROBLEM):
        command = commands.rebalance(case.variant, case.tables[0])
        cure = say("To search for the smallest changes that would help: `{c}`", c=command)
    basis = paragraph(reconstruction(say), _first_guess(say, case)), players(say, case)
    return Verdict(
        judged,
        say("{headline} (provisional)", headline=headline) if provisional else headline,
        _rules(say, case, label),
        [_line(say, each, commands, provisional) for each in judged.topics.values()],
        cure,
        list(filter(None, basis)),
        provisional,
    )
