"""The section on how well the bots play: their practice, and their challengers."""

from collections.abc import Iterator, Mapping

from experiments.reporting.content import Section, Table
from experiments.reporting.sections import MOST_ROWS
from experiments.verdict.challenges import Challenge
from experiments.verdict.topic import Case
from experiments.verdict.trust import CHALLENGERS
from experiments.words.names import agent_name, lineup_name
from experiments.words.say import Words, paragraph


def _practice(say: Words, case: Case) -> str:
    practices = [case.trust.practices[each] for each in case.panel if each in case.trust.practices]
    if not practices:
        return ""
    games = sum(each.stages[-1] for each in practices)
    if all(each.settled for each in practices):
        return say(
            "The leading bots first practised for {n} games, until their play stopped changing.",
            n=games,
        )
    return say(
        "The leading bots first practised for {n} games, and their play was still changing.",
        n=games,
    )


def _challenges(say: Words, case: Case) -> Iterator[tuple[str, Challenge]]:
    for lineup in case.lineups:
        for challenger in CHALLENGERS:
            if found := case.trust.challenge(lineup, case.variant, challenger):
                name = lineup_name(say, case.analysis.design, lineup)
                yield (
                    say("{agent} among {others}", agent=agent_name(say, challenger), others=name),
                    found,
                )


def _result(say: Words, cases: list[Case]) -> str:
    challenges = (case.trust.challenge(t, case.variant) for case in cases for t in case.panel)
    if not (found := list(filter(None, challenges))):
        return ""
    best = max(found, key=lambda each: each.win / each.par)
    return say(
        "Alone among the leading bots, a greedy bot wins at most {win} of games, where a fair "
        "share is {par}. Bots that it clearly beats give no status.",
        win=say.percent(best.win),
        par=say.percent(best.par),
    )


def trust_section(say: Words, cases: Mapping[str, Case]) -> list[Section]:
    """Of some versions, by label."""
    played = {label: case for label, case in cases.items() if case.listened_to}
    rows = []
    for label, case in played.items():
        for who, found in _challenges(say, case):
            ends = say.span(*say.percents(found.low, found.high))
            rows.append([label, who, say.percent(found.win), ends, say.percent(found.par)])
    if not rows:
        return []
    practice = dict.fromkeys(_practice(say, case) for case in played.values())
    text = paragraph(*practice, _result(say, list(played.values())))
    header = [say("Version"), "", say("Games won"), say("Allowing for chance"), say("Fair share")]
    table = Table(say("Each challenger, alone at a table"), header, rows[:MOST_ROWS])
    return [Section(say("How well do the bots play?"), [text] if text else [], tables=[table])]
