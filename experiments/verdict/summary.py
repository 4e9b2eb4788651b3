"""The top of a verdict: what the options bring, what they cost, and the change to try first."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from experiments.verdict.cause import BASE, BOTH, CAUSES, cause_of, is_old
from experiments.verdict.changes import Change, changes, is_borne_out
from experiments.verdict.checks import Doubt, Status
from experiments.verdict.choices import on_choices
from experiments.verdict.judge import Judged
from experiments.verdict.topic import Judgement, topics_named
from experiments.verdict.topics import length, suspense
from experiments.verdict.twins import SWITCHES
from experiments.words.names import options_of
from experiments.words.say import Words, paragraph, sentence
from sim.messages import later

_MOST_TROUBLES, _MOST_CHANGES = 2, 4
_BRINGS = {
    "both": later("The options bring {gain}."),
    "opinion": later("Public opinion brings {gain}."),
    "super_joker": later("The Super Joker brings {gain}."),
}


def _trouble(say: Words, problem: Judgement) -> str:
    check = problem.deciding
    assert check
    figure, subject = check.figure, check.subject or (check.lead.rates and check.lead.best)
    who = figure.who(say, problem.case.rules, str(subject)) if figure.who else ""
    return say(figure.trouble, who=who, figure=check.name(say))


def _blame(say: Words, option: str, problems: Sequence[Judgement]) -> str:
    names = {"option": say(CAUSES[option]), "topics": topics_named(say, problems)}
    if any(map(is_old, problems)):
        return sentence(say, say("{option} causes or worsens what is wrong with {topics}", **names))
    return sentence(say, say("{option} causes what is wrong with {topics}", **names))


class Summary:
    def __init__(self, say: Words, judged: Judged) -> None:
        self._say, self._judged, self._options = say, judged, options_of(judged.case.rules)
        self._problems = judged.having(Status.PROBLEM)
        self._causes = {each.topic: cause_of(each) for each in self._problems}

    @cached_property
    def _plain(self) -> Judged | None:
        """The same game without its options, if bots that are trusted have played both."""
        case = self._judged.case
        if not (case.listened_to and (base := case.twins.base(case.variant))):
            return None
        plain = Judged(replace(case, variant=base))
        return (
            plain if plain.case.listened_to and not (case.distrust or plain.case.distrust) else None
        )

    @cached_property
    def _moves(self) -> list[Change]:
        """What the options clearly change, but for the length and the problems. Suspense is first.

        A gain counts only if a second lineup finds it too, where there is one.
        """
        if not self._plain:
            return []
        topics = (length.TOPIC, *(each for each, cause in self._causes.items() if cause != BASE))
        told_apart = {figure for topic in topics for figure in topic.figures}
        found = []
        for before, after in (
            (self._plain, self._judged),
            map(on_choices, (self._plain, self._judged)),
        ):
            for change in changes(before, after, len(after.figures)).values():
                if change.is_a_price or (change.is_a_gain and is_borne_out(before, after, change)):
                    found.append(change)
        first = [suspense.COMEBACKS, suspense.LEAD_CHANGES]
        found.sort(key=lambda each: (*first, each.after.figure).index(each.after.figure))
        return [each for each in found if each.after.figure not in told_apart]

    def _listed(self, are_better: bool) -> str:
        told = [each for each in self._moves if each.is_better == are_better][:_MOST_CHANGES]
        listed = self._say.all_of(each.gist(self._say) for each in told)
        return sentence(self._say, listed) if told else ""

    @property
    def brings(self) -> str:
        """It is empty if the game was not played without its options."""
        say = self._say
        if not self._plain:
            return ""
        return self._listed(True) or say("These games show no sign of a richer game.")

    def _minutes(self) -> str:
        say, check = self._say, self._judged.figures.get(length.ADDED.key)
        if not check or check.lead.value < length.ADDED.step:
            return ""
        return say("A game is {minutes} longer.", minutes=check.span(say))

    def _blames(self) -> Iterator[str]:
        say, caused = self._say, dict[str, list[Judgement]]()
        for problem in self._problems:
            if (cause := self._causes[problem.topic]) in CAUSES:
                caused.setdefault(str(cause), []).append(problem)
        yield from (_blame(say, option, problems) for option, problems in caused.items())
        is_all_known = all(self._causes.values())
        if self._options == BOTH and is_all_known and len(caused) == 1 and BOTH not in caused:
            spared = say(CAUSES[next(each for each in SWITCHES if each not in caused)])
            yield say("No problem is put down to {option}.", option=spared)

    @property
    def costs(self) -> str:
        say = self._say
        if not self._plain:
            return ""
        said = paragraph(self._minutes(), self._listed(False), *self._blames())
        return said or say("These games show no cost.")

    def _state(self, after_a_gain: bool) -> str:
        """The worst of the problems in plain words, or else that there is none."""
        say, has_options = self._say, self._options != BASE
        own = [p for p in self._problems if not (has_options and self._causes[p.topic] == BASE)]
        if own:
            troubles = say.all_of(_trouble(say, each) for each in own[:_MOST_TROUBLES])
            return (
                say("But {troubles}.", troubles=troubles)
                if after_a_gain
                else sentence(say, troubles)
            )
        none = say("No problem is put down to the options.")
        unclear = len(self._judged.having(Status.UNCLEAR))
        still_open = say.plural("One question is open.", "{count} questions are open.", unclear)
        return paragraph(
            none if self._problems else say("No problem was found."), still_open if unclear else ""
        )

    @property
    def headline(self) -> str:
        say, judged = self._say, self._judged
        if judged.case.distrust == Doubt.WEAK_LINEUP:
            return say("No verdict: the bots play these rules too badly.")
        if len(judged.having(Status.UNCLEAR)) == len(judged.topics):
            return say("No verdict yet: these games settle no question.")
        gains = [each for each in self._moves if each.is_better]
        brings = say(_BRINGS[self._options], gain=gains[0].brings(say)) if gains else ""
        return paragraph(brings, self._state(bool(gains)))
