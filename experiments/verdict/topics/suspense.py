"""Does the lead change hands, and is it still worth having?"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from experiments.plan.other_games import Changes
from experiments.stats.estimator import FEWEST_GAMES
from experiments.stats.metrics import LEADING, TRAILING
from experiments.verdict.checks import Check, Status
from experiments.verdict.figures import Figure, Picture, Unit
from experiments.verdict.measures import Measure, level, rates_of
from experiments.verdict.topic import Case, Judgement, Topic
from experiments.words.say import Words, paragraph, sentence
from sim.messages import later
from sim.rules import Rules

_BY_STANDING, _BY_ROUND = "standing_win_rate", "leader_win_rate"
_USUAL_ROUND = 0.2  # a round is drawn if someone leads after it in this share of the games


def _picture(say: Words, rules: Rules, edge: Measure, threshold: float | None) -> Picture:
    rows = {
        str(say("After round {n}", n=number)): row
        for number, row in edge.rates.items()
        if number.isdigit()
    }
    caption = say("A leader's chance (dashes: a fair share)")
    return Picture(caption, rows, Unit.PERCENT, 1 / rules.players)


# The two limits are as far from a lead that is worth nothing as from one that always wins.
EDGE = Figure(
    "lead_edge",
    later("a late lead's worth"),
    Unit.POINTS,
    0.10,
    0.02,
    _picture,
    at_least=True,
    metric="lead_edge",
    in_grid=later("lead {n}"),
    better=later("early rounds that count for more"),
    worse=later("early rounds that count for less"),
    trouble=later("the early rounds hardly matter"),
    is_a_taste=True,
)
HELD = Figure(
    "lead_held",
    later("the share of late leads that hold"),
    Unit.PERCENT,
    0.90,
    0.02,
    metric="lead_held",
    in_grid=later("held {n}"),
    better=later("a more open last round"),
    worse=later("a less open last round"),
    trouble=later("the leader can hardly be caught"),
    is_a_taste=True,
)
COMEBACKS = Figure(
    "comebacks",
    later("the rate of comebacks"),
    Unit.PERCENT,
    None,
    0.02,
    at_least=True,
    metric="comebacks",
    in_grid=later("comebacks {n}"),
    better=later("more comebacks"),
    worse=later("fewer comebacks"),
)
LEAD_CHANGES = Figure(
    "lead_changes",
    later("the number of changes of lead"),
    Unit.TIMES,
    None,
    0.1,
    at_least=True,
    metric="lead_changes",
    better=later("more changes of lead"),
    worse=later("fewer changes of lead"),
)


def _edge(case: Case, lineup: str) -> Measure | None:
    """How much more often whoever leads before the last round wins than whoever trails."""
    analysis, variant = case.analysis, case.variant
    if not (edge := level(analysis, lineup, variant, EDGE.metric)):
        return None
    fewest = _USUAL_ROUND * min(analysis.played(lineup, [variant]))
    rounds = rates_of(analysis, lineup, variant, _BY_ROUND).items()
    rates = {number: row for number, row in rounds if row.games >= fewest}
    return replace(edge, rates=rates | rates_of(analysis, lineup, variant, _BY_STANDING))


def _checks(case: Case) -> list[Check]:
    edge = case.check(EDGE, partial(_edge, case))
    held, comebacks, lead_changes = (
        case.check(
            figure, partial(level, case.analysis, variant=case.variant, metric=figure.metric)
        )
        for figure in (HELD, COMEBACKS, LEAD_CHANGES)
    )
    if not edge.measures and comebacks.measures and comebacks.lead.games >= FEWEST_GAMES:
        return []  # nobody ever leads before the last round
    return [edge, held, comebacks, lead_changes]


def _sentences(say: Words, judgement: Judgement) -> Iterator[str]:
    figures, deciding = judgement.figures, judgement.deciding
    if judgement.status == Status.PROBLEM and deciding:
        yield sentence(say, say(deciding.figure.trouble))
    if edge := figures.get(EDGE.key):
        yield say(
            "Whoever leads before the last round wins {leading} of games, and whoever trails "
            "{trailing}.",
            leading=Unit.PERCENT.span(say, edge.rates_of([LEADING])),
            trailing=Unit.PERCENT.span(say, edge.rates_of([TRAILING])),
        )
    if (held := figures.get(HELD.key)) and held.status != Status.OK:
        yield say("In {share} of games, the win goes to such a leader.", share=held.span(say))
    if comebacks := figures.get(COMEBACKS.key):
        share = comebacks.span(say)
        yield say("Comebacks from last place at half time make {share} of wins.", share=share)


def _sentence(say: Words, judgement: Judgement) -> str:
    if not judgement.checks:
        return say("Nobody ever leads before the last round, so there is no lead to judge.")
    unknown = say("Another engine scored these games, so who led is not known.")
    return paragraph(*_sentences(say, judgement)) or unknown


def _cures(judgement: Judgement) -> list[Changes]:
    """The last round is made to weigh less if the early ones hardly matter, and otherwise more."""
    assert judgement.deciding
    each_round = judgement.case.rules.districts_per_round
    if judgement.deciding.figure == EDGE:
        return [
            {"super_move_militants": 2},
            {"postponements": 0},
            {"districts_per_round": each_round - 1},
        ]
    return [{"effect.assassination.rest": 1}, {"districts_per_round": each_round + 1}]


TOPIC = Topic(
    "suspense",
    later("Suspense"),
    later("Does the lead change hands, and is it worth having?"),
    (EDGE, HELD, COMEBACKS, LEAD_CHANGES),
    (EDGE.metric, HELD.metric, COMEBACKS.metric, LEAD_CHANGES.metric, _BY_STANDING, _BY_ROUND),
    _checks,
    _sentence,
    cures=_cures,
)
