"""How many games end in a shared win?"""

from experiments.plan.other_games import Changes
from experiments.verdict.checks import Check
from experiments.verdict.figures import Figure, Picture, Unit
from experiments.verdict.measures import Measure, level
from experiments.verdict.topic import Case, Judgement, Topic
from experiments.words.say import Words, paragraph
from sim.messages import later
from sim.rules import Rules

METRIC, _BROKEN = "shared_wins", "tie_broken"


def _picture(say: Words, rules: Rules, share: Measure, threshold: float | None) -> Picture:
    rows = {str(say("These rules")): share.rates[share.best]}
    return Picture(say("Shared wins (dashes: the limit)"), rows, Unit.PERCENT, threshold)


SHARE = Figure(
    METRIC,
    later("the rate of shared wins"),
    Unit.PERCENT,
    0.10,
    0.01,
    _picture,
    metric=METRIC,
    better=later("fewer shared wins"),
    worse=later("more shared wins"),
    trouble=later("too many wins are shared"),
)


def _checks(case: Case) -> list[Check]:
    return [case.check(SHARE, lambda lineup: level(case.analysis, lineup, case.variant, METRIC))]


def tie_break_said(say: Words, case: Case) -> str:
    """A tie-break ends shared wins by definition, so this says how much it has to decide."""
    broken = case.analysis.level(case.lead, case.variant, _BROKEN)
    if case.rules.win_tie_break == "none" or broken is None:
        return ""
    return say("The tie-break decides {share} of games.", share=say.percent(broken.value))


def _sentence(say: Words, judgement: Judgement) -> str:
    check = judgement.checks[0]
    shared = say("{share} of games end in a shared win.", share=check.span(say))
    if not any(each.value for each in check.voices):
        shared = say("No game ended in a shared win.")
    return paragraph(shared, tie_break_said(say, judgement.case))


def _cures(judgement: Judgement) -> list[Changes]:
    return [{"win_tie_break": "latest"}, {"win_tie_break": "militants"}, {"majority_bonus": 1}]


TITLE, QUESTION = later("Shared wins"), later("How many games end in a shared win?")
TOPIC = Topic(
    "ties", TITLE, QUESTION, (SHARE,), (METRIC, _BROKEN), _checks, _sentence, cures=_cures
)
