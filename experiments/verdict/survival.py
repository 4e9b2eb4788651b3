"""Whether a finding holds in the other base games that were tried."""

from enum import Enum, auto
from typing import NamedTuple

from experiments.verdict.cause import BASE, cause_of
from experiments.verdict.checks import Check, Status
from experiments.verdict.topic import Judgement
from experiments.words.say import Words, capital, paragraph


class Survival(NamedTuple):
    holds: int
    tried: int
    brief: str = ""  # how often it holds, unless it is fine here and nowhere a problem
    text: str = ""  # that, with what was checked


class Echo(Enum):
    """What another base game makes of a finding."""

    SAME = auto()
    FAVOURS_ANOTHER = auto()
    OPPOSITE = auto()
    UNCLEAR = auto()


def echo_of(judgement: Judgement, other: Judgement) -> Echo:
    """A problem must be in the same figure, for the same subject, and in the same one's favour."""
    status, check = judgement.status, judgement.deciding
    if status == Status.PROBLEM and check:
        if not (there := judgement.elsewhere(other.case)):
            return Echo.UNCLEAR
        if there.status == status and check.figure.is_gap and there.lead.best != check.lead.best:
            is_clear = check.lead.best not in there.lead.rates
            is_clear = is_clear or there.lead.favours_another(check.lead)
            return Echo.FAVOURS_ANOTHER if is_clear else Echo.UNCLEAR
        found = there.status
    else:
        found = other.status
    if found == status:
        return Echo.SAME
    return Echo.UNCLEAR if found == Status.UNCLEAR else Echo.OPPOSITE


def _so_many(say: Words, holds: int, tried: int) -> str:
    return say.plural(
        "{n} of {count} other base game", "{n} of {count} other base games", tried, n=holds
    )


def _claim(say: Words, judgement: Judgement, check: Check, holds: int, tried: int) -> str:
    games = _so_many(say, holds, tried)
    if judgement.status == Status.OK:
        return say("This topic is also ok in {games}.", games=games)
    figure = capital(check.name(say))
    if not (check.figure.is_gap and check.figure.who):
        return say("{figure} is also a problem in {games}.", figure=figure, games=games)
    return say(
        "{figure} is also a problem, in favour of {who}, in {games}.",
        figure=figure,
        who=check.figure.who(say, judgement.case.rules, check.lead.best),
        games=games,
    )


def survival(say: Words, judgement: Judgement) -> Survival | None:
    cases, check = judgement.case.other_games, judgement.deciding
    # Only a lineup that passed its check counts.
    others = {k: Judgement(judgement.topic, case) for k, case in cases.items() if not case.distrust}
    if not others:
        return None
    labels: dict[Echo, list[str]] = {echo: [] for echo in Echo}
    for label, other in others.items():
        labels[echo_of(judgement, other)].append(label)
    same = [others[label] for label in labels[Echo.SAME]]
    if judgement.status == Status.UNCLEAR or check is None:
        return Survival(len(same), len(others))

    def named(echo: Echo) -> str:
        return say.all_of(say("“{name}”", name=say(label)) for label in labels[echo])

    claim = [_claim(say, judgement, check, len(same), len(others))]
    if unclear := len(labels[Echo.UNCLEAR]):
        claim.append(say.plural("It is unclear in one.", "It is unclear in {count}.", unclear))
    said: list[str] = []
    if labels[Echo.FAVOURS_ANOTHER]:
        said.append(say("Another is favoured in {games}.", games=named(Echo.FAVOURS_ANOTHER)))
    if labels[Echo.OPPOSITE]:
        said.append(say("It is the opposite in {games}.", games=named(Echo.OPPOSITE)))
    blamed = sum(cause_of(each) not in (BASE, None) for each in same)
    if blamed != len(same) * (cause_of(judgement) not in (BASE, None)):
        said.append(say("The options are shown to cause or worsen it in {n} of them.", n=blamed))
    brief = say("The same is found in {games}.", games=_so_many(say, len(same), len(others)))
    is_news = judgement.status == Status.PROBLEM or labels[Echo.OPPOSITE]
    return Survival(
        len(same),
        len(others),
        paragraph(brief, *claim[1:]) if is_news else "",
        paragraph(*claim, *said),
    )
