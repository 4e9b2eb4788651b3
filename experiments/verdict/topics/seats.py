"""Does a seat, or a place in the last round's turn order, win more than another?"""

from experiments.plan.other_games import Changes
from experiments.stats.turn_order import last_place
from experiments.verdict.checks import Check, Status
from experiments.verdict.figures import Figure, Picture, Unit
from experiments.verdict.measures import Measure, win_gap
from experiments.verdict.topic import Case, Judgement, Topic
from experiments.words.names import lineup_name
from experiments.words.say import Words, paragraph
from sim.messages import later
from sim.rules import Rules

WINS, TURN_WINS = "seat_win_rate", "turn_win_rate"
_SEAT_SENTENCES = {
    Status.OK: later("The seats are close enough: the best and the worst are {gap} apart."),
    Status.PROBLEM: later("Seat {best} wins {most} of games, and seat {worst} only {least}."),
    Status.UNCLEAR: later("So far the best seat and the worst are {gap} apart."),
}
_TURN_SENTENCES = {
    Status.OK: later("The last round's turn order hardly matters: it makes a gap of {gap}."),
    Status.PROBLEM: later(
        "The last round's turn order matters: {best} wins {most} of games, and {worst} only "
        "{least}."
    ),
    Status.UNCLEAR: later("So far the last round's turn order makes a gap of {gap}."),
}


def _seat(say: Words, rules: Rules, seat: str) -> str:
    return say("seat {seat}", seat=seat)


def _place(say: Words, rules: Rules, place: str) -> str:
    is_first, is_last = int(place) == 1, int(place) == last_place(rules)
    if is_first:
        return say("whoever moves both first and last") if is_last else say("whoever moves first")
    return say("whoever moves last") if is_last else say("whoever has place {n}", n=place)


def _seat_picture(say: Words, rules: Rules, gap: Measure, threshold: float | None) -> Picture:
    rows = {str(say("Seat {seat}", seat=seat)): row for seat, row in gap.rates.items()}
    return Picture(say("Games won (dashes: a fair share)"), rows, Unit.PERCENT, 1 / rules.players)


def _turn_picture(say: Words, rules: Rules, gap: Measure, threshold: float | None) -> Picture:
    rows = {str(say("Place {n}", n=place)): row for place, row in gap.rates.items()}
    return Picture(
        say("Games won, by the last round's order"), rows, Unit.PERCENT, 1 / rules.players
    )


GAP = Figure(
    "seat_gap",
    later("the gap between seats"),
    Unit.POINTS,
    0.05,
    0.015,
    _seat_picture,
    is_gap=True,
    in_grid=later("seat {n}"),
    who=_seat,
    better=later("a smaller gap between seats"),
    worse=later("a wider gap between seats"),
    trouble=later("{who} wins too often"),
)
TURN_GAP = Figure(
    "turn_gap",
    later("the gap due to turn order"),
    Unit.POINTS,
    0.05,
    0.015,
    _turn_picture,
    is_gap=True,
    in_grid=later("order {n}"),
    who=_place,
    better=later("a smaller gap due to turn order"),
    worse=later("a wider gap due to turn order"),
    trouble=later("{who} wins too often"),
)


def _checks(case: Case) -> list[Check]:
    """The wider gap comes first, so that it decides between equal statuses."""
    checks = [
        case.check(GAP, lambda lineup: win_gap(case.analysis, lineup, case.variant, WINS)),
        case.check(
            TURN_GAP, lambda lineup: win_gap(case.analysis, lineup, case.variant, TURN_WINS)
        ),
    ]
    return sorted(checks, key=lambda check: -check.lead.estimate if check.measures else 0)


def _gap_sentence(say: Words, rules: Rules, check: Check) -> str:
    gap = check.lead
    if gap.exact:
        return say("Lots give every seat the same chance of each place.")
    figures = check.gap_figures(say)
    if check.figure == GAP:
        return say(_SEAT_SENTENCES[check.status], best=gap.best, worst=gap.worst, **figures)
    best, worst = _place(say, rules, gap.best), _place(say, rules, gap.worst)
    return say(_TURN_SENTENCES[check.status], best=best, worst=worst, **figures)


def _sentence(say: Words, judgement: Judgement) -> str:
    rules = judgement.case.rules
    return paragraph(*(_gap_sentence(say, rules, check) for check in judgement.figures.values()))


def _notes(say: Words, judgement: Judgement) -> list[str]:
    notes: list[str] = []
    case, check = judgement.case, judgement.deciding
    if check and check.status == Status.PROBLEM and check.figure.who:
        for other in [each for each in check.ailing if each.favours_another(check.lead)][:1]:
            lineup = lineup_name(say, case.analysis.design, other.lineup)
            who = check.figure.who(say, case.rules, other.best)
            notes.append(say("With {lineup} bots it is {who} that gains.", lineup=lineup, who=who))
    if TURN_GAP.key not in judgement.figures:
        notes.append(
            say("Another engine drew these games' lots, so their turn order is not known.")
        )
    return notes


def _cures(judgement: Judgement) -> list[Changes]:
    """Lots are not among them: they make the seats alike, and hand the advantage to a die."""
    return [
        {"super_joker_seats": None},
        {"super_move_militants": 2},
        {"super_move_parties": "one"},
        {"turn_order": "rotate" if judgement.case.rules.turn_order == "snake" else "snake"},
    ]


def _hollow(before: Judgement, after: Judgement, figure: Figure) -> str:
    """Both gaps measure one advantage, which a change can hide from either alone."""
    was, now = before.figures[figure.key], after.figures[figure.key]
    if now.lead.exact and not was.lead.exact:
        return later("Lots make the seats alike, and leave any advantage to chance.")
    for other in after.figures.values():
        is_as_wide = other.lead.estimate > was.lead.estimate - figure.step
        if other is not now and is_as_wide and other.says(other.lead) == Status.PROBLEM:
            return later("As large an advantage remains, by seat or by turn order.")
    return ""


TOPIC = Topic(
    "seats",
    later("Seats"),
    later("Does a seat, or a place in the turn order, win more than another?"),
    (TURN_GAP, GAP),
    (WINS, TURN_WINS),
    _checks,
    _sentence,
    _notes,
    cures=_cures,
    hollow=_hollow,
)
