"""Does backing one party win more than backing another?"""

from collections.abc import Iterator

from experiments.plan.other_games import Changes
from experiments.verdict.checks import Check, Status
from experiments.verdict.figures import Figure, Picture, Unit
from experiments.verdict.measures import Measure, party_wins, win_gap
from experiments.verdict.topic import Case, Judgement, Topic
from experiments.words.names import party_label, party_name
from experiments.words.say import Words
from sim.messages import later
from sim.rules import Rules

WINS = "party_win_rate"
_SENTENCES = {
    Status.OK: later("No party is much better to back: the best and the worst are {gap} apart."),
    Status.PROBLEM: later("Backing {best} wins {most} of games, and backing {worst} only {least}."),
    Status.UNCLEAR: later("So far the best party to back and the worst are {gap} apart."),
}


def _picture(say: Words, rules: Rules, gap: Measure, threshold: float | None) -> Picture:
    rows = {party_label(say, rules, party): row for party, row in gap.rates.items()}
    return Picture(say("Games won (dashes: a fair share)"), rows, Unit.PERCENT, 1 / rules.players)


GAP = Figure(
    "party_gap",
    later("the gap between parties"),
    Unit.POINTS,
    0.05,
    0.015,
    _picture,
    is_gap=True,
    who=party_name,
    better=later("a smaller gap between parties"),
    worse=later("a wider gap between parties"),
    trouble=later("backing {who} wins too often"),
)


def _checks(case: Case) -> list[Check]:
    wins = party_wins(case.rules)
    return [case.check(GAP, lambda lineup: win_gap(case.analysis, lineup, case.variant, wins))]


def _sentence(say: Words, judgement: Judgement) -> str:
    check, rules = judgement.checks[0], judgement.case.rules
    if check.lead.exact:
        return say("No party can be favoured, since no vignette is in play.")
    best, worst = (party_name(say, rules, each) for each in (check.lead.best, check.lead.worst))
    return say(_SENTENCES[judgement.status], best=best, worst=worst, **check.gap_figures(say))


def _cures(judgement: Judgement) -> Iterator[Changes]:
    """The best party and the worst trade one vignette."""
    gap, board = judgement.checks[0].lead, judgement.case.rules.board
    for giver, taker, sign in ((gap.best, gap.worst, 1), (gap.worst, gap.best, -1)):
        own = {name: sign * n for name, (party, n) in board.vignettes.items() if party == giver}
        if own and own[strongest := max(own, key=own.__getitem__)] > 0:
            traded = {strongest: (taker, sign * own[strongest])}
            yield {"board": board.with_vignettes(board.vignettes | traded)}


TITLE, QUESTION = later("Parties"), later("Does backing one party win more than backing another?")
TOPIC = Topic(
    "parties",
    TITLE,
    QUESTION,
    (GAP,),
    (WINS, "ally_win_rate"),
    _checks,
    _sentence,
    cures=_cures,
    option="opinion",
)
