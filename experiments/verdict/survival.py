"""Whether a finding holds in the other base games that were tried."""

from typing import NamedTuple

from experiments.verdict.cause import BASE, cause_of
from experiments.verdict.checks import Status
from experiments.verdict.figures import Unit
from experiments.verdict.topic import Judgement, Role
from experiments.words.say import Words, paragraph


class Survival(NamedTuple):
    holds: int
    tried: int
    text: str
    unclear: int = 0


def _range(say: Words, judgement: Judgement, others: list[Judgement]) -> str:
    check = judgement.deciding
    found = list(filter(None, (judgement.elsewhere(each.case) for each in others)))
    if not (check and check.figure.unit == Unit.MINUTES and len(found) > 1):
        return ""
    values = [each.lead.estimate for each in found]
    low, high = say.number(min(values)), check.amount(say, max(values))
    return say("There it is {low} to {high}.", low=low, high=high)


def survival(say: Words, judgement: Judgement) -> Survival | None:
    cases, status = judgement.case.in_role(Role.OTHER_GAME), judgement.status
    # Only a table that passed its check counts.
    others = {k: Judgement(judgement.topic, case) for k, case in cases.items() if not case.distrust}
    if not others:
        return None
    same = [each for each in others.values() if each.status == status]
    if status == Status.UNCLEAR or not judgement.checks:
        return Survival(len(same), len(others), "")
    opposite = [k for k, each in others.items() if each.status not in (status, Status.UNCLEAR)]
    said = [
        say.plural(
            "This holds in {n} of {count} other base game.",
            "This holds in {n} of {count} other base games.",
            len(others),
            n=len(same),
        ),
        _range(say, judgement, list(others.values())),
    ]
    if unclear := len(others) - len(same) - len(opposite):
        said.append(say.plural("One cannot tell.", "{count} cannot tell.", unclear))
    if opposite:
        named = say.all_of(say("“{name}”", name=say(label)) for label in opposite)
        said.append(say("It is the opposite in {games}.", games=named))
    blamed = sum(cause_of(each) not in (BASE, None) for each in same)
    if blamed != len(same) * (cause_of(judgement) not in (BASE, None)):
        said.append(say("The options cause or worsen it in {n} of them.", n=blamed))
    return Survival(len(same), len(others), paragraph(*said), unclear)
