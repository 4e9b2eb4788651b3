"""Each topic's small picture: a few labelled bars, and a dashed line to read them against."""

import math
from collections.abc import Callable, Collection, Sequence

from experiments.analysis.measures import Measure
from experiments.analysis.rows import Level
from experiments.analysis.verdict import Check, Judged, Judgement, Status, Topic
from experiments.reporting.verdict.model import Bar, Picture
from experiments.reporting.verdict.phrases import Phrases

Row = tuple[str, Level | Measure, bool]  # a label, its figure, and whether it is marked


def _picture(
    caption: str,
    rows: Sequence[Row],
    written: Callable[[float], str],
    line: float | None,
    top: float = 0.0,
) -> Picture:
    top = 1.1 * max(top, line or 0, *(row.value for _, row, _ in rows)) or 1.0

    def scaled(value: float, otherwise: float) -> float:
        return min(max(value / top, 0), 1) if math.isfinite(value) else otherwise

    bars = [
        Bar(
            label,
            written(row.value),
            *(scaled(row.value, 0), scaled(row.low, 0), scaled(row.high, 1)),
            marked,
        )
        for label, row, marked in rows
    ]
    return Picture(caption, bars, None if line is None else line / top)


def _rows(lead: Measure, label: Callable[[str], str], marked: Collection[str]) -> list[Row]:
    return [(label(name), row, name in marked) for name, row in lead.rates.items()]


def _extremes(check: Check) -> tuple[str, ...]:
    return (check.lead.best, check.lead.worst) if check.status == Status.PROBLEM else ()


def _length(say: Phrases, check: Check) -> Picture:
    before, after = check.lead.rates.values()
    rows = [(say("verdict.bar.without"), before, False), (say("verdict.bar.judged"), after, True)]
    limit = before.value + check.threshold
    return _picture(say("verdict.picture.length"), rows, lambda x: say.number(x, 1), limit)


def _wins(say: Phrases, judged: Judged, topic: Topic, check: Check) -> Picture:
    # Seats and parties share a scale, so that their gaps can be compared by eye.
    both = (judged.topics[each].checks[0] for each in (Topic.SEATS, Topic.PARTIES))
    top = max(row.value for each in both if each.measures for row in each.lead.rates.values())

    def seat(number: str) -> str:
        return say("verdict.bar.seat", seat=number)

    rows = _rows(check.lead, seat if topic == Topic.SEATS else say.party_label, _extremes(check))
    return _picture(say("verdict.picture.wins"), rows, say.percent, 1 / say.rules.players, top)


def _effects(say: Phrases, checks: Sequence[Check]) -> list[Picture]:
    found, uses = [], [each for each in checks if each.subject]
    if (strength := checks[0]) not in uses:
        rows = _rows(strength.lead, say.effect_label, _extremes(strength))
        par = 1 / say.rules.players
        found.append(_picture(say("verdict.picture.strength"), rows, say.percent, par))
    rows = [(say.effect_label(c.subject), c.lead, c.status == Status.PROBLEM) for c in uses]
    return [*found, _picture(say("verdict.picture.use"), rows, say.percent, uses[0].threshold)]


def _ties(say: Phrases, check: Check, without: Check | None) -> Picture:
    rows: list[Row] = [(say("verdict.bar.judged"), check.lead, True)]
    if without and without.measures:
        rows.insert(0, (say("verdict.bar.without"), without.lead, False))
    return _picture(say("verdict.picture.ties"), rows, say.percent, check.threshold)


def _skill(say: Phrases, check: Check) -> Picture:
    rows = _rows(check.lead, say.agent, [check.lead.best])
    return _picture(say("verdict.picture.wins"), rows, say.percent, 1 / say.rules.players)


def pictures(say: Phrases, judged: Judged, judgement: Judgement) -> list[Picture]:
    if not (judgement.checks and (check := judgement.checks[0]).measures):
        return []
    match judgement.topic:
        case Topic.LENGTH:
            return [_length(say, check)]
        case Topic.SEATS | Topic.PARTIES:
            return [_wins(say, judged, judgement.topic, check)]
        case Topic.EFFECTS:
            return _effects(say, judgement.checks)
        case Topic.TIES:
            return [_ties(say, check, judgement.without)]
        case Topic.SKILL:
            return [_skill(say, check)]
