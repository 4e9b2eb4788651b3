"""A board's table as districts, with a word on everything else that its sheet holds."""

from collections.abc import Iterator
from dataclasses import replace

from sim.board import District
from sim.errors import InputError, shown
from sim.files import board_cells as cells
from sim.files.board_header import Header
from sim.files.board_rows import Line, district_lines
from sim.files.sheet import Place, column_letters, remark
from sim.language import lazily, say
from sim.limits import MAX_VALUE
from sim.text import clean_name, fold, tidy, unguard_cell

_QUOTE_IT = lazily("Separate neighbours with '|', and quote cells that hold a separator.")


class BoardTable:
    def __init__(self, header: Header) -> None:
        self.header, self.sheet = header, header.sheet
        self.lines, self.names = district_lines(header)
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
                districts[-1] = self._continued(districts[-1], district, line)
            else:
                districts.append(district)
        return districts

    def _spilt(self) -> set[Place]:
        """The unheaded cells that are neighbours, as opposed to remarks beside the table."""
        spilt = set()
        for column in self.header.spill:
            near = {line.number: line.near[column] for line in self.lines if column in line.near}
            is_a_list = any(each.found and each.doubt is None for each in near.values())
            for number, each in near.items():
                faulty = (number, column) in self.sheet.faults
                if is_a_list or faulty or each.doubt is None or each.is_misspelt(self.names):
                    spilt.add((number, column))
        return spilt

    def _columns_read(self, line: Line) -> list[int]:
        spilt = [column for column in line.near if (line.number, column) in self.spilt]
        return self.header.headed + spilt

    def _check_cells(self, line: Line) -> None:
        row, columns = self.sheet.rows[line.number], self.header.columns
        read = self._columns_read(line)
        for column in read:
            place = line.number, column
            # A place on the map may be unknown, and may be in any unit.
            on_map = column in (columns.get("x"), columns.get("y"))
            harmless = on_map and (row.get(column) == "#N/A" or place in self.sheet.disguised)
            if (fault := self.sheet.faults.get(place)) and not harmless:
                raise self.sheet.error(line.number, column, fault)
        # A line that is longer than the header's has probably had its cells pushed to the right.
        if width := self.sheet.widths.get(self.header.row):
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
                raise self._error(line, "district", str(error)) from None
            earlier = first_rows.setdefault(fold(line.name), self._top(line))
            if earlier != self._top(line):
                problem = say(
                    "duplicate district {name!r} (also in row {earlier}).",
                    name=line.name,
                    earlier=earlier,
                )
                raise self._error(
                    line, "district", say("{problem} Rename or remove one.", problem=problem)
                )

    def _top(self, line: Line) -> int:
        """The row where the name is, which is higher up if its cell is merged."""
        place = line.number, self.header.columns["district"]
        return self.sheet.merged_from.get(place, line.number)

    def _district(self, line: Line) -> District:
        party, opinion = self._vignette(line)
        x, y = (
            None if cells.says_no_place(self._text(line, axis)) else self._number(line, axis)
            for axis in "xy"
        )
        points = self._whole(line, "points", 0) if self._text(line, "points") else 1
        return District(line.name, self._near(line), party, opinion, x, y, line.number, points)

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

    def _vignette(self, line: Line) -> tuple[str | None, int]:
        party, typed = unguard_cell(self._text(line, "party")), self._text(line, "opinion")
        if cells.says_nothing(party) and (cells.says_nothing(typed) or cells.number(typed) == 0):
            return None, 0
        if self.names.find(party) and cells.number(typed) is None:
            raise self._error(
                line,
                "party",
                say(
                    "{party!r} is a district, not a party. {quote_it}",
                    party=party,
                    quote_it=_QUOTE_IT,
                ),
            )
        if not typed:
            raise self._error(
                line, "opinion", say("a party without an opinion. Give both or neither.")
            )
        opinion = self._whole(line, "opinion", -MAX_VALUE)
        if not party:
            raise self._error(
                line, "party", say("an opinion without a party. Give both or neither.")
            )
        return party, opinion

    def _continued(self, first: District, more: District, line: Line) -> District:
        """A name that is merged over several rows has the neighbours of them all."""
        blank, changes = District(first.name), {}
        for key in ("party", "opinion", "x", "y", "points"):
            was, now, unset = (getattr(each, key) for each in (first, more, blank))
            if now not in (was, unset):
                if was != unset:
                    raise self._error(
                        line,
                        key,
                        say("a second {key} for {name!r}. Keep one.", key=key, name=first.name),
                    )
                changes[key] = now
        return replace(first, neighbours=first.neighbours + more.neighbours, **changes)

    def _text(self, line: Line, name: str) -> str:
        return tidy(self.sheet.rows[line.number].get(self.header.columns.get(name, 0), ""))

    def _number(self, line: Line, name: str) -> float:
        text = self._text(line, name)
        if (value := cells.number(text)) is None:
            raise self._error(
                line, name, say("{name} must be a number, not {text}.", name=name, text=shown(text))
            )
        return value

    def _whole(self, line: Line, name: str, low: int) -> int:
        value = self._number(line, name)
        if not (value.is_integer() and low <= value <= MAX_VALUE):
            allowed, text = (
                say("a whole number from {low} to {max_value}", low=low, max_value=MAX_VALUE),
                self._text(line, name),
            )
            raise self._error(
                line,
                name,
                say(
                    "{name} must be {allowed}, not {text}.",
                    name=name,
                    allowed=allowed,
                    text=shown(text),
                ),
            )
        return int(value)

    def _error(self, line: Line, name: str, problem: str) -> InputError:
        return self.sheet.error(line.number, self.header.columns[name], problem)

    def remarks(self) -> Iterator[str]:
        """What was left out, and what was read although the user may not expect it."""
        sheet, header, top = self.sheet, self.header, self.sheet.rows[self.header.row]
        read = {line.number: self._columns_read(line) for line in self.lines}
        used = sorted({column for columns in read.values() for column in columns})
        known = header.headed + header.spill
        unknown = [sheet.quote(header.row, column) for column in top if column not in known]
        yield from remark(say("left out, as no column of a board"), unknown)
        yield from sheet.around(header.row, read)
        below = [n for n, row in sheet.rows.items() if n > header.row and row != top]
        notes = [sheet.quote(n, min(sheet.rows[n])) for n in below if n not in read]
        advice = say("To play a row as a district, give it a neighbour, or an opinion of 0.")
        yield from remark(say("left out, as notes"), notes, advice)
        yield from remark(say("left out, as comments"), [sheet.cell(*at) for at in sheet.comments])
        hidden = [
            say("row {number}", number=number) for number in read if number in sheet.hidden_rows
        ]
        for columns in sheet.hidden_columns:
            hidden += [
                say("column {column}", column=column_letters(column))
                for column in used
                if column in columns
            ]
        yield from remark(
            say("hidden, but read all the same"), hidden, say("Delete what must not count.")
        )
        names = header.columns["district"]
        odd = [sheet.quote(line.number, names) for line in self.lines if line.odd]
        advice = say("If it is not one, delete its row.")
        yield from remark(say("played as a district, though no other row names it"), odd, advice)
