"""The changes that are tried for a problem, and which of them is best.

A verdict tries a few single changes, and `rebalance` many combinations. Both choose here.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from experiments.plan.other_games import changed
from experiments.verdict.changes import (
    Change,
    change_of,
    changes,
    interval,
    is_borne_out,
    side_by_side,
)
from experiments.verdict.checks import Check, Status
from experiments.verdict.cures import Weighing, removes_most, why_hollow
from experiments.verdict.judge import Judged
from experiments.verdict.topic import Judgement, topics_named
from experiments.verdict.topics import ties
from experiments.words.names import lineup_name
from experiments.words.rules import changed_keys, changes_a_guess, new_rules
from experiments.words.say import Text, Words, paragraph, sentence
from sim.rules import Rules

_OWN_RISK = 0.8
_WORTH_HAVING = 0.25  # the least share of what is over the limit that a change should remove


class Try(NamedTuple):
    """The change that is advised for one problem."""

    rules: Rules
    settings: dict[str, Any]  # a board is named by its file, beside the report
    rule: str
    outcome: str  # what it does to the problem
    price: str
    value: float
    is_first: bool  # the verdict opens with it

    @property
    def text(self) -> str:
        return paragraph(self.rule, self.outcome, self.price)


class Tried(NamedTuple):
    best: Try | None = None
    in_vain: str = ""  # that none helped, or why one that seemed to help more is not advised


class Lead(NamedTuple):
    """A change under which the problem's figure is clearly better."""

    weighing: Weighing
    gain: Change

    @property
    def left(self) -> float:
        """How much of the problem remains, in the lineup that finds most."""
        return max(0, *(self.gain.after.excess(new.estimate) for _, new in self.gain.pairs))

    @property
    def rank(self) -> tuple[float, float]:
        """Among those that cure it, the cheapest comes first."""
        return self.left, sum(each.size for each in self.weighing.price.values())


def weighed(before: Judged, after: Judged) -> Weighing:
    return Weighing(before, after, changes(before, after, len(after.figures)))


def leads(versions: Sequence[Weighing], key: str, looks: int) -> list[Lead]:
    """The versions under which a figure is clearly better. The nearest to a cure comes first.

    `looks` is how many versions were tried in all.
    """
    found = []
    for each in versions:
        if (gain := change_of(each.before, each.after, key, looks)) and gain.is_better:
            found.append(Lead(replace(each, moves={**each.moves, key: gain}), gain))
    return sorted(found, key=lambda each: each.rank)


def may_help(before: Judged, after: Judged, problem: Check) -> bool:
    """Whether chance leaves room for a gain that is worth having."""
    figure = problem.figure
    if not (change := side_by_side(before, after, figure.key)):
        return False
    low, high = interval(before, after, change, 1)
    wanted = max(figure.step, _WORTH_HAVING * problem.excess(problem.lead.estimate))
    return (high if figure.at_least else -low) >= wanted


def shortlist(judgement: Judgement) -> dict[str, Rules]:
    """The single changes that a verdict tries for a problem, by name."""
    if judgement.status != Status.PROBLEM:
        return {}
    found = filter(
        None, (changed(judgement.case.rules, c) for c in judgement.topic.cures(judgement))
    )
    return {f"{judgement.topic.name} change {n}": rules for n, rules in enumerate(found, 1)}


def _leads_for(problem: Judgement, versions: Sequence[Weighing]) -> list[Lead]:
    """Most of the risk of a false lead is spent on the changes that were meant for this problem."""
    assert problem.deciding
    key, meant = problem.deciding.figure.key, shortlist(problem).values()
    own = [each for each in versions if each.after.case.rules in meant]
    others = [each for each in versions if each.after.case.rules not in meant]
    found = leads(own, key, math.ceil(len(own) / _OWN_RISK))
    found += leads(others, key, math.ceil(len(others) / (1 - _OWN_RISK)))
    return sorted(found, key=lambda each: each.rank)


def _rule(say: Words, weighing: Weighing) -> str:
    return new_rules(say, weighing.before.case.rules, weighing.after.case.rules)


def _quoted(say: Words, rule: str) -> str:
    return say("“{name}”", name=rule.removesuffix("."))


def _objection(say: Words, judgement: Judgement, lead: Lead) -> str:
    """Why it is no cure, if it is none."""
    weighing, gain = lead
    before, after = weighing.before, weighing.after
    for key in (each for each in judgement.figures if each in weighing.moves):
        if weighing.moves[key].is_better and (reason := why_hollow(before, after, key)):
            return say(reason)
    if not is_borne_out(before, after, gain):
        return say("Other bots do not find the same gain.")
    return weighing.objection(say)


def _remainder(say: Words, lead: Lead) -> str:
    """What is left of the problem: in the leading lineup, or else in another."""
    check, design = lead.gain.after, lead.weighing.after.case.analysis.design
    if not check.passes(check.lead):
        return say("That is not enough: it should be {limit}.", limit=check.limit(say))
    if not check.ailing:
        return ""
    other = check.ailing[0]
    lineup, amount = lineup_name(say, design, other.lineup), check.amount(say, other.value)
    return say("With {lineup} bots it is still {amount}.", lineup=lineup, amount=amount)


def _advised(say: Words, judgement: Judgement, lead: Lead, is_first: bool) -> Try:
    start, case = judgement.case.rules, lead.weighing.after.case
    board = f"try-{judgement.topic.name}.csv"
    settings = {
        key: board if key == "board" else getattr(case.rules, key)
        for key in changed_keys(start, case.rules)
    }
    outcome = paragraph(
        sentence(say, lead.gain.said(say)),
        _remainder(say, lead),
        ties.tie_break_said(say, case) if "win_tie_break" in settings else "",
    )
    rule, price = _rule(say, lead.weighing), lead.weighing.price_said(say)
    return Try(case.rules, settings, rule, outcome, price, lead.gain.after.lead.estimate, is_first)


class Trials:
    """What came of the changes that were tried for a version's problems.

    A change that was tried for one problem may cure another, so each problem looks at them all.
    """

    def __init__(self, say: Words, judged: Judged) -> None:
        self._say, self._judged, self._problems = say, judged, judged.having(Status.PROBLEM)
        lists = (shortlist(each).items() for each in self._problems)
        names = {rules: name for items in lists for name, rules in items}
        cases = judged.case.others({name: rules for rules, name in names.items()}).values()
        self._played = {case.rules: Judged(case) for case in cases}
        versions = [
            weighed(judged, each) for each in self._played.values() if not each.case.distrust
        ]
        self._leads, self._sound = {}, {}
        for problem in self._problems:
            found = _leads_for(problem, versions)
            self._leads[problem.topic] = found
            self._sound[problem.topic] = [x for x in found if not _objection(say, problem, x)]
        sound = (lead.weighing for found in self._sound.values() for lead in found)
        self._first = min(sound, key=lambda each: each.rank, default=None)

    def _is_first(self, lead: Lead) -> bool:
        return self._first is not None and lead.weighing.after is self._first.after

    @property
    def first(self) -> str:
        """The one change to try first, in words, if any helped."""
        say, first = self._say, self._first
        if first is None:
            return ""
        helped = [p for p in self._problems if any(map(self._is_first, self._sound[p.topic]))]
        guess = say("This changes a rule that we guessed, so the real game may already differ.")
        return paragraph(
            _rule(say, first),
            say("It helps with {topics}.", topics=topics_named(say, helped)),
            first.price_said(say),
            guess if changes_a_guess(first.before.case.rules, first.after.case.rules) else "",
        )

    def _best(self, problem: Judgement) -> Lead | None:
        """The change to try first if it helps. Otherwise a cure, and then a change to the card."""

        def rank(lead: Lead) -> tuple[bool, ...]:
            is_a_guess = not lead.weighing.spares_the_base_game
            return not self._is_first(lead), not removes_most(lead.gain), is_a_guess

        return min(self._sound[problem.topic], key=rank, default=None)

    def _unproven(self, problem: Judgement, versions: Sequence[Rules]) -> list[Text]:
        """Sentences on changes that showed no gain. Too few games are not held against a change."""
        assert problem.deciding
        say, still_open, failed = self._say, list[str](), list[str]()
        for rules in versions:
            is_open = may_help(self._judged, self._played[rules], problem.deciding)
            named = _quoted(say, new_rules(say, problem.case.rules, rules))
            (still_open if is_open else failed).append(named)
        said = []
        if still_open:
            said.append(
                say("Tried in too few games to judge: {rules}.", rules=say.all_of(still_open))
            )
        if failed:
            said.append(say("Tried, with no clear gain: {rules}.", rules=say.all_of(failed)))
        return said

    def _in_vain(self, problem: Judgement, best: Lead | None) -> str:
        say, found = self._say, self._leads[problem.topic]
        seeming = [x for x in found[:1] if not any(x is y for y in self._sound[problem.topic])]
        if best and not (seeming and not best.gain.after.is_within_limit):
            return ""
        said = [
            paragraph(
                say("{rule} only seems to work.", rule=_quoted(say, _rule(say, lead.weighing))),
                _objection(say, problem, lead),
            )
            for lead in seeming
        ]
        named = {lead.weighing.after.case.rules for lead in seeming}
        if not best:
            others = shortlist(problem).values()
            said += self._unproven(problem, [r for r in others if r in self._played.keys() - named])
        return paragraph(*said) or say("No change was tried for this.")

    def of(self, judgement: Judgement) -> Tried:
        """The best change for a problem, and a word on those that did not help."""
        if judgement.topic not in self._leads:
            return Tried()
        best = self._best(judgement)
        advised = best and _advised(self._say, judgement, best, self._is_first(best))
        return Tried(advised, self._in_vain(judgement, best))
