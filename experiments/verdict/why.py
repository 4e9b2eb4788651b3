"""How a problem comes about. Each explanation is a test on the version's own games."""

from collections.abc import Iterator, Sequence

import numpy as np

from experiments.stats.metrics import shared_win, winning_margin
from experiments.stats.rows import level_of, mean_of
from experiments.verdict.checks import Status
from experiments.verdict.evidence import Evidence, Why, bars, is_more
from experiments.verdict.topic import Judgement
from experiments.words.names import EFFECT_LABELS, EFFECTS, party_label, party_name
from experiments.words.say import Words
from sim.events import Announcement, Election, Event, Turn, with_origins
from sim.kernels import effects

_OFTEN = 0.25  # of the games that there are to explain
_MUCH = 0.5  # of the gap, or of the time added
_OFTEN_CLEARED, _MOSTLY = 1 / 3, 2 / 3  # of elections, and of an effect's plays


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


def _districts_held(evidence: Evidence) -> np.ndarray:
    """As [party, game]."""
    parties = np.arange(len(evidence.rules.parties))[:, None, None]
    return (evidence.block.holders == parties).sum(axis=1)


def level_parties(say: Words, judgement: Judgement, evidence: Evidence) -> Why | None:
    shared, level = shared_win(evidence.block), np.ptp(_districts_held(evidence), axis=0) == 0
    among_shared, among_others = mean_of(level[shared]), mean_of(level[~shared])
    if not (is_more(among_shared, _OFTEN) and among_shared.value > among_others.value):
        return None
    text = say(
        "In {share} of shared wins, the {parties} parties all end with as many districts as each "
        "other.",
        share=say.percent(among_shared.value),
        parties=len(evidence.rules.parties),
    )
    rows = {str(say("Shared wins")): among_shared, str(say("Other games")): among_others}
    picture = bars(say("The parties end level"), rows)
    return Why("level-parties", text, picture, evidence.ending(shared & level))


def failing_tie_break(say: Words, judgement: Judgement, evidence: Evidence) -> Why | None:
    shared, level = shared_win(evidence.block), winning_margin(evidence.block) == 0
    unbroken = mean_of(shared[level])
    if evidence.rules.win_tie_break == "none" or not is_more(unbroken, _OFTEN):
        return None
    text = say(
        "The tie-break ties too, in {share} of the games that need it.",
        share=say.percent(unbroken.value),
    )
    rows = {str(say("Level on points")): mean_of(level), str(say("Still level")): mean_of(shared)}
    return Why("tie-break", text, bars(say("Share of games"), rows), evidence.ending(shared))


def uneven_vignettes(say: Words, judgement: Judgement, evidence: Evidence) -> Why | None:
    """The best party has the better vignettes, and holds more districts for it."""
    rules, gap = evidence.rules, judgement.checks[0].lead
    held, parties = _districts_held(evidence) / len(rules.board.names), (gap.best, gap.worst)
    best, worst = (held[rules.parties.index(party)] for party in parties)
    high, low = (sum(n for p, n in rules.board.vignettes.values() if p == each) for each in parties)
    if not (rules.opinion and high > low and is_more(mean_of(best), mean_of(worst))):
        return None
    text = say(
        "The vignettes add up to {high} for {best}, and to {low} for {worst}.",
        high=say.number(high, 0, True),
        best=party_name(say, rules, gap.best),
        low=say.number(low, 0, True),
        worst=party_name(say, rules, gap.worst),
    )
    rows = {party_label(say, rules, gap.best): mean_of(best)}
    rows[party_label(say, rules, gap.worst)] = mean_of(worst)
    return Why("vignettes", text, bars(say("Districts held"), rows), evidence.ending(best > worst))


def _elections(events: Sequence[Event]) -> Iterator[tuple[int | None, bool]]:
    """Each election's Super Move out of its district, if any, and whether it had no contest."""
    super_moves: dict[str | None, int] = {}
    for at, event in enumerate(events):
        if isinstance(event, Announcement):
            super_moves = {}
        elif isinstance(event, Turn) and event.action.kind == "super_move":
            super_moves[event.action.origin] = at
        elif isinstance(event, Election):
            yield super_moves.get(event.district), len(event.candidates) < 2


def cleared_districts(say: Words, judgement: Judgement, evidence: Evidence) -> Why | None:
    if not any(check.lead.rates and check.lead.best == "move" for check in judgement.checks[:1]):
        return None
    found = [(i, *each) for i, game in enumerate(evidence.watched) for each in _elections(game)]
    after = mean_of(np.array([is_clear for _, at, is_clear in found if at]))
    others = mean_of(np.array([is_clear for _, at, is_clear in found if not at]))
    if not (is_more(after, _OFTEN_CLEARED) and is_more(after, others)):
        return None
    text = say(
        "A Super Move clears rivals out. After one, {share} of a district's elections have one "
        "candidate or none, against {others} otherwise.",
        share=say.percent(after.value),
        others=say.percent(others.value),
    )
    rows = {str(say("After a Super Move")): after, str(say("Otherwise")): others}
    example = evidence.example({i: at for i, at, is_clear in found if at and is_clear})
    return Why("cleared", text, bars(say("Elections with no contest"), rows), example)


def kept_for_the_end(say: Words, judgement: Judgement, evidence: Evidence) -> Why | None:
    block = evidence.block
    game, played, round_ = (block.column("super_jokers", c) for c in ("game", "effect", "round"))
    is_late = round_ == block.games("rounds")[game - block.first]
    shares = {each: mean_of(is_late[played == i]) for i, each in enumerate(effects.EFFECTS)}
    effect = max(shares, key=lambda each: shares[each].low)
    others = mean_of(is_late[played != effects.EFFECTS.index(effect)])
    if not (is_more(shares[effect], _MOSTLY) and is_more(shares[effect], others)):
        return None
    text = say(
        "Players keep {effect} for the last round, which has {share} of its plays.",
        effect=say(EFFECTS[effect.name]),
        share=say.percent(shares[effect].value),
    )
    rows = {str(say(EFFECT_LABELS[effect.name])): shares[effect], str(say("The others")): others}
    late_games = game[is_late & (played == effects.EFFECTS.index(effect))] - block.first
    moments = {
        i: at
        for i in late_games[late_games < len(evidence.watched)][:1].tolist()
        for at, event in enumerate(evidence.watched[i])
        if isinstance(event, Turn) and event.action.kind == effect.kind.name
    }
    picture = bars(say("Plays in the last round"), rows)
    return Why("last-round", text, picture, evidence.example(moments))


EXPLANATIONS = {
    "length": (more_rounds, put_off_by_anyone),
    "seats": (moving_last, put_off_by_one_seat),
    "parties": (uneven_vignettes,),
    "effects": (cleared_districts, kept_for_the_end),
    "ties": (level_parties, failing_tie_break),
}


def explained(say: Words, judgement: Judgement, evidence: Evidence) -> list[Why]:
    tests = EXPLANATIONS.get(judgement.topic.name, ()) if judgement.status == Status.PROBLEM else ()
    return list(filter(None, (test(say, judgement, evidence) for test in tests)))
