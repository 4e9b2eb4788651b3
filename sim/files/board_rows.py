"""Telling a board's districts from the notes, legends and totals around them."""

import itertools
import re
from dataclasses import dataclass

from sim.errors import InputError, shown
from sim.files import board_cells as cells
from sim.files.board_header import Layout
from sim.language import say
from sim.limits import MAX_DISTRICTS, MAX_NAME
from sim.names import Names, bare_words
from sim.text import unguard_cell

_MOST_ROWS, _MOST_LISTED = 300, 100_000
_TOTAL = re.compile(
    r"(grand |sous |sub ?)?(totals?|totaux|sum|somme|average|moyenne)"
    r"(\W*| (general|de|des|of|par|per|(opinion|district|quartier|vignette|point)s?)\b.*)"
)
_REMARK = re.compile(r":| = |©|\d[/-]\d+[/-]\d|^version\b|^[àa] (re)?(voir|faire|vérifier)\b", re.I)
_MARK = re.compile(r"[*(\[]|#(?!\d)|//|```")
_LABEL = re.compile(
    r".*:|(notes?|n\.?b\.?|p\.?s\.?|sources?|legende?|remarques?|comment(aire)?s?|todo|attention"
    r"|ex(emple|ample)?\.?) ?\d* ?:.*|notes?|legende?|remarques?"
)


def reads_as_a_note(name: str) -> bool:
    """Whether a name alone on the last row would be left out."""
    words = len(name.split())
    sentence = words >= 7 or (words >= 3 and name.endswith((".", "!", "?")))
    return sentence or bool(_REMARK.search(name)) or _is_marked(name)


def _is_marked(name: str) -> bool:
    return bool(_MARK.match(name)) or _is_labelled(name)


def _is_labelled(name: str) -> bool:
    return len(name) > MAX_NAME or bool(_LABEL.fullmatch(bare_words(name)))


@dataclass
class Line:
    """A row under the header, with something in the table's columns."""

    number: int
    name: str
    near: dict[int, cells.Neighbours]  # by column
    named: bool = False  # as another row's neighbour
    described: bool = False  # by a vignette, a place or points
    filled: bool = False  # with any figure of a district's, or a misspelt neighbour
    apart: bool = False  # it lies below an empty row

    @property
    def linked(self) -> bool:
        return self.named or any(each.found for each in self.near.values())

    @property
    def sure(self) -> bool:
        """Whether it is no note. A note may mention districts, as in "See also: | Docks"."""
        return self.named or self.filled or (self.linked and not _is_labelled(self.name))

    @property
    def odd(self) -> bool:
        """Whether the user should hear that it is played."""
        if self.named:
            return False
        if self.linked:
            return not self.described and reads_as_a_note(self.name)
        return self.apart or not self.described


def district_lines(table: Layout) -> tuple[list[Line], Names]:
    """The rows to read as districts, and their names."""
    lines = _lines(table)
    names = Names(line.name for line in lines if line.name)
    for line in lines:
        row = table.sheet.rows[line.number]
        for column in filter(row.__contains__, sorted(table.neighbours + table.spill)):
            line.near[column] = cells.neighbours(row[column], names)
    named = {name for line in lines for near in line.near.values() for name in near.found}
    for line in lines:
        line.named = names.exact(line.name) in named
        if line.name and not _is_a_total(table, line):
            _weigh(table, line, names)
    kept = _without_notes(table, lines)
    for line in kept:
        if problem := _doubt(table, line):
            raise table.error(line.number, "district", problem)
    names = Names(line.name for line in kept if line.name)
    if len(names.all) > MAX_DISTRICTS:
        raise InputError(
            "{title}: a board has 2 to {max_districts} districts, not {count}.",
            title=table.sheet.title,
            max_districts=MAX_DISTRICTS,
            count=len(names.all),
        )
    return kept, names


def _lines(table: Layout) -> list[Line]:
    lines: list[Line] = []
    lists, listed = table.neighbours + table.spill, 0
    columns = {*table.headed, *lists}
    for number in table.below:
        row = table.sheet.rows[number]
        if columns.isdisjoint(row) or row == table.headings:
            continue
        listed += sum(len(row.get(column, "")) for column in lists)
        if len(lines) == _MOST_ROWS or listed > _MOST_LISTED:
            problem = say("too much under the header for a board. Remove some.")
            raise table.sheet.error(number, None, problem)
        lines.append(Line(number, unguard_cell(table.text(number, "district")), {}))
    return lines


def _weigh(table: Layout, line: Line, names: Names) -> None:
    row = table.sheet.rows[line.number]
    values = {name: cells.number(row.get(column, "")) for name, column in table.columns.items()}
    placed = any(values.get(name) is not None for name in ("x", "y", "points"))
    has_party = table.columns["party"] in row and values["party"] is None
    # An opinion with no party may be a column's sum.
    line.described = placed if values["opinion"] is None else has_party
    first = line.near.get(table.neighbours[0])
    misspelt = first is not None and first.is_misspelt(names)
    line.filled = line.described or placed or values["opinion"] == 0 or misspelt


def _doubt(table: Layout, line: Line) -> str | None:
    """Why a row inside the table can be neither played nor left out."""
    name, width = shown(line.name), table.sheet.widths.get(line.number)
    if _is_a_total(table, line):
        return say("{name} looks like a sum. Delete the row, or give it a neighbour.", name=name)
    if line.sure or not line.name:
        return None
    if max(map(line.name.count, ",;")) >= 3:
        return say(
            "{name} looks like a whole row. Split it into cells, as the header is.", name=name
        )
    if width is not None and width < max(table.columns["district"], table.neighbours[0]):
        return say(
            "{name} has too few cells for a district. Add the empty ones, or delete the row.",
            name=name,
        )
    return None


def _is_a_total(table: Layout, line: Line) -> bool:
    party = table.sheet.rows[line.number].get(table.columns["party"], "0")
    counted = not line.linked and cells.number(party) is not None
    return counted and len(line.name) <= MAX_NAME and bool(_TOTAL.fullmatch(bare_words(line.name)))


def _without_notes(table: Layout, lines: list[Line]) -> list[Line]:
    """The table runs to its last sure district, then on to the first note or unusual gap."""
    last = max((line.number for line in lines if line.sure), default=table.header)
    inside = [line.number for line in lines if line.number <= last]
    usual_step = max((b - a for a, b in itertools.pairwise(inside)), default=1)
    kept: list[Line] = []
    for before, line in zip([None, *lines], lines, strict=False):
        step = 1 if before is None else line.number - before.number
        line.apart = step > 1 or (before is not None and before.apart)
        # An error cell or a formula may start as a note does, and must be refused instead.
        place = table.place(line.number, "district")
        doubtful = not (line.sure or place in table.sheet.faults or _is_a_total(table, line))
        banner = table.neighbours[0] in table.sheet.merged_across.get(place, ())
        has_cell = line.linked or not table.sheet.rows[line.number].keys().isdisjoint(table.headed)
        if line.number > last and (step > usual_step or (doubtful and reads_as_a_note(line.name))):
            if kept:
                break
        elif has_cell and not (doubtful and (banner or _is_marked(line.name))):
            kept.append(line)
    return kept
