"""What would settle a topic that is unclear, with the command that does it."""

import math
from typing import NamedTuple

from experiments.plan.lineups import GREEDY, competent_agents
from experiments.stats.pace_fit import MOST_EVENINGS, Fit
from experiments.verdict.checks import Check, Doubt
from experiments.verdict.commands import Commands, more_practice
from experiments.verdict.figures import Unit
from experiments.verdict.topic import Judgement
from experiments.words.names import EFFECTS, lineup_name
from experiments.words.say import Words, paragraph


class Extension(NamedTuple):
    """The arguments of `caid extend`."""

    lineup: str
    games: int
    arms: list[str]


class Advice(NamedTuple):
    sentence: str = ""
    command: str = ""
    extension: Extension | None = None  # if the command is `caid extend`
    practice: int | None = None  # the games of it, if the command asks for more than usual


def _disagreement(say: Words, judgement: Judgement, check: Check) -> str:
    assert check.dispute
    first, other = check.dispute
    design = judgement.case.analysis.design
    one, another = (lineup_name(say, design, each.lineup) for each in check.dispute)
    if check.says(first) == check.says(other):
        figure: str = say("the strongest effect")
        a, b = (str(say(EFFECTS[each.best])) for each in check.dispute)
    else:
        figure = check.name(say)
        a, b = (check.amount(say, each.value) for each in check.dispute)
    return say(
        "The bots disagree on {figure}: {a} for {one}, but {b} for {another}.",
        figure=figure,
        a=a,
        one=one,
        b=b,
        another=another,
    )


def _evenings(say: Words, fit: Fit, check: Check) -> Advice:
    """About four times in five, if the figure stands."""
    distance = abs(check.excess(check.lead.value))
    if not (evenings := fit.evenings(min(distance, fit.margin) / math.sqrt(2))):
        return Advice(say("Over {most} more evenings would not settle it.", most=MOST_EVENINGS))
    return Advice(
        say.plural(
            "One more evening, timing a game with the options and one without, may settle it.",
            "About {count} more evenings, timing a game with the options and one without, may "
            "settle it.",
            evenings,
        )
    )


def _more_games(say: Words, judgement: Judgement, check: Check, commands: Commands) -> Advice:
    fit, lead = judgement.case.analysis.fit, check.lead
    is_timed = check.figure.unit == Unit.MINUTES and lead.trusted
    if fit and is_timed and math.sqrt(2) * fit.margin > (lead.high - lead.low) / 2:
        return _evenings(say, fit, check)  # simulating would not help
    open_checks = [
        each
        for each in judgement.checks
        if each.doubt == Doubt.TOO_FEW and not each.is_at_the_limit
    ]
    if not open_checks:
        return Advice(say("That is right at the limit, so it is a matter of taste."))
    pooled = judgement.case.analysis.design.pooled
    lineup = pooled(open_checks[0].undecided.lineup)
    open_checks = [each for each in open_checks if pooled(each.undecided.lineup) == lineup]
    games = max(each.games_needed for each in open_checks)
    arms = dict.fromkeys(arm for each in open_checks for arm in each.arms)
    sentence = say("Too few games to tell: {games} would settle it.", games=games)
    extension = Extension(lineup, games, list(arms))
    return Advice(sentence, commands.extend(*extension), extension)


def _more_practice(say: Words, judgement: Judgement, check: Check, commands: Commands) -> Advice:
    assert check.earlier
    sentence = say(
        "The bots were still learning: before their last practice, {figure} was {amount}.",
        figure=check.name(say),
        amount=check.amount(say, check.earlier.value),
    )
    return Advice(
        sentence, commands.practise(judgement.case), practice=more_practice(judgement.case)
    )


def advise(say: Words, judgement: Judgement, commands: Commands, provisional: bool) -> Advice:
    case, check = judgement.case, judgement.deciding
    if not (case.listened_to and check and check.doubt):
        return Advice()
    if check.doubt == Doubt.WEAK_LINEUP:
        if case.distrust:
            return Advice()  # the verdict says it once, for every topic
        sentence: str = say("To have better bots practise first:")
        return Advice(sentence, commands.practise(case), practice=more_practice(case))
    if check.doubt == Doubt.UNCHECKED:
        games = max(case.analysis.played(case.lead, [case.variant]))
        command = commands.extend(case.lead, games, [case.variant])
        return Advice(say("Nobody has checked how well these bots play. This does:"), command)
    if check.doubt == Doubt.UNSETTLED:
        return _more_practice(say, judgement, check, commands)
    if check.dispute:
        sentence = paragraph(
            _disagreement(say, judgement, check),
            say("Only real games can tell, but a tournament shows which bot plays better."),
        )
        lineups = [each.lineup for each in check.dispute]
        entrants = dict.fromkeys(
            lineup for each in lineups for lineup in case.analysis.design.unpooled(each)
        )
        return Advice(sentence, commands.tournament(case.variant, entrants))
    if check.doubt == Doubt.TOO_FEW:
        if provisional:
            return Advice(say("Too few games to tell: the full study plays more."))
        return _more_games(say, judgement, check, commands)
    agent = next(iter(competent_agents(case.analysis.design, case.listened_to[0])), GREEDY)
    return Advice(say("This study plays what is missing:"), commands.study(case, agent))
