"""The city: districts, their neighbours and their vignettes."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from sim.errors import InputError, unknown, whole_number
from sim.language import say
from sim.limits import MAX_DISTRICTS, MAX_VALUE
from sim.names import DISTRICTS, PARTIES, Names, bare_words
from sim.text import clean_name, fold
from sim.values import plain_value

_BANKS = re.compile(
    r"(the |les? |la )?((quartier|district) (des|de la|of the) )?"
    r"(banks?|banques?|banking)( district| quarter)?|(le )?quartier bancaire"
)


def is_the_banks(name: str) -> bool:
    """The one district whose vignette is given. The rulebook is in French."""
    return bool(_BANKS.fullmatch(re.sub(r" ?\(.*\)$|\.$", "", bare_words(name))))


def vignette_label(party: str, opinion: int) -> str:
    """A vignette as the rulebook writes it, as in "Elves +1"."""
    return f"{party} {opinion:+d}"


@dataclass(frozen=True)
class District:
    """A district of the board, with its `name` and the names of its `neighbours`.

    `party` and `opinion` are its vignette. `points` multiplies what its Representative scores.
    `x` and `y` only place it on maps, and `row` is where a file had it.

    Example:
        District("Banks", neighbours=("Docks",), party="Elves", opinion=1)
    """

    name: str
    neighbours: tuple[str, ...] = ()
    party: str | None = None
    opinion: int = 0
    x: float | None = None
    y: float | None = None
    row: int | None = field(default=None, compare=False, repr=False)
    points: int = 1

    def __post_init__(self) -> None:
        for key, value in list(vars(self).items()):
            if type(value) not in (str, int, float, type(None)):
                value = plain_value(value)
                object.__setattr__(self, key, tuple(value) if isinstance(value, list) else value)


@dataclass(frozen=True, init=False)
class Board:
    """The city, made from its `districts` in board order. `source` is its file, if it had one.

    To join two districts, it is enough for one of them to name the other.

    Example:
        Rules(board=Board([District("Banks", ("Docks",)), District("Docks")]))
    """

    districts: tuple[District, ...]
    source: Path | None = field(default=None, compare=False, repr=False)

    def __init__(self, districts: Iterable[District], source: Path | None = None) -> None:
        object.__setattr__(self, "source", source)
        listed = [self._checked(district) for district in districts]
        if not 2 <= len(listed) <= MAX_DISTRICTS:
            raise InputError(
                "{source}: a board has 2 to {max_districts} districts, not {count}.",
                source=source or "board",
                max_districts=MAX_DISTRICTS,
                count=len(listed),
            )
        object.__setattr__(self, "districts", self._joined(listed))

    @property
    def names(self) -> tuple[str, ...]:
        """The districts' names, in board order."""
        return tuple(district.name for district in self.districts)

    def district(self, name: str) -> District:
        """Return the district of that `name`, in any letter case, with or without its accents.

        Example:
            Rules().board.district("banks").neighbours
        """
        names = Names(self.names)
        if isinstance(name, str) and (found := names.find_in_any_language(name, DISTRICTS)):
            return self.districts[self.names.index(found)]
        raise InputError(unknown("district", name, self.names))

    def with_vignettes(self, vignettes: Mapping[str, tuple[str, int]]) -> "Board":
        """Return the same map with only these `vignettes`, each a party and a value.

        Example:
            Rules().board.with_vignettes({"Banks": ("Elves", 1)})
        """
        placed = {self.district(name).name: vignette for name, vignette in vignettes.items()}
        districts = []
        for district in self.districts:
            party, opinion = placed.get(district.name, (None, 0))
            districts.append(replace(district, party=party, opinion=opinion, row=None))
        return Board(districts)

    @property
    def vignettes(self) -> dict[str, tuple[str, int]]:
        """The party and value of each district that has a vignette."""
        return {d.name: (d.party, d.opinion) for d in self.districts if d.party and d.opinion}

    def _for_parties(self, parties: Sequence[str]) -> "Board":
        """The board with its parties checked against, and spelt as in, the rules."""
        if all(district.party is None or district.party in parties for district in self.districts):
            return self
        spelling = Names(parties)
        districts = []
        for district in self.districts:
            typed = district.party
            party = (
                spelling.find_in_any_language(typed, PARTIES) if isinstance(typed, str) else None
            )
            if district.party is not None and party is None:
                problem = unknown("party", district.party, parties)
                problem = say("{problem} Correct the board, or set `parties`.", problem=problem)
                raise self._error(district, problem)
            districts.append(replace(district, party=party))
        return Board(districts, self.source)

    def _error(self, district: District, problem: str) -> InputError:
        if district.row:
            where = say("row {row}", row=district.row)
        else:
            where = say("district {name!r}", name=district.name)
        return InputError(f"{self.source or 'board'}, {where}: {problem}")

    def _checked(self, district: District) -> District:
        try:
            name = clean_name(district.name, say("the district"))
            opinion = whole_number("opinion", district.opinion, -MAX_VALUE, MAX_VALUE)
            points = whole_number("points", district.points, 0, MAX_VALUE)
            if "|" in name:
                raise InputError("{name!r} has a '|', which separates neighbours.", name=name)
            if opinion and not district.party:
                raise InputError("an opinion without a party. Give both or neither.")
        except InputError as error:
            raise self._error(district, str(error)) from None
        return replace(district, name=name, opinion=opinion, points=points)

    def _joined(self, districts: list[District]) -> tuple[District, ...]:
        index: dict[str, int] = {}
        for i, district in enumerate(districts):
            if index.setdefault(fold(district.name), i) != i:
                earlier = districts[index[fold(district.name)]].row
                also = say(" (also in row {earlier})", earlier=earlier) if earlier else ""
                problem = say(
                    "duplicate district {name!r}{also}. Rename or remove one.",
                    name=district.name,
                    also=also,
                )
                raise self._error(district, problem)
        joined: list[set[int]] = [set() for _ in districts]
        for i, district in enumerate(districts):
            for name in district.neighbours:
                j = index.get(fold(name))
                if j is None:
                    problem = unknown("neighbour", name, (d.name for d in districts))
                    problem = say("{problem} Separate neighbours with '|'.", problem=problem)
                    raise self._error(district, problem)
                if j == i:
                    problem = say("{name!r} is listed as its own neighbour.", name=name)
                    raise self._error(district, problem)
                joined[i].add(j)
                joined[j].add(i)
        return tuple(
            replace(district, neighbours=tuple(districts[j].name for j in sorted(near)))
            for district, near in zip(districts, joined, strict=True)
        )
