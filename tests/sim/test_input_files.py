"""Boards and rules files, as people save them."""

import csv
import io
import unicodedata
from pathlib import Path

import openpyxl
import pytest
from helpers import invoke

from sim import Board, District, InputError, Rules, Seconds, load_board, load_rules, save_board
from sim.files.rules_file import parse_settings, rules_toml

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")

ROWS = [
    ["district", "neighbours", "party", "opinion", "x", "y"],
    ["Marché", "Cité|Quai", "Elves", "+1", "0", "0.5"],
    ["Cité", "Marché", "Orcs", "-1", "1", "0"],
    ["Quai", "Marché", "", "", "2", "1"],
]
EXPECTED = Board(
    [
        District("Marché", ("Cité", "Quai"), "Elves", 1, 0, 0.5),
        District("Cité", (), "Orcs", -1, 1, 0),
        District("Quai", (), None, 0, 2, 1),
    ]
)


def text(rows=ROWS, separator=",", end="\n"):
    out = io.StringIO()
    csv.writer(out, delimiter=separator, lineterminator=end).writerows(rows)
    return out.getvalue()


def board(content):
    Path("b.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return Rules(board="b.csv").board


SAME = {
    "semicolons": text(separator=";").replace("+1", "1,0").replace("0.5", "0,5"),
    "tabs": text(separator="\t"),
    **{
        encoding: text().encode(encoding)
        for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
    },
    "crlf": text(end="\r\n"),
    "title": "Ma ville; version 2, finale\n\nsep=,\n" + text(),
    "empty rows": text().replace("\n", "\n\n,,,,,\n"),
    "columns": text([["notes", *row[::-1]] for row in ROWS]),
    "case": text()
    .replace("district,", "DISTRICT,")
    .replace("Elves", "ELVES")
    .replace("|Quai", "|quai"),
    "spaces": text([[f" {cell}\u00a0".replace("|", " | ") for cell in row] for row in ROWS]),
    "decomposed": unicodedata.normalize("NFD", text()),
    "numbers": text().replace("+1", "1").replace("-1", "\u22121"),
    "one-sided": text().replace("Cité|Quai", ""),
    "french": text().replace("district,neighbours,party", "Quartier,Voisins,Parti"),
}


@pytest.mark.parametrize("form", SAME)
def test_a_board_reads_the_same_however_it_was_saved(form):
    assert board(SAME[form]) == EXPECTED


def test_xlsx():
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in [["Ma ville"], [], ROWS[0], [*ROWS[1][:3], 1.0, 0, 0.5], *ROWS[2:]]:
        sheet.append(row)
    book.save("b.xlsx")
    assert load_board("b.xlsx") == EXPECTED


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Quai,Marché", "CITÉ,Marché", r"row 4: duplicate district .*row 3"),
        ("Orcs", "Orks", r"row 3: unknown party 'Orks'. Did you mean 'Orcs'"),
        ("|Quai", "|Quay", r"row 2: unknown neighbour 'Quay'. Did you mean 'Quai'"),
        ("|Quai", "|Marché", "row 2: .*own neighbour"),
        ("-1", "-10", "row 3: opinion must be a whole number from -9 to 9"),
        ("-1", "0.5", "row 3: opinion must be a whole number"),
        ("-1", "nan", "row 3: opinion must be a number"),
        ("-1", "", "row 3: a party without an opinion"),
        ("Orcs", "", "row 3: an opinion without a party"),
        ("+1", "1,0", "row 2: more cells than the header"),
        ("Quai,Marché", "Qu\x1b[31mai,Marché", "row 4: .*control character"),
        (
            "Quai,Marché,,,2,1",
            "Quai,Marché,,,2,1\nTotal,,,0,3,1.5",
            "row 5: 'Total' looks like a sum",
        ),
        ("opinion", "avis", "missing: opinion"),
        ("x,y", "x,party", "row 1: two 'party' columns"),
    ],
)
def test_what_is_ambiguous_is_named_with_its_row(old, new, message):
    with pytest.raises(InputError, match=f"b.csv.*{message}"):
        board(text().replace(old, new))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"x" * 1_000_001, "limit of 1 MB"),
        (b"", "no header row"),
        (b"PK\x03\x04junk", "not a readable .xlsx"),
        (b"\0\0\x81", "not a text file"),
    ],
    ids=["large", "empty", "zip", "binary"],
)
def test_files_that_are_no_board(content, message):
    with pytest.raises(InputError, match=message):
        board(content)


def test_a_written_board_is_safe_in_a_spreadsheet_and_reads_back():
    odd = Board([District("=1+1", ('é, "b"',), "@x", -2), District('é, "b"'), District("'=2")])
    save_board(odd, "odd.csv")
    assert load_board("odd.csv") == odd
    assert "\n'=1+1," in Path("odd.csv").read_text("utf-8-sig")
    with pytest.raises(InputError, match="already exists"):
        save_board(EXPECTED, "odd.csv")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_rules_file_finds_its_board_beside_it(encoding):
    Path("sub").mkdir()
    save_board(EXPECTED, "sub/b.csv")
    Path("sub/r.toml").write_bytes(
        'board = "b.csv"\r\nplayers = 3\r\n[seconds]\r\ncard = 5\r\n'.encode(encoding)
    )
    rules = load_rules("sub/r.toml", players=2, seconds={"step": 1})
    assert (rules.board, rules.players, rules.seconds.card, rules.seconds.step) == (
        EXPECTED,
        2,
        5,
        1,
    )


def test_the_printed_rules_load_back_and_mark_every_setting():
    flags = ["--set", "hand=[2,-1]", "--set", "re_election=deck", "--set", "seconds.card=2.5"]
    printed = invoke("rules", *flags, "--write-board", "mine.csv").stdout
    Path("r.toml").write_text(printed)
    assert load_rules("r.toml") == Rules(hand=[-1, 2], re_election="deck", seconds={"card": 2.5})
    assert "super_ballot_value = 3  # [given]" in printed and "players = 4  # [assumed]" in printed
    assert rules_toml(Rules()).count("  # [") == len(Rules.about()) - 1 + len(Seconds.about())


def test_set_takes_words_without_quotes():
    parsed = parse_settings(["opinion=True", "super_joker_effects=[move, ballot]", "board=my.csv"])
    assert parsed == {"opinion": True, "super_joker_effects": ["move", "ballot"], "board": "my.csv"}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"playrs": 3}, "Did you mean 'players'"),
        ({"players": 7}, r"number of parties \(6\)"),
        ({"players": True}, "players must be a whole number"),
        ({"opinion": 1}, "true or false"),
        ({"hand": [10]}, "from -9 to 9"),
        ({"hand": [1] * 13}, "up to 12"),
        ({"supply": 5}, "must not exceed"),
        ({"super_joker_seats": [5]}, "from 1 to players"),
        ({"super_joker_effects": ["balot"]}, "Did you mean 'ballot'"),
        ({"parties": ["A", "a"]}, "different names"),
        ({"parties": ["A", "B"], "players": 2}, "unknown party"),
        ({"seconds": {"card": -1}}, "card must be a number from 0"),
        ({"seconds": {"card": float("nan")}}, "card must be a number from 0"),
        ({"seconds": {"cards": 1}}, "Did you mean 'card'"),
        ({"board": 3}, "board must be the path"),
    ],
)
def test_bad_settings(settings, message):
    with pytest.raises(InputError, match=message):
        load_rules(**settings)
