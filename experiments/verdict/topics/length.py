"""How many minutes do the options add?"""

import math
from dataclasses import replace

from experiments.plan.model import options_on
from experiments.plan.other_games import Changes
from experiments.stats.analysis import Analysis
from experiments.stats.rows import Level
from experiments.verdict.checks import Check
from experiments.verdict.figures import Figure, Picture, Unit
from experiments.verdict.measures import Measure, level
from experiments.verdict.needs import without_options
from experiments.verdict.topic import Case, Judgement, Topic
from experiments.words.names import options_of
from experiments.words.say import Words, paragraph
from sim.messages import later
from sim.rules import Rules, Seconds

_ADDS = {
    "both": later("The two options add {added} to a game of about {base} minutes."),
    "opinion": later("Public opinion adds {added} to a game of about {base} minutes."),
    "super_joker": later("The Super Joker adds {added} to a game of about {base} minutes."),
    "base": later("These rules add {added} to a game of about {base} minutes."),
}
_MORE_VACANT = 0.02  # of the districts


def _picture(say: Words, rules: Rules, added: Measure, threshold: float | None) -> Picture:
    before, after = added.rates.values()
    rows: dict[str, Level] = {say("No option"): before, say("These rules"): after}
    limit = before.value + (threshold or 0)
    return Picture(say("Minutes a game (dashes: the limit)"), rows, Unit.MINUTES, limit)


# The rulebook's page says that the options add 10 or 15 minutes.
ADDED = Figure(
    "added_minutes",
    later("the time added"),
    Unit.MINUTES,
    15,
    0.5,
    _picture,
    in_grid=later("adds {n}"),
    better=later("less time added"),
    worse=later("more time added"),
    trouble=later("the game gets too long"),
)
WHOLE = Figure(
    "minutes",
    later("the length of a game"),
    Unit.MINUTES,
    None,
    1,
    metric="minutes",
    in_grid=later("lasts {n}"),
    better=later("a shorter game"),
    worse=later("a longer game"),
)


def _added(analysis: Analysis, lineup: str, variant: str, reference: str) -> Measure | None:
    before, after = (analysis.level(lineup, name, "minutes") for name in (reference, variant))
    if not (before and after):
        return None
    rates = {reference: before, variant: after}
    if row := analysis.effect(lineup, variant, "minutes", reference=reference):
        return Measure(lineup, row.difference, row.low, row.high, row.games, rates)
    added = after.value - before.value
    width = math.hypot(after.high - after.value, before.high - before.value)
    games = min(before.games, after.games)
    return Measure(lineup, added, added - width, added + width, games, rates)


def _checks(case: Case) -> list[Check]:
    analysis, variant = case.analysis, case.variant
    whole = case.check(WHOLE, lambda lineup: level(analysis, lineup, variant, "minutes"))
    if not (reference := case.twins.reference(variant)):
        return [case.check(ADDED, lambda _: None), whole] if options_on(case.rules) else [whole]
    added = case.check(
        ADDED, lambda lineup: _added(analysis, lineup, variant, reference), [reference, variant]
    )
    # Real games measure the added time itself. Other agents at their pace are no evidence.
    if (fit := analysis.fit) and fit.separate:
        timed = [fit.lineup, *analysis.design.unpooled(fit.lineup)]
        real = tuple(each for each in added.measures if each.lineup in timed)
        added = replace(added, measures=real or added.measures)
    return [added, whole]


def _sentence(say: Words, judgement: Judgement) -> str:
    case, check = judgement.case, judgement.figures.get(ADDED.key)
    if check is None:
        minutes = round(judgement.figures[WHOLE.key].lead.value)
        if not options_on(case.rules):
            return say("A game lasts about {minutes} minutes, with no option on.", minutes=minutes)
        return say(
            "A game lasts about {minutes} minutes. None was played without the options.",
            minutes=minutes,
        )
    added, base = check.lead.value, round(check.lead.rates[check.arms[0]].value)
    if abs(added) < ADDED.step / 2:
        return say("These rules hardly change the length of a game of {base} minutes.", base=base)
    if added < 0:
        cut = check.amount(say, -added)
        return say("These rules take about {cut} off a game of {base} minutes.", cut=cut, base=base)
    cause = options_of(case.rules) if case.twins.base(case.variant) else "base"
    whole = say(_ADDS[cause], added=check.span(say), base=base)
    card = judgement.elsewhere(case.with_only("super_joker")) if cause == "both" else None
    if card is None or card.lead.value < ADDED.step / 2:
        return whole
    return paragraph(whole, say("The Super Joker alone adds {added}.", added=card.span(say)))


def _notes(say: Words, judgement: Judgement) -> list[str]:
    analysis = judgement.case.analysis
    if not (fit := analysis.fit):
        if analysis.seconds == Seconds():
            return [say("An estimate, from assumed paces of play.")]
        return [say("An estimate, from your paces of play.")]
    timed = say.plural(
        "At the pace of your timed game.", "At the pace of your {count} timed games.", fit.games
    )
    return [timed]


def _cures(judgement: Judgement) -> list[Changes]:
    return [{"super_joker_uses": 2}, {"super_move_militants": 2}, {"last_militant": "stays"}]


def _vacant(case: Case) -> float:
    row = case.analysis.level(case.lead, case.variant, "vacant")
    return row.value if row else 0.0


def _hollow(before: Judgement, after: Judgement, figure: Figure) -> str:
    was, now = (each.figures[WHOLE.key].lead.value for each in (before, after))
    if figure == ADDED and now >= was:
        return later("The game is no shorter: it is the game without options that is longer.")
    if _vacant(after.case) > _vacant(before.case) + _MORE_VACANT:
        return later("The game is shorter because more districts are left with no Representative.")
    return ""


TOPIC = Topic(
    "length",
    later("Length"),
    later("How much longer is the game?"),
    (ADDED, WHOLE),
    ("minutes", "rounds", "vacant"),
    _checks,
    _sentence,
    _notes,
    without_options,
    cures=_cures,
    hollow=_hollow,
)
