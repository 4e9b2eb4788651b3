"""Does one seat win more than another?"""

from experiments.plan.other_games import Changes
from experiments.verdict.checks import Check, Status
from experiments.verdict.figures import Figure, Picture, Unit
from experiments.verdict.measures import Measure, win_gap
from experiments.verdict.topic import Case, Judgement, Topic
from experiments.words.names import table_name
from experiments.words.say import Words
from sim.messages import later
from sim.rules import Rules

WINS = "seat_win_rate"
_SENTENCES = {
    Status.OK: later("The seats are close enough: each wins between {least} and {most} of games."),
    Status.PROBLEM: later("Seat {best} wins {most} of games, and seat {worst} only {least}."),
    Status.UNCLEAR: later("So far the seats win between {least} and {most} of games."),
}


def _picture(say: Words, rules: Rules, gap: Measure, threshold: float | None) -> Picture:
    rows = {str(say("Seat {seat}", seat=seat)): row for seat, row in gap.rates.items()}
    return Picture(say("Games won (dashes: a fair share)"), rows, Unit.PERCENT, 1 / rules.players)


GAP = Figure("seat_gap", later("the gap between seats"), Unit.POINTS, 0.05, 0.015, _picture)


def _checks(case: Case) -> list[Check]:
    return [case.check(GAP, lambda table: win_gap(case.analysis, table, case.variant, WINS))]


def _sentence(say: Words, judgement: Judgement) -> str:
    gap = judgement.checks[0].lead
    if gap.exact:
        return say("No seat can be favoured, since lots are drawn for who starts each round.")
    most, least = (say.percent(gap.rates[seat].value) for seat in (gap.best, gap.worst))
    return say(_SENTENCES[judgement.status], best=gap.best, most=most, worst=gap.worst, least=least)


def _notes(say: Words, judgement: Judgement) -> list[str]:
    check, design = judgement.checks[0], judgement.case.analysis.design
    others = [each for each in check.ailing if each.favours_another(check.lead)]
    if not others or check.status != Status.PROBLEM:
        return []
    table, seat = table_name(say, design, others[0].lineup), others[0].best
    return [say("With {table} bots it is seat {seat} that gains.", table=table, seat=seat)]


def _cures(judgement: Judgement) -> list[Changes]:
    return [{"turn_order": "lot"}, {"turn_order": "snake"}, {"super_move_militants": 2}]


TITLE, QUESTION = later("Seats"), later("Does one seat win more than another?")
TOPIC = Topic("seats", TITLE, QUESTION, (GAP,), (WINS,), _checks, _sentence, _notes, cures=_cures)
