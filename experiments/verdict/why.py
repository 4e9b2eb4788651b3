"""How a problem comes about. Each explanation is a test on the version's own games."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from experiments.stats.metrics import shared_win, winning_margin
from experiments.stats.rows import level_of, mean_of
from experiments.stats.turn_order import last_place
from experiments.verdict.checks import Status
from experiments.verdict.evidence import Evidence, Why, bars, is_more
from experiments.verdict.topic import Judgement
from experiments.verdict.topics.seats import GAP, TURN_GAP
from experiments.words.names import EFFECT_LABELS, EFFECTS, lineup_name, party_label, party_name
from experiments.words.say import Words, paragraph
from sim.events import Announcement, Election, Event, Turn, with_origins
from sim.rules import Rules

_OFTEN = 0.25  # of the games that there are to explain
_MUCH = 0.5  # of the games, or of the time added
_OFTEN_CLEARED, _MOSTLY = 1 / 3, 2 / 3  # of elections, and of an effect's plays


def _favours_the_last(judgement: Judgement) -> bool:
    """Whether whoever has the game's last movement turn clearly wins too often."""
    rules, check = judgement.case.rules, judgement.figures.get(TURN_GAP.key)
    if check is None or not rules.movement_laps:
        return False
    return check.shows_problem(check.lead) and int(check.lead.best) == last_place(rules)


def _last_super_move(rules: Rules, events: Sequence[Event]) -> int | None:
    """Where the Super Move of the game's last movement turn is, if that turn has one."""
    start = max(at for at, event in enumerate(events) if isinstance(event, Announcement))
    steps = [(at, e) for at, e in enumerate(events) if at > start and isinstance(e, Turn)]
    turns = [list(own) for _, own in itertools.groupby(steps, key=lambda step: step[1].seat)]
    # Where a snake turns back, one seat's two turns are grouped as one.
    bends = rules.movement_laps - 1 if rules.turn_order == "snake" else 0
    count = rules.players * rules.movement_laps - bends
    last_turn = turns[count - 1] if len(turns) >= count else []
    return next((at for at, step in last_turn if step.action.kind == "super_move"), None)


def unanswered_move(say: Words, judgement: Judgement, evidence: Evidence) -> Why | None:
    if not _favours_the_last(judgement):
        return None
    moves = [_last_super_move(evidence.rules, events) for events in evidence.watched]
    share = mean_of(np.array([at is not None for at in moves]))
    if not is_more(share, _MUCH):
        return None
    text = say(
        "In {share} of games the very last move is a Super Move, and no rival can move again "
        "before the last elections.",
        share=say.percent(share.value),
    )
    example = evidence.example({i: at for i, at in enumerate(moves) if at is not None})
    return Why("last-move", text, None, example)


def _usual_ending(evidence: Evidence) -> tuple[int, np.ndarray, int]:
    """The commonest number of rounds, the games that have it, and the seat that then moves last."""
    rounds, order = evidence.block.games("rounds"), evidence.block.last_order
    assert order is not None  # only lots can make it unknown
    usual = int(np.bincount(rounds).argmax())
    games = rounds == usual
    return usual, games, int(order[last_place(evidence.rules) - 1, games.argmax()]) + 1


def moving_last(say: Words, judgement: Judgement, evidence: Evidence) -> Why | None:
    """A lineup's best seat is the one that moves last in a game of that lineup's usual length."""
    case, check = judgement.case, judgement.figures[GAP.key]
    if not _favours_the_last(judgement) or check.lead not in check.ailing:
        return None
    rounds, games, seat = _usual_ending(evidence)
    if str(seat) != check.lead.best:
        return None
    said = [
        say(
            "Seat {seat} gains because it moves last in round {n}, which ends {share} of games.",
            seat=seat,
            n=rounds,
            share=say.percent(games.mean()),
        )
    ]
    for other in (each for each in check.ailing if each.favours_another(check.lead)):
        their_rounds, _, their_seat = _usual_ending(Evidence(case, other.lineup))
        if str(their_seat) == other.best:
            said.append(
                say(
                    "With {lineup} bots, games usually end in round {n}, so it is seat {seat}.",
                    lineup=lineup_name(say, case.analysis.design, other.lineup),
                    n=their_rounds,
                    seat=their_seat,
                )
            )
            break
    has_won = evidence.block.players("win")[seat - 1] == 1
    return Why("moving-last", paragraph(*said), None, evidence.ending(games & has_won))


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
    if (check := judgement.figures[GAP.key]).lead not in check.ailing:
        return None
    games, best = _put_off(evidence), int(check.lead.best)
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
    reference, lineup = check.arms[0], check.lead.lineup
    before, after = (analysis.level(lineup, arm, "rounds") for arm in check.arms)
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
    measured = [check.lead for check in judgement.checks if check.measures]
    if not any(lead.rates and lead.best == "move" for lead in measured[:1]):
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
    block, known = evidence.block, evidence.rules.effects
    game, played, round_ = (block.column("super_jokers", c) for c in ("game", "effect", "round"))
    is_late = round_ == block.games("rounds")[game - block.first]
    shares = {each: mean_of(is_late[played == i]) for i, each in enumerate(known)}
    effect = max(shares, key=lambda each: shares[each].low)
    others = mean_of(is_late[played != known.index(effect)])
    if not (is_more(shares[effect], _MOSTLY) and is_more(shares[effect], others)):
        return None
    text = say(
        "Players keep {effect} for the last round, which has {share} of its plays.",
        effect=say(EFFECTS[effect.name]),
        share=say.percent(shares[effect].value),
    )
    rows = {str(say(EFFECT_LABELS[effect.name])): shares[effect], str(say("The others")): others}
    late_games = game[is_late & (played == known.index(effect))] - block.first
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
    "seats": (unanswered_move, moving_last, put_off_by_one_seat),
    "parties": (uneven_vignettes,),
    "effects": (cleared_districts, kept_for_the_end),
    "ties": (level_parties, failing_tie_break),
}


def explained(say: Words, judgement: Judgement, evidence: Evidence) -> list[Why]:
    tests = EXPLANATIONS.get(judgement.topic.name, ()) if judgement.status == Status.PROBLEM else ()
    return list(filter(None, (test(say, judgement, evidence) for test in tests)))
