"""Edits to a version's map. Districts go by their places on the board."""

import tempfile
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from experiments.words.names import district_label, party_label
from experiments.words.say import Words
from sim import Board, District, InputError, Rules, load_board
from sim.errors import noted_warnings
from sim.files.workbook_writer import workbook_bytes
from sim.limits import MAX_DISTRICTS
from sim.names import PARTIES, Names
from sim.text import clean_name, fold, guard_cell


def blank(say: Words) -> Board:
    """The least that a map can be."""
    first, second = (say("District {n}", n=number) for number in (1, 2))
    return Board([District(first, (second,)), District(second)])


def with_district(
    say: Words, rules: Rules, place: int | None, new: District | None, near: Collection[int] = ()
) -> Board:
    """Edit one district, or add it if it has no `place`, or remove it if there is no `new` one."""
    old, shown = rules.board.districts, [district_label(say, rules, n) for n in rules.board.names]
    if not all(0 <= each < len(old) for each in (*near, place or 0)):
        raise InputError("the form has no such field.")
    # Our placeholders are translated only while the map has no other name.
    keeps_names = new is None or (place is not None and new.name == shown[place])
    names = dict(zip(rules.board.names, rules.board.names if keeps_names else shown, strict=True))
    gone, districts = None if place is None else old[place].name, []
    for each in (each for each in old if each.name != gone):
        neighbours = tuple(names[name] for name in each.neighbours if name != gone)
        districts.append(replace(each, name=names[each.name], neighbours=neighbours, row=None))
    if new:
        name = gone if keeps_names and gone else clean_name(new.name, say("A district"))
        if fold(name) in (fold(each.name) for each in districts):
            raise InputError("There is already a district called “{name}”.", name=name)
        new = replace(new, name=name, neighbours=tuple(names[old[i].name] for i in near))
        if place is None:  # it has no place on the map, so the whole of it is laid out again
            districts = [replace(each, x=None, y=None) for each in (*districts, new)]
        else:
            districts.insert(place, replace(new, x=old[place].x, y=old[place].y))
    if not 2 <= len(districts) <= MAX_DISTRICTS:
        raise InputError("A map has 2 to {most} districts.", most=MAX_DISTRICTS)
    return Board(districts)


def cut_off(say: Words, rules: Rules) -> str:
    """A warning, if some districts have no neighbour."""
    alone = [district_label(say, rules, d.name) for d in rules.board.districts if not d.neighbours]
    if not alone:
        return ""
    return say.plural(
        "{districts} has no neighbour, so no militant can move in or out.",
        "{districts} have no neighbour, so no militant can move in or out.",
        len(alone),
        districts=say.all_of(alone),
    )


def sheet(say: Words, rules: Rules) -> bytes:
    """The map as a workbook to fill in, in the words of the page."""

    def cell(text: str) -> str:
        return guard_cell(text) if text.startswith("'") else str(text)

    rows: list[list[str | float | None]] = [
        [cell(say("District")), cell(say("Neighbours")), cell(say("Party"))]
    ]
    rows[0] += ["Opinion", "Points", "x", "y"]
    for each in rules.board.districts:
        near = "|".join(district_label(say, rules, name) for name in each.neighbours)
        names = (
            district_label(say, rules, each.name),
            near,
            party_label(say, rules, each.party or ""),
        )
        rows.append([*map(cell, names), each.opinion or None, each.points, each.x, each.y])
    return workbook_bytes({"board": rows})


def uploaded(say: Words, rules: Rules, name: str, contents: bytes) -> tuple[Board, str]:
    """The board in a file, and any remarks on it. The file's `name` is only for messages."""
    with tempfile.TemporaryDirectory() as scratch, noted_warnings(apart=True) as remarks:
        path = Path(scratch, "board")
        path.write_bytes(contents)
        try:
            board = load_board(path)
        except InputError as error:
            raise InputError(str(error).replace(str(path), name)) from None
    known = Names(rules.parties)
    for party in filter(None, (each.party for each in board.districts)):
        if not known.find_in_any_language(party, PARTIES):
            raise InputError(
                "{name} has a vignette for “{party}”, but the parties are {parties}.",
                name=name,
                party=party,
                parties=say.all_of(party_label(say, rules, each) for each in rules.parties),
            )
    return board, " ".join(remarks).replace(str(path), name)
