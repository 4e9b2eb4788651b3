"""Explanations that turn on the last round, and on how many rounds there are."""

from collections.abc import Iterator, Sequence

import numpy as np

from experiments.stats.rows import level_of, mean_of
from experiments.verdict.topic import Judgement
from experiments.verdict.why.evidence import Evidence, Why, bars, is_more
from experiments.words.say import Words
from sim.events import Announcement, Election, Event, Turn, with_origins

_OFTEN = 0.25  # of games
_MUCH = 0.5  # of what there is to explain


def _last_movers(evidence: Evidence) -> np.ndarray:
    """The seat, from 0, that has the last turn of each game's last movement phase."""
    rules, starters = evidence.rules, evidence.block.games("rounds") - 1
    runs_back = rules.turn_order == "snake" and rules.movement_laps % 2 == 0
    return (starters if runs_back else starters - 1) % rules.players


def moving_last(say: Words, judgement: Judgement, evidence: Evidence) -> Why | None:
    """Each seat is compared with itself, so that nothing else about it can take the credit."""
    rules, gap = evidence.rules, judgement.checks[0].lead
    if rules.turn_order == "lot" or not rules.movement_laps:
        return None
    wins, best, worst = evidence.block.players("win"), int(gap.best) - 1, int(gap.worst) - 1
    is_last = _last_movers(evidence) == np.arange(rules.players)[:, None]
    when_last, otherwise = mean_of(wins[best, is_last[best]]), mean_of(wins[best, ~is_last[best]])
    more_often = is_last[best].mean() - is_last[worst].mean()
    if not is_more(when_last, otherwise):
        return None
    if more_often * (when_last.value - otherwise.value) < _MUCH * gap.value:
        return None
    text = say(
        "Seat {seat} moves last in the last round of {share} of games. It wins {last} of those, "
        "and {others} of the rest.",
        seat=gap.best,
        share=say.percent(is_last[best].mean()),
        last=say.percent(when_last.value),
        others=say.percent(otherwise.value),
    )
    rows = {str(say("Moving last")): when_last, str(say("Otherwise")): otherwise}
    picture = bars(say("Wins of seat {subject}", subject=gap.best), rows)
    return Why("moving-last", text, picture, evidence.ending(is_last[best] & (wins[best] == 1)))


def _emptyings(events: Sequence[Event]) -> Iterator[tuple[int, int]]:
    """The seat and the event of each move that put off an election known to be coming."""
    announced: Sequence[str] = ()
    departures: dict[str, tuple[int, int]] = {}
    for at, event in enumerate(with_origins(events)):
        if isinstance(event, Announcement):
            announced, departures = event.districts, {}
        elif isinstance(event, Turn) and event.action.to and event.action.origin in announced:
            departures[str(event.action.origin)] = event.seat, at
        elif isinstance(event, Election) and event.postponed and not event.candidates:
            yield from filter(None, [departures.get(event.district)])


def _put_off(evidence: Evidence) -> list[dict[int, int]]:
    return [dict(_emptyings(events)) for events in evidence.watched]


def put_off_by_one_seat(say: Words, judgement: Judgement, evidence: Evidence) -> Why | None:
    games, best = _put_off(evidence), int(judgement.checks[0].lead.best)
    seats = range(1, evidence.rules.players + 1)
    shares = {seat: mean_of(np.array([seat in game for game in games])) for seat in seats}
    own = shares.pop(best)
    rival = max(shares.values(), key=lambda share: share.value)
    if not (is_more(own, _OFTEN) and is_more(own, rival)):
        return None
    text = say(
        "In {share} of games, seat {seat} empties a district that is about to vote, which puts "
        "off its election. No other seat does so in more than {rival}.",
        share=say.percent(own.value),
        seat=best,
        rival=say.percent(rival.value),
    )
    rows = {str(say("Seat {seat}", seat=best)): own, str(say("The next seat")): rival}
    example = evidence.example({i: game[best] for i, game in enumerate(games) if best in game})
    return Why("put-off", text, bars(say("Games with an election put off"), rows), example)


def put_off_by_anyone(say: Words, judgement: Judgement, evidence: Evidence) -> Why | None:
    games = _put_off(evidence)
    share = mean_of(np.array([bool(game) for game in games]))
    if not (is_more(share, _OFTEN) and more_rounds(say, judgement, evidence)):
        return None
    text = say(
        "In {share} of games, someone empties a district that is about to vote, which puts off "
        "its election.",
        share=say.percent(share.value),
    )
    picture = bars(say("Games with an election put off"), {say("These rules"): share})
    example = evidence.example({i: min(game.values()) for i, game in enumerate(games) if game})
    return Why("put-off-by-anyone", text, picture, example)


def more_rounds(say: Words, judgement: Judgement, evidence: Evidence) -> Why | None:
    """It holds if the extra rounds, at the pace of the plain game's, are much of the time added."""
    check, analysis = judgement.checks[0], judgement.case.analysis
    reference, table = check.arms[0], evidence.cell.lineup
    before, after = (analysis.level(table, arm, "rounds") for arm in check.arms)
    if not (before and after and is_more(after, before)):
        return None
    pace = (check.lead.rates[reference].value - analysis.seconds.setup / 60) / before.value
    if (share := (after.value - before.value) * pace / check.lead.value) < _MUCH:
        return None
    text = say(
        "A game has {after} rounds instead of {before}.",
        after=say.number(after.value, 1),
        before=say.number(before.value, 1),
    )
    rows = {str(say("Extra rounds")): level_of(min(share, 1), 0, after.games)}
    example = evidence.ending(evidence.block.games("rounds") > before.value)
    return Why("more-rounds", text, bars(say("Share of the time added"), rows), example)
