"""Boards as people lay them out. Each gives the clean board, or a message that names the cell."""

import csv
import datetime
import io
import itertools
import re
import tracemalloc
import warnings
import zipfile
from dataclasses import replace
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from openpyxl.comments import Comment
from openpyxl.xml.constants import SHEET_MAIN_NS

from experiments.reporting.sheets import csv_parts
from sim import Board, District, InputError, InputWarning, Rules, load_board, save_board
from sim.board import is_the_banks, vignette_label
from sim.files.board_file import board_bytes
from sim.files.paths import write_new
from sim.files.workbook_writer import workbook_bytes

HEADER = "Quartier;Voisins;Parti;Opinion\n"
CLEAN = (
    HEADER + "Banques;Marché|Bas-Fonds;Elves;+1\nMarché;Épices;Orcs;-1\nBas-Fonds;;;\nÉpices;;;\n"
)
CITY = Board(
    [
        District("Banques", ("Marché", "Bas-Fonds"), "Elves", 1),
        District("Marché", ("Épices",), "Orcs", -1),
        District("Bas-Fonds"),
        District("Épices"),
    ]
)
SHEET = "xl/worksheets/sheet1.xml"


def read(path):
    """The board, and all that was said about it."""
    with warnings.catch_warnings(record=True, action="always") as caught:
        board = load_board(path)
    assert all(each.category is InputWarning for each in caught)
    return board, "\n".join(str(each.message) for each in caught)


def fill(sheet, text):
    for row in csv.reader(io.StringIO(text), delimiter=";"):
        sheet.append([cell or None for cell in row])
    return sheet


def workbook(text=CLEAN):
    book = openpyxl.Workbook()
    return book, fill(book.active, text)


def saved(book, **edits):
    """Save a workbook, with changes to its sheet's XML or to other parts."""
    book.save("b.xlsx")
    with zipfile.ZipFile("b.xlsx") as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    for name, (old, new) in edits.items():
        name = SHEET if name == "sheet" else name
        parts[name], count = re.subn(old, lambda _, new=new: new, parts.get(name, ""), count=1)
        assert count
    with zipfile.ZipFile("b.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return "b.xlsx"


@pytest.fixture(params=["csv", "xlsx"])
def load(request):
    def load(text):
        if request.param == "xlsx":
            return read(saved(workbook(text)[0]))
        Path("b.csv").write_text(text, encoding="utf-8")
        return read("b.csv")

    return load


def spread(headings):
    rows = "Banques;Marché;Bas-Fonds;Elves;1\nMarché;;Épices;Orcs;-1\nBas-Fonds;;;;\nÉpices;;;;\n"
    return f"Quartier;{headings};Parti;Opinion\n{rows}"


def with_column(heading, first):
    return CLEAN.replace("Opinion", f"Opinion;{heading}").replace("+1", f"+1;{first}")


SILENT = {
    **{
        headings: spread(headings)
        for headings in (
            "Voisins;",
            "Voisins;Voisins",
            "Voisin 1;Voisin 2",
            "neighbours;neighbours 2",
            "neighbor_a;neighbor_b",
            "neighbours;neighbours.1",
            "1er voisin;2e voisin",
            "Voisin n°1;Voisin n°2",
            "Voisins;Voisins (suite)",
            "Voisins (un par case);2",
        )
    },
    "spill at the end": "Quartier;Parti;Opinion;Voisins\nBanques;Elves;1;Marché;Bas-Fonds\n"
    "Marché;Orcs;-1;Épices\nBas-Fonds\nÉpices\n",
    **{
        f"between {between!r}": CLEAN.replace("Marché|Bas-Fonds", f'"Marché{between}Bas-Fonds"')
        for between in (",", ", ", ";", " / ", "\n", ",\n", " et ", " & ", "|-|")
    },
    **{
        typed: CLEAN.replace("|Bas-Fonds", f"|{typed}")
        for typed in ("bas fonds", "BasFonds", "Bas \u2013 Fonds", "Bas\u2011Fonds", "Bas-Fonds,")
    },
    "no accents": CLEAN.replace(";Épices", ";epices").replace("Marché|", "MARCHE|"),
    "dashes for blanks": CLEAN.replace("Bas-Fonds;;;", "Bas-Fonds;aucun;-;n/a"),
    "header again": CLEAN.replace("\nMarché", f"\n\n{HEADER}Marché"),
    "one column": CLEAN.replace(";", ","),
    "one quoted column": "".join(f'"{line}";\n' for line in CLEAN.splitlines()),
    "blank points": with_column("Points", ""),
    **{f"x is {x}": with_column("x", x) for x in ("n/a", "N.A.", "#N/A", "-", "?", "NaN", "s.o.")},
}


@pytest.mark.parametrize("form", SILENT)
def test_a_layout_gives_the_clean_board_without_a_word(load, form):
    assert load(SILENT[form]) == (CITY, "")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (CLEAN + ";;;\nSource : règle du jeu p. 4;;;\n", "A7 in row 7 .*Source"),
        (CLEAN + "Source : règle du jeu p. 4;;;\n", "A6 in row 6"),
        (CLEAN + "À revoir avec Paul.;;;\n", "A6 in row 6"),
        (CLEAN + "Modifié le 12/03/2024;;;\n", "A6 in row 6"),
        (CLEAN + "\nBrouillon\n", "A7 in row 7"),
        (CLEAN + "\nLégende\nElves;vert\n;;Orcs;-1\n", "A7 .*A8 .*C9"),
        (CLEAN + "\nTotal;;2;0\n", "A7 in row 7"),
        (CLEAN + "\nCapitale :;Banques\n", "A7 in row 7"),
        (CLEAN.replace("\nMarché", "\n* provisoire;;;\nMarché"), "A3 in row 3"),
        (CLEAN.replace(HEADER, HEADER + "(nom);(liste);;\n"), "A2 in row 2"),
        ("Ma ville;;;\n\n" + CLEAN, "above the header: A1"),
        (with_column("Notes", "Épices"), "no column of a board: E1 .*Notes"),
        (with_column("Anciens voisins", "Épices"), "no column of a board: E1"),
        (with_column("Parti (v1)", "Orcs"), "no column of a board: E1"),
        (with_column(";", ";à revoir"), "no heading: F2 .*à revoir"),
        (CLEAN.replace("Voisins", "Voisins;").replace(";Elves", ";port;Elves")
         .replace(";Orcs", ";;Orcs"), "no heading: C2"),
    ],
)  # fmt: skip
def test_what_is_around_the_table_is_left_out_with_a_word(load, text, said):
    board, warned = load(text)
    assert board == CITY and re.search(f"left out.*{said}", warned)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN + "Île du Diable;;;\n",
        CLEAN.replace(HEADER, HEADER + "Île du Diable;;;\n"),
        CLEAN.replace("\nMarché", "\n\nÎle du Diable;;;\n\nMarché"),
        (CLEAN + "Île du Diable;;;\n").replace("\n", "\n\n"),
        CLEAN + "\nÎle du Diable;;;0\n",
    ],
)
def test_a_lone_district_in_the_table_is_played(load, text):
    board, warned = load(text)
    assert board.district("ile du diable") == District("Île du Diable")
    assert len(board.names) == 5 and "played as a district" in warned and "left out" not in warned


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            spread("Voisins;").replace(";Bas-Fonds;E", ";Temple;E"),
            "C2 .*unknown neighbour 'Temple'",
        ),
        (CLEAN.replace("|Bas-Fonds", ", Bafond"), "B2 .*'Bafond'. Did you mean 'Bas-Fonds'"),
        (CLEAN + "\nTemple;Banqes;;\n", "B7 .*Did you mean 'Banques'"),
        (CLEAN.replace(";Épices", ";Epices") + "Èpices;;;\n", "B3 .*'Épices' or 'Èpices'"),
        (CLEAN + ";Banques;;\n", "A6 .*needs a name"),
        (CLEAN + "Total général;;2;0\n", "A6 .*looks like a sum"),
        (CLEAN + "Temple,Banques,Trolls,1\n", "A6 .*a whole row"),
        (CLEAN.replace("Orcs;-1", "Banques;"), "C3 .*a district, not a party"),
        (CLEAN.replace("Orcs;-1", "?;"), "D3 .*without an opinion"),
        (CLEAN.replace("Orcs", "#N/A"), "C3 .*error #N/A"),
        (CLEAN.replace("\nÉpices", "\n#REF!"), "A5 .*error #REF!"),
        (with_column("x", "#DIV/0!"), "E2 .*error #DIV/0!"),
        (with_column("x", "loin"), "E2 .*x must be a number"),
        (with_column("points", "10"), "E2 .*from 0 to 9"),
        (with_column("points", "-"), "E2 .*must be a number"),
        (HEADER + "1;1.2;;\n2;1;;\n12;1;;\n", "B2 .*unknown neighbour '1.2'"),
    ],
)
def test_what_is_in_doubt_is_refused_with_its_cell(load, text, message):
    with pytest.raises(InputError, match=f"cell {message}"):
        load(text)


def test_a_table_that_is_only_partly_in_one_column_is_refused():
    book, _ = workbook(CLEAN.replace(";", ",").replace("|", ";"))
    with pytest.raises(InputError, match="B2 in row 2: the table is in one column"):
        load_board(saved(book))


def test_names_that_hold_a_separator_or_differ_by_an_accent_stay_as_they_are(load):
    text = HEADER + "Pré;Quai, Nord;;\nPre;Pré;;\nQuai;Nord;;\nNord;;;\nQuai, Nord;;;\n"
    board, warned = load(text + "Sel/Poivre;;;\nPort;sel/poivre, Pre;;\n")
    near = {district.name: district.neighbours for district in board.districts}
    assert near["Pré"] == ("Pre", "Quai, Nord") and near["Port"] == ("Pre", "Sel/Poivre")
    assert not warned
    with pytest.raises(InputError, match=r"B7 .*could mean"):
        load(text + "Port;Pre, Quai, Nord;;\n")


def test_too_many_rows(load):
    for rows, message in ((33, "2 to 32 districts, not 33"), (301, "row 302: too much")):
        with pytest.raises(InputError, match=message):
            load(HEADER + "".join(f"Q{i};;;\n" for i in range(rows)))


def test_a_party_may_be_typed_without_its_accent():
    board = Board([District("A", ("B",), "fees", 1), District("B")])
    assert Rules(board=board, parties=["Fées", "Orcs"], players=2).board.vignettes == {
        "A": ("Fées", 1)
    }


@pytest.mark.parametrize(
    ("line", "message"),
    [('Bas-Fonds;;;;"à voir', "row 4: a quote"), ("Brouillon\nBas-Fonds", "A4 .*too few cells")],
)
def test_csv_lines_that_would_be_misread(line, message):
    Path("b.csv").write_text(with_column("notes", "").replace("Bas-Fonds;;;", line), "utf-8")
    with pytest.raises(InputError, match=message):
        load_board("b.csv")


FRENCH = "Marché Épices Île Château Forêt Hôtel Arène"


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (f"{FRENCH} Cœur", "cp1252"),
        (f"{FRENCH} Cœur", "mac_roman"),
        (FRENCH, "cp850"),
        ("Brücke Gärten Hafen Gießerei Zünfte Tempel Mühle", "cp1252"),
        ("Věž Náměstí Přístav", "cp1250"),
        ("Wieża Rynek Świątynia Pałac Ogrody Port Łąki", "cp1250"),
    ],
)
def test_accents_in_the_code_pages_that_spreadsheets_save(names, encoding):
    ring = itertools.pairwise([*names.split(), names.split()[0]])
    rows = "".join(f"{name};{neighbour};;\n" for name, neighbour in ring)
    Path("b.csv").write_bytes((HEADER + rows).encode(encoding))
    assert read("b.csv")[0].names == tuple(names.split())


def test_the_sheet_in_view_is_read_and_the_others_are_named():
    book, old = workbook(CLEAN.replace("+1", "+2"))
    fill(book.create_sheet("new"), CLEAN)
    book.active = 1
    for old.sheet_state, said in (("visible", "'Sheet'."), ("hidden", "'Sheet' (hidden)")):
        board, warned = read(saved(book))
        assert board == CITY and f"read the sheet 'new', and left out {said}" in warned
    book["new"].delete_rows(1)
    with pytest.raises(InputError, match="sheet 'Sheet': the only board is on a hidden sheet"):
        load_board(saved(book))


def test_hidden_rows_and_columns_count_and_comments_do_not():
    book, sheet = workbook()
    sheet.row_dimensions[3].hidden = sheet.column_dimensions["C"].hidden = True
    sheet["B2"].comment = Comment("et Épices ?", "Paul")
    board, warned = read(saved(book))
    assert board == CITY and "row 3, column C" in warned and "comments on B2" in warned


def test_a_merged_cell_counts_in_each_of_its_rows():
    book, sheet = workbook(
        "Quartier;Voisins;;Vignette\n;;;Parti;Opinion\nBanques;Marché;;Elves;1\n;Docks\n"
        "Marché;;Docks\nDocks\n"
    )
    for cells in ("A1:A2", "B1:C2", "D1:E1", "A3:A4", "D3:D5", "E3:E5"):
        sheet.merge_cells(cells)
    board, _ = read(saved(book))
    assert board.vignettes == {"Banques": ("Elves", 1), "Marché": ("Elves", 1)}
    assert [len(district.neighbours) for district in board.districts] == [2, 2, 2]


def test_a_heading_merged_across_the_table_is_no_district():
    book, sheet = workbook(CLEAN.replace("\nMarché", "\nRive gauche\nMarché"))
    sheet.merge_cells("A3:D3")
    board, warned = read(saved(book))
    assert board == CITY and "left out, as notes: A3" in warned


def test_a_value_that_a_merged_cell_hides_is_not_read():
    merge = "</sheetData>", '</sheetData><mergeCells><mergeCell ref="C2:C3"/></mergeCells>'
    assert load_board(saved(workbook()[0], sheet=merge)).vignettes["Marché"] == ("Elves", -1)


def test_a_number_that_its_format_disguises_is_refused():
    book, sheet = workbook()
    sheet["D2"], sheet["D2"].number_format = 1, "+0;-0;0"
    assert load_board(saved(book)) == CITY
    sheet["D2"].number_format = "0%"
    with pytest.raises(InputError, match=r"D2 .*its format '0%'"):
        load_board(saved(book))


@pytest.mark.parametrize(
    ("cell", "value", "message"),
    [
        ("C2", '="Elves"', "no stored value"),
        ("A5", "=B3", "no stored value"),
        ("B2", datetime.date(2024, 2, 1), "a date"),
        ("D2", datetime.time(1), "a date"),
    ],
)
def test_a_cell_whose_value_is_lost_is_refused(cell, value, message):
    book, sheet = workbook()
    sheet[cell] = value
    with pytest.raises(InputError, match=f"sheet 'Sheet', cell {cell} .*{message}"):
        load_board(saved(book))


def test_a_formula_gives_its_stored_value_unless_that_is_a_stand_in():
    book, sheet = workbook()
    sheet["D2"] = "=2-1"
    stored = '<c r="D2">.*?</c>'
    assert load_board(saved(book, sheet=(stored, '<c r="D2"><f>2-1</f><v>1</v></c>'))) == CITY
    blank = '<c r="D2"><v>1</v></c><c r="E2" t="str"><f>""</f><v></v></c>'
    assert read(saved(book, sheet=(stored, blank))) == (CITY, "")
    with pytest.raises(InputError, match=r"D2 .*no stored value"):
        load_board(saved(book, sheet=(stored, '<c r="D2"><f>2-1</f><v>0</v></c>')))


def with_strings(strings, cells):
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    entry = f'<Override PartName="/xl/strings.xml" ContentType="{kind}"/></Types>'
    return {
        "xl/strings.xml": ("", f'<sst xmlns="{SHEET_MAIN_NS}">{strings}</sst>'),
        "[Content_Types].xml": ("</Types>", entry),
        "sheet": ('<c r="A2".*?</c>', cells),
    }


def test_shared_strings_in_several_fonts():
    runs = "<si><r><t>Ban</t></r><r><rPr><b/></rPr><t>ques_x000D_</t></r></si>"
    edits = with_strings(runs, '<c r="A2" t="s"><v>0</v></c>')
    assert read(saved(workbook()[0], **edits)) == (CITY, "")


FAR = '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'
MERGE = '<mergeCells><mergeCell ref="F1:XFD1048576"/></mergeCells>'
SAME_SHEET = '<sheet xmlns:r="r" name="b" sheetId="2" r:id="rId1"/>'
LONG = f"<si><t>{'a' * 30_000}</t></si>"
HUGE = {
    "dimension": ({"sheet": ('ref="A1:D5"', 'ref="A1:XFD1048576"')}, None),
    "far cell": ({"sheet": ("(?=</sheetData>)", FAR)}, None),
    "merge": ({"sheet": ("(?<=</sheetData>)", MERGE)}, "merged"),
    "strings": (with_strings("<si/>" * 1_000_000, ""), "tags"),
    "one string": (with_strings(LONG, '<c t="s"><v>0</v></c>' * 5000), "characters"),
    "bytes": ({"sheet": ("(?=</sheetData>)", " " * 20_000_000)}, "unpacked"),
    "one part": ({"xl/workbook.xml": ("(?=</sheets>)", SAME_SHEET)}, "share their cells"),
    "entities": ({"sheet": ("(?=<worksheet)", '<!DOCTYPE a [<!ENTITY a "a">]>')}, "entities"),
}


@pytest.mark.parametrize("form", [*HUGE, "sheets"])
def test_a_huge_workbook_is_read_or_refused_in_little_memory(form):
    book, _ = workbook()
    for _ in range(100 * (form == "sheets")):
        book.create_sheet()["CV5000"] = "far"
    edits, refusal = HUGE.get(form, ({}, None))
    path = saved(book, **edits)
    tracemalloc.start()
    try:
        if refusal:
            with pytest.raises(InputError, match=refusal):
                load_board(path)
        else:
            assert read(path)[0] == CITY
        assert tracemalloc.get_traced_memory()[1] < 30e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("name", ["b.csv", "b.xlsx"])
def test_a_written_board_reads_back_and_is_never_overwritten(name):
    odd = ["=1+1", "'=2", "007", "1/2", "2024-01-02", "TRUE", "a_x0041_", "n/a", "Note : 1"]
    board = Board(
        [District("Port", tuple(odd[:-1]), "Elves", -1, 0.1, -2, points=0), *map(District, odd)]
    )
    save_board(board, name)
    save_board(board, name)
    assert read(name)[0] == board
    with pytest.raises(InputError, match="already exists"):
        save_board(CITY, name)
    assert read(name)[0] == board


@pytest.mark.parametrize("name", ["b.csv", "b.xlsx"])
def test_a_full_disk_leaves_nothing_behind(name):
    resource = pytest.importorskip("resource")
    files = {Path("small"): b"a", Path(name): board_bytes(CITY, Path(name))}
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20, limits[1]))
    try:
        with pytest.raises(InputError, match=f"{name}: cannot be written"):
            write_new(files)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not any(path.exists() for path in files)
    write_new(files)
    assert load_board(name) == CITY


def test_every_csv_starts_with_the_mark_that_shows_its_accents():
    table = b"".join(csv_parts(lambda: [pd.DataFrame({"a": ["é"]})] * 2))
    assert table.decode() == "\ufeffa\né\né\n"
    assert board_bytes(CITY, Path("b.csv")).decode().startswith("\ufeffdistrict,")


def test_points_are_written_only_if_one_is_unusual():
    save_board(CITY, "a.csv")
    save_board(Board([replace(CITY.districts[0], points=3), *CITY.districts[1:]]), "b.csv")
    assert "points" not in Path("a.csv").read_text("utf-8")
    assert [district.points for district in load_board("b.csv").districts] == [3, 1, 1, 1]
    with pytest.raises(InputError, match="points must be a whole number from 0 to 9"):
        Board([District("A", points=-1), District("B")])


def test_a_workbook_keeps_text_as_text_and_numbers_as_numbers():
    rows = [["=1+1", "007", "#REF!", 7, 0.5, True, None, float("nan"), float("inf"), "a\x1b"]]
    book = openpyxl.load_workbook(io.BytesIO(workbook_bytes({"one": rows, "two": []})))
    assert book.sheetnames == ["one", "two"]
    assert [cell.value for cell in book["one"][1]] == [*rows[0][:7], None, "inf", "a_x001B_"]
    assert [cell.data_type for cell in book["one"][1]][:4] == ["s", "s", "s", "n"]


def test_other_formats_are_refused_with_the_fix():
    with pytest.raises(InputError, match=r"Name it \.xlsx or \.csv"):
        save_board(CITY, "b.ods")
    Path("b.xls").write_bytes(b"\xd0\xcf\x11\xe0\0\0")
    with pytest.raises(InputError, match=r"Save it as \.xlsx or CSV"):
        load_board("b.xls")


def test_the_banks_under_its_many_names():
    names = ["Banks", "The Banks", "LES BANQUES", "La Banque", "Quartier des Banques"]
    assert all(map(is_the_banks, [*names, "Banques (les)", "Banking district"]))
    assert not any(map(is_the_banks, ["River Banks", "Banquet", "Saltimbanques"]))
    assert [vignette_label("Elves", n) for n in (1, -2)] == ["Elves +1", "Elves -2"]
