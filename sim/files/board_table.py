"""A board's table as districts, with a word on everything else that its sheet holds."""

from collections.abc import Iterator
from dataclasses import replace

from sim.board import District
from sim.errors import InputError, shown
from sim.files import board_cells as cells
from sim.files.board_header import Layout
from sim.files.board_rows import Line, district_lines
from sim.files.sheet import Place, Sheet, column_letters, remark
from sim.language import lazily, say
from sim.limits import MAX_VALUE
from sim.text import clean_name, fold, unguard_cell

_QUOTE_IT = lazily("Separate neighbours with '|', and quote cells that hold a separator.")


class BoardTable(Layout):
    def __init__(self, sheet: Sheet, header: int) -> None:
        super().__init__(sheet, header)
        self.lines, self.names = district_lines(self)
        self.spilt = self._spilt()
        # First, since a wrong name would otherwise show as another row's unknown neighbour.
        for line in self.lines:
            self._check_cells(line)
        self._check_names()

    def districts(self) -> list[District]:
        districts: list[District] = []
        for line in self.lines:
            district = self._district(line)
            if districts and districts[-1].row == self._top(line):
                districts[-1] = self._continued(districts[-1], district, line.number)
            else:
                districts.append(district)
        return districts

    def _spilt(self) -> set[Place]:
        """The unheaded cells that are neighbours, as opposed to remarks beside the table."""
        spilt = set()
        for column in self.spill:
            near = {line.number: line.near[column] for line in self.lines if column in line.near}
            is_a_list = any(each.found and each.doubt is None for each in near.values())
            for number, each in near.items():
                faulty = (number, column) in self.sheet.faults
                if is_a_list or faulty or each.doubt is None or each.is_misspelt(self.names):
                    spilt.add((number, column))
        return spilt

    def _columns_read(self, line: Line) -> list[int]:
        spilt = [column for column in line.near if (line.number, column) in self.spilt]
        return self.headed + spilt

    def _check_cells(self, line: Line) -> None:
        row, read = self.sheet.rows[line.number], self._columns_read(line)
        for column in read:
            place = line.number, column
            # A place on the map may be unknown, and may be in any unit.
            on_map = column in (self.columns.get("x"), self.columns.get("y"))
            harmless = on_map and (row.get(column) == "#N/A" or place in self.sheet.disguised)
            if (fault := self.sheet.faults.get(place)) and not harmless:
                raise self.sheet.error(line.number, column, fault)
        # A line that is longer than the header's has probably had its cells pushed to the right.
        if width := self.sheet.widths.get(self.header):
            for column in sorted(row.keys() - read):
                if column > width:
                    problem = say("more cells than the header. {quote_it}", quote_it=_QUOTE_IT)
                    raise self.sheet.error(line.number, column, problem)

    def _check_names(self) -> None:
        first_rows: dict[str, int] = {}
        for line in self.lines:
            try:
                clean_name(line.name, say("the district"))
            except InputError as error:
                raise self.error(line.number, "district", str(error)) from None
            earlier = first_rows.setdefault(fold(line.name), self._top(line))
            if earlier != self._top(line):
                problem = say(
                    "duplicate district {name!r} (also in row {earlier}).",
                    name=line.name,
                    earlier=earlier,
                )
                problem = say("{problem} Rename or remove one.", problem=problem)
                raise self.error(line.number, "district", problem)

    def _top(self, line: Line) -> int:
        """The row where the name is, which is higher up if its cell is merged."""
        return self.sheet.merged_from.get(self.place(line.number, "district"), line.number)

    def _district(self, line: Line) -> District:
        row = line.number
        party, opinion = self._vignette(row)
        x, y = (
            None if cells.says_no_place(self.text(row, axis)) else self._number(row, axis)
            for axis in "xy"
        )
        points = self._whole(row, "points", 0) if self.text(row, "points") else 1
        return District(line.name, self._near(line), party, opinion, x, y, row, points)

    def _near(self, line: Line) -> tuple[str, ...]:
        found: list[str] = []
        for column in filter(line.near.__contains__, self._columns_read(line)):
            near = line.near[column]
            if near.doubt is not None:
                raise self.sheet.error(line.number, column, near.problem(self.names))
            if self.names.exact(line.name) in near.found:
                problem = say("{name!r} is listed as its own neighbour.", name=line.name)
                raise self.sheet.error(line.number, column, problem)
            found += near.found
        return tuple(found)

    def _vignette(self, row: int) -> tuple[str | None, int]:
        party, typed = unguard_cell(self.text(row, "party")), self.text(row, "opinion")
        if cells.says_nothing(party) and (cells.says_nothing(typed) or cells.number(typed) == 0):
            return None, 0
        if self.names.find(party) and cells.number(typed) is None:
            problem = say(
                "{party!r} is a district, not a party. {quote_it}", party=party, quote_it=_QUOTE_IT
            )
            raise self.error(row, "party", problem)
        if not typed:
            problem = say("a party without an opinion. Give both or neither.")
            raise self.error(row, "opinion", problem)
        opinion = self._whole(row, "opinion", -MAX_VALUE)
        if not party:
            raise self.error(row, "party", say("an opinion without a party. Give both or neither."))
        return party, opinion

    def _continued(self, first: District, more: District, row: int) -> District:
        """A name that is merged over several rows has the neighbours of them all."""
        blank, changes = District(first.name), {}
        for key in ("party", "opinion", "x", "y", "points"):
            was, now, unset = (getattr(each, key) for each in (first, more, blank))
            if now not in (was, unset):
                if was != unset:
                    problem = say(
                        "a second {key} for {name!r}. Keep one.", key=key, name=first.name
                    )
                    raise self.error(row, key, problem)
                changes[key] = now
        return replace(first, neighbours=first.neighbours + more.neighbours, **changes)

    def _number(self, row: int, name: str) -> float:
        text = self.text(row, name)
        if (value := cells.number(text)) is None:
            problem = say("{name} must be a number, not {text}.", name=name, text=shown(text))
            raise self.error(row, name, problem)
        return value

    def _whole(self, row: int, name: str, low: int) -> int:
        value = self._number(row, name)
        if value.is_integer() and low <= value <= MAX_VALUE:
            return int(value)
        allowed = say("a whole number from {low} to {max_value}", low=low, max_value=MAX_VALUE)
        text = shown(self.text(row, name))
        problem = say(
            "{name} must be {allowed}, not {text}.", name=name, allowed=allowed, text=text
        )
        raise self.error(row, name, problem)

    def remarks(self) -> Iterator[str]:
        """What was left out, and what was read although the user may not expect it."""
        sheet, known = self.sheet, self.headed + self.spill
        read = {line.number: self._columns_read(line) for line in self.lines}
        unknown = [sheet.quote(self.header, c) for c in self.headings if c not in known]
        yield from remark(say("left out, as no column of a board"), unknown)
        yield from self.around(read)
        unread = [n for n in self.below if n not in read and sheet.rows[n] != self.headings]
        notes = [sheet.quote(n, min(sheet.rows[n])) for n in unread]
        advice = say("To play a row as a district, give it a neighbour, or an opinion of 0.")
        yield from remark(say("left out, as notes"), notes, advice)
        yield from remark(say("left out, as comments"), [sheet.cell(*at) for at in sheet.comments])
        hidden = [say("row {number}", number=n) for n in read if n in sheet.hidden_rows]
        used = sorted({column for columns in read.values() for column in columns})
        for columns in sheet.hidden_columns:
            letters = [column_letters(column) for column in used if column in columns]
            hidden += [say("column {column}", column=each) for each in letters]
        advice = say("Delete what must not count.")
        yield from remark(say("hidden, but read all the same"), hidden, advice)
        odd = [sheet.quote(*self.place(line.number, "district")) for line in self.lines if line.odd]
        advice = say("If it is not one, delete its row.")
        yield from remark(say("played as a district, though no other row names it"), odd, advice)
