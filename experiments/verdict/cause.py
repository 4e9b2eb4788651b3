"""Putting a problem down to an option, to both, or to the base game."""

from dataclasses import replace

from experiments.verdict.changes import Change, change_of
from experiments.verdict.checks import Check, Status
from experiments.verdict.judge import Judged
from experiments.verdict.measures import is_above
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
    """Whether the game without options may have the problem too."""
    return (without := judgement.without) is not None and without.status != Status.OK


def _is_worsened(judgement: Judgement) -> bool:
    case, check = judgement.case, judgement.deciding
    base = replace(case, variant=str(case.twins.base(case.variant)))
    change = change_of(Judged(base), Judged(case), check.figure.key, 1) if check else None
    return change is not None and not change.is_better


def _does_harm(alone: Check, without: Check | None) -> bool:
    """Whether an option clearly worsens a figure by itself. Added minutes count from 0."""
    if without is None:
        return alone.lead.trusted and alone.lead.low > 0
    pair = (without.lead, alone.lead) if alone.figure.at_least else (alone.lead, without.lead)
    return is_above(*pair, 1)


def _of_two(judgement: Judgement) -> str:
    """An option's share is the mean of what it does alone, and what it adds to the other."""
    opinion, card = (judgement.elsewhere(judgement.case.with_only(each)) for each in SWITCHES)
    if not (judgement.deciding and opinion and card):
        return BOTH
    without = judgement.without
    whole = judgement.deciding.lead.estimate - (without.lead.estimate if without else 0.0)
    share = 0.5 + (card.lead.estimate - opinion.lead.estimate) / (2 * whole) if whole else 0.5
    if share >= _MOST_OF_IT and _does_harm(card, without):
        return "super_joker"
    return "opinion" if 1 - share >= _MOST_OF_IT and _does_harm(opinion, without) else BOTH


def cause_of(judgement: Judgement) -> str | None:
    """None if it is no problem, or if the games without the options do not show its cause."""
    case, check, options = judgement.case, judgement.deciding, options_of(judgement.case.rules)
    if judgement.status != Status.PROBLEM or check is None:
        return None
    if options == BASE:
        return BASE
    if judgement.topic.option and not is_old(judgement):
        return judgement.topic.option
    if not (base := case.twins.base(case.variant)):
        return None
    if base not in check.arms:  # or else the figure is itself what the options add
        if not (without := judgement.without):
            return None
        if is_old(judgement) and not _is_worsened(judgement):
            return BASE if without.status == Status.PROBLEM else None
    return _of_two(judgement) if options == BOTH else options


def cause_said(say: Words, judgement: Judgement, cause: str | None) -> str:
    if cause is None or not (without := judgement.without) or without.lead.exact:
        return ""
    if cause == BASE:
        return say("Without the options it is {amount}.", amount=without.amount(say))
    assert judgement.deciding
    change = Change(without, judgement.deciding).said(say)
    return say("With {option}, {change}.", option=say(CAUSES[cause]), change=change)
