"""What does a vignette do to its district, and to its party's backer?"""

import itertools
import math
from collections.abc import Iterator
from functools import partial

from experiments.plan.other_games import Changes
from experiments.stats.effects import HELD
from experiments.stats.estimator import margin_of
from experiments.stats.metrics import FAVOURED, OPPOSED
from experiments.stats.rows import Level, level_of
from experiments.verdict.checks import Check, Status
from experiments.verdict.figures import Figure, Picture, Unit
from experiments.verdict.measures import Measure, rates_of, rivals_error
from experiments.verdict.needs import without_options
from experiments.verdict.topic import Case, Judgement, Topic
from experiments.words.say import Words, paragraph
from sim.limits import MAX_VALUE
from sim.messages import later
from sim.rules import Rules

_SIGNS = {FAVOURED: 1, OPPOSED: -1}
# Each sign has its own baseline: the same parties in the same districts, with no vignette in play.
_WITHOUT = {FAVOURED: "none", OPPOSED: "none, where opposed"}


def _values(say: Words, rules: Rules, side: str) -> str:
    values = sorted({value for _, value in rules.board.vignettes.values()}, key=abs)
    return say.one_of(f"{value:+}" for value in values if value * _SIGNS[side] > 0)


def _picture(say: Words, rules: Rules, pull: Measure, threshold: float | None) -> Picture:
    rows: dict[str, Level] = {}
    for side in filter(pull.rates.__contains__, _SIGNS):
        values = _values(say, rules, side)
        rows[say("Without the {value}", value=values)] = pull.rates[_WITHOUT[side]]
        rows[say("With the {value}", value=values)] = pull.rates[side]
    return Picture(say("How often the party holds the district"), rows, Unit.PERCENT, None)


PULL = Figure(
    "vignette_pull",
    later("a vignette's pull on its district"),
    Unit.POINTS,
    0.02,
    0.01,
    _picture,
    at_least=True,
    better=later("stronger vignettes"),
    worse=later("weaker vignettes"),
    trouble=later("the vignettes hardly matter"),
)


def _pull(case: Case, base: str, lineup: str) -> Measure | None:
    """That of the vignettes in a party's favour, if there are any."""
    if not (rows := case.analysis.rows(lineup, case.variant, HELD, base)):
        return None
    row, sign = rows[0], _SIGNS[rows[0].subject]
    rates = {_WITHOUT[each.subject]: level_of(each.reference_value, 0, each.games) for each in rows}
    rates |= rates_of(case.analysis, lineup, case.variant, HELD)
    low, high = sorted((sign * row.low, sign * row.high))
    return Measure(lineup, sign * row.difference, low, high, row.games, rates)


def _checks(case: Case) -> list[Check]:
    if not (case.rules.opinion and case.rules.board.vignettes):
        return []
    if not (base := case.twins.base(case.variant)):
        return [case.check(PULL, lambda _: None)]
    return [case.check(PULL, partial(_pull, case, base), [base, case.variant])]


def _camps(rules: Rules) -> dict[int, tuple[str, ...]]:
    """The parties that get only +1, only -1 and no vignette, when backers are priced."""
    third, parties = len(rules.parties) // 3, rules.parties
    return {1: parties[:third], -1: parties[third : 2 * third], 0: parties[2 * third :]}


def _for_backers(rules: Rules) -> dict[str, Rules]:
    """On an even board, each party's vignettes cancel out. So they are priced on this one."""
    camps = _camps(rules)
    vignettes = [(party, sign) for sign in (1, -1) for party in camps[sign]]
    if not (
        rules.opinion and rules.board.vignettes and 0 < len(vignettes) <= len(rules.board.names)
    ):
        return {}
    layout = dict(zip(rules.board.names, itertools.cycle(vignettes)))
    return {"uneven vignettes": rules.replace(board=rules.board.with_vignettes(layout))}


def _backer_gain(case: Case, sign: int) -> tuple[float, float]:
    """For each vignette of that sign, in percentage points, with its margin."""
    wins = rates_of(case.analysis, case.lead, case.variant, "party_win_rate")
    camps, games = _camps(case.rules), min(row.games for row in wins.values())

    def pooled(parties: tuple[str, ...]) -> Level:
        rows = [wins[party] for party in parties]
        error = math.hypot(*(row.error for row in rows)) / len(rows)
        return level_of(sum(row.value for row in rows) / len(rows), error, games)

    own, others = pooled(camps[sign]), pooled(camps[0])
    each = sum(n == sign for _, n in case.rules.board.vignettes.values()) / len(camps[sign])
    margin = margin_of(rivals_error(own, others, len(case.panel)), games, len(_SIGNS))
    return 100 * (own.value - others.value) / each, 100 * margin / each


def _backers(say: Words, case: Case) -> str:
    gains = {sign: _backer_gain(case, sign) for sign in _SIGNS.values()}
    clear = [
        say(
            "{gain} for each {value}",
            gain=Unit.POINTS.written(say, say.number(gain, 1, True), short=True),
            value=f"{sign:+}",
        )
        for sign, (gain, margin) in gains.items()
        if abs(gain) > margin
    ]
    if clear:
        return say("Its backer's chance of winning moves by {gains}.", gains=say.all_of(clear))
    most = say.number(max(abs(gain) + margin for gain, margin in gains.values()), 1)
    return say(
        "Each moves its backer's chance of winning by {n} at most.",
        n=Unit.POINTS.written(say, most, short=True),
    )


def _sentences(say: Words, judgement: Judgement) -> Iterator[str]:
    check, rules = judgement.checks[0], judgement.case.rules
    rates = check.lead.rates
    if judgement.status == Status.PROBLEM:
        yield say("The vignettes hardly matter.")
    if check.range:
        value = _values(say, rules, next(filter(rates.__contains__, _SIGNS)))
        yield say("A {value} sways its district by {range}.", value=value, range=check.span(say))
    for place, side in enumerate(filter(rates.__contains__, _SIGNS)):
        before, after = say.percents(rates[_WITHOUT[side]].value, rates[side].value)
        if place and before != after:
            sentence = later("With a {value}, it goes from {a} to {b}.")
        elif before == after:
            sentence = later(
                "With a {value}, a party's chance of holding the district stays at {a}."
            )
        else:
            sentence = later(
                "With a {value}, a party's chance of holding the district goes from {a} to {b}."
            )
        yield say(sentence, value=_values(say, rules, side), a=before, b=after)
    for case in judgement.case.others(_for_backers(rules)).values():
        yield _backers(say, case)


def _sentence(say: Words, judgement: Judgement) -> str:
    if not judgement.checks:
        return say("No vignette is in play.")
    if not judgement.figures:
        return say("No game was played without the vignettes, so their pull is not known.")
    return paragraph(*_sentences(say, judgement))


def _cures(judgement: Judgement) -> list[Changes]:
    board = judgement.case.rules.board
    doubled = {
        district: (party, min(max(2 * value, -MAX_VALUE), MAX_VALUE))
        for district, (party, value) in board.vignettes.items()
    }
    return [{"board": board.with_vignettes(doubled)}, {"card_laps": 1}]


TOPIC = Topic(
    "vignettes",
    later("Vignettes"),
    later("What does a vignette do?"),
    (PULL,),
    (HELD,),
    _checks,
    _sentence,
    needs=without_options,
    cures=_cures,
    option="opinion",
    other_rules=_for_backers,
)
