"""Moving pawns and cards about, with the sets that mirror them kept in step."""

from sim.kernels.bits import first, has, size
from sim.kernels.chance import below, draw
from sim.kernels.jit import inlined, kernel
from sim.kernels.layout import AGENDA_FULL, DECK_FULL, NOBODY, D, Key, Record


@inlined
def add_militant(s: Record, district: int, party: int) -> None:
    s.militants[district, party] += 1
    s.present[district] |= 1 << party


@inlined
def free_to_leave(s: Record, r: Record, district: int) -> int:
    """The parties of which a militant may be taken to another district."""
    parties = s.present[district]
    if r.last_militant_stays and has(s.announced, district) and size(parties) == 1:
        return parties * (s.militants[district, first(parties)] > 1)
    return parties


@inlined
def move_militant(s: Record, party: int, origin: int, target: int) -> None:
    s.militants[origin, party] -= 1
    s.present[origin] &= ~((s.militants[origin, party] == 0) << party)
    add_militant(s, target, party)


@inlined
def recruit_militant(s: Record, party: int, district: int) -> None:
    s.reserve[party] -= 1
    s.in_reserve &= ~((s.reserve[party] == 0) << party)
    add_militant(s, district, party)


@inlined
def dismiss_militants(s: Record, party: int, district: int, count: int) -> None:
    """Back to their reserve."""
    s.militants[district, party] -= count
    s.present[district] &= ~((s.militants[district, party] == 0) << party)
    s.reserve[party] += count
    s.in_reserve |= (count > 0) << party


@inlined
def elect(s: Record, district: int, party: int) -> None:
    s.elected += 1
    s.elected_as[district] = s.elected
    s.representative[district] = party
    s.representatives[party] += 1
    s.represented |= 1 << district


@inlined
def unseat(s: Record, district: int) -> None:
    s.representatives[s.representative[district]] -= 1
    s.representative[district] = NOBODY
    s.represented &= ~(1 << district)


@inlined
def put_under_deck(s: Record, district: int) -> None:
    if s.deck_size == D:
        s.fault = DECK_FULL
        return
    s.deck[(s.deck_top + s.deck_size) % D] = district
    s.deck_size += 1
    s.in_deck |= 1 << district


@inlined
def add_to_agenda(s: Record, district: int) -> None:
    if s.agenda_size == D:
        s.fault = AGENDA_FULL
        return
    s.agenda[s.agenda_size] = district
    s.agenda_size += 1
    s.announced |= 1 << district


@kernel
def shuffle_unseen(s: Record, key: Key) -> None:
    """Shuffle the never-announced districts. They are drawn first, so they never wrap round."""
    for i in range(1, s.deck_unseen):
        a, b = s.deck_top + i, s.deck_top + below(draw(key, i), i + 1)
        s.deck[a], s.deck[b] = s.deck[b], s.deck[a]
