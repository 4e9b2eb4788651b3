"""Each topic's plain sentence, and the notes that back it."""

from collections.abc import Sequence

from experiments.analysis import measures
from experiments.analysis.panel import differ_only_in_options
from experiments.analysis.verdict import Check, Doubt, Judged, Judgement, Status, Topic
from experiments.reporting.content import paragraph
from experiments.reporting.names import options_of
from experiments.reporting.verdict.phrases import Phrases
from sim.rules import Seconds


def _disagreement(say: Phrases, check: Check) -> str:
    assert check.dispute
    first, other = check.dispute
    one, another = say.table(first.lineup), say.table(other.lineup)
    if check.name == "effect_gap" and check.says(first) == check.says(other):
        a, b = say.effect(first.best), say.effect(other.best)
        return say("verdict.strongest_disputed", one=one, a=a, another=another, b=b)
    a, b = say.amount(check, first.value), say.amount(check, other.value)
    if check.subject:
        effect = say.effect(check.subject)
        return say("verdict.use_disputed", effect=effect, one=one, a=a, another=another, b=b)
    return say(f"verdict.disputed.{check.name}", one=one, a=a, another=another, b=b)


def _length(say: Phrases, judged: Judged, check: Check | None) -> str:
    if not (check and check.measures and judged.reference):
        row = say.analysis.level(judged.tables[0], say.variant, "minutes")
        assert row
        lasts = say("verdict.lasts", minutes=say.whole(row.value))
        return paragraph(lasts, say("verdict.no_reference") if check else say("verdict.no_option"))
    added, base = check.lead.value, say.whole(check.lead.rates[judged.reference].value)
    if added < 0:
        return say("verdict.cuts", minutes=say.amount(check, -added), base=base)
    plain = differ_only_in_options(say.rules, say.analysis.outline.rules(judged.reference))
    what = options_of(say.rules) if plain else "base"
    return say(f"verdict.adds.{what}", minutes=say.amount(check, added), base=base)


def _rivals(say: Phrases, check: Check) -> str:
    """Of the best and the worst of the seats, the parties or the effects."""
    lead = check.lead
    if lead.exact:
        return say(f"verdict.alike.{check.name}")
    most, least = (say.percent(lead.rates[each].value) for each in (lead.best, lead.worst))
    if check.status == Status.OK:
        return say(f"verdict.close.{check.name}", least=least, most=most)
    best, worst = lead.best, lead.worst
    if check.name != "seat_gap":
        best, worst = map(say.party if check.name == "party_gap" else say.effect, (best, worst))
    if check.status == Status.PROBLEM:
        return say(f"verdict.apart.{check.name}", best=best, most=most, worst=worst, least=least)
    return say(f"verdict.so_far.{check.name}", least=least, most=most)


def _use(say: Phrases, checks: Sequence[Check]) -> str:
    rarest = sorted(checks, key=lambda check: check.lead.value)
    if not rarest[0].lead.rates:
        return say("verdict.never_played")
    if idle := [each for each in rarest if each.status == Status.PROBLEM]:
        items = [
            say(
                "verdict.with_share",
                effect=say.effect(c.subject),
                share=say.amount(c, c.lead.value),
            )
            for c in idle
        ]
        return say("verdict.idle", effects=say.all_of(items))
    check = _use_check(checks)
    if check.dispute:
        return _disagreement(say, check)
    share = say.amount(check, check.lead.value)
    return say(f"verdict.use.{check.status}", effect=say.effect(check.subject), share=share)


def _use_check(checks: Sequence[Check]) -> Check:
    """That of the rarest effect among those with the worst status."""
    found = Judgement(Topic.EFFECTS, tuple(checks)).deciding
    assert found
    return found


def _effects(say: Phrases, checks: Sequence[Check]) -> str:
    if not checks:
        return say("verdict.one_effect") if say.rules.holders else say("verdict.no_card")
    use = _use(say, [each for each in checks if each.subject])
    if (strength := checks[0]).subject:
        return use
    return paragraph((_disagreement if strength.dispute else _rivals)(say, strength), use)


def _skill(say: Phrases, check: Check) -> str:
    lead = check.lead
    others = [name for name in lead.rates if name != lead.best]
    return say(
        f"verdict.skill.{check.status}",
        agent=say.agents([lead.best]),
        others=say.agents(others),
        wins=say.percent(lead.rates[lead.best].value),
        fair=say.percent(1 / say.rules.players),
    )


def sentence(say: Phrases, judged: Judged, judgement: Judgement) -> str:
    topic, check = judgement.topic, judgement.deciding
    if topic == Topic.EFFECTS:
        return _effects(say, judgement.checks)
    if check and check.dispute:
        return _disagreement(say, check)
    if topic == Topic.LENGTH or not check:
        return _length(say, judged, check)
    if check.doubt == Doubt.NOT_PLAYED:
        return say("verdict.no_mixed_table")
    if topic == Topic.TIES:
        return say(f"verdict.ties.{check.status}", share=say.amount(check, check.lead.value))
    return _skill(say, check) if topic == Topic.SKILL else _rivals(say, check)


def _without(say: Phrases, check: Check, without: Check | None) -> str:
    """Whether a problem is the options' doing."""
    if not (without and without.measures and check.status == Status.PROBLEM):
        return ""
    if without.lead.exact:
        return say("verdict.impossible_without")
    return say(f"verdict.without.{without.status}", amount=say.amount(check, without.lead.value))


def _dissent(say: Phrases, check: Check) -> str:
    if not (other := check.dissenter):
        return ""
    if check.name == "seat_gap":
        return say("verdict.other_seat", table=say.table(other.lineup), seat=other.best)
    return say("verdict.other_party", table=say.table(other.lineup), party=say.party(other.best))


def _figures(say: Phrases, check: Check) -> list[str]:
    """The threshold, what chance leaves open, and what the other tables find."""
    limit = say(f"verdict.limit.{check.name}", limit=say.amount(check, check.threshold))
    if not (check.measures and check.lead.trusted) or check.lead.exact:
        return [limit]
    lead, values = check.lead, [each.value for each in check.telling]
    shown = (lead.value, lead.low, lead.high, min(values), max(values))
    value, low, high, least, most = (say.figure(check, x, finely=True) for x in shown)
    found: list[str] = [limit, say("verdict.measured", value=value, low=low, high=high)]
    if low == high:
        found[1] = say("verdict.measured_closely", value=value)
    if len(values) > 1 and least == most:
        found.append(say("verdict.same", count=len(values)))
    elif len(values) > 1:
        found.append(say("verdict.span", count=len(values), least=least, most=most))
    return found


def _each_option(say: Phrases, judged: Judged, check: Check) -> str:
    """Where both options are on, what each adds alone."""
    if not (check.measures and judged.reference and options_of(say.rules) == "both"):
        return ""
    variants, alone = say.analysis.outline.variants, []
    for rules in (say.rules.replace(opinion=False), say.rules.replace(super_joker=False)):
        name = next((name for name, other in variants.items() if other == rules), "")
        if added := measures.added_minutes(say.analysis, check.lead.lineup, name, judged.reference):
            alone.append(say.rounded(added.value))
    return say("verdict.each_option", card=alone[0], opinion=alone[1]) if len(alone) == 2 else ""


def _paces(say: Phrases, judged: Judged) -> str:
    if fit := say.analysis.fit:
        scaled = judged.reference and not fit.separate
        fitted = say("playtests.verdict.fitted", count=fit.games)
        return paragraph(fitted, say("playtests.verdict.unmeasured") if scaled else "")
    own = say.analysis.seconds != Seconds()
    return say("verdict.paces.own") if own else say("verdict.paces.assumed")


def notes(say: Phrases, judged: Judged, judgement: Judgement) -> list[str]:
    topic, checks = judgement.topic, judgement.checks
    if not checks:
        return [_paces(say, judged)] * (topic == Topic.LENGTH)
    first = checks[0]
    found = [_dissent(say, first), _without(say, first, judgement.without), *_figures(say, first)]
    if topic == Topic.LENGTH:
        found = [_each_option(say, judged, checks[0]), _paces(say, judged), *found]
    elif topic == Topic.EFFECTS:
        use = _figures(say, _use_check([each for each in checks if each.subject]))
        found = [say("verdict.use_only"), *use] if checks[0].subject else [*found, *use]
    return list(filter(None, found))
