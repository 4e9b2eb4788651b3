"""Putting a problem down to an option, to both, or to the base game."""

from dataclasses import replace

from experiments.verdict.changes import Change, change_of
from experiments.verdict.checks import Status
from experiments.verdict.judge import Judged
from experiments.verdict.topic import Judgement
from experiments.verdict.twins import SWITCHES
from experiments.words.names import options_of
from experiments.words.say import Words
from sim.messages import later

BASE, BOTH = "base", "both"
CAUSES = {
    "super_joker": later("the Super Joker"),
    "opinion": later("public opinion"),
    BOTH: later("the pair of options"),
}
_MOST_OF_IT = 0.75


def is_old(judgement: Judgement) -> bool:
    """Whether the game without options is on the wrong side too."""
    return (without := judgement.without) is not None and not without.passes(without.lead)


def _is_worsened(judgement: Judgement) -> bool:
    case, check = judgement.case, judgement.deciding
    base = replace(case, variant=str(case.twins.base(case.variant)))
    change = change_of(Judged(base), Judged(case), check.figure.key, 1) if check else None
    return change is not None and not change.is_better


def _of_two(judgement: Judgement) -> str:
    """An option's share is the mean of what it does alone, and what it adds to the other."""
    opinion, card = (judgement.elsewhere(judgement.case.with_only(each)) for each in SWITCHES)
    if not (judgement.deciding and opinion and card):
        return BOTH
    without = judgement.without.lead.estimate if judgement.without else 0.0
    whole = judgement.deciding.lead.estimate - without
    share = 0.5 + (card.lead.estimate - opinion.lead.estimate) / (2 * whole) if whole else 0.5
    if share >= _MOST_OF_IT:
        return "super_joker"
    return "opinion" if 1 - share >= _MOST_OF_IT else BOTH


def cause_of(judgement: Judgement) -> str | None:
    """None if it is no problem, or if no game was played without the options."""
    case, options = judgement.case, options_of(judgement.case.rules)
    if judgement.status != Status.PROBLEM:
        return None
    if options == BASE:
        return BASE
    if judgement.topic.option and not is_old(judgement):
        return judgement.topic.option
    if not case.twins.base(case.variant):
        return None
    if is_old(judgement) and not _is_worsened(judgement):
        return BASE
    return _of_two(judgement) if options == BOTH else options


def cause_said(say: Words, judgement: Judgement, cause: str | None) -> str:
    if cause is None or not (without := judgement.without) or without.lead.exact:
        return ""
    if cause == BASE:
        return say("Without the options it is {amount}.", amount=without.amount(say))
    assert judgement.deciding
    change = Change(without, judgement.deciding).said(say)
    return say("With {option}, {change}.", option=say(CAUSES[cause]), change=change)
