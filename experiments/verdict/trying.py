"""The best of the single changes that a study tried for a problem."""

from typing import Any, NamedTuple

from experiments.verdict.changes import Change, change_of, changes
from experiments.verdict.checks import Status
from experiments.verdict.judge import Judged
from experiments.verdict.topic import Judgement
from experiments.words.rules import changed_keys, new_rules
from experiments.words.say import Words, capital, paragraph
from sim.rules import Rules


class Try(NamedTuple):
    rules: Rules
    settings: dict[str, Any]  # a board is named by its file, beside the report
    text: str
    value: float


class _Trial(NamedTuple):
    rules: Rules
    gain: Change
    price: list[Change]

    @property
    def rank(self) -> tuple[float, float]:
        """Among those that cure it, the cheapest comes first."""
        after = self.gain.after
        return max(after.excess(after.lead.estimate), 0), sum(each.size for each in self.price)


def _trials(judgement: Judgement, key: str) -> list[_Trial]:
    before, cases, found = Judged(judgement.case), judgement.case.in_role(judgement.topic.name), []
    for after in (Judged(case) for case in cases.values() if not case.distrust):
        if (gain := change_of(before, after, key, len(cases))) and gain.is_better:
            others = changes(before, after, len(after.figures)).values()
            found.append(_Trial(after.case.rules, gain, [c for c in others if not c.is_better]))
    return found


def worth_trying(say: Words, judgement: Judgement) -> Try | None:
    if judgement.status != Status.PROBLEM or not judgement.deciding:
        return None
    if not (trials := _trials(judgement, judgement.deciding.figure.key)):
        return None
    start, best = judgement.case.rules, min(trials, key=lambda each: each.rank)
    board = f"try-{judgement.topic.name}.csv"
    settings = {
        key: board if key == "board" else getattr(best.rules, key)
        for key in changed_keys(start, best.rules)
    }
    price = say.all_of(each.said(say) for each in best.price)
    text = paragraph(
        new_rules(say, start, best.rules),
        say("{sentence}.", sentence=capital(best.gain.said(say))),
        say("The price: {changes}.", changes=price) if price else say("No price was seen."),
    )
    return Try(best.rules, settings, text, best.gain.after.lead.estimate)
