"""Is one of the Super Joker's effects much stronger than another? Is one hardly ever played?"""

import itertools
import math
from dataclasses import replace
from functools import partial

from experiments.plan.other_games import Changes
from experiments.stats.analysis import Analysis
from experiments.stats.estimator import margin_of
from experiments.stats.rows import Level
from experiments.storage.minutes import SUPER_JOKER_COLUMNS
from experiments.verdict.checks import Check, Status
from experiments.verdict.figures import Figure, Picture, Unit
from experiments.verdict.measures import Measure, gap, rates_of
from experiments.verdict.needs import Needs
from experiments.verdict.topic import Case, Judgement, Topic, worst_off
from experiments.verdict.twins import effect_alone
from experiments.words.names import EFFECT_LABELS, EFFECTS
from experiments.words.say import Words, paragraph
from sim.messages import later
from sim.rules import Rules

WORTH, SHARE = "holder_win_rate", "effect_share"
_ALONE_SHARE = 0.25  # of a version's games, for each effect
_STRENGTHS = {
    Status.OK: later("Each effect alone wins its only holder {range} of games."),
    Status.PROBLEM: later(
        "The effects are unequal: a player with the only card wins {most} of games with {best}, "
        "and {least} with {worst}."
    ),
    Status.UNCLEAR: later("So far a player with the only card wins {range} of games."),
}


def _labelled(say: Words, measure: Measure) -> dict[str, Level]:
    return {say(EFFECT_LABELS[effect]): row for effect, row in measure.rates.items()}


def _strength_picture(say: Words, rules: Rules, gap: Measure, threshold: float | None) -> Picture:
    caption = say("Wins with the only card (dashes: a fair share)")
    return Picture(caption, _labelled(say, gap), Unit.PERCENT, 1 / rules.players)


def _use_picture(say: Words, rules: Rules, use: Measure, threshold: float | None) -> Picture:
    caption = say("Share of plays (dashes: the limit)")
    return Picture(caption, _labelled(say, use), Unit.PERCENT, threshold)


def _effect(say: Words, rules: Rules, effect: str) -> str:
    return say(EFFECTS[effect])


def _use_name(say: Words, effect: str) -> str:
    return say("the share of plays for {effect}", effect=say(EFFECTS[effect]))


STRENGTH = Figure(
    "effect_gap",
    later("the gap in strength between effects"),
    Unit.POINTS,
    0.10,
    0.02,
    _strength_picture,
    is_gap=True,
    names_best=True,  # nobody can weaken the strongest effect until it is known
    in_grid=later("gap {n}"),
    who=_effect,
)
USE = Figure(
    "effect_use",
    later("the rarest effect's share of plays"),
    Unit.PERCENT,
    0.05,
    0.01,
    _use_picture,
    at_least=True,
    in_grid=later("{subject} {n}"),
    subject_name=_use_name,
    who=_effect,
)
PRICE = Figure("effect_price", later("the cost of playing a rare effect"), Unit.POINTS, 0.02, 0.01)


def rival_effects(rules: Rules) -> tuple[str, ...]:
    return rules.super_joker_effects if rules.holders and len(rules.super_joker_effects) > 1 else ()


def _strength(analysis: Analysis, groups: dict[str, str], lineup: str) -> Measure | None:
    """Between the win rates of sole holders whose card has one effect."""
    rates = {e: row for e, name in groups.items() if (row := analysis.level(lineup, name, WORTH))}
    if len(rates) < len(groups):
        return None

    def error(a: Level, b: Level) -> float:
        paired = analysis.effect(lineup, a.variant, WORTH, reference=b.variant)
        return paired.error if paired else math.hypot(a.error, b.error)

    return gap(lineup, rates, error, min(row.games for row in rates.values()))


def _use(case: Case, effect: str, lineup: str) -> Measure:
    """Its interval holds along with the other effects'."""
    rates = rates_of(case.analysis, lineup, case.variant, SHARE)
    games = min(case.analysis.played(lineup, [case.variant]))
    if not rates:  # nobody ever played the card
        return Measure(lineup, 0.0, 0.0, min(3 / games, 1), games)
    share, width = rates[effect].value, margin_of(rates[effect].error, games, len(rates))
    low, high = max(share - width, 0), min(share + width, 1)
    return Measure(lineup, share, low, high, games, rates, clipped=max(width - share, 0))


def _price(case: Case, effect: str) -> Check:
    """The wins that a player loses by being nudged to play it."""
    check = case.check(PRICE, lambda _: None)
    if not (nudged := case.trust.nudged(case.variant, effect)):
        return check
    loss, low, high = (nudged.par - each for each in (nudged.win, nudged.high, nudged.low))
    # It is priced at greater length as the table plays more, so those are the games to ask for.
    games = min(case.analysis.played(case.tables[0], [case.variant]))
    return replace(check, measures=(Measure(case.tables[0], loss, low, high, games),))


def _idleness(case: Case, effect: str) -> Check:
    """A share of plays can be small at no cost, so a rare effect must also be a poor choice."""
    check = case.check(USE, partial(_use, case, effect), subject=effect)
    if check.says(check.lead) == Status.OK or case.trust.is_unplayable(case.variant, effect):
        return check
    return replace(check, proviso=_price(case, effect))


def _checks(case: Case) -> list[Check]:
    effects = rival_effects(case.rules)
    checks = [_idleness(case, effect) for effect in effects]
    groups = {e: group for e in effects if (group := case.twins.alone(case.variant, e))}
    if not effects:
        return []
    if len(groups) < len(effects):
        return [case.check(STRENGTH, lambda _: None), *checks]
    strength = case.check(STRENGTH, partial(_strength, case.analysis, groups), groups.values())
    return [strength, *checks]


def _strength_sentence(say: Words, check: Check) -> str:
    gap = check.lead
    rates = gap.rates[gap.worst].value, gap.rates[gap.best].value
    least, most = say.percents(*rates)
    figures = {"least": least, "most": most, "range": say.span(*map(say.percent, rates))}
    best, worst = (say(EFFECTS[effect]) for effect in (gap.best, gap.worst))
    return say(_STRENGTHS[check.status], best=best, worst=worst, **figures)


def _use_sentence(say: Words, judgement: Judgement) -> str:
    """On the one effect that the notes, the tables and the grid also show."""
    check = judgement.figures[USE.key]
    if not check.lead.rates:
        return say("Nobody played the Super Joker.")

    def named(each: Check) -> str:
        effect, share = say(EFFECTS[each.subject]), each.amount(say)
        return say("{effect} ({share} of plays)", effect=effect, share=share)

    uses = sorted(judgement.measured(USE.key).values(), key=lambda each: each.lead.value)
    if idle := [named(each) for each in uses if each.status == Status.PROBLEM]:
        return say("Seldom played, and a poor choice: {effects}.", effects=say.all_of(idle))
    if check.is_excused and check.status == Status.OK:
        return say("Seldom played, but a fair choice: {effects}.", effects=named(check))
    if all(each.status == Status.OK for each in uses):
        return say("Every effect gets played, even {effect}.", effect=named(check))
    if check is worst_off(uses):
        return say("The least played is {effect}.", effect=named(check))
    return say("Perhaps too seldom played: {effect}.", effect=named(check))


def _sentence(say: Words, judgement: Judgement) -> str:
    if not judgement.case.rules.holders:
        return say("These rules have no Super Joker, so there is no effect to judge.")
    if not judgement.checks:
        return say("The Super Joker has no choice of effects here, so there are none to compare.")
    strength = judgement.figures.get(STRENGTH.key)
    use = _use_sentence(say, judgement)
    return paragraph(_strength_sentence(say, strength), use) if strength else use


def _notes(say: Words, judgement: Judgement) -> list[str]:
    notes: list[str] = []
    for check in judgement.checks:
        is_named = check is judgement.figures.get(USE.key) or check.status == Status.PROBLEM
        if is_named and (price := check.proviso) and price.measures:
            notes.append(
                say(
                    "A player made to play {effect} more often wins {win} of games.",
                    effect=say(EFFECTS[check.subject]),
                    win=say.percent(1 / judgement.case.rules.players - price.lead.value),
                )
            )
    if judgement.checks and STRENGTH.key not in judgement.figures:
        notes.append(say("This is how often each effect is played: its strength was not measured."))
    return notes


def _needs(needs: Needs, variant: str) -> None:
    outline, rules, groups = needs.outline, needs.outline.rules(variant), []
    for effect in rival_effects(rules):
        if not (group := needs.twins.alone(variant, effect)):
            group = f"{variant} only {effect}"
            needs.add_sole_holder(group, effect_alone(rules, effect))
        needs.play(group, variant, _ALONE_SHARE)
        groups.append(group)
    duels = itertools.combinations(groups, 2)
    outline.comparisons += [duel for duel in duels if duel not in outline.comparisons]


def _cures(judgement: Judgement) -> list[Changes]:
    """They weaken the strongest effect, or the most played."""
    assert judgement.deciding
    if not (lead := judgement.deciding.lead).rates:
        return []
    dials = f"effect.{lead.best}"
    third = {"super_move_militants": 2} if lead.best == "move" else {f"{dials}.rest": 1}
    return [{f"{dials}.uses": 1}, {f"{dials}.cost": 1}, third]


def plays(case: Case) -> dict[str, float]:
    """How many times each effect is played in a game, at the main table."""
    rows = (case.analysis.level(case.tables[0], case.variant, c) for c in SUPER_JOKER_COLUMNS)
    return {effect: row.value for effect, row in zip(EFFECTS, rows, strict=True) if row}


def _hollow(before: Judgement, after: Judgement, figure: Figure) -> str:
    """An effect can be made to look fairer by taking it, or its rivals, out of play."""
    was, olds, news = before.figures[figure.key], before.measured(USE.key), after.measured(USE.key)
    culprits = (was.lead.best, was.lead.worst) if figure == STRENGTH else (was.subject,)
    if any(effect not in news for effect in culprits):
        return later("An effect is taken off the card, which does not make it a real choice.")
    effect = culprits[0]
    if figure == STRENGTH:
        is_killed = olds[effect].is_within_limit and not news[effect].is_within_limit
        return later("The strongest effect is then hardly ever played.") if is_killed else ""
    has_risen = news[effect].lead.value > was.lead.value + USE.step
    if has_risen and plays(after.case)[effect] <= plays(before.case)[effect]:
        return later("The rare effect is played no more than before: the others are played less.")
    return ""


TOPIC = Topic(
    "effects",
    later("Effects"),
    later("Is each of the Super Joker's effects a real choice?"),
    (STRENGTH, USE),
    (WORTH, SHARE, *SUPER_JOKER_COLUMNS),
    _checks,
    _sentence,
    _notes,
    _needs,
    (PRICE,),
    _cures,
    "super_joker",
    _hollow,
)
