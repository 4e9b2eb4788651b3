"""Why a report links a game: the moment that its replay opens at, and what that changed."""

from collections.abc import Sequence
from dataclasses import dataclass

from experiments.reporting.catalogue import Words
from sim import Election, Game, Turn
from sim.board import vignette_label
from sim.kernels import election as election_kernel
from sim.packing import pack

_score = getattr(election_kernel.score, "py_func", election_kernel.score)


@dataclass(frozen=True)
class Moment:
    """Each of `stops` is a name and a number of events. The page opens at the first."""

    sentences: Sequence[str]
    stops: Sequence[tuple[str, int]]


def _elections(game: Game) -> list[tuple[int, Election]]:
    return [(n, each) for n, each in enumerate(game.events, 1) if isinstance(each, Election)]


def _assassinations(game: Game) -> list[tuple[int, Turn]]:
    return [
        (n, each)
        for n, each in enumerate(game.events, 1)
        if isinstance(each, Turn) and each.action.kind == "assassinate"
    ]


def _end(say: Words, game: Game) -> tuple[str, int]:
    return say("moment.stop.end"), len(game.events) + 1


def _seats(say: Words, chosen: Sequence[bool]) -> str:
    return say.all_of(say("name.seat", seat=i) for i, is_in in enumerate(chosen, 1) if is_in)


def _result(say: Words, game: Game) -> str:
    winners = [share > 0 for share in game.wins]
    seats, points = _seats(say, winners), max(game.points)
    return say("moment.result", count=sum(winners), seats=seats, score=_points(say, points))


def _points(say: Words, points: int) -> str:
    return say("moment.points", count=points)


def _leaders(say: Words, points: Sequence[int]) -> str:
    return _seats(say, [each == max(points) for each in points])


def _length(say: Words, game: Game) -> str:
    elections = [each for _, each in _elections(game)]
    return say(
        "moment.length",
        elections=len(elections),
        districts=len(game.rules.board.districts),
        postponed=sum(each.postponed for each in elections),
        assassinations=len(_assassinations(game)),
    )


def _decisions(game: Game) -> int:
    return sum(isinstance(each, Turn) for each in game.events)


def typical(say: Words, game: Game, games: int) -> Moment:
    return Moment(
        [say("moment.typical", count=games, decisions=_decisions(game)), _result(say, game)],
        [(say("moment.stop.deal"), 0), _end(say, game)],
    )


def longest(say: Words, game: Game, usual_decisions: int) -> Moment:
    """It opens where a district is first made to vote again."""
    delays = [n for n, each in _elections(game) if each.postponed]
    delays += [n for n, _ in _assassinations(game)]
    first = (say("moment.stop.delay"), min(delays)) if delays else (say("moment.stop.deal"), 0)
    decisions = say("moment.longest", decisions=_decisions(game), usual=usual_decisions)
    return Moment([decisions, _length(say, game)], [first, _end(say, game)])


def vignette(say: Words, game: Game, number: int, round_: int, points: Sequence[int]) -> Moment:
    """The vignette decided election `number`. Without that district the seats have `points`."""
    at, election = _elections(game)[number - 1]
    district, rules = election.district, game.rules
    party, opinion = rules.board.vignettes[district]
    swayed = next(each for each in election.candidates if each.party == party)
    standing = sorted(election.candidates, key=lambda each: -each.score)
    scores = [say("moment.score", party=each.party, score=each.score) for each in standing]
    sentences = [
        say(
            "moment.vignette.vote",
            round=round_,
            district=district,
            party=str(election.winner),
            scores=say.all_of(scores),
        ),
        say(
            "moment.vignette.without",
            vignette=vignette_label(party, opinion),
            party=party,
            otherwise=int(_score(pack(rules)[0], swayed.cards, swayed.militants)),
            score=swayed.score,
        ),
        _result(say, game),
        say(
            "moment.vignette.otherwise",
            seats=_leaders(say, points),
            score=_points(say, max(points)),
        ),
    ]
    return Moment(sentences, [(say("moment.stop.vote"), at), _end(say, game)])


def assassination(
    say: Words, game: Game, number: int, round_: int, points: Sequence[int]
) -> Moment:
    """The winner of election `number` was removed. Had they stayed, the seats have `points`."""
    elected_at, election = _elections(game)[number - 1]
    district, party = election.district, str(election.winner)
    at, turn = next(
        (n, each)
        for n, each in _assassinations(game)
        if n > elected_at and each.action.district == district
    )
    votes = [n for n, each in _elections(game) if n > at and each.district == district]
    holder = game.view(1).representatives.get(district)
    sentences = [
        say("moment.assassination", round=round_, seat=turn.seat, party=party, district=district),
        say("moment.assassination.taken", party=holder)
        if holder
        else say("moment.assassination.vacant"),
        _result(say, game),
        say(
            "moment.assassination.otherwise",
            party=party,
            seats=_leaders(say, points),
            score=_points(say, max(points)),
        ),
    ]
    stops = [(say("moment.stop.assassination"), at)]
    stops += [(say("moment.stop.new_vote"), n) for n in votes[-1:]]
    return Moment(sentences, [*stops, _end(say, game)])
