"""A version's verdict in words. All text here is plain."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from experiments.verdict.advice import Advice, advise
from experiments.verdict.cause import BASE, cause_of, cause_said
from experiments.verdict.checks import Check, Doubt, Status
from experiments.verdict.commands import Commands
from experiments.verdict.evidence import Evidence
from experiments.verdict.figures import Picture
from experiments.verdict.judge import Judged
from experiments.verdict.summary import Summary
from experiments.verdict.survival import survival
from experiments.verdict.topic import Case, Judgement
from experiments.verdict.trying import Trials, Tried
from experiments.verdict.why import explained
from experiments.words.in_force import Source, keys_of, own_base_rules, reconstruction, source_of
from experiments.words.names import lineup_name, options_of
from experiments.words.say import Words, paragraph
from sim.messages import later

_MOST_LINEUPS_NAMED = 5
_RULES = {
    "base": later("For {players} players, with neither optional rule."),
    "opinion": later("For {players} players, with public opinion and no Super Joker."),
    "super_joker": later("For {players} players, with the Super Joker and no public opinion."),
    "both": later("For {players} players, with public opinion and the Super Joker."),
}


class Line:
    """One topic."""

    def __init__(
        self, say: Words, judgement: Judgement, advice: Advice, games: Evidence, tried: Tried
    ) -> None:
        self.judgement, self.advice, self.cause = judgement, advice, cause_of(judgement)
        self.text = _text(say, judgement, self.cause, advice)
        self.notes = list(_notes(say, judgement)) if judgement.case.listened_to else []
        self.picture = next(_pictures(say, judgement), None)
        self.why = explained(say, judgement, games)
        self.cure, self.in_vain = tried
        self.survival = survival(say, judgement) if judgement.case.listened_to else None


@dataclass(frozen=True)
class Verdict:
    judged: Judged
    headline: str
    decision: Sequence[tuple[str, str]]  # what is brought, the cost and what to try, by label
    rules: str  # those judged
    lines: Sequence[Line]
    parts: Sequence[tuple[str, list[Line]]]  # the lines under their headings, problems first
    next_step: str
    basis: Sequence[str]  # what is assumed, and who played
    provisional: bool


def range_of(say: Words, check: Check, low: float, high: float) -> str:
    unit = check.figure.unit
    ends = [say.number(unit.scale * end, 1) for end in (low, high)]
    return unit.written(say, say.span(*ends))


def _notes(say: Words, judgement: Judgement) -> Iterator[str]:
    yield from judgement.topic.notes(say, judgement)
    check = judgement.deciding
    if not (check and check.measures and check.lead.trusted) or check.lead.exact:
        return
    name, limit = check.name(say), check.limit(say)
    if check.doubt == Doubt.TOO_FEW:
        yield say(
            "Allowing for chance, {figure} is {range}; it should be {limit}.",
            figure=name,
            range=range_of(say, check, check.lead.low, check.lead.high),
            limit=limit,
        )
    elif check.threshold != check.figure.limit:
        yield say("You asked that {figure} be {limit}.", figure=name, limit=limit)


def _text(say: Words, judgement: Judgement, cause: str | None, advice: Advice) -> str:
    if not judgement.case.listened_to:
        return say("No game has been played with these rules.")
    sentence = judgement.topic.sentence(say, judgement)
    return paragraph(sentence, cause_said(say, judgement, cause), advice.sentence)


def _pictures(say: Words, judgement: Judgement) -> Iterator[Picture]:
    """That of the deciding figure comes first."""
    for check in judgement.figures.values():
        if check.figure.picture and len(check.lead.rates) > 1:
            yield check.figure.picture(say, judgement.case.rules, check.lead, check.threshold)


def _inherited(say: Words, case: Case) -> str:
    if options_of(case.rules) == BASE:
        return ""
    if own_base_rules(case.rules):
        return say("Already in your base game, with or without the options")
    return say("Already in our guess at the base game, with or without the options")


def _parts(say: Words, case: Case, lines: list[Line]) -> list[tuple[str, list[Line]]]:
    """The base game's own problems stand apart from those of the options."""
    problems, unclear, fine = ([x for x in lines if x.judgement.status == each] for each in Status)
    heading = _inherited(say, case)
    inherited = [each for each in problems if heading and each.cause == BASE]
    parts = [
        ("", [each for each in problems if each not in inherited]),
        (heading, inherited),
        (say("Still open"), unclear),
        (say("What is fine"), fine),
    ]
    return [(heading, own) for heading, own in parts if own]


def _rules(say: Words, case: Case, label: str) -> str:
    rules, own = case.rules, (Source.CHANGED, Source.REPLACED, Source.HOUSE)
    changed = sum(source_of(rules, key) in own for key in keys_of(rules) if key != "players")
    return paragraph(
        say(_RULES[options_of(rules)], players=rules.players),
        say("This is the version “{name}”.", name=label) if label else "",
        say.plural("One other rule is yours.", "{count} other rules are yours.", changed)
        if changed
        else "",
    )


def players(say: Words, case: Case) -> str:
    if not case.listened_to:
        return ""
    heard = list(filter(case.is_heard, case.opinions))
    first, *others = (lineup_name(say, case.analysis.design, t) for t in (case.lead, *heard))
    games = sum(case.analysis.played(case.lead, [case.variant]))
    said = say("Played by programs, not people: {n} games by {lineup} bots.", n=games, lineup=first)
    opinions = say("Second opinions: {lineups}.", lineups=say.all_of(others)) if others else ""
    if len(others) > _MOST_LINEUPS_NAMED:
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
    case, evidence = judged.case, Evidence(judged.case)
    summary, trials = Summary(say, judged), Trials(say, judged)
    lines = [
        Line(say, each, advise(say, each, commands, provisional), evidence, trials.of(each))
        for each in judged.topics.values()
    ]
    headline, next_step = summary.headline, ""
    if judged.having(Status.PROBLEM):
        command = commands.rebalance(case.variant, case.listened_to[0])
        next_step = say("To try more changes, with bots that practise them: `{c}`", c=command)
    elif compares_bots:
        headline = say("These games compare bots. To judge the rules, run a study.")
    decision = [
        (say("The gain:"), summary.brings),
        (say("The cost:"), summary.costs),
        (say("Try first:"), trials.first),
    ]
    return Verdict(
        judged,
        paragraph(headline, say("This is provisional.")) if provisional else headline,
        [(heading, text) for heading, text in decision if text],
        _rules(say, case, label),
        lines,
        _parts(say, case, lines),
        next_step,
        list(filter(None, [reconstruction(say, case.rules), players(say, case)])),
        provisional,
    )
