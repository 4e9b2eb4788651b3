"""Why a report links a game: the moment that its replay opens at, and what that changed."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from experiments.words.names import district_label, party_label
from experiments.words.say import Words
from sim import Announcement, Election, Game, Turn
from sim.board import vignette_label
from sim.events import with_origins
from sim.kernels import election as election_kernel
from sim.messages import later
from sim.packing import pack

_score = getattr(election_kernel.score, "py_func", election_kernel.score)
_LEFT_OUT = later("Leave that one district out, and {seats} would lead with {score}.")
_KEPT = later(
    "Had the {party} kept it, and all else gone the same way, {seats} would lead with {score}."
)


class Moment(NamedTuple):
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


def _round(game: Game, at: int) -> int:
    return max(each.round for each in game.events[:at] if isinstance(each, Announcement))


def _end(say: Words, game: Game) -> tuple[str, int]:
    return say("The end"), len(game.events) + 1


def _seats(say: Words, chosen: Sequence[bool]) -> str:
    return say.all_of(say("seat {seat}", seat=i) for i, is_in in enumerate(chosen, 1) if is_in)


def _result(say: Words, game: Game) -> str:
    winners = [share > 0 for share in game.wins]
    seats, score = _seats(say, winners), _points(say, max(game.points))
    return say.plural(
        "The winner is {seats}, with {score}.",
        "The game has {count} winners, {seats}, with {score}.",
        sum(winners),
        seats=seats,
        score=score,
    )


def _points(say: Words, points: int) -> str:
    return say.plural("{count} point", "{count} points", points)


def _lead(say: Words, sentence: str, points: Sequence[int], **more: str) -> str:
    leaders = _seats(say, [each == max(points) for each in points])
    return say(sentence, seats=leaders, score=_points(say, max(points)), **more)


def _decisions(game: Game) -> int:
    return sum(isinstance(each, Turn) for each in game.events)


def typical(say: Words, game: Game, games: int) -> Moment:
    length = say.plural(
        "The only recorded game takes {decisions} decisions.",
        "With {decisions} decisions, this game is in the middle of {count} recorded games.",
        games,
        decisions=_decisions(game),
    )
    return Moment([length, _result(say, game)], [(say("The deal"), 0), _end(say, game)])


def longest(say: Words, game: Game, usual: int) -> Moment:
    """It opens where a district is first made to vote again."""
    postponements = [n for n, each in _elections(game) if each.postponed]
    assassinations = [n for n, _ in _assassinations(game)]
    length = say(
        "This game takes {decisions} decisions, where a typical one takes {usual}.",
        decisions=_decisions(game),
        usual=usual,
    )
    causes = say(
        "Elections: {elections}, for {districts} districts. Postponements: {postponed}. "
        "Assassinations: {assassinations}. Each of those sends a district to the polls again.",
        elections=len(_elections(game)),
        districts=len(game.rules.board.districts),
        postponed=len(postponements),
        assassinations=len(assassinations),
    )
    at = min(postponements + assassinations, default=0)
    first = say("The first cause of an extra vote") if at else say("The deal")
    return Moment([length, causes], [(first, at), _end(say, game)])


def vignette(say: Words, game: Game, number: int, points: Sequence[int]) -> Moment:
    """The vignette decided election `number`. Without that district the seats have `points`."""
    at, election = _elections(game)[number - 1]
    district, rules = election.district, game.rules
    named, (favoured, opinion) = partial(party_label, say, rules), rules.board.vignettes[district]
    swayed = next(each for each in election.candidates if each.party == favoured)
    party = named(favoured)
    standing = sorted(election.candidates, key=lambda each: -each.score)
    scores = [
        say("{party} {score}", party=named(each.party), score=each.score) for each in standing
    ]
    sentences = [
        say(
            "In round {round}, {district} elects the {party}. The scores are {scores}.",
            round=_round(game, at),
            district=district_label(say, game.rules, district),
            party=named(str(election.winner)),
            scores=say.all_of(scores),
        ),
        say(
            "Without the vignette ({vignette}), the same cards would give the {party} "
            "{otherwise} instead of {score}, and the count would come out differently.",
            vignette=vignette_label(party, opinion),
            party=party,
            otherwise=int(_score(pack(rules)[0], swayed.cards, swayed.militants)),
            score=swayed.score,
        ),
        _result(say, game),
        _lead(say, _LEFT_OUT, points),
    ]
    return Moment(sentences, [(say("The vote"), at), _end(say, game)])


def assassination(say: Words, game: Game, number: int, points: Sequence[int]) -> Moment:
    """The winner of election `number` was removed. Had they stayed, the seats have `points`."""
    elected_at, election = _elections(game)[number - 1]
    district, party = election.district, party_label(say, game.rules, str(election.winner))
    at, turn = next(
        (n, each)
        for n, each in _assassinations(game)
        if n > elected_at and each.action.district == district
    )
    votes = [n for n, each in _elections(game) if n > at and each.district == district]
    holder = game.view(1).representatives.get(district)
    sentences = [
        say(
            "In round {round}, seat {seat} assassinates the Representative of the {party} in "
            "{district}.",
            round=_round(game, at),
            seat=turn.seat,
            party=party,
            district=district_label(say, game.rules, district),
        ),
        say("The district ends up with the {party}.", party=party_label(say, game.rules, holder))
        if holder
        else say("The district ends up vacant."),
        _result(say, game),
        _lead(say, _KEPT, points, party=party),
    ]
    stops = [(say("The assassination"), at)]
    stops += [(say("The new vote"), n) for n in votes[-1:]]
    return Moment(sentences, [*stops, _end(say, game)])


def cleared_districts(game: Game) -> Iterator[tuple[int, int]]:
    """Each election whose only candidate is the party of a seat that carried its rivals away.

    It comes as its number, and the number of events up to that Super Move's last step.
    """
    number, is_super_move = 0, False
    cleared: dict[tuple[str | None, str | None], int] = {}  # by district, and the mover's party
    for at, event in enumerate(with_origins(game.events), 1):
        if isinstance(event, Announcement):
            cleared = {}
        elif isinstance(event, Turn) and event.action.kind != "carry":
            is_super_move = event.action.kind == "super_move"
        elif isinstance(event, Turn) and is_super_move:
            main = game.secret_parties[event.seat - 1][0]
            if event.action.party != main:
                cleared[event.action.origin, main] = at
        elif isinstance(event, Election):
            number += 1
            if len(event.candidates) == 1 and (event.district, event.winner) in cleared:
                yield number, cleared[event.district, event.winner]


def super_move(say: Words, game: Game, at: int, number: int, points: Sequence[int]) -> Moment:
    (voted_at, election), turn = _elections(game)[number - 1], game.events[at - 1]
    assert isinstance(turn, Turn)
    story = say(
        "In round {round}, seat {seat} carries rivals out of {district}, where the {party} are "
        "then elected unopposed.",
        round=_round(game, at),
        seat=turn.seat,
        district=district_label(say, game.rules, election.district),
        party=party_label(say, game.rules, str(election.winner)),
    )
    stops = [(say("The Super Move"), at), (say("The vote"), voted_at), _end(say, game)]
    return Moment([story, _result(say, game), _lead(say, _LEFT_OUT, points)], stops)
