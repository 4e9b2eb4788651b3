"""Is one of the Super Joker's effects much stronger than another? Is one hardly ever played?

An effect is priced by its use value: what its only holder wins by playing it, over holding it and
never playing it.
"""

import functools
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from experiments.plan.other_games import Changes
from experiments.stats.estimator import margin_of
from experiments.stats.rows import Level
from experiments.storage.minutes import SUPER_JOKER_COLUMNS
from experiments.verdict.checks import Check, Doubt, Status
from experiments.verdict.figures import Figure, Picture, Unit
from experiments.verdict.measures import Measure, gap, rates_of
from experiments.verdict.needs import Needs
from experiments.verdict.topic import Case, Judgement, Topic, worst_off
from experiments.verdict.twins import held_alone
from experiments.words.names import EFFECT_LABELS, EFFECTS, lineup_name
from experiments.words.say import Words, paragraph
from sim.messages import later
from sim.rules import Rules

WINS, SHARE = "holder_win_rate", "effect_share"
WHOLE_CARD = "card"  # the subject of its use value
_ALONE_SHARE = 0.25  # of a version's games, for each effect


def _labelled(say: Words, measure: Measure) -> dict[str, Level]:
    return {say(EFFECT_LABELS[effect]): row for effect, row in measure.rates.items()}


def _strength_picture(say: Words, rules: Rules, gap: Measure, threshold: float | None) -> Picture:
    return Picture(say("Wins gained by playing it"), _labelled(say, gap), Unit.POINTS, None)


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
    better=later("a smaller gap between effects"),
    worse=later("a wider gap between effects"),
    trouble=later("{who} outdoes the other effects"),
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
    better=later("more plays for {who}"),
    worse=later("fewer plays for {who}"),
    trouble=later("{who} is hardly ever played"),
)
# A player who may play an effect can also leave it, so a lineup that loses by it plays it badly.
PRICE = Figure(
    "effect_price", later("what bots may lose by playing an effect"), Unit.POINTS, 0.02, 0.01
)


def rival_effects(rules: Rules) -> tuple[str, ...]:
    return rules.super_joker_effects if rules.holders and len(rules.super_joker_effects) > 1 else ()


def sole_holders(case: Case) -> dict[str, str]:
    """The groups that price each effect alone, and the whole card, as far as the study has them."""
    effects = case.rules.super_joker_effects if case.rules.holders else ()
    cards = {effect: (effect,) for effect in effects} | ({WHOLE_CARD: effects} if effects else {})
    groups = {name: case.twins.alone(case.variant, card) for name, card in cards.items()}
    return {name: group for name, group in groups.items() if group}


def _effects_alone(case: Case) -> dict[str, str]:
    return {name: group for name, group in sole_holders(case).items() if name != WHOLE_CARD}


def use_values(case: Case, lineup: str) -> dict[str, Level]:
    """The use value of each effect that this lineup has played alone."""
    groups = _effects_alone(case)
    rows = {effect: case.analysis.use_value(lineup, group) for effect, group in groups.items()}
    return {effect: row for effect, row in rows.items() if row}


def misplayed(case: Case, lineup: str) -> dict[str, Level]:
    """The effects that a lineup's holder would clearly do better never to play."""
    most = case.thresholds[PRICE.key]
    rows = use_values(case, lineup).items()
    return {effect: row for effect, row in rows if row.high < 0 and row.value < -most}


def _strength(case: Case, lineup: str) -> Measure | None:
    """Between the use values of the effects, each alone on the card."""
    if len(rates := use_values(case, lineup)) < len(case.rules.super_joker_effects):
        return None

    def error(a: Level, b: Level) -> float:
        return case.analysis.use_value_error(lineup, a.variant, b.variant)

    return gap(lineup, rates, error, min(row.games for row in rates.values()))


def _use(case: Case, effect: str, lineup: str) -> Measure | None:
    """Its interval holds along with the other effects'."""
    if not (games := min(case.analysis.played(lineup, [case.variant]))):
        return None
    if not (rates := rates_of(case.analysis, lineup, case.variant, SHARE)):
        return Measure(lineup, 0.0, 0.0, min(3 / games, 1), games)  # nobody ever played the card
    share, width = rates[effect].value, margin_of(rates[effect].error, games, len(rates))
    low, high = max(share - width, 0), min(share + width, 1)
    return Measure(lineup, share, low, high, games, rates, clipped=max(width - share, 0))


def _idleness(case: Case, effect: str) -> Check:
    """Check an effect's share of plays.

    A stronger effect can make it rare, so that is a problem only if it gains little even alone.
    """
    alone = use_values(case, case.lead).get(effect)
    is_useless = alone is not None and alone.high < STRENGTH.step
    check = case.check(USE, partial(_use, case, effect), subject=effect)
    return replace(check, is_excused=not is_useless)


def _misplaying(case: Case) -> Iterator[tuple[str, str, Level]]:
    """Each leading lineup that loses by playing an effect, with that effect and its use value."""
    for lineup in dict.fromkeys([*case.panel, case.lead]):
        yield from ((lineup, effect, row) for effect, row in misplayed(case, lineup).items())


def is_misplayed(case: Case) -> bool:
    return bool(case.listened_to) and any(_misplaying(case))


def _checks(case: Case) -> list[Check]:
    if not (effects := rival_effects(case.rules)):
        return []
    strength = case.check(STRENGTH, partial(_strength, case), _effects_alone(case).values())
    checks = [strength, *(_idleness(case, effect) for effect in effects)]
    distrust = Doubt.WEAK_LINEUP if is_misplayed(case) else None
    unheard = [lineup for lineup in case.opinions if misplayed(case, lineup)]
    return [replace(each.without_hearing(unheard), distrust=distrust) for each in checks]


def _strength_sentence(say: Words, check: Check) -> str:
    best = check.lead.best
    others = [effect for effect in check.lead.rates if effect != best]
    gains = say(
        "Playing {best} gains its only holder {most}, and playing another effect {rest}.",
        best=say(EFFECTS[best]),
        most=Unit.POINTS.span(say, check.rates_of([best])),
        rest=Unit.POINTS.span(say, check.rates_of(others), short=True),
    )
    opening = {
        Status.OK: say("The effects are close enough."),
        Status.PROBLEM: say("The effects are unequal."),
    }
    return paragraph(opening.get(check.status, ""), gains)


def _use_sentence(say: Words, judgement: Judgement) -> str:
    """On the one effect that the notes, the tables and the grid also show."""
    check = judgement.figures[USE.key]
    if not check.lead.rates:
        return say("Nobody played the Super Joker.")

    def named(each: Check) -> str:
        effect, share = say(EFFECTS[each.subject]), each.span(say)
        return say("{effect} ({share} of plays)", effect=effect, share=share)

    uses = sorted(judgement.measured(USE.key).values(), key=lambda each: each.lead.value)
    if idle := [named(each) for each in uses if each.status == Status.PROBLEM]:
        return say("Seldom played, and useless even alone: {effects}.", effects=say.all_of(idle))
    if all(each.excess(each.lead.low) <= 0 for each in uses):
        return say("Every effect gets played, even {effect}.", effect=named(check))
    if check is worst_off(uses):
        return say("The least played is {effect}.", effect=named(check))
    return say("Perhaps too seldom played: {effect}.", effect=named(check))


def _law_sentence(say: Words, case: Case) -> str:
    lineup, effect, row = min(_misplaying(case), key=lambda each: each[2].value)
    return say(
        "The {lineup} bots play {effect} badly: a holder who never plays it does better, by "
        "{loss}.",
        lineup=lineup_name(say, case.analysis.design, lineup),
        effect=say(EFFECTS[effect]),
        loss=PRICE.amount(say, -row.value),
    )


def _sentence(say: Words, judgement: Judgement) -> str:
    if not judgement.case.rules.holders:
        return say("These rules have no Super Joker, so there is no effect to judge.")
    if not judgement.checks:
        return say("The Super Joker has no choice of effects here, so there are none to compare.")
    if is_misplayed(judgement.case):
        return _law_sentence(say, judgement.case)
    strength = judgement.figures.get(STRENGTH.key)
    use = _use_sentence(say, judgement)
    return paragraph(_strength_sentence(say, strength), use) if strength else use


def net_wins_said(say: Words, case: Case, group: str, card: str) -> str:
    """A sole holder's wins, which are shown beside its use value. `card` names what it holds."""
    rows = filter(None, (case.analysis.level(lineup, group, WINS) for lineup in case.heard))
    if not (wins := [row.value for row in rows]):
        return ""
    return say(
        "Alone with {card}, a player wins {wins} of games, though rivals gang up on its holder.",
        card=card,
        wins=Unit.PERCENT.span(say, wins),
    )


def _notes(say: Words, judgement: Judgement) -> list[str]:
    if not judgement.checks:
        return []
    if not (strength := judgement.figures.get(STRENGTH.key)):
        return [say("This is how often each effect is played: its use value was not measured.")]
    best = strength.lead.best
    group = strength.lead.rates[best].variant
    return [net_wins_said(say, judgement.case, group, say(EFFECTS[best]))]


def _needs(needs: Needs, variant: str) -> None:
    rules = needs.outline.rules(variant)
    for effect in rival_effects(rules):
        if not (group := needs.twins.alone(variant, [effect])):
            group = f"{variant} only {effect}"
            needs.add_sole_holder(group, held_alone(rules, (effect,)))
        needs.play(group, variant, _ALONE_SHARE)


def _cures(judgement: Judgement) -> list[Changes]:
    """They weaken the strongest effect, or the most played."""
    assert judgement.deciding
    if not (lead := judgement.deciding.lead).rates:
        return []
    dials = f"effect.{lead.best}"
    third = {"super_move_militants": 2} if lead.best == "move" else {f"{dials}.rest": 1}
    return [{f"{dials}.uses": 1}, {f"{dials}.cost": 1}, third]


def plays(case: Case) -> dict[str, Level]:
    """How many times each effect is played in a game, in the main lineup."""
    level = functools.partial(case.analysis.level, case.lead, case.variant)
    rows = {
        each.name: level(each.column) or level("house_actions", each.name)
        for each in case.rules.effects
    }
    return {effect: row for effect, row in rows.items() if row}


def _hollow(before: Judgement, after: Judgement, figure: Figure) -> str:
    """An effect can be made to look fairer by taking it, or its rivals, out of play."""
    was, olds, news = before.figures[figure.key], before.measured(USE.key), after.measured(USE.key)
    culprits = (was.lead.best, was.lead.worst) if figure == STRENGTH else (was.subject,)
    if any(effect not in news for effect in culprits):
        return later("An effect is taken off the card, which does not make it a real choice.")
    if is_misplayed(after.case):
        return later("The bots play an effect so badly that they would do better without it.")
    effect = culprits[0]
    if figure == STRENGTH:
        is_killed = olds[effect].is_within_limit and not news[effect].is_within_limit
        return later("The strongest effect is then hardly ever played.") if is_killed else ""
    has_risen = news[effect].lead.value > was.lead.value + USE.step
    if has_risen and plays(after.case)[effect].value <= plays(before.case)[effect].value:
        return later("The rare effect is played no more than before: the others are played less.")
    return ""


TOPIC = Topic(
    "effects",
    later("Effects"),
    later("Is each of the Super Joker's effects a real choice?"),
    (STRENGTH, USE),
    (WINS, SHARE, *SUPER_JOKER_COLUMNS),
    _checks,
    _sentence,
    _notes,
    _needs,
    (PRICE,),
    _cures,
    "super_joker",
    _hollow,
)
