"""The changes that are tried for a problem, and which of them is best.

A verdict tries a few single changes, and `rebalance` many combinations. Both choose here.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from experiments.plan.other_games import changed
from experiments.verdict.changes import Change, change_of, changes, is_borne_out
from experiments.verdict.checks import Status
from experiments.verdict.cures import Weighing, guts, why_hollow
from experiments.verdict.judge import Judged
from experiments.verdict.thresholds import FIGURES
from experiments.verdict.topic import Judgement
from experiments.verdict.topics import ties
from experiments.words.names import table_name
from experiments.words.rules import changed_keys, new_rules
from experiments.words.say import Words, capital, paragraph
from sim.rules import Rules


class Try(NamedTuple):
    rules: Rules
    settings: dict[str, Any]  # a board is named by its file, beside the report
    text: str
    value: float


class Tried(NamedTuple):
    best: Try | None = None
    in_vain: str = ""  # that none helped, or why one that seemed to help more is not advised


class Lead(NamedTuple):
    """A change under which the problem's figure is clearly better."""

    weighing: Weighing
    gain: Change

    @property
    def left(self) -> float:
        """Of the problem, at the table that finds most."""
        return max(0, *(self.gain.after.excess(new.estimate) for _, new in self.gain.tables))

    @property
    def rank(self) -> tuple[float, float]:
        """Among those that cure it, the cheapest comes first."""
        return self.left, sum(each.size for each in self.weighing.price.values())

    def rule(self, say: Words) -> str:
        return new_rules(say, self.weighing.before.case.rules, self.weighing.after.case.rules)


def leads(before: Judged, versions: Sequence[Judged], key: str, looks: int) -> list[Lead]:
    """The versions under which a figure is clearly better. The nearest to a cure comes first.

    `looks` is how many versions were tried in all.
    """
    found = []
    for after in versions:
        if (gain := change_of(before, after, key, looks)) and gain.is_better:
            moves = changes(before, after, len(after.figures)) | {key: gain}
            found.append(Lead(Weighing(before, after, moves), gain))
    return sorted(found, key=lambda each: each.rank)


def shortlist(judgement: Judgement) -> dict[str, Rules]:
    """The single changes that a verdict tries for a problem, by name."""
    if judgement.status != Status.PROBLEM:
        return {}
    found = filter(
        None, (changed(judgement.case.rules, c) for c in judgement.topic.cures(judgement))
    )
    return {f"{judgement.topic.name} change {n}": rules for n, rules in enumerate(found, 1)}


def _objection(say: Words, judgement: Judgement, lead: Lead) -> str:
    """Why it is no cure, if it is none."""
    weighing, gain = lead
    before, after = weighing.before, weighing.after
    for key in (each for each in judgement.figures if each in weighing.moves):
        if weighing.moves[key].is_better and (reason := why_hollow(before, after, key)):
            return paragraph(say(reason), weighing.price_said(say) if weighing.price else "")
    if guts(before, after):
        return say("The Super Joker would hardly matter any more.")
    if not is_borne_out(before, after, gain):
        return say("Other bots do not find the same gain.")
    if broken := [say(FIGURES[key].name) for key in weighing.broken]:
        return say("It makes a problem of {figures}.", figures=say.all_of(broken))
    if weighing.relief <= 0:
        return paragraph(say("It does as much harm as good."), weighing.price_said(say))
    return ""


def _remainder(say: Words, lead: Lead) -> str:
    """What is left of the problem: at the leading table, or else at another."""
    check, design = lead.gain.after, lead.weighing.after.case.analysis.design
    if not check.passes(check.lead):
        return say("That is not enough: it should be {limit}.", limit=check.limit(say))
    if not check.ailing:
        return ""
    other = check.ailing[0]
    table, amount = table_name(say, design, other.lineup), check.amount(say, other.value)
    return say("With {table} bots it is still {amount}.", table=table, amount=amount)


def _advised(say: Words, judgement: Judgement, lead: Lead) -> Try:
    start, case = judgement.case.rules, lead.weighing.after.case
    board = f"try-{judgement.topic.name}.csv"
    settings = {
        key: board if key == "board" else getattr(case.rules, key)
        for key in changed_keys(start, case.rules)
    }
    text = paragraph(
        lead.rule(say),
        say("{sentence}.", sentence=capital(lead.gain.said(say))),
        _remainder(say, lead),
        ties.tie_break_said(say, case) if "win_tie_break" in settings else "",
        lead.weighing.price_said(say),
    )
    return Try(case.rules, settings, text, lead.gain.after.lead.estimate)


def tried(say: Words, judgement: Judgement) -> Tried:
    """The best change for a problem, and a word on those that did not help."""
    cases = judgement.case.others(shortlist(judgement)).values()
    if not (cases and judgement.deciding):
        return Tried()
    versions = [Judged(case) for case in cases if not case.distrust]
    found = leads(Judged(judgement.case), versions, judgement.deciding.figure.key, len(versions))
    best = next((each for each in found if not _objection(say, judgement, each)), None)
    said: list[str] = []
    if best is None:
        said.append(
            say.plural(
                "One change was tried, and it is not shown to help.",
                "{count} changes were tried, and none is shown to help.",
                len(cases),
            )
        )
    if found and found[0] is not best:
        rule = found[0].rule(say).removesuffix(".")
        said += [
            say("“{rule}” only seems to work.", rule=rule),
            _objection(say, judgement, found[0]),
        ]
    return Tried(best and _advised(say, judgement, best), paragraph(*said))
