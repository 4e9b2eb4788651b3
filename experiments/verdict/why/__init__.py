"""How a problem comes about. Each explanation is a test on the version's own games."""

from experiments.verdict.checks import Status
from experiments.verdict.topic import Judgement
from experiments.verdict.why import card, results, rounds
from experiments.verdict.why.evidence import Evidence, Why
from experiments.words.say import Words

EXPLANATIONS = {
    "length": (rounds.more_rounds, rounds.put_off_by_anyone),
    "seats": (rounds.moving_last, rounds.put_off_by_one_seat),
    "parties": (results.uneven_vignettes,),
    "effects": (card.cleared_districts, card.kept_for_the_end),
    "ties": (results.level_parties, results.failing_tie_break),
}


def explained(say: Words, judgement: Judgement, evidence: Evidence) -> list[Why]:
    tests = EXPLANATIONS.get(judgement.topic.name, ()) if judgement.status == Status.PROBLEM else ()
    return list(filter(None, (test(say, judgement, evidence) for test in tests)))
