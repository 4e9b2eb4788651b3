"""The ranked list of what to look up in the real rulebook."""

from collections.abc import Iterable, Sequence

from experiments.analysis.priorities import Alternative, Move, Priority
from experiments.analysis.readings import Finding
from experiments.reporting import settings
from experiments.reporting.content import Answer, Table, paragraph
from experiments.reporting.wording import Wording

_FIRST = 5  # questions spelt out in the terminal and at the top of the page


def leader(say: Wording, finding: Finding, subject: str | None = None) -> str:
    """A contest's leader, or another of its rivals."""
    subject = subject or finding.subject or ""
    return say("name.seat", seat=subject) if subject.isdigit() else say(f"name.effect.{subject}")


def _move(say: Wording, move: Move) -> str:
    finding = move.finding
    before, after = (say.figure(x, finding.metric, True) for x in (move.before, move.after))
    if finding.is_contest:
        return say("move.lead", leader=leader(say, finding), before=before, after=after)
    return say(f"move.plain.{finding.name}", before=before, after=after)


def moved(say: Wording, moves: Iterable[Move]) -> str:
    return say.series(_move(say, move) for move in moves)


def _score(say: Wording, score: float) -> str:
    return say.number(100 * score, 0)


def _sentence(say: Wording, place: int, priority: Priority) -> str:
    question, score = settings.question(say, priority.key), _score(say, priority.score)
    heading = say("priority.first", question=question, score=score)
    if place > 1:
        heading = say("priority.next", place=place, question=question, score=score)
    best = priority.alternatives[0]
    answer = settings.answer(say, priority.key, best.value)
    return paragraph(heading, say("priority.moves", answer=answer, moves=moved(say, best.moves)))


def _row(say: Wording, place: int, key: str, each: Alternative) -> list[str]:
    return [
        say("priority.row", place=place, question=settings.question(say, key)),
        settings.answer(say, key, each.value),
        _score(say, each.score),
        moved(say, each.moves) if each.moves else say("priority.no_move"),
    ]


def priorities_table(say: Wording, priorities: Sequence[Priority]) -> Table:
    rows = [
        _row(say, place, priority.key, each)
        for place, priority in enumerate(priorities, 1)
        for each in priority.alternatives
    ]
    header = [say("column.look_up"), say("column.answer"), say("column.score"), say("column.moves")]
    return Table(say("priority.table"), header, rows)


def priorities_answer(say: Wording, priorities: Sequence[Priority], command: str) -> Answer:
    """`command` would play more games."""
    ranked = [_sentence(say, i, each) for i, each in enumerate(priorities, 1) if each.score]
    if not ranked:
        return Answer(say("question.look_up"), [say("priority.none", command=command)])
    rule = say("priority.rule", players=say.players(say.analysis.main_table))
    sentences = [*ranked, rule]
    if rest := [settings.question(say, each.key) for each in priorities if not each.score]:
        sentences.append(say("priority.rest", questions=say.series(rest)))
    return Answer(say("question.look_up"), sentences, len(ranked[:_FIRST]))
